"""What every way of fitting asks of its arguments."""

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, fits_in_memory, matrix, numbered, same_samples
from lecture_lib.lssvm.kernels import Kernel, one_positive

WORST_CONDITION = 1e12
"""The limit on γ·trace(K), which bounds the condition number of K + I/γ."""


def examples(X: ArrayLike, D: ArrayLike, *, at_least: int = 1) -> tuple[Array, Array]:
    """X as a matrix, and D as the vector or matrix that it was."""
    X, columns = matrix(X, "X"), matrix(D, "D")
    D = columns.reshape(np.shape(D))
    same_samples(X=len(X), D=len(D))
    if len(X) < at_least:
        raise ValueError(f"Leave-one-out needs {at_least} samples or more, not 1 sample.")
    if abs(D).max() > 1e100:
        raise ValueError("D has values beyond ±1e100. Standardise the targets.")
    return X, D


def given_groups(groups: ArrayLike, N: int) -> Array:
    """The groups of N rows, numbered from 0."""
    names, numbers = numbered(groups, "groups")
    same_samples(X=N, groups=len(numbers))
    if len(names) < 2:
        raise ValueError(
            "All rows are in one group, so none can be held out. Give two or more."
        )
    return numbers


def room_for_leave_one_out(N: int) -> None:
    """Refuse a job if K, its eigenvectors and LAPACK's three work matrices would not fit."""
    fits_in_memory(
        5 * 8 * N * N,
        f"Exact leave-one-out on {N:,} rows",
        "Use the fixed-size method, tune_fixed_size.",
    )


def largest_gamma(kernel: Kernel, X: Array) -> float:
    """Beyond this γ, the ridge 1/γ would be lost in the rounding errors of K."""
    if not isinstance(kernel, Kernel):
        raise ValueError(
            f"A kernel is RBF(sigma), Linear() or Polynomial(degree), not {kernel!r}."
        )
    with np.errstate(over="ignore"):
        trace = float(kernel.diagonal(X).sum())
    if trace > 1e100:
        raise ValueError(f"{kernel} gives values beyond 1e100. Standardise the inputs.")
    return WORST_CONDITION / max(trace, 1e-100)


def usable_gamma(gamma: float, kernel: Kernel, X: Array) -> float:
    """A γ for which the solution can be trusted."""
    gamma, limit = one_positive(gamma, "gamma"), largest_gamma(kernel, X)
    if gamma < 1e-150:
        raise ValueError(f"gamma must be at least 1e-150, not {gamma:g}.")
    if gamma > limit:
        raise ValueError(
            f"With {kernel} on these inputs, rounding would spoil a fit with gamma={gamma:.3g}. "
            f"Keep gamma below {limit:.3g}. With a linear or polynomial kernel, standardise the "
            "inputs first."
        )
    return gamma
