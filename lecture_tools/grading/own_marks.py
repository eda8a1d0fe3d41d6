"""`lecture-lib marks`: a student's own trial of what the grader will do."""

import re
import secrets
import sys
from collections.abc import Iterator
from pathlib import Path

from lecture_lib.language import Message, speak, tr
from lecture_tools.grading.archives import File
from lecture_tools.grading.handed_in import Notebook, Problem, recognise
from lecture_tools.grading.marking import Marking
from lecture_tools.grading.runner import Runner
from lecture_tools.grading.sandbox import Sandbox
from lecture_tools.grading.sheets import known_sheets
from lecture_tools.grading.students import Student
from lecture_tools.saving import UserError

_WITH_THE_COURSE = {"lecture_lib", "numpy", "scipy", "matplotlib", "mpl_toolkits", "PIL"}
_WITH_THE_COURSE |= {"IPython", "ipywidgets", "tqdm", *sys.stdlib_module_names}
_IMPORT = re.compile(r"(?m)(?:^|[;:])\s*(?:from +(\w+)[\w.]* +import\b|import +([\w., ]+))")
_REACHES_OUT = re.compile(
    r"(?m)^[^#\n]*(?:\b(?:open|load\w*|genfromtxt|imread|read_\w+|url\w+|chdir)\(|\benviron\b"
    r"|\bsys\.path\b).*|^\s*(?:!|%run|%cd|%pip|%conda|%load_ext|%matplotlib +(?!inline)\w).*"
)


def show_marks(path: Path) -> None:
    """Run the saved sheet just as the grader would, and print each task's points."""
    sheets = known_sheets()
    (notebook,) = recognise([File(path.name, path.stat().st_size, path.read_bytes)], sheets)
    speak(notebook.language)
    if isinstance(notebook, Problem):
        raise UserError(f"{path}: {notebook.reason}. {notebook.advice}")
    sheet, runner = sheets[notebook.sheet], Runner(Sandbox())
    marking = Marking(Student(""), notebook, sheet, secrets.randbits(64))
    record = marking.judge(marking.run(runner), runner.seconds)
    if not record.marks:
        raise UserError(f"{path}: {Message.from_data(record.status)}")

    titles = [sheet.title(mark.task, notebook.language) for mark in record.marks]
    for title, mark in zip(titles, record.marks, strict=True):
        message = mark.verdict().message or ("" if mark.points else tr("Not attempted"))
        width = max(map(len, titles))
        print(f"{title:{width}} {mark.points:4g} / {mark.max_points:g}  {message}".rstrip())
    most = sum(mark.max_points for mark in record.marks)
    print(tr("Checked tasks: {points:g} of {most:g} points", points=record.points, most=most))
    print(f"({Message.from_data(record.status)})")
    for note in (*map(Message.from_data, record.notes), *_differences(notebook)):
        print(note)
    if record.written_max and not record.written:
        print(tr("The written question is still empty."))


def _differences(notebook: Notebook) -> Iterator[str]:
    """Warnings about what works on this computer, but may not on the grader's."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.kind == "code")
    imported = {
        name
        for first, several in _IMPORT.findall(code)
        for name in re.findall(r"(?:^|,) *(\w+)", first or several)
    }
    for name in sorted(imported - _WITH_THE_COURSE):
        yield tr(
            "Warning: `{name}` is not part of the course, so the grader may lack it. "
            "An answer that needs it would then lose its points.",
            name=name,
        )
    for line in _REACHES_OUT.findall(code)[:5]:
        yield tr(
            "Warning: the grader has neither your files and settings nor a network, so `{line}` "
            "may fail there. An answer that needs it would then lose its points.",
            line=line.strip()[:100],
        )
