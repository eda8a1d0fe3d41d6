"""A softmax that is right until its inputs are huge earns half marks, however it fails."""

import math

import numpy as np
import pytest
from scipy import special

from lecture_lib.course.checks import find_task

stable = find_task("softmax.stable")


def normalised(powers):
    powers = np.asarray(powers)
    return powers / powers.sum(axis=1, keepdims=True)


FRAGILE = {
    "no shift": lambda A, T: normalised(np.exp(A / T)),
    "one shift": lambda A, T: normalised(np.exp((A - A.max()) / T)),
    "mean": lambda A, T: normalised(np.exp((A - A.mean(axis=1, keepdims=True)) / T)),
    "clipped": lambda A, T: normalised(np.exp(np.clip(A / T, -500, 500))),
    "raises": lambda A, T: normalised([[math.exp(a / T) for a in row] for row in A]),
}


@pytest.mark.parametrize("name", FRAGILE)
def test_a_right_formula_that_overflows_earns_half(name, rng):
    assert stable.check(FRAGILE[name], rng).points == stable.points / 2


def test_a_wrong_formula_is_named_even_if_it_also_overflows(rng):
    verdict = stable.check(lambda A, T: normalised(np.exp(A)), rng)
    assert verdict.points == 0
    assert "temperature" in str(verdict.message)


def test_scipy_may_not_do_the_work(rng):
    verdict = stable.check(lambda A, T: special.softmax(A / T, axis=1), rng)
    assert verdict.points == 0
    assert "library" in str(verdict.message)
