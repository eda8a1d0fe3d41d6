"""Which rows an estimator makes its choices on."""

from numbers import Real

import numpy as np

from lecture_lib._arrays import Array
from lecture_lib._repeats import one_of_each
from lecture_lib.validation import Fold, three_way_split

FEWEST_TO_SPLIT = 10


def at_most(limit: int, rows: Array, rng: np.random.Generator) -> Array:
    """These row numbers, or a random choice of them if there are too many."""
    return rows if len(rows) <= limit else np.sort(rng.choice(rows, limit, replace=False))


def hold_out(
    groups: Array,
    fraction: float,
    rng: np.random.Generator,
    labels: Array | None = None,
    times: int = 1,
) -> list[Fold]:
    """Splits that hold out different groups in turn, and train on every class.

    There are none if the fraction is 0 or the groups are too few.
    """
    if not (isinstance(fraction, Real) and 0 <= fraction < 1):
        raise ValueError(f"validation_fraction must be from 0 to below 1, not {fraction!r}.")
    first = one_of_each(groups)
    if not fraction or len(first) < FEWEST_TO_SPLIT:
        return []
    classes = np.zeros(len(groups)) if labels is None else labels
    split = three_way_split(
        len(first), rng, validation=fraction, test=0, stratify=classes[first]
    )
    order, size = groups[first[np.r_[split.validation, split.training]]], len(split.validation)
    folds = []
    for start in range(0, len(order) - size // 2, size)[:times]:
        held = np.isin(groups, order[start : start + size])
        held &= np.isin(classes, classes[~held])
        if held.any():
            folds.append(Fold(np.flatnonzero(~held), np.flatnonzero(held)))
    return folds
