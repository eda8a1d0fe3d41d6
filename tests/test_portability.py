"""Nothing that a student runs may count on a UTF-8 locale. Ruff bans the POSIX-only modules."""

import ast
import os
import subprocess
import sys

import nbformat
import pytest

from tests import COMMAND, ROOT

SHEET = "01_hidden_units/01_hidden_units.ipynb"
ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": ""}
EXECUTE = """
import sys, nbclient, nbformat
nbclient.NotebookClient(nbformat.read(sys.argv[1], 4), timeout=180).execute()
"""


def left_to_the_locale(code):
    """The calls that read or write text without naming its encoding."""

    def guilty(call):
        name, keywords = (
            ast.unparse(call.func),
            {each.arg: each.value for each in call.keywords},
        )
        last = name.rpartition(".")[2]
        if "encoding" in keywords or name in ("Image.open", "archive.open", "gzip.open"):
            return False
        if last == "open":
            modes = [*call.args[name == "open" :][:1], keywords.get("mode")]
            return not any("b" in str(getattr(mode, "value", "")) for mode in modes)
        if last in ("read_text", "write_text"):
            return len(call.args) < 1 + (last == "write_text")
        return last in ("loadtxt", "genfromtxt", "savetxt") or (
            name.startswith("subprocess.") and "text" in keywords
        )

    calls = (node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call))
    return [ast.unparse(call) for call in calls if guilty(call)]


@pytest.mark.parametrize(
    ("careless", "careful"),
    [
        ("open('b')", "open('b', 'rb')"),
        ("path.open('w')", "path.open('w', encoding='utf-8')"),
        ("path.read_text()", "path.read_text('utf-8')"),
        ("path.write_text(text)", "path.write_text(text, 'utf-8')"),
        ("np.loadtxt(path)", "np.loadtxt(path, encoding='utf-8')"),
        ("subprocess.run(words, text=True)", "subprocess.run(words)"),
    ],
)
def test_a_missing_encoding_is_noticed(careless, careful):
    assert left_to_the_locale(f"{careless}\n{careful}") == [careless]


def test_the_library_lessons_and_sheets_name_every_encoding():
    sources = {path: path.read_text("utf-8") for path in ROOT.glob("lecture_*/**/*.py")}
    for path in (*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("solutions/*/*.ipynb")):
        cells = nbformat.read(path, 4).cells
        sources[path] = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    found = {path: left_to_the_locale(code) for path, code in sources.items()}
    assert found
    assert not {path: calls for path, calls in found.items() if calls}


def in_ascii_locale(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=os.environ | ASCII, capture_output=True)
    assert done.returncode == 0, done.stderr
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
