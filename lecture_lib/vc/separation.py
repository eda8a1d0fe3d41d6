"""Can one threshold unit get every target right? A linear programme decides."""

import numpy as np
import scipy
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, two_classes, with_ones
from lecture_lib.validation import Scaler

MARGIN = 1e-9
"""A sample nearer than this to a border, in standardised inputs, counts as lying on it."""


def separator(X: ArrayLike, d: ArrayLike) -> Array | None:
    """The bias and weights of a unit that is on just for the second class, or else None."""
    X, on, _ = two_classes(X, d)
    scaler = Scaler.fit(X)
    unit = widest(with_ones(scaler(X), first=True), np.where(on, 1, -1))
    if unit is None:
        return None
    w = unit[1:] / scaler.divisor
    return np.append(unit[0] - scaler.mean @ w, w)


def separable(X: ArrayLike, d: ArrayLike) -> bool:
    """Whether one threshold unit can get every target right."""
    return separator(X, d) is not None


def widest(Z: Array, signs: Array) -> Array | None:
    """Maximise t ≤ 1 subject to sign·(Z w) ≥ t and weights within ±1; None unless t > 0."""
    signed = signs[:, None] * Z
    result = scipy.optimize.linprog(
        np.append(np.zeros(Z.shape[1]), -1),
        A_ub=with_ones(-signed),
        b_ub=np.zeros(len(Z)),
        bounds=[(None, None), *[(-1, 1)] * (Z.shape[1] - 1), (None, 1)],
    )
    if not result.success:
        raise ValueError(f"The linear programme could not be solved: {result.message}")
    return result.x[:-1] if np.all(signed @ result.x[:-1] > MARGIN) else None
