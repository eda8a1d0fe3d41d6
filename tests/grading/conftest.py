import csv
import os
import shutil
import subprocess

import nbformat
import pytest

from tests import COMMAND, ROOT

SHEET = "01_hidden_units/01_hidden_units.ipynb"
FULL = "11"

if os.environ.get("REQUIRE_SANDBOX"):
    assert shutil.which("bwrap"), "bubblewrap is required"
needs_sandbox = pytest.mark.skipif(
    not shutil.which("bwrap"), reason="bubblewrap is not installed"
)


def sheet(folder="solutions", name=SHEET, *, replace=None, add=(), drop=(), **metadata):
    """A notebook's bytes. `replace` maps cell ids to sources; `add` goes in after the set-up."""
    notebook = nbformat.read(ROOT / folder / name, 4)
    for cell in notebook.cells:
        cell.source = (replace or {}).get(cell.id, cell.source)
    notebook.cells = [cell for cell in notebook.cells if cell.id not in drop]
    notebook.cells[2:2] = map(nbformat.v4.new_code_cell, add)
    notebook.metadata.lecture_lib |= metadata
    return nbformat.writes(notebook).encode()


def hand_in(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def run(*words, ok=True, **settings):
    """Run the real command. Without bubblewrap, grading is unconfined."""
    loose = ["--unconfined"] if words[0] == "grade" and not shutil.which("bwrap") and ok else []
    done = subprocess.run(
        [COMMAND, *map(str, words), *loose], capture_output=True, text=True, **settings
    )
    assert (done.returncode == 0) == ok, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def grades(out):
    return {row["student"]: row for row in rows(out / "grades.csv")}
