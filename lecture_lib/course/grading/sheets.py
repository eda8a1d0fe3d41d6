"""The sheets that can be graded: the course's, and an instructor's own."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import nbformat

from lecture_lib._files import course_root
from lecture_lib.course.checks import sheet_ids, tasks_file, tasks_of
from lecture_lib.course.exercises import without_answers
from lecture_lib.course.saving import UserError, digest
from lecture_lib.course.tasks.implement import Implement, in_order
from lecture_lib.course.tasks.task import Task

CHECK_CALL = re.compile(r"""\bcheck\(\s*["']([\w.]+)["'],\s*(\w+)""")


@dataclass(frozen=True)
class Sheet:
    """A sheet as the instructor has it. Nothing here comes from a submission."""

    path: Path
    notebook: nbformat.NotebookNode

    @property
    def id(self) -> str:
        return str(self.notebook.metadata.lecture_lib.sheet)

    @property
    def version(self) -> int:
        return int(self.notebook.metadata.lecture_lib.version)

    @property
    def private(self) -> bool:
        return self.id not in sheet_ids()

    @cached_property
    def variables(self) -> dict[str, str]:
        """For each task, the name under which the sheet leaves its answer."""
        code = (cell.source for cell in self.notebook.cells if cell.cell_type == "code")
        return dict(CHECK_CALL.findall("\n".join(code)))

    @cached_property
    def tasks(self) -> list[Task]:
        tasks = tasks_of(self.id, self.path.parent)
        if not tasks or [task.id for task in tasks] != list(self.variables):
            raise UserError(
                f"{self.path} checks {list(self.variables)}, but the TASKS of "
                f"{tasks_file(self.id, self.path.parent)} are {[task.id for task in tasks]}."
            )
        for task in tasks:
            if self.private and isinstance(task, Implement) and task.invoke is not in_order:
                raise UserError(f"{task.id}: a private task cannot have its own `invoke`.")
        return tasks

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the tasks do."""
        source = tasks_file(self.id, self.path.parent).read_bytes()
        return digest(source)[:16]

    @cached_property
    def written(self) -> nbformat.NotebookNode | None:
        """The written question's cell. It holds the rubric, if the solution is at hand."""
        cells = (cell for cell in self.notebook.cells if cell.cell_type == "markdown")
        return next((c for c in cells if c.metadata.get("nbgrader", {}).get("grade")), None)

    @property
    def rubric(self) -> str:
        text = self.written.source if self.written else ""
        return re.sub(r"### \w+ SOLUTION", "", text).strip() if "SOLUTION" in text else ""

    @cached_property
    def blank_texts(self) -> dict[str, str]:
        """The text of each cell of the unanswered sheet, by cell id."""
        notebook = without_answers(self.notebook) if self.rubric else self.notebook
        return {cell.id: cell.source for cell in notebook.cells}


def known_sheets(private: Path | None = None) -> dict[str, Sheet]:
    """Every sheet, by its id."""
    root = course_root()
    paths = sorted(root.glob("solutions/*/*.ipynb")) or sorted(root.glob("exercises/*/*.ipynb"))
    own = sorted(private.glob("solutions/*/*.ipynb")) if private else []
    if private and not own:
        raise UserError(f"{private} has no sheets. They belong in solutions/NAME/NAME.ipynb.")
    sheets: dict[str, Sheet] = {}
    for path in (path for path in paths + own if not path.parent.name.startswith(".")):
        try:
            sheet = Sheet(path, nbformat.read(path, as_version=4))
            if not sheet.id.isidentifier() or sheet.version < 1:
                raise ValueError
        except (AttributeError, ValueError):
            raise UserError(
                f'{path} needs the metadata "lecture_lib": {{"sheet": "my_name", "version": 1}}.'
            ) from None
        if sheet.id in sheets or (path in own and not sheet.private):
            raise UserError(f"{path} has the id {sheet.id!r}, which another sheet has too.")
        sheets[sheet.id] = sheet
    return sheets


def choose_sheet(sheets: dict[str, Sheet], name: str) -> Sheet:
    """The sheet with this id, file name or number."""
    for sheet in sheets.values():
        stem = sheet.path.stem
        if name.casefold().zfill(2) in (
            sheet.id.casefold(),
            stem.casefold(),
            stem.split("_")[0],
        ):
            return sheet
    raise UserError(f"There is no sheet {name!r}. Choose from {', '.join(sheets)}.")
