"""Rows that would mislead the test: copies, which look like signal, and outliers, which hide it."""

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, matrix, same_samples
from lecture_lib._repeats import group_numbers
from lecture_lib.snrf.neighbours import nearest_rows
from lecture_lib.validation import Scaler

AT_ONCE = 5000  # a longer table is searched for outliers in parts of this many rows


def without_copies(X: Array, D: Array) -> Array:
    """The numbers of the rows that count in the test. D may be targets or residuals.

    Equal rows count once, unless the table holds repeated trials: a tenth of its rows are at
    inputs that give several targets, and those differ by whole steps, as labels and counts do.
    """
    if len(np.unique(D[:, 0])) == len(D):
        return np.arange(len(D))
    first = np.unique(group_numbers(np.c_[X, D]), return_index=True)[1]  # in order of (X, D)
    inputs = group_numbers(X)
    if np.mean(np.bincount(inputs[first])[inputs] > 1) > 0.1:
        steps = np.abs(np.diff(D[first], axis=0)).max(axis=1)[np.diff(inputs[first]) == 0]
        if len(np.unique(np.round(steps / steps.max(), 6))) <= (len(steps) + 1) / 2:
            return np.arange(len(D))
    return np.sort(first)


def outliers(X: ArrayLike, D: ArrayLike) -> Array:
    """The numbers of the rows whose targets are grossly wrong.

    Such a target is over three times as far from the median as the ordinary ones ever are, and
    its neighbours do not bear it out, as they would a real peak.
    """
    X, D = matrix(X, "X"), matrix(D, "D")
    same_samples(X=len(X), D=len(D))
    rows = without_copies(X, D)
    wild = np.column_stack([_beyond_a_gap(d) for d in D[rows].T])
    wild &= [len(np.unique(d)) > 2 for d in D.T]  # a rare class is no outlier
    if len(rows) <= 8 or not wild.any():
        return np.zeros(0, int)
    parts = -(-len(rows) // AT_ONCE)
    for i in range(parts):
        if wild[i::parts].any():
            wild[i::parts] &= _unlike_neighbours(X[rows[i::parts]], D[rows[i::parts]])
    groups = group_numbers(np.c_[X, D])
    return np.flatnonzero(np.isin(groups, groups[rows[wild.any(axis=1)]]))  # copies too


def _beyond_a_gap(d: Array) -> Array:
    """Marks the farthest from the median, a tenth at most, if a wide gap sets them apart."""
    size = np.abs(d - np.median(d))
    ranked = np.unique(size[size > 0])[::-1]
    ranked = ranked[: len(ranked) // 10 + 2]
    gap = max(3, 40 / len(d) ** 0.5)  # few samples leave wider gaps by chance
    return np.asarray(size >= ranked[:-1][ranked[:-1] > gap * ranked[1:]].min(initial=np.inf))


def _unlike_neighbours(X: Array, D: Array) -> Array:
    """Marks the targets that lie five widths outside the range of their eight neighbours'.

    The range leaves out the two highest and two lowest, which may be outliers too. A row that
    is far from its neighbours may differ more, in proportion.
    """
    X = Scaler.fit(X)(X)
    near = nearest_rows(X, 8)
    reach = np.linalg.norm(X - X[near[:, -1]], axis=1) + 1e-9
    remoteness = np.maximum(1, reach / np.median(reach[near], axis=1))
    around = np.sort(D[near], axis=1)
    low, high = around[:, 2], around[:, -3]
    usual = [np.quantile(w[w > 0], 0.75) if w.any() else 0 for w in (high - low).T]
    limit = 5 * np.maximum(high - low, usual) * remoteness[:, None]
    return np.asarray(np.maximum(D - high, low - D) > limit)


def dominant(e: Array) -> Array:
    """Marks the residuals, three at most in a column, that each outweigh all the rest together.

    The rest count as 100 or more. A column whose largest is from ½ to 1 has none: it may be a
    classifier's, whose few misses are needed to balance its many small residuals.
    """
    if len(e) < 12:
        return np.zeros(e.shape, bool)
    largest = np.abs(e).max(axis=0)
    energy = (e / np.where(largest > 0, largest, 1)) ** 2
    rest = max(len(e), 100) * np.partition(energy, -4, axis=0)[:-3].mean(axis=0)
    return (energy > rest) & (rest > 0) & ((largest < 0.5) | (largest > 1))


def named(rows: ArrayLike) -> str:
    """Row numbers for a message."""
    numbers = [str(row) for row in np.ravel(rows)]
    more = f" and {len(numbers) - 10} more" if len(numbers) > 10 else ""
    return f"row{'s' * (len(numbers) > 1)} {', '.join(numbers[:10])}{more} (counted from 0)"
