"""Find equal rows, and tell copies from coincidences.

A copy gives away the row that is held out, and agrees with its neighbour as signal would. But
among labels, counts and categories, independent rows are often equal, and those are evidence.
"""

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array

FEW_VALUES = 20
BEYOND_CHANCE = 10


def group_numbers(rows: Array) -> Array:
    """A number for each row, the same for equal rows: its rank among the different ones."""
    rows = rows.reshape(len(rows), -1)
    order = np.lexsort(rows.T[::-1])
    starts_group = np.r_[False, (rows[order[1:]] != rows[order[:-1]]).any(axis=1)]
    return np.cumsum(starts_group)[np.argsort(order)]


def one_of_each(groups: ArrayLike) -> Array:
    """The number of each group's first row, in the order of the rows."""
    return np.sort(np.unique(groups, return_index=True)[1])


def copy_groups(X: Array, D: Array) -> Array:
    """A number for each sample, which its copies share. Coincidences are numbered apart."""
    table = np.column_stack([X, D])
    groups = group_numbers(table)
    repeated = groups.max() + 1 < len(groups)
    if repeated and not _replicated(X, D, groups) and _beyond_chance(table, groups):
        return groups
    return np.arange(len(groups))


def without_copies(X: Array, D: Array) -> Array:
    """The row numbers that remain when each sample's copies are left out."""
    return one_of_each(copy_groups(X, D))


def _replicated(X: Array, D: Array, groups: Array) -> bool:
    """Were the same inputs observed many times, with targets that are bound to come up again?

    Then a fair part of the repeats are at inputs whose targets also differ, and there are
    either few targets in all, or over three rows for each target at those inputs.
    """
    if np.ptp(np.bincount(groups)) == 0:  # chance does not repeat every row equally often
        return False
    inputs, first = group_numbers(X), one_of_each(groups)
    rows, targets = np.bincount(inputs), np.bincount(inputs[first])  # at each input
    varied, repeats = targets > 1, rows - targets
    few = group_numbers(D).max() < min(FEW_VALUES, len(first) / 2)
    recurring = rows[varied].sum() > 3 * targets[varied].sum()
    return bool(BEYOND_CHANCE * repeats[varied].sum() > repeats.sum() and (few or recurring))


def _beyond_chance(table: Array, groups: Array) -> bool:
    """Is one column too fine to repeat by itself, or would shuffled columns agree far less?"""
    columns = [group_numbers(column) for column in table.T]
    values, different_rows = max(map(np.max, columns)) + 1, groups.max() + 1
    if values >= FEW_VALUES and values > 0.6 * different_rows:
        return True
    return bool(_agreement(groups) > BEYOND_CHANCE * np.prod([*map(_agreement, columns)]))


def _agreement(groups: Array) -> float:
    """The probability that two different rows are in the same group."""
    sizes, N = np.bincount(groups), len(groups)
    return float(sizes @ (sizes - 1) / (N * (N - 1)))
