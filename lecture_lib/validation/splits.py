"""Set data aside to judge a model on. A split is a set of row numbers."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import (
    Array,
    Predictor,
    finite,
    generator,
    mean_error,
    numbered,
    numbers_or_text,
    outputs_like,
    positive,
    predictor,
    same_samples,
    whole,
)


class Split(NamedTuple):
    """Rows to fit on, to choose on, and to judge the final choice on."""

    training: Array
    validation: Array
    test: Array


class Fold(NamedTuple):
    """Rows to fit on, and rows to judge that fit on."""

    training: Array
    validation: Array


def three_way_split(
    N: int,
    rng: np.random.Generator,
    *,
    validation: float = 0.2,
    test: float = 0.2,
    stratify: ArrayLike | None = None,
) -> Split:
    """Deal N rows at random into three sets; a share of 0 leaves that set empty.

    With the class labels as `stratify`, each set gets its share of every class.
    """
    order, classes = _shuffled(N, rng, stratify)
    counts = np.bincount(classes)
    rank_in_class = _place_by_class(classes) - (np.cumsum(counts) - counts)[classes]
    order = order[np.argsort((rank_in_class + 0.5) / counts[classes], kind="stable")]
    return Split(*(order[part] for part in split_in_time(N, validation=validation, test=test)))


def split_in_time(N: int, *, validation: float = 0.2, test: float = 0.2, gap: int = 0) -> Split:
    """Earliest rows for training, latest for the test, and `gap` unused rows before each cut."""
    N, gap = whole(N, "N"), whole(gap, "gap", 0)
    shares = positive([validation, test], "The validation and test shares", or_zero=True)
    parts, end = [], N
    for share in shares[::-1]:
        size = max(1, round(share * N)) if share else 0
        parts.append(np.arange(end - size, end))
        end -= size + gap if size else 0
    if end < 1:
        raise ValueError(
            f"Of {N} rows, none is left for training. Use smaller shares or a smaller gap."
        )
    return Split(np.arange(end), parts[1], parts[0])


def k_fold(
    N: int, k: int, rng: np.random.Generator, *, stratify: ArrayLike | None = None
) -> list[Fold]:
    """k random folds: each row is held out exactly once. `stratify` balances the classes."""
    order, classes = _shuffled(N, rng, stratify)
    if whole(k, "k", 2) > N:
        raise ValueError(f"{N} rows cannot make {k} folds. Use at most k={N}.")
    fold = _place_by_class(classes) % k
    return [Fold(order[fold != i], order[fold == i]) for i in range(k)]


def folds_in_time(N: int, k: int, *, gap: int = 0) -> list[Fold]:
    """k folds that never train on the future: each of the last k of k + 1 blocks is held out."""
    first, *blocks = np.array_split(np.arange(whole(N, "N")), whole(k, "k") + 1)
    if k >= N or len(first) <= whole(gap, "gap", 0):
        raise ValueError(f"{N} rows are too few for {k} folds with a gap of {gap}. Use fewer.")
    return [Fold(np.arange(block[0] - gap), block) for block in blocks]


def cross_validate(
    fit: Callable[[Array, Array], Predictor],
    X: ArrayLike,
    D: ArrayLike,
    folds: Iterable[Fold],
) -> Array:
    """The held-out mean squared error in each fold. `fit(X, D)` must return a model.

    For text labels it is the share that is wrong. Whatever is learnt from data, scaling
    included, belongs inside `fit`.
    """
    X, D = finite(X, "X"), numbers_or_text(D, "D")
    same_samples(X=len(X), D=len(D))
    errors = []
    for training, held_out in folds:
        model = predictor(fit(X[training], D[training]))
        errors.append(mean_error(outputs_like(model(X[held_out]), D[held_out]), D[held_out]))
    return np.array(errors)


def _shuffled(
    N: int, rng: np.random.Generator, labels: ArrayLike | None
) -> tuple[Array, Array]:
    """The rows in random order, and the class number of each."""
    order = generator(rng, "A random split").permutation(whole(N, "N"))
    if labels is None:
        return order, np.zeros(N, dtype=int)
    _, classes = numbered(labels, "stratify")
    if len(classes) != N:
        raise ValueError(
            f"stratify has {len(classes)} labels; it needs one label for each row."
        )
    return order, classes[order]


def _place_by_class(classes: Array) -> Array:
    """Where each row would stand if the rows lined up class by class."""
    return np.argsort(np.argsort(classes, kind="stable"))
