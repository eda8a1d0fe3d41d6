"""Turn arguments into arrays, or say what is wrong with them."""

from collections.abc import Callable, Collection
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array = NDArray[Any]
Predictor = Callable[[Array], ArrayLike]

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
        text = is_text(given)
        for n, label in enumerate(given):
            if not isinstance(label, str if text else Real | np.bool_):
                raise ValueError(
                    f"{name} has {label!r} in row {n}. Labels must be all numbers or all "
                    "text, with none missing."
                )
        given = np.array(given.tolist())
    if given.dtype.kind in "fc":
        finite(given, name)
    return np.unique(given, return_inverse=True)


def places(labels: ArrayLike, classes: ArrayLike, name: str = "labels") -> Array:
    """The place of each label among classes that are already known."""
    found, numbers = numbered(labels, name)
    known = np.ravel(classes).tolist()
    if unknown := [label for label in found.tolist() if label not in known]:
        raise ValueError(f"{name} has {unknown[0]!r}, which is not among the classes {known}.")
    return np.array([known.index(label) for label in found.tolist()])[numbers]


def labelled(classes: Array, numbers: Array, as_column: bool) -> Array:
    """The reverse of `numbered`: the labels that have these places among the classes."""
    return classes.take(numbers[..., None] if as_column else numbers)


def is_text(values: ArrayLike) -> bool:
    """Whether any of the values is a string."""
    array = np.asarray(values)
    if array.dtype == object:
        return any(isinstance(value, str) for value in array.flat)
    return array.dtype.kind in "UT"


def numbers_or_text(values: ArrayLike, name: str) -> Array:
    """Targets or outputs in the shape that they have: finite floats, or text labels."""
    if not is_text(values):
        return finite(values, name)
    return labelled(*numbered(values, name), as_column=np.ndim(values) == 2)


def like(Y: Array, shape: tuple[int, ...], name: str) -> Array:
    """Y in this shape, from which it may differ only as a column does from a vector."""
    if Y.shape != shape and Y.shape != (*shape, 1) and (*Y.shape, 1) != shape:
        raise ValueError(f"{name} has shape {Y.shape} in place of {shape}; they must agree.")
    return Y.reshape(shape)


def predictor(model: object) -> Predictor:
    """A model, or a result such as a `Fit`: anything that can be called on inputs."""
    if not callable(model):
        raise ValueError(
            f"A model must be callable on X, and {model!r} is not. For an estimator, pass "
            "its predict method."
        )
    return model


def outputs_like(outputs: ArrayLike, D: Array) -> Array:
    """A model's outputs, ready to be compared with its targets D one by one."""
    Y = like(numbers_or_text(outputs, "A model's output"), D.shape, "A model's output")
    if is_text(Y) != is_text(D):
        raise ValueError("A model must output labels for text targets, and else numbers.")
    return Y


def mean_error(Y: Array, D: Array) -> float:
    """The mean squared error or, for text labels, the share that is wrong."""
    return float(np.mean(Y != D if is_text(D) else (Y - D) ** 2))


def two_classes(X: ArrayLike, d: ArrayLike) -> tuple[Array, Array, Array]:
    """X as a matrix, where the target is on, and the labels that mean off and on.

    The second of two sorted labels is on. Of 0 and 1, ±1 or booleans, one may be absent.
    """
    X, (classes, numbers) = matrix(X, "X"), numbered(d, "d")
    same_samples(X=len(X), d=len(numbers))
    for pair in (0, 1), (-1, 1):
        if set(classes.tolist()) <= set(pair):
            kind = bool if classes.dtype == bool else float
            return X, classes[numbers] > 0, np.array(pair, kind)
    if len(classes) != 2:
        raise ValueError(f"d must have two classes, such as 0 and 1, but has {len(classes)}.")
    return X, numbers == 1, classes


def with_ones(X: Array, *, first: bool = False) -> Array:
    """X with a last (or first) column of ones, which turns the bias into one more weight."""
    ones = np.ones(len(X))
    return np.column_stack([ones, X] if first else [X, ones])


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
