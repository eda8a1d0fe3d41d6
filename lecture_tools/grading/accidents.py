"""Name whatever may have cost points without being a wrong answer."""

import re
from collections.abc import Iterator

from lecture_lib.course.tasks.by_hand import ByHand
from lecture_lib.course.tasks.task import Status, Verdict
from lecture_lib.language import Message
from lecture_tools.grading.additions import Additions
from lecture_tools.grading.agent import SET_UP
from lecture_tools.grading.handed_in import Notebook
from lecture_tools.grading.runner import Outcome
from lecture_tools.grading.sheets import Sheet
from lecture_tools.points import CHECK_CALL

MOST_LINES = 10

_LACKS_SOMETHING = re.compile(
    r"(Name|Import|ModuleNotFound|FileNotFound|Permission|OS|URL|EOF|\w*Memory)Error|SystemExit"
)


def notes(
    notebook: Notebook,
    sheet: Sheet,
    added: Additions,
    outcome: Outcome,
    verdicts: dict[str, Verdict],
    ids: list[str],
) -> Iterator[Message]:
    """Everything odd about a run, in words for the student."""
    yield from [note for _, note in failed_lines(outcome, added)][:MOST_LINES]
    for cell in list(added.parked)[:MOST_LINES]:
        if added.part_of[cell] != sheet.written_id:
            yield Message(
                "Cell {n} holds code, but is a text cell. It was run as code.", n=cell + 1
            )

    saved = _saved_points(notebook)
    stopped = {step.place: incident for step, incident in outcome.incidents.items()}
    for number, task in enumerate(sheet.tasks, start=1):
        verdict = verdicts[task.id]
        error = str(verdict.message.values.get("error", "")) if verdict.message else ""
        if verdict.points == task.points:
            continue
        if task.id in stopped:
            yield Message("Task {n} was stopped: {reason}.", n=number, reason=stopped[task.id])
        elif _LACKS_SOMETHING.match(error):
            yield Message(
                "Task {n} needs something that is not in the saved sheet: `{error}`",
                n=number,
                error=error,
            )
        elif isinstance(task, ByHand) and not ids and verdict.status is not Status.BLANK:
            yield Message("Task {n} is answered, but `sign_in` has no student id.", n=number)
        elif saved.get(task.id, 0) > verdict.points:
            yield Message(
                "The saved output of task {n} shows more points ({points:g}) than it earns when "
                "the sheet is run from the top. A cell may have been changed or deleted since.",
                n=number,
                points=saved[task.id],
            )
        elif verdict.status is Status.BLANK and added.texts[task.id]:
            yield Message(
                "Something is written under task {n}, but `{name}` is as it was in the blank "
                "sheet. The answer must have that name, in place of what stood there.",
                n=number,
                name=sheet.variables[task.id],
            )


def failed_lines(outcome: Outcome, added: Additions) -> Iterator[tuple[int, Message]]:
    """Each statement that failed or was stopped: its cell, and what to say."""
    for step, error in (outcome.failures | outcome.incidents).items():
        cell = step.place
        if isinstance(cell, int) and cell != SET_UP and cell not in added.parked:
            said = Message(
                "Cell {n}: the line `{line}` failed ({error}), and was left out.",
                n=cell + 1,
                line=step.text,
                error=error,
            )
            yield cell, said


def _saved_points(notebook: Notebook) -> dict[str, float]:
    """What `check` showed the student, as far as the saved outputs tell."""
    return {
        checked[-1][0]: float(cell.shown)
        for cell in notebook.cells
        if (checked := CHECK_CALL.findall(cell.source))
        and re.fullmatch(r"\d+\.\d+", cell.shown)
    }
