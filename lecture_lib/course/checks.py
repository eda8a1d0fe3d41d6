"""Find a sheet's tasks. The task `xor.by_hand` is in the list TASKS of a file xor_tasks.py."""

import runpy
from functools import cache
from pathlib import Path
from threading import Lock

from lecture_lib._files import course_root
from lecture_lib.course.tasks.task import Task
from lecture_lib.language import consult

_loading = Lock()  # runpy is not safe in threads


def tasks_files(root: Path) -> dict[str, Path]:
    """The tasks file in each folder of solutions/, by the id of its sheet."""
    paths = sorted(root.glob("solutions/[!.]*/*_tasks.py"))
    return {path.name.removesuffix("_tasks.py"): path for path in paths}


def tasks_in(path: Path) -> list[Task]:
    """The tasks of a file, in order, or none if it is missing. Its folder translates them."""
    if not path.is_file():
        return []
    consult(path.parent)
    with _loading:
        return list(_loaded(path.resolve()))


@cache
def _loaded(path: Path) -> list[Task]:
    return runpy.run_path(str(path))["TASKS"]


def tasks_of(sheet: str) -> list[Task]:
    """The tasks of one of the course's sheets, or else of a file beside the notebook."""
    if not sheet.isidentifier():
        return []
    return tasks_in(tasks_files(course_root()).get(sheet, Path(f"{sheet}_tasks.py")))


def find_task(task_id: str) -> Task:
    """The task with this id."""
    for task in tasks_of(str(task_id).partition(".")[0]):
        if task.id == task_id:
            return task
    raise ValueError(f"There is no task called {task_id!r}.")
