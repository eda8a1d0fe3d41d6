"""Classification, as regression on targets of +1 and −1."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, fits_in_memory, matrix, numbered, same_samples
from lecture_lib.lssvm.model import LSSVM
from lecture_lib.lssvm.tuning import Tuning, tune


@dataclass(frozen=True, eq=False)
class Classifier:
    """Call it on inputs X for their labels."""

    classes: Array
    """The labels, sorted."""
    model: LSSVM
    """Gives the scores: one per class, or for two classes one that is positive for the second."""
    tuning: Tuning | None
    column: bool
    """Whether the labels came as an (N, 1) column, as the predictions then do."""

    def __call__(self, X: ArrayLike) -> Array:
        Y = self.model(X)
        labels = self.classes[(Y > 0).astype(int) if Y.ndim == 1 else Y.argmax(axis=1)]
        return labels[:, None] if self.column else labels


def fit_classifier(
    X: ArrayLike,
    labels: ArrayLike,
    method: Callable[..., LSSVM | Tuning] = tune,
    **options: Any,
) -> Classifier:
    """Learn labels that are text or numbers, with each class set against all the others.

    `method` is `tune`, `fit`, `tune_fixed_size` or `fit_fixed_size`, and gets the `options`.
    """
    X = matrix(X, "X")
    classes, numbers = numbered(labels)
    if len(classes) < 2:
        raise ValueError("labels has one class; a classifier needs at least two.")
    same_samples(X=len(X), labels=len(numbers))
    fits_in_memory(
        5 * 8 * len(X) * len(classes),
        f"Targets for {len(classes):,} classes",
        "If the labels are measurements, use regression.",
    )
    D = np.where(numbers[:, None] == np.arange(len(classes)), 1.0, -1.0)
    result = method(X, D[:, 1] if len(classes) == 2 else D, **options)
    model, tuning = (result.model, result) if isinstance(result, Tuning) else (result, None)
    return Classifier(classes, model, tuning, column=np.ndim(labels) == 2)
