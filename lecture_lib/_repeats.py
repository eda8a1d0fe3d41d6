"""Find equal rows.

A copy of a row gives that row away when it is held out. So equal rows are held out together,
unless the table is so coarse that rows repeat by chance.
"""

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array


def group_numbers(rows: Array) -> Array:
    """A number for each row, the same for equal rows: its rank among the different ones."""
    rows = rows.reshape(len(rows), -1)
    order = np.lexsort(rows.T[::-1])
    starts_group = np.r_[False, (rows[order[1:]] != rows[order[:-1]]).any(axis=1)]
    return np.cumsum(starts_group)[np.argsort(order)]


def one_of_each(groups: ArrayLike) -> Array:
    """The number of each group's first row, in the order of the rows."""
    return np.sort(np.unique(groups, return_index=True)[1])


def is_coarse(X: Array, D: Array) -> bool:
    """No column has over √N values, and the N rows outnumber the combinations of inputs.

    A column counts as 1 / Σ share² values, so that a rare value adds little.
    """
    N, columns = len(X), np.column_stack([X, D]).T
    shares = [np.unique(column, return_counts=True)[1] / N for column in columns]
    one_combination = np.prod([share @ share for share in shares[: X.size // N]])
    return bool(max(map(len, shares)) ** 2 <= N and N * one_combination > 1)


def copy_groups(X: Array, D: Array) -> Array:
    """A number for each row, which equal rows share unless the table is coarse."""
    groups = group_numbers(np.column_stack([X, D]))
    return np.arange(len(X)) if groups.max() + 1 == len(X) or is_coarse(X, D) else groups


def without_copies(X: Array, D: Array) -> Array:
    """The numbers of the rows that remain when only one of each copy group is kept.

    Repeated trials all stay, since how often each outcome occurs is what they tell. They are
    the n rows at one input, if at most √n targets occur there, and not equally often.
    """
    groups, inputs = copy_groups(X, D), group_numbers(X)
    once = one_of_each(groups)
    n, targets = np.bincount(inputs)[inputs], np.bincount(inputs[once])[inputs]
    trials = (targets**2 <= n) & (np.bincount(groups)[groups] * targets != n)
    return np.union1d(once, np.flatnonzero(np.isin(inputs, inputs[trials])))
