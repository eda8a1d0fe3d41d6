"""What nbval misses: it never moves a control, and it passes a wrong answer to a task.

Each notebook gets one more cell, which calls tests/in_kernel.py. Each check cell must give
full points in solutions/, and none anywhere else. With --again, every cell then runs once
more, from the last to the first, so that each meets what the later ones left behind.
"""

import os
from collections import defaultdict
from pathlib import Path

import nbformat
import nbval.kernel
import pytest
from jupyter_client import KernelManager
from nbval.plugin import IPyNbCell, IPyNbFile

from lecture_tools.outputs import own_channels

IN_KERNEL = Path(__file__).with_name("in_kernel.py")


def pytest_addoption(parser):
    parser.addoption("--again", action="store_true", help="run each cell a second time")


def pytest_configure():
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the workers already use every core
    nbval.kernel.KernelManager = lambda **settings: KernelManager(**settings, **own_channels())


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if isinstance(collector, IPyNbFile) and report.passed:
        source = f"__import__('runpy').run_path({str(IN_KERNEL)!r})['examine_widgets']()"
        extra = {"widgets": source}
        if collector.config.getoption("again"):
            extra |= {f"again {i.name}": i.cell.source for i in reversed(report.result)}
        for name, source in extra.items():
            report.result.append(
                IPyNbCell.from_parent(
                    collector,
                    name=name,
                    cell_num=len(report.result),
                    cell=nbformat.v4.new_code_cell(source),
                    options=defaultdict(bool),
                )
            )
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    yield
    if isinstance(item, IPyNbCell) and item.cell.metadata.get("nbgrader", {}).get("grade"):
        verdict = item.test_outputs[-1]["data"]
        answered = item.path.parts[-3] == "solutions"
        due = item.cell.metadata.nbgrader.points if answered else 0
        assert float(verdict["text/plain"]) == due, verdict["text/html"]
        assert answered or "Not attempted" in verdict["text/html"]
