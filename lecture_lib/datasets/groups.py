"""Rows that belong together, such as copies or readings of one specimen, and must not be parted."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, is_text, numbered, same_samples
from lecture_lib._repeats import copy_groups, group_numbers, one_of_each
from lecture_lib.validation import Split, three_way_split


def matching(columns: Iterable[ArrayLike]) -> Array:
    """A group number for each row, shared by rows that agree in all these columns.

    A column may hold numbers or text. Gaps agree with one another.
    """
    return group_numbers(_codes(columns))


def copies(columns: Iterable[ArrayLike]) -> Array:
    """Like `matching`, but if equal rows can be coincidences, each row is a group of its own.

    Give the inputs, and then the target as the last column.
    """
    codes = _codes(columns)
    if codes.shape[1] < 2:
        raise ValueError("Give one or more columns of inputs, and then that of the target.")
    return copy_groups(codes[:, :-1], codes[:, -1])


def split_by_group(
    groups: ArrayLike,
    rng: np.random.Generator,
    *,
    validation: float = 0.2,
    test: float = 0.2,
    stratify: ArrayLike | None = None,
) -> Split:
    """`three_way_split` for whole groups: the shares are of groups, and the result is of rows.

    `stratify` has a label for each row; a group counts under that of its first row.
    """
    groups = _ranks(groups)
    first = one_of_each(groups)
    labels = None
    if stratify is not None:
        _, classes = numbered(stratify, "stratify")
        same_samples(groups=len(groups), stratify=len(classes))
        labels = classes[first]
    parts = three_way_split(len(first), rng, validation=validation, test=test, stratify=labels)
    return Split(*(np.flatnonzero(np.isin(groups, groups[first[part]])) for part in parts))


def _codes(columns: Iterable[ArrayLike]) -> Array:
    """The table with each value replaced by its number within its column."""
    codes = [_ranks(column) for column in columns]
    if len({len(each) for each in codes}) != 1 or not len(codes[0]):
        raise ValueError("Give one or more columns, all of the same length and not empty.")
    return np.column_stack(codes)


def _ranks(column: ArrayLike) -> Array:
    """Each value's rank among the different ones. Unlike a label, a value may be a gap."""
    values = np.asarray(column)
    if not values.ndim or values.shape[1:] not in ((), (1,)):
        raise ValueError(f"A column needs one value for each row, not shape {values.shape}.")
    if values.dtype == object and is_text(values):
        values = values.astype(str)
    return np.unique(values.ravel(), return_inverse=True)[1]
