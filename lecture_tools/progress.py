"""`lecture-lib marks` on a whole workspace: where a student stands, and what comes next."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from lecture_lib._files import write_whole
from lecture_lib.language import Message, tr
from lecture_tools.grading.additions import Additions
from lecture_tools.grading.archives import File
from lecture_tools.grading.handed_in import Problem, recognise
from lecture_tools.grading.marking import graded_with
from lecture_tools.grading.own_marks import record_of
from lecture_tools.grading.record import GRADED
from lecture_tools.grading.sheets import Sheet, choose_sheet, known_sheets
from lecture_tools.saving import UserError, digest
from lecture_tools.workspace import Workspace

MEMORY = ".lecture-lib-marks.json"
LAB_FOLLOWS = {
    "lab_1": "03", "lab_2": "07", "lab_3": "11", "lab_4": "15", "lab_5": "20", "lab_6": "23"
}  # fmt: skip


@dataclass(frozen=True)
class Standing:
    sheet: Sheet
    begun: str = ""
    """The file that holds her work on it, if there is any."""
    points: float = 0
    remark: str = ""

    @property
    def most(self) -> float:
        """Read from the cells, as loading every sheet's tasks would take seconds."""
        code = (cell for cell in self.sheet.notebook.cells if cell.cell_type == "code")
        return sum(cell.metadata.get("nbgrader", {}).get("points", 0) for cell in code)

    @property
    def is_done(self) -> bool:
        return self.points >= self.most and not self.remark


def own_copy(workspace: Workspace, name: str) -> Path:
    """The student's file of the sheet with this number, id or file name."""
    sheets = known_sheets()
    try:
        path = workspace.folder / _own_file(workspace, choose_sheet(sheets, name))
    except UserError:
        raise UserError(
            tr(
                "There is no sheet {name}. Give a file, or a number such as 02 or lab_1.",
                name=name,
            )
        ) from None
    if not path.is_file():
        raise UserError(tr("{file} is missing. Get it with: lecture-lib start", file=path))
    return path


def show_progress(workspace: Workspace) -> None:
    """A line for each sheet and lab. Only those that changed since the last time are run."""
    sheets = sorted(known_sheets().values(), key=_place_in_the_term)
    titles = [workspace.title_of(_file(sheet)) for sheet in sheets]
    width, memory, standings = max(map(len, titles)), _remembered(workspace), []
    for title, sheet in zip(titles, sheets, strict=True):
        standings.append(each := _standing(workspace, sheet, memory))
        points = f"{each.points:g}" if each.begun else "-"
        remark = tr("Done") if each.is_done else each.remark
        print(f"{title:{width}} {points:>5} / {each.most:<3g} {remark}".rstrip(), flush=True)
    total, most = sum(s.points for s in standings), sum(s.most for s in standings)
    print(tr("Checked tasks: {points:g} of {most:g} points", points=total, most=most))
    print(*_advice(standings), sep="\n")
    if workspace.outdated():
        print(tr("The course has newer files. To get them, run: lecture-lib update"))


def _standing(workspace: Workspace, sheet: Sheet, memory: dict[str, float]) -> Standing:
    if workspace.is_as_copied(name := _own_file(workspace, sheet)):
        return Standing(sheet)
    content = (workspace.folder / name).read_bytes()
    file = File(sheet.path.name, len(content), lambda: content)
    (notebook,) = recognise([file], {sheet.id: sheet})
    if isinstance(notebook, Problem):
        return Standing(sheet, name, 0, str(notebook.reason))
    added = Additions.of(notebook.cells, sheet)
    if not added.any:
        return Standing(sheet)
    key = digest(content + json.dumps(graded_with(sheet, 0)).encode())
    if key not in memory:
        record = record_of(sheet, notebook)
        if record.status != GRADED.as_data():
            return Standing(sheet, name, record.points, str(Message.from_data(record.status)))
        memory[key] = record.points
        with suppress(OSError):  # a workspace that cannot be written is only slower
            write_whole(workspace.folder / MEMORY, json.dumps(memory).encode())
    unwritten = sheet.written_max and not added.texts[sheet.written_id]
    remark = tr("The written question is still empty.") if unwritten else ""
    return Standing(sheet, name, memory[key], remark)


def _own_file(workspace: Workspace, sheet: Sheet) -> str:
    """The sheet's usual file, unless only a renamed copy beside it has her answers."""
    usual = workspace.folder / _file(sheet)
    beside = [path for path in usual.parent.glob("*.ipynb") if ".old-" not in path.name]
    if beside != [usual]:
        files = [File(path.name, path.stat().st_size, path.read_bytes) for path in beside]
        found = recognise(files, {sheet.id: sheet})[0]
        if not isinstance(found, Problem):
            return _file(sheet, found.file)
        if found.sheet and workspace.is_as_copied(_file(sheet)):  # several, or a damaged one
            others = (path for path in beside if path != usual and path.name in found.file)
            return _file(sheet, max(others, key=os.path.getmtime, default=usual).name)
    return _file(sheet)


def _remembered(workspace: Workspace) -> dict[str, float]:
    """The points of earlier runs, by the content of the sheet and of its tasks."""
    try:
        stored = json.loads((workspace.folder / MEMORY).read_bytes())
        return {key: float(points) for key, points in stored.items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}


def _advice(standings: list[Standing]) -> list[str]:
    """To finish the latest sheet that is open, and to begin the first one after her work."""
    lines = []
    if unfinished := [each for each in standings if each.begun and not each.is_done]:
        lines.append(
            tr(
                "Next: finish {file}. To see what it lacks, run: lecture-lib marks {number}",
                file=unfinished[-1].begun,
                number=_number(unfinished[-1].sheet),
            )
        )
    reached = max((place for place, each in enumerate(standings) if each.begun), default=0)
    ahead = [each.sheet for each in standings[reached:] + standings if not each.begun]
    if ahead and ahead[0].id in LAB_FOLLOWS:
        lines.append(tr("To go on, do the lab {file}", file=_file(ahead[0])))
    elif ahead:
        lesson, sheet = f"notebooks/{ahead[0].path.name}", _file(ahead[0])
        lines.append(
            tr("To go on, read {lesson}, then answer {file}", lesson=lesson, file=sheet)
        )
    return lines or [tr("Every sheet and lab is done.")]


def _file(sheet: Sheet, name: str = "") -> str:
    return f"exercises/{sheet.path.parent.name}/{name or sheet.path.name}"


def _number(sheet: Sheet) -> str:
    return sheet.id if sheet.id in LAB_FOLLOWS else sheet.path.stem.partition("_")[0]


def _place_in_the_term(sheet: Sheet) -> tuple[str, bool]:
    return LAB_FOLLOWS.get(sheet.id, _number(sheet)), sheet.id in LAB_FOLLOWS
