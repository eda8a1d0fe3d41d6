"""Watch over the agent. A step that crashes or never ends is left out of a fresh start."""

import json
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import Any

import cloudpickle
import psutil

from lecture_lib.language import Message
from lecture_tools.grading.agent import PROCESSES, Job
from lecture_tools.grading.sandbox import Sandbox

INCIDENTS = {
    "crash": Message("the kernel crashed"),
    "memory": Message("out of memory"),
    "processes": Message("too many processes"),
    "time": Message("out of time"),
}
PATIENCE = 6  # a step that sleeps or waits gets this many times its seconds on the clock
MOST_BYTES = 32 * 2**20  # of events

_AGENT = "from lecture_tools.grading.agent import main; main()"


@dataclass(frozen=True)
class Step:
    """A statement, whose `place` is its cell's number; or a call, whose place is its task."""

    name: str
    place: int | str
    text: str


@dataclass
class Outcome:
    """What came of running a notebook."""

    started: bool = False
    finished: bool = False
    replies: dict[int | str, list[Any]] = field(default_factory=lambda: defaultdict(list))
    """For each task, what each of its different answers gave."""
    failures: dict[Step, str] = field(default_factory=dict)
    incidents: dict[Step, Message] = field(default_factory=dict)
    signed_in: list[str] = field(default_factory=list)
    taken: set[str] = field(default_factory=set)
    """The steps of a lab whose working version was asked for."""


@dataclass(frozen=True)
class Runner:
    """A step has `seconds` of processor time, so that a busy machine costs no marks."""

    sandbox: Sandbox
    seconds: float = 20
    cancelled: Event = field(default_factory=Event)

    def run(self, job: Job) -> Outcome:
        outcome, deadline = Outcome(), time.monotonic() + 10 * self.seconds + 120
        while True:
            skipped = {step.name for step in outcome.incidents}
            with self._agent(cloudpickle.dumps((job, skipped))) as agent:
                step, ending = self._watch(*agent, outcome, deadline)
            outcome.finished = ending == "done"
            if ending not in INCIDENTS or step is None or step.name in skipped:
                return outcome
            outcome.incidents[step] = INCIDENTS[ending]

    def _watch(
        self,
        process: psutil.Popen,
        lines: SimpleQueue[bytes],
        reader: Thread,
        outcome: Outcome,
        deadline: float,
    ) -> tuple[Step | None, str]:
        """Note the agent's events. Returns its last step, and how it ended."""
        step, since = None, None
        while time.monotonic() < deadline and not self.cancelled.is_set():
            try:
                event = json.loads(lines.get(timeout=0.1))
            except Empty:
                if process.poll() is not None and since:
                    reader.join(3)  # on a busy machine, its last lines may be on their way
                    if lines.empty():
                        return step, "crash"
                if len(family := _family(process)) > PROCESSES:  # root has no other limit
                    return step, "processes"
                clock, used = time.monotonic(), _processor_time(family)
                since = since or (clock, used)
                if step and max((clock - since[0]) / PATIENCE, used - since[1]) > self.seconds:
                    return step, "time"
                continue
            except (ValueError, RecursionError):
                continue
            match event:
                case ["begin", str(name), int(place) | str(place), str(text)]:
                    step, since = Step(name, place, text[:100]), None
                    outcome.started = True
                    outcome.failures.pop(step, None)  # this may be its second chance
                case ["failed", str(error)] if step:
                    outcome.failures[step] = error[:300]
                case ["replies", replies] if (
                    step and replies not in outcome.replies[step.place]
                ):
                    outcome.replies[step.place].append(replies)
                case ["sign_in", str(student_id)] if student_id.strip():
                    outcome.signed_in.append(student_id.strip()[:100])
                case ["take", str(task_id)]:
                    outcome.taken.add(task_id)
                case ["end", str(ending)]:
                    return step, ending
        return step, "abandoned"

    @contextmanager
    def _agent(self, job: bytes) -> Iterator[tuple[psutil.Popen, SimpleQueue[bytes], Thread]]:
        """Pipes carry everything, so a full disk cannot pass for a student's crash."""
        lines: SimpleQueue[bytes] = SimpleQueue()

        def converse() -> None:
            with suppress(OSError), process.stdin, process.stdout:
                process.stdin.write(job)
                process.stdin.flush()
                room = MOST_BYTES
                while line := process.stdout.readline(room):
                    lines.put(line)
                    room -= len(line)

        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            process = psutil.Popen(
                self.sandbox.python(_AGENT), cwd=folder, env=self.sandbox.environment, **pipes
            )
            reader = Thread(target=converse, daemon=True)
            reader.start()
            try:
                yield process, lines, reader
            finally:
                for each in _family(process):
                    with suppress(psutil.Error):
                        each.kill()
                process.wait()


def _family(process: psutil.Process) -> list[psutil.Process]:
    try:
        return [process, *process.children(recursive=True)]
    except psutil.Error:
        return []


def _processor_time(family: list[psutil.Process]) -> float:
    total = 0.0
    for each in family:
        with suppress(psutil.Error):
            total += sum(each.cpu_times()[:2])
    return total
