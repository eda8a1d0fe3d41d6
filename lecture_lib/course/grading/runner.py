"""Run one notebook in a kernel: a job on standard input, the replies on standard output.

This is the program that the sandbox confines. It is run as a script, and imports nothing from
lecture_lib, so that it starts quickly. A step that goes wrong is noted and passed over, in a
new kernel if need be, so that one bad cell costs no other task its marks.
"""

import ast
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from queue import Empty
from typing import Any

import psutil
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

AGENT = "get_ipython().grading_agent"
START = f"""
from lecture_lib.course.grading.agent import Agent
{AGENT} = Agent(get_ipython().user_ns, {{tasks!r}})
del Agent
"""
OWN_PID = "str(__import__('os').getpid())"
START_SECONDS = 120
PATIENCE = 6  # a step that sleeps or waits gets this many times its seconds on the clock
MOST_ATTEMPTS = 6  # different answers to one task; past that, only the final one is tried


class KernelLostError(Exception):
    """The kernel is dead, deaf or full. The argument names the incident."""


class Kernel:
    def __init__(self, manager: KernelManager) -> None:
        self.manager, self.client = manager, manager.blocking_client()
        self.client.start_channels(iopub=False, stdin=False, hb=False, control=False)
        self.process = psutil.Process(getattr(manager.provisioner, "pid", None))

    def start_agent(self, tasks: str) -> None:
        _, pid = self.run(START.format(tasks=tasks), START_SECONDS, OWN_PID)
        if pid is None:
            raise RuntimeError("The kernel cannot import lecture_lib.")
        # In a virtual environment on Windows, what we started is only an idle launcher.
        self.process = psutil.Process(pid)

    def run(self, code: str, seconds: float, expression: str = "None") -> tuple[str, Any]:
        """(incident or "", the expression's JSON value or None)."""
        self.client.execute(
            code, silent=True, user_expressions={"value": expression}, allow_stdin=False
        )
        reply = self._reply(seconds)
        if reply is None:
            self.manager.interrupt_kernel()
            if self._reply(1) is None:
                raise KernelLostError("time")
            return "time", None
        value = reply.get("user_expressions", {}).get("value", {})
        error = reply.get("ename") or value.get("ename") or ""
        text = value.get("data", {}).get("text/plain", "None")
        if (
            "MemoryError" in error
            or '"raised": "MemoryError' in text
            or "ArrayMemoryError" in text
        ):
            raise KernelLostError("memory")
        if error == "TooMuchOutput":
            return "output", None
        return "", json.loads(ast.literal_eval(text) or "null")

    def _reply(self, seconds: float) -> dict[str, Any] | None:
        """Waits for `seconds` of the kernel's processor time, so a busy machine costs no marks."""
        end, budget = time.monotonic() + PATIENCE * seconds, self._processor_time() + seconds
        while time.monotonic() < end and self._processor_time() < budget:
            try:
                return dict(self.client.get_shell_msg(timeout=0.2)["content"])
            except Empty:
                if not self.manager.is_alive():
                    raise KernelLostError("crash") from None
        return None

    def _processor_time(self) -> float:
        try:
            return float(sum(self.process.cpu_times()[:2]))
        except psutil.Error:
            raise KernelLostError("crash") from None


@contextmanager
def new_kernel() -> Iterator[Kernel]:
    manager = KernelManager(
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),  # this Python, and no other
        transport="ipc" if os.name == "posix" else "tcp",
    )
    quiet = {
        "stdin": subprocess.DEVNULL,
        "stdout": subprocess.DEVNULL,
        "stderr": subprocess.DEVNULL,
    }
    options = ["--HistoryManager.enabled=False", "--IPKernelApp.capture_fd_output=False"]
    manager.start_kernel(extra_arguments=options, **quiet)
    kernel = Kernel(manager)
    try:
        yield kernel
    finally:
        kernel.client.stop_channels()
        manager.shutdown_kernel(now=True)


class Job:
    """Steps are named "CELL" or "CELL TASK"; the cell after the last is the notebook's end."""

    def __init__(self, cells: list[str], tasks: str, seconds: float, total: float) -> None:
        self.cells, self.tasks, self.seconds = cells, tasks, seconds
        self.deadline = time.monotonic() + total
        self.incidents: dict[str, str] = {}
        self.replies: dict[str, Any] = {}
        self.student = ""

    def run(self) -> dict[str, Any]:
        finished = False
        while not finished and time.monotonic() < self.deadline:
            with new_kernel() as kernel:
                kernel.start_agent(self.tasks)
                try:
                    finished = self._pass(kernel)
                except KernelLostError:
                    continue
        return {
            "replies": self.replies,
            "incidents": self.incidents,
            "student": self.student,
            "finished": finished,
        }

    def _pass(self, kernel: Kernel) -> bool:
        for number, cell in enumerate([*self.cells, ""]):
            if time.monotonic() > self.deadline:
                return False
            end = number == len(self.cells)
            self._step(kernel, f"{number}", cell)
            news = self._step(kernel, f"{number} ", "", f"{AGENT}.new_answers({end})") or {}
            self.student = news.get("student", self.student)
            for task in news.get("tasks", []):
                step = f"{number} {task}"
                attempts = sum(done.endswith(f" {task}") for done in self.replies)
                if step not in self.replies and (end or attempts < MOST_ATTEMPTS):
                    replies = self._step(kernel, step, "", f"{AGENT}.call({task!r})")
                    if step not in self.incidents:
                        self.replies[step] = replies
        return True

    def _step(self, kernel: Kernel, step: str, code: str, expression: str = "None") -> Any:
        if step in self.incidents:
            return None
        try:
            incident, value = kernel.run(code, self.seconds, expression)
        except KernelLostError as lost:
            self.incidents[step] = str(lost)
            raise
        if incident:
            self.incidents[step] = incident
        return value


def _limit(memory: int, file_size: int) -> None:
    """Caps for this process and each that it starts. Only Linux enforces them all."""
    if sys.platform == "linux":
        import resource

        caps = {
            resource.RLIMIT_AS: memory,
            resource.RLIMIT_FSIZE: file_size,
            resource.RLIMIT_CORE: 0,
        }
        if os.environ.get(
            "LECTURE_LIB_CONFINED"
        ):  # elsewhere it counts all the user's programs
            caps[resource.RLIMIT_NPROC] = 256
        for kind, cap in caps.items():
            hard = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (cap if hard < 0 else min(cap, hard),) * 2)


if __name__ == "__main__":
    job = json.load(sys.stdin)
    _limit(**job.pop("limits"))
    json.dump(Job(**job).run(), sys.stdout)
