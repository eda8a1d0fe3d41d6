"""Why Tiling and Upstart must end: a threshold unit can cut any one sample off from the rest."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, inputs
from lecture_lib._repeats import group_numbers
from lecture_lib.validation import Scaler


@dataclass(frozen=True, eq=False)
class Corners:
    """Recodes inputs so that one threshold unit can cut any sample off from all the others.

    Each column is scaled to run from −1 to 1. Binary patterns are then corners of a cube. Any
    others are `lifted` onto a bowl by one more input, ‖x‖², which lets a unit draw a circle.
    """

    scaler: Scaler
    lifted: bool

    @classmethod
    def fit(cls, X: Array) -> Self:
        low, high = X.min(axis=0), X.max(axis=0)
        scaler = Scaler(low / 2 + high / 2, high / 2 - low / 2)
        return cls(scaler, lifted=not np.all((low == X) | (high == X)))

    def __call__(self, X: ArrayLike) -> Array:
        Z = self.scaler(inputs(X, len(self.scaler.mean)))
        return np.column_stack([Z, np.sum(Z**2, axis=1)]) if self.lifted else Z


def isolate(Z: Array, n: int, lifted: bool) -> Array:
    """The bias and weights of a unit that fires for row n of Z and its copies alone.

    On the corners of a cube, Z·Z[n] is largest at row n. On the bowl, so is 2x·xₙ − ‖x‖².
    """
    w = np.append(2 * Z[n, :-1], -1) if lifted else Z[n]
    a = Z @ w
    runner_up = a[np.any(Z[n] != Z, axis=1)].max()
    return np.append(-(a[n] + runner_up) / 2, w)


def require_learnable(X: Array, on: Array) -> None:
    """Refuse targets that leave nothing to learn, or that no network could match."""
    if on.all() or not on.any():
        raise ValueError("d has only one class; a classifier needs samples of both.")
    group = group_numbers(X)
    twin = np.unique(group, return_index=True)[1][group]
    clashes = np.flatnonzero(on != on[twin])
    if len(clashes):
        raise ValueError(
            f"Rows {twin[clashes[0]]} and {clashes[0]} have the same inputs but contradictory "
            "labels, so no network can get both right. Remove one, or use cascade_classifier."
        )
