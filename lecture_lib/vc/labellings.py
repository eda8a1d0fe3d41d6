"""The labellings of given points: a row of True and False for each."""

from collections.abc import Callable, Iterable
from math import log2

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, finite, fits_in_memory, matrix, whole, with_ones
from lecture_lib.validation import Scaler
from lecture_lib.vc.growth import cover, half_line_growth, interval_growth
from lecture_lib.vc.separation import MARGIN, widest

MOST_LABELLINGS = 20_000
"""`half_space_labellings` solves a linear programme or two for each, so it refuses more."""


def half_line_labellings(x: ArrayLike) -> Array:
    """Every labelling of the numbers x by x > θ."""
    rank, distinct = _ranks(x, half_line_growth)
    return rank >= np.arange(distinct + 1)[:, None]


def interval_labellings(x: ArrayLike) -> Array:
    """Every labelling of the numbers x by θ₁ < x < θ₂."""
    rank, distinct = _ranks(x, interval_growth)
    first, last = np.triu_indices(distinct)
    inside = (first[:, None] <= rank) & (rank <= last[:, None])
    return np.vstack([np.zeros(len(rank), dtype=bool), inside])


def half_space_labellings(X: ArrayLike) -> Array:
    """Every labelling of the rows of X by one threshold unit.

    Points join one at a time, and only separable labellings are extended. The first point is
    taken to be on, since swapping the classes gives the other half.
    """
    X = matrix(X, "X")
    if cover(len(X), X.shape[1] + 1) > MOST_LABELLINGS:
        raise ValueError(
            f"{len(X)} points with {X.shape[1]} inputs may have over {MOST_LABELLINGS:,} "
            "labellings. Use fewer points, or get the count from cover(N, inputs + 1)."
        )
    Z = with_ones(Scaler.fit(X)(X), first=True)
    found = [([1], np.eye(Z.shape[1])[0])]
    for n in range(1, len(Z)):
        extended = []
        for signs, w in found:
            for sign in (1, -1):
                longer = [*signs, sign]
                unit = w if sign * Z[n] @ w > MARGIN else widest(Z[: n + 1], np.array(longer))
                if unit is not None:
                    extended.append((longer, unit))
        found = extended
    half = np.array([signs for signs, _ in found]) > 0
    return np.vstack([half, ~half])


def entropy(count: Callable[[Array], int], samples: Iterable[ArrayLike]) -> float:
    """The VC entropy in bits: the mean of log₂ count(X) over random sets of inputs X."""
    bits = [log2(whole(count(finite(X, "X")), "A count of labellings")) for X in samples]
    if not bits:
        raise ValueError("samples is empty; it needs at least one set of inputs.")
    return float(np.mean(bits))


def _ranks(x: ArrayLike, growth: Callable[[int], int]) -> tuple[Array, int]:
    """The place of each number among the distinct ones, and how many of those there are."""
    x = matrix(x, "x")
    if x.shape[1] != 1:
        raise ValueError(f"x has shape {x.shape}; these classifiers have one input.")
    values, rank = np.unique(x[:, 0], return_inverse=True)
    fits_in_memory(3 * len(x) * growth(len(values)), "The labellings", "Use fewer points.")
    return rank, len(values)
