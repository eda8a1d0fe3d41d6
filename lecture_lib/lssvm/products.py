"""Dot products and distances between rows, quickly.

Without Z, a result is that of X with itself, and holds only on and above the diagonal. It then
comes from SciPy's BLAS: the threads of NumPy's would slow the factorisation that follows.
"""

import numpy as np
import scipy

from lecture_lib._arrays import Array


def dot_products(X: Array, Z: Array | None) -> Array:
    """x·z."""
    if Z is not None:
        return X @ Z.T
    room = np.zeros((len(X), len(X))).T
    return scipy.linalg.blas.dsyrk(1, X.T, c=room, trans=True, lower=True, overwrite_c=True).T


def minus_squared_distances(X: Array, Z: Array | None, sigma: float) -> Array:
    """−‖x − z‖² / σ², as u·v − ½‖u‖² − ½‖v‖², where u and v are x and z in units of σ/√2."""
    centres = X if Z is None else Z
    origin, unit = centres.sum(axis=0) / len(centres), sigma / 2**0.5
    V, vv = _moved(centres, origin, unit)
    U, uu = (V, vv) if Z is None else _moved(X, origin, unit)
    if not (vv.max() < 1e3 and uu.max() < 1e300):  # the terms would cancel to rounding noise
        a = scipy.spatial.distance.cdist(X, centres, "sqeuclidean")
        return np.divide(a, -(sigma**2), out=a)
    ones = np.ones(len(V))
    if Z is None:
        a = dot_products(V, None).T
        return scipy.linalg.blas.dsyr2(-1, vv, ones, a=a, lower=True, overwrite_a=True).T
    return np.column_stack([U, -uu, -np.ones(len(U))]) @ np.column_stack([V, ones, vv]).T


def _moved(X: Array, origin: Array, unit: float) -> tuple[Array, Array]:
    """The rows from this origin and in this unit, and half their squared lengths."""
    U = X - origin
    U *= 1 / unit
    return U, np.vecdot(U, U) / 2
