"""Tasks worked with pencil and paper, on numbers that are the student's own."""

import hashlib
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from lecture_lib._arrays import Array
from lecture_lib.course.tasks.task import Caller, Case, Reply, Task, Verdict
from lecture_lib.course.tasks.values import Mistake, as_array, reply
from lecture_lib.language import Message


def canonical_id(student: str) -> str:
    """A student's id, whatever its letter case and the way its accents were typed."""
    return unicodedata.normalize("NFKC", student).strip().casefold()


@dataclass(frozen=True, kw_only=True)
class ByHand(Task):
    """The answer is a number or a list of them, each worth an equal share.

    Feedback never shows the expected value. Changing `numbers`, `reference` or `mistakes`
    can change what a student is asked, and so needs a new version of the sheet.
    """

    numbers: Callable[[np.random.Generator], Case]
    reference: Callable[..., Any]
    mistakes: tuple[Mistake, ...]
    tolerance: float = 0.002

    def numbers_for(self, student: str) -> Case:
        """The student's numbers, on which no known mistake looks like anything else."""
        name = f"{self.id}:{canonical_id(student)}"
        digest = hashlib.sha256(name.encode(errors="replace")).digest()
        rng = np.random.Generator(np.random.PCG64(int.from_bytes(digest)))
        functions = [self.reference, *(mistake.function for mistake in self.mistakes)]
        for _ in range(1000):
            case = self.numbers(rng)
            results = [np.ravel(function(**case)) for function in functions]
            if all(
                np.abs(a - b).max() > 3 * self.tolerance for a, b in combinations(results, 2)
            ):
                return case
        raise RuntimeError(f"The mistakes of {self.id} cannot be told from one another.")

    def draw(self, rng: np.random.Generator, student: str) -> list[Case]:
        return [self.numbers_for(student)] if student else []

    def caller(self, cases: list[Case]) -> Caller:
        return lambda answer: [reply(answer)]

    def judge(self, cases: list[Case], replies: list[Reply]) -> Verdict:
        if "blank" in replies[0]:
            return self.blank()
        if not cases:
            return self.verdict(0, Message("Sign in at the top of the sheet first."))
        received = as_array(replies[0].get("value", []))
        count = np.size(self.reference(**cases[0]))
        if received is None or received.size != count:
            if count == 1:
                form = Message("Give one number, with a point for decimals, as in `0.25`.")
            else:
                form = Message(
                    "Give a list of {count} numbers, with points for decimals.", count=count
                )
            return self.verdict(0, form)

        def matches(function: Callable[..., Any]) -> Array:
            return np.abs(received.ravel() - np.ravel(function(**cases[0]))) <= self.tolerance

        right = matches(self.reference)
        share = float(right.mean())
        if right.all():
            return self.verdict(1)
        for mistake in self.mistakes:
            if matches(mistake.function).all():
                return self.verdict(max(share, mistake.credit), mistake.message)
        if count == 1:
            return self.verdict(0, Message("That is not the value. Round only at the end."))
        place = int(right.argmin()) + 1
        return self.verdict(share, Message("Look again at number {place}.", place=place))
