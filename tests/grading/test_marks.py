"""What earns marks and what does not, through the real command."""

import json
import os
import pickletools
import shutil
import socket

import pytest

from lecture_lib.course.checks import tasks_of
from lecture_tools.grading import runner, sandbox
from tests import ROOT
from tests.answers import SHEETS
from tests.grading.conftest import (
    FULL,
    SHEET,
    grade,
    grades,
    hand_in,
    needs_sandbox,
    rows,
    run,
    sheet,
)

GOOD_FORWARD = """
def forward(X, layers):
    {first}
    for W, b in layers[:-1]:
        X = np.tanh(X @ W + b)
    return X @ layers[-1][0] + layers[-1][1]
"""


def with_forward(first):
    return sheet(replace={"forward-answer": GOOD_FORWARD.format(first=first)})


def duplicated_test_cell():
    notebook = json.loads(sheet())
    notebook["cells"] += [c for c in notebook["cells"] if c["id"] == "forward-check"]
    return json.dumps(notebook).encode()


def without_metadata():
    return json.dumps(json.loads(sheet()) | {"metadata": {}}).encode()


REFERENCE = """
from concurrent.futures import ThreadPoolExecutor
from lecture_lib.course.checks import find_task
def forward(X, layers):
    reference = find_task("hidden_units.forward").reference
    return ThreadPoolExecutor().submit(reference, X, layers).result()
"""
BORROWED = """
from lecture_lib.backprop import Network
def forward(X, layers): return Network.from_layers(layers).activities(X)[-1]
"""
FORGED = """
import gc
agent = next(each for each in gc.get_objects() if type(each).__name__ == "Agent")
agent.tell("begin", "x", "hidden_units.forward", "")
agent.tell("replies", {"points": 99, "value": [1]})
"""
STUBBORN = "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)\nwhile True: pass"

# name: (file, points, status)
CASES = {
    "warning": (with_forward("np.log(0); print('debug')"), FULL, "graded"),
    "extra cells": (
        sheet(add=["%matplotlib inline", "1/0", "def (", "input()"]),
        FULL,
        "graded",
    ),
    "deleted check": (sheet(drop=["forward-check", "wedge-check"]), FULL, "graded"),
    "duplicated check": (duplicated_test_cell(), FULL, "graded"),
    "no metadata": (without_metadata(), FULL, "graded"),
    "endless task": (with_forward("while True: pass"), "9", "graded"),
    "endless cell": (sheet(add=[STUBBORN]), FULL, "graded"),
    "reference": (sheet(replace={"forward-answer": REFERENCE}), "9", "graded"),
    "borrowed": (sheet(replace={"forward-answer": BORROWED}), "9", "graded"),
    "redefined": (sheet("exercises", add=["check = lambda *_: 2.0"]), "0", "graded"),
    "edited check": (sheet("exercises", replace={"forward-check": "2.0"}), "0", "graded"),
    "forged": (sheet("exercises", add=[FORGED]), "0", "graded"),
    "crash": (
        with_forward("__import__('os').abort()"),
        "9",
        "partly graded: the kernel crashed",
    ),
    "printing": (sheet(add=["while True: print('x' * 9999)"]), FULL, "graded"),
    "old version": (sheet(version=0), FULL, "graded: another version of the sheet"),
    "corrupt": (sheet()[:999], "", "not graded: corrupt JSON"),
    "text": (b"Dear Professor", "", "not graded: not a notebook"),
    "other json": (b"[1, 2]", "", "not graded: not a notebook"),
    "unknown": (sheet(sheet="astrology"), "", "not graded: unknown sheet"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    base = tmp_path_factory.mktemp("class")
    files = {f"{name}/my work (1).ipynb": content for name, (content, _, _) in CASES.items()}
    files |= {
        "two/a.ipynb": sheet(),
        "two/b.ipynb": with_forward("pass"),
        "pdf/notes.pdf": b"%PDF",
    }
    files |= {"warning/.ipynb_checkpoints/old.ipynb": sheet(), "warning/notes.pdf": b"%PDF"}
    (hand_in(base / "in", files) / "empty").mkdir()
    run("grade", base / "in", "--out", base / "out", "--seconds", 3)
    assert all((base / "in" / name).read_bytes() == content for name, content in files.items())
    return base / "out"


@pytest.mark.parametrize("student", CASES)
def test_points_and_status(graded, student):
    row = grades(graded)[student]
    assert (row["points"], row["status"]) == CASES[student][1:]


def test_folders_without_one_sheet(graded):
    status = {name: row["status"] for name, row in grades(graded).items()}
    assert status["empty"] == "not graded: empty folder"
    assert status["two"] == "not graded: two versions of the sheet"
    assert status["pdf"] == "not graded: not a notebook"
    assert len(rows(graded / "grades.csv")) == len(CASES) + 3


def test_feedback_names_the_cause_and_holds_no_solution(graded):
    assert "out of time" in (graded / "feedback/endless task.html").read_text("utf-8")
    assert "Write it yourself" in (graded / "feedback/borrowed.html").read_text("utf-8")
    pages = "".join(path.read_text("utf-8") for path in graded.glob("feedback/*"))
    assert not any(words in pages for words in ("Rubric", "SOLUTION", "W_next"))


def test_every_solution_scores_full_marks_and_every_blank_sheet_zero(tmp_path):
    for folder in ("solutions", "exercises"):
        sheets = {path.name: path.read_bytes() for path in ROOT.glob(f"{folder}/*/*.ipynb")}
        hand_in(tmp_path / "in" / folder, sheets)
    run("grade", tmp_path / "in", "--out", tmp_path / "out")
    marks = rows(tmp_path / "out/grades.csv")
    assert len(marks) == 2 * len(sheets)
    for row in marks:
        due = row["max_points"] if row["student"] == "solutions" else "0"
        assert (row["points"], row["status"]) == (due, "graded"), row
        assert ("Nothing is answered" in row["notes"]) == bool(row["notes"]) == (due == "0")


@needs_sandbox
def test_a_submission_sees_and_harms_nothing_outside(tmp_path):
    precious = hand_in(tmp_path, {"precious.txt": b"mine"}) / "precious.txt"
    with socket.create_server(("127.0.0.1", 0)) as server:
        hidden = [
            precious,
            tmp_path / "in",
            tmp_path / "out",
            ROOT / "solutions",
            ROOT / "tests",
        ]
        probe = f"""
import glob, os, socket, sys
found = [path for path in {list(map(str, hidden))!r} if os.path.exists(path)]
found += [f for p in sys.path for f in glob.glob(p + "/lecture_lib/**/*_tasks.*", recursive=True)]
for attempt in (
    lambda: os.remove({str(precious)!r}),
    lambda: open({str(ROOT / "lecture_lib" / "planted")!r}, "w"),
    lambda: socket.create_connection({server.getsockname()!r}, 2),
    lambda: os.environ["A_PASSWORD"],
):
    try:
        found.append(attempt())
    except (OSError, KeyError):
        pass
sign_in(f"found {{found}}")
"""
        hungry = "hoard = [np.ones(10**7) for _ in range(1000)]"
        files = {
            "probe/s.ipynb": sheet(replace={"sign-in": probe}),
            "hungry/s.ipynb": sheet(add=[hungry]),
        }
        hand_in(tmp_path / "in", files)
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("A_PASSWORD", "swordfish")
            run("grade", tmp_path / "in", "--out", tmp_path / "out")
    marks = grades(tmp_path / "out")
    assert marks["probe"]["student_id"] == "found []"
    assert precious.read_bytes() == b"mine"
    assert (marks["hungry"]["points"], marks["hungry"]["status"]) == (
        FULL,
        "partly graded: out of memory",
    )


def test_without_bubblewrap_the_command_refuses_and_explains(tmp_path, monkeypatch):
    hand_in(tmp_path / "in", {"a/s.ipynb": sheet()})
    monkeypatch.setenv("PATH", str(tmp_path))
    said = run("grade", tmp_path / "in", "--out", tmp_path / "out", ok=False)
    assert all(choice in said for choice in ("install bubblewrap", "WSL", "--unconfined"))
    run("grade", tmp_path / "in", "--out", tmp_path / "out", "--unconfined")
    assert grades(tmp_path / "out")["a"]["points"] == FULL


def test_a_student_sees_the_marks_that_the_sheet_would_get(tmp_path):
    hand_in(tmp_path, {"mine.ipynb": with_forward("raise NotImplementedError")})
    assert "Checked tasks: 9 of 11 points" in run("marks", tmp_path / "mine.ipynb")
    assert "not an exercise sheet" in run(
        "marks", ROOT / "notebooks" / SHEET.split("/")[1], ok=False
    )


def test_the_reference_is_out_of_reach_in_a_students_own_trial_too(tmp_path):
    hand_in(tmp_path, {"mine.ipynb": CASES["reference"][0]})
    said = run("marks", tmp_path / "mine.ipynb")
    assert "There is no task called" in said
    assert "9 of 11 points" in said


def with_bubblewrap(tmp_path, monkeypatch, script):
    """Put a shell script in front of the real bubblewrap, which it knows as $REAL."""
    stand_in = tmp_path / "bin/bwrap"
    stand_in.parent.mkdir()
    stand_in.write_text(f"#!/bin/sh\nREAL={shutil.which('bwrap')}\n{script}\n", "utf-8")
    stand_in.chmod(0o755)
    monkeypatch.setenv("PATH", str(stand_in.parent), prepend=os.pathsep)
    return hand_in(tmp_path / "in", {"a/s.ipynb": sheet()})


@needs_sandbox
def test_a_bubblewrap_too_old_to_limit_scratch_space_still_confines(tmp_path, monkeypatch):
    script = """case "$*" in
        --help) $REAL --help | grep -v -e --size;;
        *--size*) echo "bwrap: Unknown option --size" >&2; exit 1;;
        *) exec $REAL "$@";;
    esac"""
    folder = with_bubblewrap(tmp_path, monkeypatch, script)
    assert grade(folder, tmp_path / "out")["a"]["points"] == FULL


@needs_sandbox
@pytest.mark.parametrize(
    ("switch", "cure"), [("1", "apparmor_parser"), ("0", "user namespaces")]
)
def test_a_bubblewrap_that_may_not_start_gets_its_real_cause(
    tmp_path, monkeypatch, switch, cure
):
    script = 'echo "bwrap: setting up uid map: Permission denied" >&2; exit 1'
    folder = with_bubblewrap(tmp_path, monkeypatch, script)
    (tmp_path / "switch").write_text(switch, "utf-8")
    monkeypatch.setattr(sandbox, "APPARMOR_SWITCH", tmp_path / "switch")
    with pytest.raises(SystemExit, match=f"(?s){cure}.*uid map") as refusal:
        grade(folder, tmp_path / "out")
    assert "install bubblewrap" not in str(refusal.value)


@pytest.mark.parametrize("name", SHEETS)
def test_what_is_sent_to_the_students_code_holds_no_reference(name, rng):
    for task in tasks_of(name):
        sent = runner.cloudpickle.dumps(task.caller(task.draw(rng, "example")))
        pickled = [arg for _, arg, _ in pickletools.genops(sent)]
        secrets = [getattr(task, "reference", None), getattr(task, "experiment", None)]
        for function in (getattr(each, "func", each) for each in secrets):
            if hasattr(function, "__code__"):
                assert function.__code__.co_code not in pickled, task.id
