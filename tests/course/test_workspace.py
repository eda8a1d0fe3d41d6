import json
import shutil

import pytest

from lecture_tools import editions, workspace
from lecture_tools.cli import main
from tests import ROOT

LESSON = "notebooks/01_hidden_units.ipynb"


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A copy of the course, which a test may change as a new release would."""
    for name in ("notebooks", "exercises", "solutions", "docs"):
        shutil.copytree(ROOT / name, tmp_path / "course" / name)
    for module in (workspace, editions):
        monkeypatch.setattr(module, "course_root", lambda: tmp_path / "course")
    return tmp_path / "course"


@pytest.fixture
def home(tmp_path, course):
    folder = tmp_path / "mój kurs (año 1)"
    start(folder)
    return folder


def start(folder, *options):
    main(["start", str(folder), "--no-launch", *options])


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def test_start_copies_lessons_and_sheets_but_no_solution(home):
    assert (home / LESSON).read_bytes() == (ROOT / LESSON).read_bytes()
    assert len(list(home.glob("exercises/*/*"))) == len(list(ROOT.glob("solutions/*/*.ipynb")))
    assert not any(b"BEGIN SOLUTION" in content for content, _ in snapshot(home).values())


def test_the_default_folder_is_my_course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    main(["start", "--no-launch"])
    assert (tmp_path / "my-course" / LESSON).is_file()


def test_starting_again_adds_what_is_missing_and_changes_nothing(home, capsys):
    (home / LESSON).write_text("my work")
    (home / "docs/glossary.md").unlink()
    before = snapshot(home)
    start(home)
    after = snapshot(home)
    assert after.pop(home / "docs/glossary.md")
    assert after == before
    assert "newer version" not in capsys.readouterr().out


def test_a_newer_version_is_named_and_updating_keeps_the_old_copy(home, course, capsys):
    (home / LESSON).write_text("my work")
    (course / LESSON).write_text("second edition")
    for _ in range(2):
        start(home)
        assert f"newer version of:\n  {LESSON}\nTo get" in capsys.readouterr().out
        assert (home / LESSON).read_text() == "my work"
    main(["update", str(home)])
    assert (home / LESSON).read_text() == "second edition"
    assert (home / "notebooks/01_hidden_units.old-1.ipynb").read_text() == "my work"
    start(home)
    assert "newer version" not in capsys.readouterr().out


def test_each_restore_keeps_its_own_old_copy(home, monkeypatch):
    monkeypatch.chdir(home)
    for attempt in ("first", "second"):
        (home / LESSON).write_text(attempt)
        main(["restore", LESSON])
    main(["restore", LESSON])
    assert [path.read_text() for path in sorted(home.rglob("*.old-*"))] == ["first", "second"]
    assert (home / LESSON).read_bytes() == (ROOT / LESSON).read_bytes()


def test_a_lost_record_costs_no_work(home, capsys):
    (home / LESSON).write_text("my work")
    (home / workspace.RECORD).unlink()
    start(home)
    assert (home / LESSON).read_text() == "my work"
    assert capsys.readouterr().out.endswith(f"same name:\n  {LESSON}\n")


def test_problems_are_one_clear_line(home, course, tmp_path):
    def refused(words, *command):
        with pytest.raises(SystemExit, match=words):
            main([str(word) for word in command])

    refused("is a file", "start", home / LESSON)
    refused("course's own folder", "start", course)
    refused(r'English.* lecture-lib start ".*1\)-pl" --lang pl', "start", home, "--lang", "pl")
    refused("not one of the course's files", "restore", home / "notes.txt")
    refused("not in a workspace", "update", tmp_path)
    (home / workspace.RECORD).write_text(json.dumps({"format": 99, "files": {}}))
    refused("newer lecture-lib", "start", home)
    (home / workspace.RECORD).write_text("{")
    refused("damaged", "start", home)
