"""Checks on the data given to an ensemble, and on its members."""

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import (
    Array,
    Predictor,
    matrix,
    numbers_or_text,
    predictor,
    same_samples,
)
from lecture_lib.backprop import Fit


def training_set(X: ArrayLike, D: ArrayLike, name: str = "D") -> tuple[Array, Array]:
    """X and D as arrays with one row per sample. A plain vector stays one."""
    D = numbers_or_text(D, name)
    if D.ndim not in (1, 2):
        raise ValueError(f"{name} has shape {D.shape}; it must have one row per sample.")
    same_samples(**{"X": len(matrix(X, "X")), name: len(D)})
    return np.asarray(X, dtype=float), D


def as_member(model: object) -> Predictor:
    """Any model or result. Of a `Fit` only the network is kept, and not its training data."""
    return predictor(model.network if isinstance(model, Fit) else model)
