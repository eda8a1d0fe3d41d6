"""The LS-SVM with a unit on every example, and its leave-one-out errors.

Minimising ½‖w‖² + (γ/2) Σ e² leads to the system

    [0  1ᵀ] [b]   [0]
    [1  M ] [α] = [d],    M = K + I/γ.

With u = M⁻¹1, its solution is b = u·d / Σu and α = M⁻¹d − b·u.
"""

from collections.abc import Iterator

import numpy as np
import scipy
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, fits_in_memory
from lecture_lib.lssvm._checks import examples, usable_gamma
from lecture_lib.lssvm.kernels import Kernel
from lecture_lib.lssvm.model import LSSVM


def fit(X: ArrayLike, D: ArrayLike, kernel: Kernel, gamma: float) -> LSSVM:
    """Fit targets D, a vector or a column for each output. Larger γ follows them more closely.

    It takes time in proportion to N³ and memory to N².
    """
    return _solve(*examples(X, D), kernel, gamma)[0]


def _solve(X: Array, D: Array, kernel: Kernel, gamma: float) -> tuple[LSSVM, Array, Array]:
    """The model, u, and the Cholesky factor L of M, whose upper triangle is rubbish."""
    N = len(X)
    fits_in_memory(
        8 * N * N,
        f"An exact LS-SVM on {N:,} rows",
        "Use the fixed-size method, fit_fixed_size.",
    )
    gamma = usable_gamma(gamma, kernel, X)
    M = kernel.upper_triangle(X)
    M.flat[:: N + 1] += 1 / gamma
    mean = D.sum(axis=0) / N  # left in, a large mean would cost digits
    sides = np.concatenate([np.ones((N, 1)), (D - mean).reshape(N, -1)], axis=1)
    # Cholesky's method. It reads one triangle of M, and takes a transpose without a copy.
    L, solved, failed = scipy.linalg.lapack.dposv(M.T, sides, lower=True, overwrite_a=True)
    if failed:
        raise ValueError(f"{kernel} is not a kernel: K + I/γ is not positive definite.")
    u, v = solved[:, 0], solved[:, 1:].reshape(D.shape)
    b = v.sum(axis=0) / u.sum()
    return LSSVM(kernel, gamma, X.copy(), v - np.multiply.outer(u, b), b + mean), u, L


def leave_one_out(X: ArrayLike, D: ArrayLike, kernel: Kernel, gamma: float) -> Array:
    """For each example, the output of the model fitted to all the others. Shaped like D.

    Its error is −αₙ / cₙ, where cₙ = (M⁻¹)ₙₙ − uₙ² / Σu is on the diagonal of the whole
    system's inverse. The second term is there because the bias is refitted too.
    """
    X, D = examples(X, D, at_least=2)
    room_for_leave_one_out(len(X))
    model, u, L = _solve(X, D, kernel, gamma)
    M_inverse, _ = scipy.linalg.lapack.dpotri(L, lower=True, overwrite_c=True)
    c = M_inverse.diagonal() - u * (u / u.sum())
    return D - (model.alpha.T / c).T


def room_for_leave_one_out(N: int) -> None:
    """Refuse a job if K, its eigenvectors and LAPACK's three work matrices would not fit."""
    fits_in_memory(
        5 * 8 * N * N,
        f"Exact leave-one-out on {N:,} rows",
        "Use the fixed-size method, tune_fixed_size.",
    )


def held_out_errors(X: Array, D: Array, kernel: Kernel, gammas: Array) -> Iterator[Array]:
    """For each output, the leave-one-out errors y − d: a row per example, a column per γ.

    They are the −αₙ / cₙ of `leave_one_out`, but found by a route that suits a search.
    With K = V Λ Vᵀ we have M⁻¹ = V (Λ + I/γ)⁻¹ Vᵀ, so one decomposition serves every γ.
    """
    eigenvalues, V = np.linalg.eigh(kernel(X, X))
    inverse = 1 / (eigenvalues[:, None] + 1 / gammas)

    def solve(side: Array) -> Array:
        return V @ (inverse * (side @ V)[:, None])

    u = solve(np.ones(len(X)))
    share = u / u.sum(axis=0)
    c = V**2 @ inverse - u * share
    for d in (D - D.mean(axis=0)).reshape(len(X), -1).T:
        alpha = solve(d) - (d @ share) * u
        yield -alpha / c
