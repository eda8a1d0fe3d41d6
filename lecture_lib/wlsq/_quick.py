"""A quicker way to do what NumPy does. It gives the plain way's result, to rounding."""

from contextlib import suppress

import numpy as np

from lecture_lib._arrays import Array


def lstsq(A: Array, Y: Array) -> Array:
    """np.linalg.lstsq(A, Y)[0]. For a tall A, solving AᵀA W = AᵀY takes a third of the time.

    That squares the condition number, so it is done only while the square is below 10¹⁰.
    A second solve, for the errors that the first one leaves, then wins back the lost digits.
    """
    if len(A) > 4 * A.shape[1]:
        with suppress(np.linalg.LinAlgError):
            square = A.T @ A
            inverse = np.linalg.inv(square)
            if square.trace() * np.abs(inverse).max() < 1e10:
                W = inverse @ (A.T @ Y)
                return W + inverse @ (A.T @ (Y - A @ W))
    return np.linalg.lstsq(A, Y)[0]
