import numpy as np
import pytest
from numpy.testing import assert_array_equal

from lecture_lib import datasets
from lecture_lib._repeats import group_numbers, without_copies


def test_groups_are_numbered_in_sorted_order(rng):
    rows = rng.integers(3, size=(100, 3))
    assert_array_equal(group_numbers(rows), np.unique(rows, axis=0, return_inverse=True)[1])


DIFFERENT_ROWS = {
    "ten measurements": lambda rng: (rng.normal(size=10), rng.normal(size=10)),
    "labels on one input": lambda rng: (rng.normal(size=100), rng.integers(2, size=100)),
    "measurements at three levels": lambda rng: (
        rng.integers(3, size=100),
        rng.normal(size=100),
    ),
    "survey": lambda rng: (rng.integers(4, size=(80, 16)), rng.integers(2, size=80)),
}


@pytest.mark.parametrize("times", [2, 4])
@pytest.mark.parametrize("table", DIFFERENT_ROWS)
def test_copies_are_left_out(table, times, rng):
    X, d = DIFFERENT_ROWS[table](rng)
    rows = np.tile(np.arange(len(d)), times)
    assert_array_equal(without_copies(X[rows], d[rows]), np.arange(len(d)))


def test_one_contradiction_does_not_hide_the_copies(rng):
    X, d = DIFFERENT_ROWS["survey"](rng)
    X[1], d[:2] = X[0], (0, 1)
    rows = np.r_[np.arange(80), np.arange(60)]
    assert_array_equal(without_copies(X[rows], d[rows]), np.arange(80))


@pytest.mark.parametrize("steepness", [1, 10])
def test_replicated_trials_are_all_kept(steepness, rng):
    dose = np.repeat(np.linspace(-1, 1, 30), 30)
    chance = 1 / (1 + np.exp(-steepness * dose))
    d = 1.0 * (rng.random(900) < chance)
    powers = dose[:, None] ** [1, 2, 3]
    for X, values in (dose, d), (powers, d), (dose, chance - d):
        assert len(without_copies(X, values)) == 900


def test_coincidences_in_coarse_tables_are_kept(rng):
    (bits, odd), drawn = datasets.parity(5), rng.integers(32, size=400)
    level = rng.integers(4, size=400)
    counts, rounded = rng.poisson(40 + level), np.round(level + rng.normal(size=400), 1)
    for X, d in (bits[drawn], odd[drawn]), (level, counts), (level, rounded):
        assert len(without_copies(X, d)) == 400
