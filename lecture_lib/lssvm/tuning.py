"""Choose the kernel and γ with the least leave-one-out error."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, positive
from lecture_lib._repeats import without_copies
from lecture_lib.lssvm import exact, fixed_size
from lecture_lib.lssvm._checks import examples, largest_gamma, usable_gamma
from lecture_lib.lssvm.grids import default_gammas, default_kernels
from lecture_lib.lssvm.kernels import Kernel
from lecture_lib.lssvm.model import LSSVM


@dataclass(frozen=True, repr=False, eq=False)
class Tuning:
    """The best model, fitted to all the examples, and the table that it was chosen from."""

    model: LSSVM
    kernels: tuple[Kernel, ...]
    gammas: Array
    """The values tried: a rising row for each kernel."""
    errors: Array
    """Their leave-one-out MSE over all outputs; infinite where γ is too large to compute with."""

    def __repr__(self) -> str:
        return f"<Tuning: leave-one-out MSE {self.errors.min():.3g} for {self.model}>"


def tune(
    X: ArrayLike,
    D: ArrayLike,
    kernels: Kernel | Iterable[Kernel] | None = None,
    gammas: ArrayLike | None = None,
) -> Tuning:
    """Try each kernel with each γ. By default they are RBF kernels on the scale of the data.

    Each kernel costs one eigendecomposition, and further values of γ almost nothing.
    """
    X, D = examples(X, D, at_least=2)
    exact.room_for_leave_one_out(len(X))
    return _search(X, D, X, kernels, gammas, exact.held_out_errors, exact.fit)


def tune_fixed_size(
    X: ArrayLike,
    D: ArrayLike,
    kernels: Kernel | Iterable[Kernel] | None = None,
    gammas: ArrayLike | None = None,
    *,
    prototypes: int = 500,
    rng: np.random.Generator | int,
) -> Tuning:
    """Like `tune`, for fixed-size models that all share the same random prototypes."""
    X, D = examples(X, D, at_least=2)
    centres = fixed_size.choose_prototypes(X, prototypes, rng)
    held_out_errors = partial(fixed_size.held_out_errors, centres=centres)
    fit = partial(fixed_size.fit_on_centres, centres=centres)
    return _search(X, D, centres, kernels, gammas, held_out_errors, fit)


def _search(
    X: Array,
    D: Array,
    centres: Array,
    kernels: Kernel | Iterable[Kernel] | None,
    gammas: ArrayLike | None,
    held_out_errors: Callable[[Array, Array, Kernel, Array], Iterator[Array]],
    fit: Callable[[Array, Array, Kernel, float], LSSVM],
) -> Tuning:
    if kernels is None:
        kernels = default_kernels(centres)
    kernels = tuple(kernels) if isinstance(kernels, Iterable) else (kernels,)
    if not kernels:
        raise ValueError("kernels is empty. Give at least one, or None for the default widths.")
    limits = [largest_gamma(kernel, X) for kernel in kernels]
    once = without_copies(X, D)  # a copy that stayed in would give away the row left out
    X_once, D_once = X[once], D[once]
    copies = len(X) / len(X_once)  # repeating every row is the same as multiplying γ
    if gammas is None:
        grid = (
            np.array([default_gammas(each, centres, len(X_once)) for each in kernels]) / copies
        )
    else:
        grid = np.tile(np.unique(positive(gammas, "gammas")), (len(kernels), 1))

    unit = np.ptp(D, axis=0).max() or 1.0  # in which squared errors cannot underflow
    errors = np.full(grid.shape, np.inf)
    for kernel, row, limit, out in zip(kernels, grid, limits, errors, strict=True):
        usable_gamma(row[0], kernel, X)
        parts = held_out_errors(X_once, D_once, kernel, copies * row[row <= limit])
        out[row <= limit] = sum(np.sum((e / unit) ** 2, axis=0) for e in parts) / D_once.size

    i, j = np.unravel_index(errors.argmin(), errors.shape)
    if j + 1 < grid.shape[1]:  # an error still falling where rounding stops us is no minimum
        usable_gamma(grid[i, j + 1], kernels[i], X)
    return Tuning(fit(X, D, kernels[i], grid[i, j]), kernels, grid, errors * unit**2)
