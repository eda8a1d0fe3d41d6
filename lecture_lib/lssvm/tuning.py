"""Choose the kernel and γ with the least leave-one-out error."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, positive
from lecture_lib._repeats import copy_groups, group_numbers
from lecture_lib.lssvm import exact, fixed_size
from lecture_lib.lssvm._checks import (
    examples,
    given_groups,
    largest_gamma,
    room_for_leave_one_out,
    usable_gamma,
)
from lecture_lib.lssvm.grids import default_gammas, default_kernels
from lecture_lib.lssvm.kernels import Kernel
from lecture_lib.lssvm.model import LSSVM

Kernels = Kernel | Iterable[Kernel] | None


@dataclass(frozen=True, repr=False, eq=False)
class Tuning:
    """The best model, and the table that it was chosen from. Call it like that model."""

    model: LSSVM
    """Fitted to all the rows."""
    kernels: tuple[Kernel, ...]
    gammas: Array
    """The values tried: a rising row for each kernel."""
    errors: Array
    """Their held-out MSE over all outputs; infinite where γ is too large to compute with."""
    groups: Array
    """A number for each row, shared by the rows that were held out together."""

    def __call__(self, X: ArrayLike) -> Array:
        return self.model(X)

    def __repr__(self) -> str:
        N, count = len(self.groups), self.groups.max() + 1
        how = f" ({N} rows in {count} groups)" if count < N else ""
        return f"<Tuning: leave-one-out MSE {self.errors.min():.3g}{how} for {self.model}>"


def tune(
    X: ArrayLike,
    D: ArrayLike,
    kernels: Kernels = None,
    gammas: ArrayLike | None = None,
    *,
    groups: ArrayLike | None = None,
) -> Tuning:
    """Try each kernel with each γ, and keep the pair with the least leave-one-out error.

    Rows with the same label in `groups` are held out together. By default equal rows are, unless
    the table is so coarse that rows repeat by chance. The default kernels are RBFs on the scale
    of the data. Each costs one eigendecomposition, and further values of γ almost nothing.
    """
    X, D = examples(X, D, at_least=2)
    room_for_leave_one_out(len(X))
    groups, once, copies = _groups(X, D, groups)

    def errors(D: Array, kernel: Kernel, gammas: Array) -> Array:
        return exact.held_out_errors(X[once], D[once], kernel, gammas, groups[once], copies)

    kernels, gammas = _grid(X, len(once), len(X), kernels, gammas)
    table, kernel, gamma = _search(X, D, kernels, gammas, errors)
    return Tuning(exact.fit(X, D, kernel, gamma), kernels, gammas, table, groups)


def tune_fixed_size(
    X: ArrayLike,
    D: ArrayLike,
    kernels: Kernels = None,
    gammas: ArrayLike | None = None,
    *,
    groups: ArrayLike | None = None,
    prototypes: int = 500,
    rng: np.random.Generator | int,
) -> Tuning:
    """Like `tune`, for fixed-size models that all share the same random prototypes."""
    X, D = examples(X, D, at_least=2)
    groups, once, _ = _groups(X, D, groups)
    centres = fixed_size.choose_prototypes(X[once], prototypes, rng)

    def errors(D: Array, kernel: Kernel, gammas: Array) -> Array:
        return fixed_size.held_out_errors(X, D, kernel, gammas, groups, centres)

    kernels, gammas = _grid(centres, len(once), len(X), kernels, gammas)
    table, kernel, gamma = _search(X, D, kernels, gammas, errors)
    model = fixed_size.fit_on_centres(X, D, kernel, gamma, centres)
    return Tuning(model, kernels, gammas, table, groups)


def _search(
    X: Array,
    D: Array,
    kernels: tuple[Kernel, ...],
    gammas: Array,
    errors: Callable[[Array, Kernel, Array], Array],
) -> tuple[Array, Kernel, float]:
    """The table of held-out MSE, and the kernel and γ at its minimum."""
    unit = np.ptp(D, axis=0).max() or 1.0  # in which squared errors cannot underflow
    D = (D - D.mean(axis=0)).reshape(len(D), -1) / unit
    table = np.full(gammas.shape, np.inf)
    for i, kernel in enumerate(kernels):
        usable_gamma(gammas[i, 0], kernel, X)
        usable = gammas[i] <= largest_gamma(kernel, X)
        table[i, usable] = errors(D, kernel, gammas[i, usable]) / D.size
    best, j = np.unravel_index(table.argmin(), table.shape)
    if j + 1 < gammas.shape[1]:  # an error still falling where rounding stops us is no minimum
        usable_gamma(gammas[best, j + 1], kernels[best], X)
    return table * unit**2, kernels[best], gammas[best, j]


def _grid(
    centres: Array, different: int, N: int, kernels: Kernels, gammas: ArrayLike | None
) -> tuple[tuple[Kernel, ...], Array]:
    """The kernels to try on N rows, of which so many are different, and a row of γ for each."""
    if kernels is None:
        kernels = default_kernels(centres)
    kernels = tuple(kernels) if isinstance(kernels, Iterable) else (kernels,)
    if not kernels:
        raise ValueError("kernels is empty. Give at least one, or None for the default widths.")
    for kernel in kernels:
        largest_gamma(kernel, centres)
    if gammas is not None:
        return kernels, np.tile(np.unique(positive(gammas, "gammas")), (len(kernels), 1))
    grid = np.array([default_gammas(kernel, centres, different) for kernel in kernels])
    return kernels, grid * (different / N)  # repeating every row is the same as multiplying γ


def _groups(X: Array, D: Array, given: ArrayLike | None) -> tuple[Array, Array, Array]:
    """Each row's group; the rows that differ from all before them in it; and their copies."""
    groups = copy_groups(X, D) if given is None else given_groups(given, len(X))
    same = groups if given is None else group_numbers(np.column_stack([X, D, groups]))
    _, first, copies = np.unique(same, return_index=True, return_counts=True)
    return groups, np.sort(first), copies[np.argsort(first)]
