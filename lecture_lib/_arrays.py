"""Turn arguments into arrays, or say what is wrong with them."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array = NDArray[Any]

MEMORY_LIMIT = 2 * 2**30
"""The most bytes that a method may ask for to hold its working matrices."""


def finite(values: ArrayLike, name: str, dtype: DTypeLike = float) -> Array:
    """`values` as a non-empty array of finite floats, copied only if it must be."""
    try:
        array = np.asarray(values)
        if array.dtype.kind == "c":
            raise TypeError("complex numbers are not supported")
        if array.dtype != dtype:
            with np.errstate(over="ignore"):
                array = array.astype(dtype)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a rectangular array of numbers: {error}") from None
    if array.size == 0:
        raise ValueError(f"{name} is empty (shape {array.shape}); it needs at least one value.")
    usable = np.isfinite(array)
    if not usable.all():
        first = tuple(int(i) for i in np.unravel_index(usable.argmin(), array.shape))
        kind = "NaN" if np.isnan(array[first]) else "an infinite or overflowing value"
        if not first:
            raise ValueError(f"{name} is {kind}; it must be a finite number.")
        raise ValueError(
            f"{name} contains {kind}, first at index {list(first)}. "
            "Remove or replace such values."
        )
    return array


def matrix(values: ArrayLike, name: str) -> Array:
    """A finite (samples, columns) array. A plain vector is one column."""
    array = finite(values, name)
    if array.ndim not in (1, 2):
        raise ValueError(f"{name} has shape {array.shape}; it must have one row per sample.")
    return array.reshape(len(array), -1)


def inputs(X: ArrayLike, width: int) -> Array:
    """X as a matrix, if it has as many columns as the training inputs had."""
    X = matrix(X, "X")
    if X.shape[1] != width:
        raise ValueError(
            f"X has {X.shape[1]} column(s), but the model has {width} input(s). "
            f"Pass one row per sample: shape (N, {width})."
        )
    return X


def numbered(labels: ArrayLike, name: str = "labels") -> tuple[Array, Array]:
    """The sorted classes, and a vector with the place of each label among them.

    Labels are text, numbers or booleans, in a vector or in one column.
    """
    # As objects, or NumPy would turn a 1 or a NaN among words into text.
    given = np.asarray(labels, dtype=None if hasattr(labels, "dtype") else object)
    if given.shape[1:] not in ((), (1,)) or not given.ndim or not given.size:
        raise ValueError(f"{name} has shape {given.shape}; it needs one label for each row.")
    given = given.ravel()
    if given.dtype == object:
        kinds = [_kind(label) for label in given]
        for n, kind in enumerate(kinds):
            if kind is None or kind != kinds[0]:
                raise ValueError(
                    f"{name} has {given[n]!r} in row {n}. Labels must be all numbers or all "
                    "text, with none missing."
                )
        given = np.array(given.tolist())
    if given.dtype.kind in "fc":
        finite(given, name)
    return np.unique(given, return_inverse=True)


def _kind(label: object) -> str | None:
    if isinstance(label, Real | np.bool_):
        return "number"
    return "text" if isinstance(label, str) else None


def two_classes(X: ArrayLike, d: ArrayLike) -> tuple[Array, Array, Array]:
    """X as a matrix, where the target is on, and the targets that mean off and on."""
    X, d = matrix(X, "X"), finite(d, "d")
    if d.ndim != 1 or not (np.isin(d, (0, 1)).all() or np.isin(d, (-1, 1)).all()):
        raise ValueError("d must be a vector of 0 and 1, or of −1 and +1: one for each sample.")
    same_samples(X=len(X), d=len(d))
    return X, d > 0, np.array([min(0, d.min()), 1.0])


def with_ones(X: Array) -> Array:
    """X with a last column of ones, which turns the bias into one more weight."""
    return np.column_stack([X, np.ones(len(X))])


def same_samples(**counts: int) -> None:
    """Refuse arrays, given as name=number of rows, that differ in length."""
    if len(set(counts.values())) > 1:
        told = " but ".join(f"{name} has {count} rows" for name, count in counts.items())
        raise ValueError(f"{told}; each needs one row per sample.")


def whole(value: int, name: str, minimum: int = 1) -> int:
    """A whole number no smaller than `minimum`."""
    if not isinstance(value, Integral) or value < minimum:
        raise ValueError(f"{name} must be a whole number of at least {minimum}, not {value!r}.")
    return int(value)


def positive(values: ArrayLike, name: str, *, or_zero: bool = False) -> Array:
    """A number above zero, or an array of them."""
    array = finite(values, name)
    if array.min() < 0 if or_zero else array.min() <= 0:
        bound = "zero or more" if or_zero else "above zero"
        raise ValueError(f"{name} must be {bound}, not {array.min():g}.")
    return array


def proper_fraction(value: float, name: str) -> float:
    """One number above 0 and below 1."""
    number = finite(value, name)
    if number.ndim or not 1e-100 <= number < 1:
        raise ValueError(f"{name} must be one number between 0 and 1, not {value}.")
    return float(number)


def one_of(value: str, name: str, options: Collection[str]) -> None:
    """Refuse a setting that is not among its options."""
    if value not in options:
        raise ValueError(f"Unknown {name} {value!r}. Choose from {', '.join(options)}.")


def generator(rng: np.random.Generator | int | None, purpose: str) -> np.random.Generator:
    """The caller's source of randomness. There is no hidden one to fall back on."""
    if rng is None:
        raise ValueError(f"{purpose} needs random numbers: pass rng=np.random.default_rng().")
    return np.random.default_rng(rng)


def fits_in_memory(n_bytes: int, what: str, cure: str) -> None:
    """Refuse a job before it allocates more than MEMORY_LIMIT."""
    if n_bytes > MEMORY_LIMIT:
        raise ValueError(
            f"{what} would take {n_bytes / 2**30:,.1f} GiB, and the limit is "
            f"{MEMORY_LIMIT / 2**30:g} GiB. {cure}"
        )
