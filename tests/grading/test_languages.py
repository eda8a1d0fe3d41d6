"""One class, four languages."""

import html
import json

import pytest

from lecture_lib.language import LANGUAGES, speaking, tr
from tests.editions import answered
from tests.grading.conftest import grades, hand_in, rows, run

ANSWERS = {"forward-answer": "def forward(X, layers): return X"}


def said(language, text):
    with speaking(language):
        return tr(text)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    base = tmp_path_factory.mktemp("mixed")
    files = {
        f"{each}/a.ipynb": answered(each, "01_hidden_units", **ANSWERS) for each in LANGUAGES
    }
    stripped = json.loads(files["it/a.ipynb"]) | {"metadata": {}}  # as some editors save it
    files["it/a.ipynb"] = json.dumps(stripped).encode()
    run("grade", hand_in(base / "class", files), "--out", base / "out")
    return base


def test_the_same_answers_get_the_same_marks(folder):
    marks = grades(folder / "out")
    assert {name: row["points"] for name, row in marks.items()} == dict.fromkeys(LANGUAGES, "9")
    assert {row["status"] for row in marks.values()} == {"graded"}


def test_an_untouched_written_question_is_empty_in_every_language(folder):
    written = [
        row for row in rows(folder / "out/tasks.csv") if row["task"].endswith(".written")
    ]
    assert [row["points"] for row in written] == ["0"] * 4


@pytest.mark.parametrize("language", LANGUAGES)
def test_feedback_is_in_the_sheets_language(folder, language):
    page = html.unescape((folder / f"out/feedback/{language}.html").read_text("utf-8"))
    assert f'lang="{language}"' in page
    assert [each for each in LANGUAGES if said(each, "Not yet") in page] == [language]
    assert ("shape" in page) == (language == "en")


def test_a_students_own_marks_are_in_the_sheets_language(folder):
    output = run("marks", folder / "class/es/a.ipynb", encoding="utf-8")
    assert said("es", "The written question is still empty.") in output
    assert "written question" not in output
