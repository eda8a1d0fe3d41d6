"""Nothing that a student runs may count on a UTF-8 locale. Ruff checks the source for that too."""

import os
import re
import subprocess
import sys

import nbformat

from tests import COMMAND, ROOT

SHEET = "01_hidden_units/01_hidden_units.ipynb"
ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": ""}
WARN = {"PYTHONWARNDEFAULTENCODING": "1"}  # ruff misses a path whose type it cannot infer
EXECUTE = """
import sys, nbclient, nbformat
nbclient.NotebookClient(nbformat.read(sys.argv[1], 4), timeout=180).execute()
"""


def in_ascii_locale(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=os.environ | ASCII | WARN, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert not re.search(rb"lecture_(lib|tools)\S*: EncodingWarning", done.stderr)
    return done.stdout.decode("ascii", "replace")


def test_a_students_week_in_an_ascii_locale_and_a_folder_that_is_not_ascii(tmp_path):
    home = tmp_path / "Żółć Núñez" / "mój kurs (año 1)"
    in_ascii_locale(COMMAND, "start", home, "--no-launch", cwd=tmp_path)

    sheet = home / "exercises" / SHEET
    blank, solved = sheet.read_bytes(), (ROOT / "solutions" / SHEET).read_bytes()
    answered = solved.replace(b'\\"example\\"', '\\"Żółć\\"'.encode())
    assert answered != solved
    sheet.write_bytes(solved)
    assert "11 of 11" in in_ascii_locale(COMMAND, "marks", sheet, cwd=home)

    # In a notebook's own kernel: the checks, a widget, bundled data and a table of one's own.
    (sheet.parent / "pomiary.csv").write_bytes("długość;año\n1,5;2\n2,5;4\n".encode())
    notebook = nbformat.reads(answered.decode(), 4)
    notebook.cells.append(
        nbformat.v4.new_code_cell(
            "from lecture_lib import datasets\n"
            "assert check('hidden_units.forward', forward).points == 2\n"
            "assert datasets.read_table('pomiary.csv')['długość'].sum() == 4\n"
            "datasets.sunspots(), datasets.digits()"
        )
    )
    nbformat.write(notebook, sheet)
    mine = sheet.read_bytes()
    in_ascii_locale(sys.executable, "-c", EXECUTE, sheet.name, cwd=sheet.parent)

    in_ascii_locale(COMMAND, "update", home, cwd=tmp_path)
    in_ascii_locale(COMMAND, "restore", sheet, cwd=home)
    assert sheet.read_bytes() == blank
    assert sheet.with_suffix(".old-1.ipynb").read_bytes() == mine
