import numpy as np
import pytest
from numpy.testing import assert_array_equal

from lecture_lib import datasets
from lecture_lib._repeats import copy_groups, group_numbers, one_of_each, without_copies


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


@pytest.mark.parametrize("times", [2, 4, 9])
@pytest.mark.parametrize("table", DIFFERENT_ROWS)
def test_copies_share_a_group(table, times, rng):
    X, d = DIFFERENT_ROWS[table](rng)
    rows = np.tile(np.arange(len(d)), times)
    groups = copy_groups(X[rows], d[rows])
    assert_array_equal(groups, groups[rows])
    assert_array_equal(one_of_each(groups), np.arange(len(d)))
    assert_array_equal(without_copies(X[rows], d[rows]), np.arange(len(d)))


def test_one_contradiction_does_not_hide_the_copies(rng):
    X, d = DIFFERENT_ROWS["survey"](rng)
    X[1], d[:2] = X[0], (0, 1)
    rows = np.r_[np.arange(80), np.arange(60)]
    assert_array_equal(one_of_each(copy_groups(X[rows], d[rows])), np.arange(80))
    assert_array_equal(without_copies(X[rows], d[rows]), np.arange(80))


def test_each_row_of_a_coarse_table_is_a_group(rng):
    (bits, odd), drawn = datasets.parity(5), rng.integers(32, size=400)
    level = rng.integers(12, size=400)
    one_hot, counts = np.eye(12)[level], rng.poisson(1 + level % 3)
    for X, d in (bits[drawn], odd[drawn]), (level, counts), (one_hot, np.sin(level)):
        assert_array_equal(copy_groups(X, d), np.arange(400))


def test_repeated_trials_are_all_kept(rng):
    dose = np.repeat(np.linspace(-1, 1, 30), 9)
    d = 1.0 * (rng.random(270) < 0.5 + 0.2 * dose)
    d[::9], d[1::9] = 0, 1
    for X, values in (dose, d), (dose[:, None] ** [1, 2, 3], d), (dose, 0.2 * dose - d):
        assert len(without_copies(X, values)) == 270
