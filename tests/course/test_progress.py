"""`lecture-lib marks` on a workspace, and on a sheet that is named by its number."""

import shutil

import pytest

from lecture_tools import progress
from lecture_tools.cli import main
from lecture_tools.grading.sheets import known_sheets
from tests import ROOT
from tests.grading.conftest import SHEET, sheet


@pytest.fixture
def home(tmp_path, monkeypatch):
    main(["start", str(tmp_path / "my-course"), "--no-launch"])
    monkeypatch.chdir(tmp_path / "my-course")
    return tmp_path / "my-course"


@pytest.fixture
def marks(capsys):
    def said(*words):
        capsys.readouterr()
        main(["marks", *map(str, words)])
        return capsys.readouterr().out

    return said


def row(said, title):
    (line,) = (line for line in said.splitlines() if line.startswith(title))
    return " ".join(line.split())


def test_every_lab_has_its_place_in_the_term():
    assert {name for name in known_sheets() if name.startswith("lab_")} == {
        *progress.LAB_FOLLOWS
    }


def test_the_most_points_are_those_of_the_tasks():
    for each in known_sheets().values():
        assert progress.Standing(each).most == sum(task.points for task in each.tasks)


def test_unanswered_sheets_are_listed_in_order_and_not_run(home, marks, monkeypatch):
    monkeypatch.setattr(progress, "record_of", None)
    (home / "exercises" / SHEET).write_bytes(sheet("exercises") + b"\n")  # opened and saved
    shutil.rmtree(home / "exercises/03_softmax")
    said = marks()
    assert said.index("Sheet 03") < said.index("Lab 1") < said.index("Sheet 04")
    assert said.count(" - / ") == len(known_sheets())
    assert "read notebooks/01_hidden_units.ipynb" in said
    assert marks("notebooks") == said
    monkeypatch.chdir(home.parent)
    assert marks() == said


def test_progress_follows_the_saved_work_and_runs_each_version_once(home, marks, monkeypatch):
    mine = home / "exercises" / SHEET
    mine.write_bytes(sheet(replace={"forward-answer": "def forward(X, layers): return X"}))
    said = marks()
    assert "9 / 11" in row(said, "Sheet 01") and "Done" not in said
    assert "lecture-lib marks 01" in said and "read notebooks/02_" in said
    assert "Checked tasks: 9 of 11" in marks("01")

    mine.write_bytes(sheet())
    said = marks()
    assert row(said, "Sheet 01").endswith("11 / 11 Done") and "finish" not in said
    monkeypatch.setattr(progress, "record_of", None)
    assert marks() == said


def test_a_renamed_sheet_is_found_also_beside_a_fresh_copy_and_an_old_one(home, marks):
    usual = home / "exercises" / SHEET
    usual.with_stem(f"{usual.stem}.old-1").write_bytes(sheet())
    usual.rename(mine := usual.with_name("Lis.ipynb"))
    mine.write_bytes(sheet(replace={"forward-answer": "def forward(X, layers): return X"}))
    assert "Checked tasks: 9 of 11" in marks("01")
    main(["start", "--no-launch"])
    assert "9 / 11" in row(said := marks(), "Sheet 01") and "Lis.ipynb" in said
    usual.with_name("Lis-final.ipynb").write_bytes(sheet())
    assert "11 / 11" in row(marks(), "Sheet 01")


def test_damaged_files_do_not_stop_the_list(home, marks):
    (home / "exercises" / SHEET).write_bytes(sheet()[:900])
    (home / progress.MEMORY).write_text("[1]", "utf-8")
    assert "corrupt JSON" in row(marks(), "Sheet 01")


@pytest.mark.parametrize(
    "word, folder",
    [
        ("2", "02_backpropagation"),
        ("02_backpropagation.ipynb", "02_backpropagation"),
        ("exercises/02_backpropagation", "02_backpropagation"),
        ("lab_1", "lab_1_digits"),
    ],
)
def test_a_sheet_is_found_by_its_number_or_name(home, marks, monkeypatch, word, folder):
    monkeypatch.setattr("lecture_tools.grading.own_marks.show_marks", print)
    assert marks(word).strip() == str(home / "exercises" / folder / f"{folder}.ipynb")


def test_the_list_is_in_the_language_of_the_workspace(tmp_path, marks):
    main(["start", str(tmp_path), "--lang", "pl", "--no-launch"])
    assert marks(tmp_path).startswith("Arkusz 01")


def test_what_cannot_be_marked_is_one_clear_line(home, marks, monkeypatch):
    (home / "exercises" / SHEET).unlink()
    for word, problem in [
        ("99", "There is no sheet 99"),
        ("01", "is missing"),
        ("elsewhere/02_backpropagation.ipynb", "no file or folder"),
        (ROOT / "docs", "not in a workspace"),
    ]:
        with pytest.raises(SystemExit, match=problem):
            marks(word)
    monkeypatch.chdir(home / "../..")
    with pytest.raises(SystemExit, match="not in a workspace"):
        marks()
