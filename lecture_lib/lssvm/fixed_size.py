"""The fixed-size LS-SVM: units on m prototypes only, fitted to all N samples."""

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, fits_in_memory, generator, whole
from lecture_lib.lssvm._checks import examples, usable_gamma
from lecture_lib.lssvm._rows import blocks, whole_groups
from lecture_lib.lssvm.kernels import Kernel
from lecture_lib.lssvm.model import LSSVM


def fit_fixed_size(
    X: ArrayLike,
    D: ArrayLike,
    kernel: Kernel,
    gamma: float,
    *,
    prototypes: int = 500,
    rng: np.random.Generator | int,
) -> LSSVM:
    """Like `fit`, with units on so many random rows of X. With all of them, it equals `fit`.

    It takes time in proportion to N·m² and memory to m², for m prototypes.
    """
    X, D = examples(X, D)
    return fit_on_centres(X, D, kernel, gamma, choose_prototypes(X, prototypes, rng))


def choose_prototypes(X: Array, m: int, rng: np.random.Generator | int) -> Array:
    """m rows at random, or all the rows if there are no more than that.

    Chance would often miss a small, remote cluster, such as a rare class. So of the prototypes
    beyond the first 200, one in ten is the row that is farthest from those chosen like it.
    """
    m = min(whole(m, "prototypes"), len(X))
    fits_in_memory(8 * 8 * m * m, f"A fixed-size model with {m:,} prototypes", "Use fewer.")
    remote = _farthest_first(X, (m - 200) // 10)
    others = np.delete(np.arange(len(X)), remote)
    drawn = generator(rng, "Choosing prototypes").choice(others, m - len(remote), replace=False)
    return X[[*remote, *drawn]]


def _farthest_first(X: Array, count: int) -> list[int]:
    """Row numbers, each as far as can be from the mean and from the rows before it."""
    X = X - X.mean(axis=0)
    squares = np.einsum("ni,ni->n", X, X)
    nearest, rows = squares.copy(), []  # each row's squared distance to those points
    for _ in range(count):
        rows.append(n := int(nearest.argmax()))
        np.minimum(nearest, squares - X @ (2 * X[n]) + squares[n], out=nearest)
        nearest[n] = -np.inf
    return rows


def fit_on_centres(X: Array, D: Array, kernel: Kernel, gamma: float, centres: Array) -> LSSVM:
    """Solve the primal problem: ridge regression on the features φ(x) = K(x, centres) T.

    With the features Φ and the targets d centred, (ΦᵀΦ + I/γ) w = Φᵀd.
    """
    gamma = usable_gamma(gamma, kernel, X)
    T, mean_phi, phi_phi, phi_d = normal_equations(X, D, kernel, gamma, centres)
    w = np.linalg.solve(phi_phi + np.eye(len(phi_phi)) / gamma, phi_d)
    return LSSVM(kernel, gamma, centres, alpha=T @ w, b=D.mean(axis=0) - mean_phi @ w)


def normal_equations(
    X: Array, D: Array, kernel: Kernel, gamma: float, centres: Array
) -> tuple[Array, Array, Array, Array]:
    """T, the mean of φ, and the centred ΦᵀΦ and Φᵀd, accurate for this γ and any smaller one.

    With K(centres, centres) = V Λ Vᵀ and T = V Λ^(−½), the dot product φ(x)·φ(z) is nearly
    K(x, z): the Nyström approximation.
    """
    eigenvalues, V = np.linalg.eigh(kernel(centres, centres))
    kept = eigenvalues > 1e-15 * eigenvalues[-1]  # the rest are rounding noise
    T = V[:, kept] / np.sqrt(eigenvalues[kept])
    late = _may_transform_late(eigenvalues[kept], len(X) / len(centres), gamma)

    d, width = D - D.mean(axis=0), len(T) if late else T.shape[1]
    phi_phi, phi_d, total = (np.zeros((width, *more)) for more in ([width], D.shape[1:], []))
    for rows in blocks(len(X), centres):
        K = kernel(X[rows], centres)
        phi = K if late else K @ T
        phi_phi += phi.T @ phi
        phi_d += phi.T @ d[rows]
        total += np.ones(len(phi)) @ phi
    if late:
        phi_phi, phi_d, total = T.T @ phi_phi @ T, T.T @ phi_d, total @ T
    mean_phi = total / len(X)
    return T, mean_phi, phi_phi - np.outer(total, mean_phi), phi_d


def held_out_errors(
    X: Array, D: Array, kernel: Kernel, gammas: Array, groups: Array, centres: Array
) -> Array:
    """For each γ, the sum of the squared errors when each group of rows is held out in turn.

    The outputs are y = H d, with H = Φ (ΦᵀΦ + I/γ)⁻¹ Φᵀ + 1/N. Holding a row out turns its error
    e into e / (1 − Hₙₙ), and a group's into (I − H)⁻¹ e, on its own rows and columns. The
    prototypes stay as they are.
    """
    T, mean_phi, phi_phi, phi_d = normal_equations(X, D, kernel, gammas.max(), centres)
    squares, turn = np.linalg.eigh(phi_phi)  # turned features make ΦᵀΦ + I/γ diagonal
    inverse = 1 / (squares.clip(0) + 1 / gammas[:, None])  # (γ, m)
    w = inverse * (phi_d.T @ turn)[:, None]  # (outputs, γ, m)
    T, mean_phi, d = T @ turn, mean_phi @ turn, D - D.mean(axis=0)

    total = np.zeros(len(gammas))
    for rows in whole_groups(groups, centres):
        phi = kernel(X[rows.ravel()], centres) @ T - mean_phi
        e = w @ phi.T - d[rows.ravel()].T[:, None]  # (outputs, γ, rows)
        if rows.shape[1] == 1:
            e /= 1 - (inverse @ (phi**2).T + 1 / len(X))
        else:
            for j in range(len(gammas)):
                B = np.column_stack(
                    [phi * np.sqrt(inverse[j]), np.full(len(phi), len(X) ** -0.5)]
                )
                held = _held_out(B.reshape(*rows.shape, -1), e[:, j].T.reshape(*rows.shape, -1))
                e[:, j] = held.reshape(rows.size, -1).T
        total += np.sum(e**2, axis=(0, 2))
    return total


def _held_out(B: Array, e: Array) -> Array:
    """(I − H)⁻¹ e for H = B Bᵀ, by the smaller of two systems."""
    _, size, width = B.shape
    if size <= width:
        return np.linalg.solve(np.eye(size) - B @ B.mT, e)
    return e + B @ np.linalg.solve(np.eye(width) - B.mT @ B, B.mT @ e)


def _may_transform_late(eigenvalues: Array, rows_per_prototype: float, gamma: float) -> bool:
    """Whether we can sum KᵀK, and turn it into ΦᵀΦ only at the end.

    That is a third of the work, but it squares the condition number. So the rounding error
    in the weakest feature must be tiny beside that feature's sum of squares plus 1/γ.
    """
    if not eigenvalues.size:
        return False
    low, high = eigenvalues[0], eigenvalues[-1]
    rounding = np.finfo(float).eps * rows_per_prototype * high * (high / low)
    return bool(rounding < 1e-4 * (rows_per_prototype * low + 1 / gamma))
