"""Find one layer's weights by least squares.

A holds the layer's inputs with a last column of ones, so the last row of W holds its biases.
"""

import numpy as np

from lecture_lib._arrays import Array


def least_squares(A: Array, Y: Array, ridge: Array, centre: Array | float = 0.0) -> Array:
    """The W that minimises ‖A W − Y‖² + Σ_i ridge_i ‖W_i − centre_i‖². If many do, the shortest.

    The ridge enters as extra equations. Forming AᵀA would square the condition number, and
    lose the exact fits that random hidden units allow.
    """
    if ridge.any():
        extra = np.diag(np.sqrt(ridge))
        pull = extra @ np.broadcast_to(centre, (len(ridge), *Y.shape[1:]))
        A, Y = np.concatenate([A, extra]), np.concatenate([Y, pull])
    return np.linalg.lstsq(A, Y)[0]


def unit_by_unit(
    A: Array, Y: Array, G: Array, ridge: Array, centre: Array | float = 0.0
) -> Array:
    """Solve diag(G_j) A W_j ≈ Y_j for each unit j: a column of G, W and Y."""
    centres = np.broadcast_to(centre, (A.shape[1], Y.shape[1]))
    units = zip(G.T, Y.T, centres.T, strict=True)
    return np.column_stack([least_squares(g[:, None] * A, y, ridge, c) for g, y, c in units])


def net_inputs(D: Array, clip: float) -> Array:
    """The net inputs at which tanh units give the activities D, once those are within ±clip."""
    return np.arctanh(np.clip(D, -clip, clip))


def through_tanh(A: Array, D: Array, ridge: Array, clip: float, weighted: bool) -> Array:
    """The W for which tanh(A W) ≈ D:  G A W ≈ G artanh(D),  with the slopes G = 1 − T² or 1."""
    a = net_inputs(D, clip)
    if not weighted:
        return least_squares(A, a, ridge)
    G = 1 - np.tanh(a) ** 2
    return unit_by_unit(A, G * a, G, ridge)
