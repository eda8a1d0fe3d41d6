"""One class, four languages."""

import html
import json
import shutil
import subprocess
import sys

import nbformat
import pytest

from lecture_lib.language import LANGUAGES, speaking, tr
from lecture_tools.editions import catalogues
from tests import ROOT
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


def test_a_private_sheet_is_translated_by_a_catalogue_in_its_folder(tmp_path):
    private = shutil.copytree(ROOT / "docs/private-example", tmp_path / "private")
    folder = private / "solutions/exam"
    solution = nbformat.read(folder / "exam.ipynb", 4)
    solution.cells[1].source += "\nfrom lecture_lib.course import setup\ntr, rng = setup()"
    solution.cells.append(nbformat.v4.new_code_cell("%precision 3"))
    nbformat.write(solution, folder / "exam.ipynb")
    run("build", "--private", private)
    listed = run("translations", "--private", private, "--lang", "pl", "--update", ok=False)
    assert "exam/pl.po: leaky-text: missing" in listed

    catalogue = catalogues.read("pl", folder)
    catalogue["The negative inputs are not scaled."].string = "Żółw."
    next(e for e in catalogue if e.context == "leaky-text").string = "## 1. Jeż ({points})"
    catalogues.write("pl", folder, catalogue)
    run("build", "--private", private, "--lang", "pl")
    polish = nbformat.read(private / "pl/exercises/exam/exam.ipynb", 4)
    assert polish.cells[2].source == "## 1. Jeż (2 punkty)"

    polish.cells[3].source = "def leaky(a, s): return a"
    hand_in(tmp_path / "in", {"a/e.ipynb": nbformat.writes(polish).encode()})
    for _ in range(2):  # the second time, from the stored record
        run("grade", tmp_path / "in", "--out", tmp_path / "out", "--private", private)
        feedback = (tmp_path / "out/feedback/a.html").read_text("utf-8")
        assert "Jeż" in feedback
        assert "Żółw." in feedback

    code = (
        "from lecture_lib.course import *; setup('pl'); v = check('exam.leaky', lambda a, s: a)"
    )
    said = subprocess.check_output(
        [sys.executable, "-c", f"{code}; print(ascii(str(v.message)))"], cwd=folder
    )
    assert ascii("Żółw.").encode() in said
