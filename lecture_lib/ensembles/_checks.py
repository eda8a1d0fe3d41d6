"""Checks on the data given to an ensemble, and on its members."""

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import (
    Array,
    Predictor,
    is_text,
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


def needs_vote(members: object, Y: Array, targets: ArrayLike = ()) -> bool:
    """Whether the members' outputs Y are text, or stand for over two classes."""
    listed = members if isinstance(members, tuple) else ()
    classes = {label for each in listed for label in _classes(each)}
    return is_text(Y) or (bool(classes) and len(classes.union(np.unique(targets))) > 2)


def _classes(member: Predictor) -> list[object]:
    """The labels that a classifier gives, be it ours or an estimator's `predict`; else none."""
    predicts = getattr(member, "__name__", "") == "predict"
    owner = getattr(member, "__self__" if predicts else "network", member)
    classes = getattr(owner, "classes_" if predicts else "classes", None)
    return [] if classes is None else list(classes)
