"""Try an installation as a student would: open the course, run a lesson, get a sheet's marks.

Run it with the Python of that installation. It takes only the answered sheet from the checkout.
"""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sysconfig
import tempfile
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import nbformat
from nbclient import NotebookClient

from lecture_lib._files import course_root
from lecture_tools.grading.sandbox import confined

LESSON = "notebooks/01_hidden_units.ipynb"
SHEET = "01_hidden_units/01_hidden_units.ipynb"
SOLUTIONS = Path(__file__).resolve().parents[1] / "solutions"


def program(name: str) -> str:
    path = shutil.which(name, path=sysconfig.get_path("scripts"))
    assert path, f"{name} is not installed"
    return path


def open_course(home: Path) -> None:
    """`lecture-lib start` serves the lessons, in a JupyterLab that can show widgets."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    token, log = secrets.token_hex(), home / "server.log"
    options = ["--no-browser", "--ip=127.0.0.1", f"--port={port}", "--port-retries=0"]

    def ask(page: str, data: bytes | None = None) -> bytes:
        address = f"http://127.0.0.1:{port}/{page}?token={token}"
        with build_opener(ProxyHandler({})).open(address, data, timeout=120) as reply:
            return reply.read()

    with log.open("wb") as file:
        server = subprocess.Popen(
            [program("lecture-lib"), "start", "--", *options],
            cwd=home,
            env=os.environ | {"JUPYTER_TOKEN": token},
            stderr=file,
        )
    try:
        deadline = time.monotonic() + 300
        while b"is running at" not in log.read_bytes():
            assert server.poll() is None and time.monotonic() < deadline, log.read_bytes()
            time.sleep(0.2)
        assert b"@jupyter-widgets/jupyterlab-manager" in ask("lab")
        assert b'"cells"' in ask(f"api/contents/{LESSON}")
        ask("api/shutdown", b"")
        server.wait(60)
    finally:
        server.kill()


def run_lesson(course: Path) -> None:
    lesson = course / LESSON
    NotebookClient(nbformat.read(lesson, 4), timeout=300).execute(cwd=lesson.parent)


def get_marks(course: Path) -> None:
    sheet = course / "exercises" / SHEET
    assert b"BEGIN SOLUTION" not in sheet.read_bytes()
    shutil.copyfile(SOLUTIONS / SHEET, sheet)
    said = subprocess.check_output([program("lecture-lib"), "marks", sheet])
    full_marks = re.search(rb"Checked tasks: ([1-9]\d*) of \1 points", said)
    assert full_marks, said
    print(full_marks[0].decode())


def hide_the_tasks() -> None:
    """The grader's sandbox shows this installation's data, but none of its references."""
    look = f"import glob; print(*glob.glob({str(course_root() / '**')!r}, recursive=True))"
    sandbox = confined([])
    seen = subprocess.check_output(sandbox.python(look), env=sandbox.environment)
    assert any(course_root().glob("solutions/*/*_tasks.py"))
    assert b"concrete.csv" in seen and b"_tasks." not in seen
    print("The sandbox hides the tasks.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        open_course(Path(folder))
        run_lesson(Path(folder, "my-course"))
        get_marks(Path(folder, "my-course"))
    if shutil.which("bwrap"):
        hide_the_tasks()
