"""Tasks whose answer is a function: write one, or mend one."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from lecture_lib.course.tasks.borrowing import calls_to, is_in_library
from lecture_lib.course.tasks.slips import cause_of, difference
from lecture_lib.course.tasks.task import Caller, Case, Reply, Task, Verdict
from lecture_lib.course.tasks.values import Mistake, agree, reply, shown
from lecture_lib.language import Message

SIZES = (2, 2, 3, 3, 4, 5, 6, 7)


def in_order(function: Callable[..., Any], case: Case) -> Any:
    return function(*case.values())


def try_function(
    answer: Any, cases: list[Case], invoke: Callable[[Any, Case], Any], library: Sequence[Any]
) -> list[Reply]:
    """What a student's function does with its own copy of each case."""

    def attempt(case: Case) -> Reply:
        try:
            with calls_to(library) as borrowed:
                result = reply(invoke(answer, deepcopy(case)))
        except NotImplementedError:
            return {"blank": True}
        except (Exception, SystemExit) as error:
            result = {"raised": f"{type(error).__name__}: {error}"[:500]}
        return {"borrowed": borrowed[0]} if borrowed else result

    return [{"blank": True} if answer is ... else attempt(case) for case in cases]


@dataclass(frozen=True, kw_only=True)
class Implement(Task):
    """The student's function must agree with `reference` on fresh inputs."""

    inputs: Callable[[np.random.Generator, int], Case]
    """The arguments, in order, for a size from 2 to 7. Size 2 may be printed: keep it short."""
    reference: Callable[..., Any]
    mistakes: tuple[Mistake, ...]
    parts: tuple[str, ...] = ()
    """If several values are returned, their names. Each earns an equal share."""
    library: tuple[Any, ...] = ()
    """Functions and classes that would do the task for the student."""
    faulty: Callable[..., Any] | None = None
    """In a find-the-bug task, the function as it stands on the sheet."""
    invoke: Callable[[Callable[..., Any], Case], Any] = in_order
    """How to call a function on a case, if an argument must be built from the plain data."""
    tolerance: float = 1e-6

    def draw(self, rng: np.random.Generator, student: str) -> list[Case]:
        return [self.inputs(rng, size) for size in SIZES]

    def caller(self, cases: list[Case]) -> Caller:
        library = [*self.library, *filter(is_in_library, [self.reference])]
        return partial(try_function, cases=cases, invoke=self.invoke, library=library)

    def call(self, answer: Any, cases: list[Case]) -> list[Reply]:
        return try_function(answer, cases, self.invoke, (self.reference, *self.library))

    def judge(self, cases: list[Case], replies: list[Reply]) -> Verdict:
        for case, each in zip(cases, replies, strict=True):
            if "value" not in each:
                return without_value(self, case, each)
        values = [each["value"] for each in replies]
        in_order = Message("Return these, in order: `{names}`.", names=", ".join(self.parts))
        if self.parts and not all(_has_length(value, len(self.parts)) for value in values):
            return self.verdict(0, in_order)
        received = [value if self.parts else [value] for value in values]
        expected = self._results(self.reference, cases)
        agreement = self._agreement(received, expected)
        right = agreement.all(axis=0)
        if right.all():
            return self.verdict(1)

        def explains(function: Callable[..., Any]) -> Any:
            """For each part, does the answer behave like this function in every case?"""
            return self._agreement(received, self._results(function, cases)).all(axis=0)

        if self.faulty and explains(self.faulty).all():
            return self.blank(Message("The function still does just what it did at first."))
        share, part = float(right.mean()), int(right.argmin())
        first = int(agreement[:, part].argmin())
        fits = [(explains(mistake.function), mistake) for mistake in self.mistakes]
        for fit, mistake in sorted(fits, key=lambda pair: -pair[0].sum()):
            if fit[part]:
                credit = max(share, float(mistake.credit * fit.all()))
                return self.verdict(credit, mistake.message, failed_on=cases[first])

        got, wanted = received[first][part], expected[first][part]
        name = f"`{self.parts[part]}`" if self.parts else Message("The result")
        outputs = (Message("expected"), shown(wanted)), (Message("received"), shown(got))
        message = self._turned_input(received, part, cases) or difference(
            name, [each[part] for each in received], [each[part] for each in expected], first
        )
        for other in range(len(self.parts)):
            moved = [[each[other]] * len(each) for each in received]
            if self._agreement(moved, expected)[:, part].all():
                message = in_order
        if part:
            before = ", ".join(self.parts[:part])
            message = Message("Right so far: `{before}`. {first}", before=before, first=message)
        return self.verdict(
            share, message, (*_listed(cases[first]), *outputs), failed_on=cases[first]
        )

    def _turned_input(
        self, received: list[Any], part: int, cases: list[Case]
    ) -> Message | None:
        """Is the answer what the reference gives when one square input is transposed?"""
        for name in cases[0]:
            shapes: list[Any] = [getattr(case[name], "shape", ()) for case in cases]
            if all(len(shape) == 2 and shape[0] == shape[1] for shape in shapes):
                turned = [case | {name: case[name].T} for case in cases]
                if self._agreement(received, self._results(self.reference, turned))[
                    :, part
                ].all():
                    return Message(
                        "You have `{name}` where `{name}.T` is needed, or the reverse.",
                        name=name,
                    )
        return None

    def _results(self, function: Callable[..., Any], cases: list[Case]) -> list[Any]:
        """The function's parts for each case. A mistake may well crash on some."""
        results = []
        for case in cases:
            try:
                value = self.invoke(function, deepcopy(case))
            except (ValueError, IndexError):
                if function is self.reference:
                    raise
                value = [[]] * len(self.parts)
            results.append(value if self.parts else [value])
        return results

    def _agreement(self, received: list[Any], expected: list[Any]) -> Any:
        """A (cases, parts) table of flags."""
        tolerances = {"rtol": self.tolerance, "atol": self.tolerance / 100}
        return np.array(
            [
                [agree(a, b, **tolerances) for a, b in zip(got, wanted, strict=True)]
                for got, wanted in zip(received, expected, strict=True)
            ]
        )


@dataclass(frozen=True, kw_only=True)
class Step(Implement):
    """A step of a lab. A student who is stuck may `take` its reference, and give up its points."""

    def taken(self) -> Verdict:
        message = Message(
            "You took the working version of this step, so it earns no points. The other steps "
            "can still earn all of theirs. To try again, remove the line with `take`."
        )
        return self.verdict(0, message)

    def judge(self, cases: list[Case], replies: list[Reply]) -> Verdict:
        if replies[0].get("borrowed") == self.reference.__qualname__:
            return self.taken()
        return super().judge(cases, replies)


def without_value(task: Task, case: Case, each: Reply) -> Verdict:
    """The verdict on a call that gave nothing to compare."""
    if "blank" in each:
        return task.blank()
    if "borrowed" in each:
        message = Message(
            "Your answer leaves the work to the library's `{name}`. Write it yourself.",
            name=each["borrowed"],
        )
        return task.verdict(0, message)
    if "raised" in each:
        message = Message("Your function stopped with `{error}`", error=each["raised"])
        if cause := cause_of(each["raised"]):
            message = Message(
                "{stopped}. {cause}", stopped=message, cause=cause, error=each["raised"]
            )
        return task.verdict(0, message, _listed(case, shapes=bool(cause)), failed_on=case)
    if each.get("unreadable") == "NoneType":
        return task.verdict(0, Message("Your function returns nothing. Add a `return`."))
    kind = each.get("unreadable")
    return task.verdict(0, Message("Return numbers or arrays, not this `{kind}`.", kind=kind))


def _has_length(value: Any, length: int) -> bool:
    return isinstance(value, list) and len(value) == length


def _listed(case: Case, shapes: bool = False) -> tuple[tuple[str, str], ...]:
    """The inputs of a case. Where shapes are the trouble, an array's values would only distract."""
    return tuple(
        (f"{name}.shape", str(value.shape))
        if shapes and isinstance(value, np.ndarray)
        else (name, shown(value))
        for name, value in case.items()
    )
