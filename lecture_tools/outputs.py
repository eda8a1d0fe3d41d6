"""Run a lesson and store its outputs, so that it reads well with no kernel."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from tempfile import gettempdir
from uuid import uuid4

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbconvert.filters import strip_ansi
from nbformat import NotebookNode

from lecture_tools.contents import WIDGET
from lecture_tools.saving import digest


def _fingerprint(lesson: NotebookNode) -> str:
    code = [cell.source for cell in lesson.cells if cell.cell_type == "code"]
    return digest(json.dumps(code).encode())[:16]


def is_stale(path: Path) -> bool:
    """Whether the lesson's code has changed since its outputs were stored."""
    lesson = nbformat.read(path, as_version=4)
    return bool(
        lesson.metadata.get("lecture_lib", {}).get("outputs_of") != _fingerprint(lesson)
    )


def own_channels() -> dict[str, str]:
    """A kernel manager's settings for socket files, which Windows lacks, in place of ports.

    A port is chosen a second before its kernel takes it, so parallel kernels can collide.
    """
    path = Path(gettempdir(), f"kernel-{uuid4().hex[:12]}")
    return {} if os.name == "nt" else {"transport": "ipc", "ip": str(path)}


def run(
    lesson: NotebookNode, path: Path, *options: str, afterwards: Callable[[], str] = str
) -> None:
    """Fill in the lesson's outputs, as if it lay at `path`, in a kernel with these options.

    `afterwards` is then asked for more code to run in that kernel, which leaves no cell.
    """
    settings = {"LECTURE_LIB_SEED": "0", "TQDM_DISABLE": "1"}
    client = NotebookClient(lesson, timeout=900, record_timing=False, coalesce_streams=True)
    client.store_widget_state = False
    client.config.KernelManager.update(own_channels())
    client.extra_arguments = ["--IPKernelApp.log_level=ERROR", *options]
    last = nbformat.v4.new_code_cell()

    def on_cell_start(cell: NotebookNode, **_: object) -> None:
        if cell is last:
            cell.source = afterwards()

    client.on_cell_start = on_cell_start
    lesson.cells.append(last)
    try:
        client.execute(cwd=str(path.parent), env=os.environ | settings)
    except CellExecutionError as error:
        raise SystemExit(strip_ansi(f"{path.name} failed. {error}")) from None
    finally:
        lesson.cells.pop()


def store_outputs(path: Path) -> None:
    """Run the lesson and save it, free of timings and widget state. A failure saves nothing."""
    lesson = nbformat.read(path, as_version=4)
    run(lesson, path)
    for cell in lesson.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if _keep_picture(output)]
    lesson.metadata = nbformat.from_dict(
        {
            "kernelspec": lesson.metadata.kernelspec,
            "language_info": {"name": "python"},
            "lecture_lib": {"outputs_of": _fingerprint(lesson)},
        }
    )
    path.write_text(nbformat.writes(lesson) + "\n", "utf-8", newline="\n")


def _keep_picture(output: NotebookNode) -> bool:
    """Reduce a live widget to its picture. One with no picture is not worth keeping."""
    data = output.get("data", {})
    return data.pop(WIDGET, None) is None or "image/png" in data
