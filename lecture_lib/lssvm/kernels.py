"""Kernels: K(x, z) is the dot product of the features of x and of z."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import isqrt

import numpy as np
import scipy
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, fits_in_memory, matrix, positive, whole

_QUIETLY = np.errstate(over="ignore", invalid="ignore", under="ignore")


def one_positive(value: ArrayLike, name: str, *, or_zero: bool = False) -> float:
    """A single number above zero."""
    array = positive(value, name, or_zero=or_zero)
    if array.ndim:
        raise ValueError(f"{name} must be one number. To choose among several, use tune.")
    return float(array)


class Kernel(ABC):
    """Call a kernel on X and Z for a matrix with a row for each x and a column for each z."""

    @abstractmethod
    def units(self, centres: Array) -> Callable[[Array], Array]:
        """The function X ↦ K(X, centres): a hidden layer with one unit on each centre."""

    @abstractmethod
    def diagonal(self, X: Array) -> Array:
        """K(x, x) for each row."""

    def __call__(self, X: ArrayLike, Z: ArrayLike) -> Array:
        X, Z = matrix(X, "X"), matrix(Z, "Z")
        if X.shape[1] != Z.shape[1]:
            raise ValueError(f"X has {X.shape[1]} columns but Z has {Z.shape[1]}.")
        fits_in_memory(8 * len(X) * len(Z), "The kernel matrix", "Pass fewer rows at a time.")
        return self.units(Z)(X)

    def upper_triangle(self, X: Array) -> Array:
        """K(X, X), of which only the diagonal and the part above it can be relied on.

        Small tiles also keep NumPy's threads asleep, which would slow SciPy's factorisation.
        """
        if len(X) <= 400:
            return self.units(X)(X)
        side = max(128, isqrt(2**18 // (X.shape[1] + 2)))  # OpenBLAS's threshold for threads
        K = np.zeros((len(X), len(X)))
        tiles = [slice(start, start + side) for start in range(0, len(X), side)]
        for count, columns in enumerate(tiles, start=1):
            units = self.units(X[columns])
            for rows in tiles[:count]:
                K[rows, columns] = units(X[rows])
        return K

    def in_blocks(self, X: Array, centres: Array, size: int) -> Iterator[tuple[slice, Array]]:
        """Some rows and their part of K(X, centres), about `size` numbers at a time."""
        units, step = self.units(centres), max(64, size // max(centres.shape))
        for start in range(0, len(X), step):
            rows = slice(start, start + step)
            yield rows, units(X[rows])


@dataclass(frozen=True)
class RBF(Kernel):
    """K(x, z) = exp(−‖x − z‖² / σ²). There is no 2 under the fraction bar."""

    sigma: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "sigma", one_positive(self.sigma, "sigma"))
        if not 1e-100 <= self.sigma <= 1e100:
            raise ValueError("sigma must be between 1e-100 and 1e100. Standardise the inputs.")

    @_QUIETLY
    def units(self, centres: Array) -> Callable[[Array], Array]:
        origin = centres.sum(axis=0) / len(centres)
        Z = (centres - origin) / self.sigma
        zz = _squared_lengths(Z)
        right, near = _with_columns(2 * Z, -1, -zz).T.copy(), zz.max() < 1e3

        def activities(X: Array) -> Array:
            U = (X - origin) / self.sigma
            uu = _squared_lengths(U)
            if near and uu.max() < 1e300:
                # One product gives 2u·z − ‖u‖² − ‖z‖², which is −‖u − z‖².
                exponent = _with_columns(U, uu, 1) @ right
            else:
                # With centres many widths apart, those terms would cancel to rounding noise.
                exponent = scipy.spatial.distance.cdist(X, centres, "sqeuclidean")
                exponent /= -(self.sigma**2)
            return np.exp(exponent, out=exponent)

        return _QUIETLY(activities)

    def diagonal(self, X: Array) -> Array:
        return np.ones(len(X))


@dataclass(frozen=True)
class Linear(Kernel):
    """K(x, z) = x·z, which makes the LS-SVM ridge regression."""

    def units(self, centres: Array) -> Callable[[Array], Array]:
        return lambda X: X @ centres.T

    def diagonal(self, X: Array) -> Array:
        return _squared_lengths(X)


@dataclass(frozen=True)
class Polynomial(Kernel):
    """K(x, z) = (x·z + offset)^degree: the features are products of up to `degree` inputs."""

    degree: int
    offset: float = 1.0

    def __post_init__(self) -> None:
        whole(self.degree, "degree")
        object.__setattr__(self, "offset", one_positive(self.offset, "offset", or_zero=True))

    def units(self, centres: Array) -> Callable[[Array], Array]:
        def activities(X: Array) -> Array:
            K = X @ centres.T
            K += self.offset
            K **= self.degree
            return K

        return activities

    def diagonal(self, X: Array) -> Array:
        return (_squared_lengths(X) + self.offset) ** self.degree


def _with_columns(X: Array, first: Array | float, second: Array | float) -> Array:
    wider = np.empty((len(X), X.shape[1] + 2))
    wider[:, :-2], wider[:, -2], wider[:, -1] = X, first, second
    return wider


def _squared_lengths(X: Array) -> Array:
    return np.einsum("ni,ni->n", X, X)
