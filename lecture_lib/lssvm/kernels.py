"""Kernels: K(x, z) is the dot product of the features of x and of z."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, fits_in_memory, matrix, positive, whole
from lecture_lib.lssvm.products import dot_products, minus_squared_distances


def one_positive(value: ArrayLike, name: str, *, or_zero: bool = False) -> float:
    """A single number above zero."""
    array = positive(value, name, or_zero=or_zero)
    if array.ndim:
        raise ValueError(f"{name} must be one number. To choose among several, use tune.")
    return float(array)


class Kernel(ABC):
    """Call a kernel on X and Z for a matrix with a row for each x and a column for each z.

    K(x, z) is the activity of a hidden unit centred on z, so it is computed in a unit's two steps.
    """

    def _net_inputs(self, X: Array, Z: Array | None) -> Array:
        """a = x·z. Without Z, just the upper triangle for X with itself."""
        return dot_products(X, Z)

    @abstractmethod
    def _activity(self, a: Array) -> None:
        """Turn each net input a into K, in place."""

    def diagonal(self, X: Array) -> Array:
        """K(x, x) for each row."""
        K = np.vecdot(X, X)
        self._activity(K)
        return K

    def __call__(self, X: ArrayLike, Z: ArrayLike) -> Array:
        X, Z = matrix(X, "X"), matrix(Z, "Z")
        if X.shape[1] != Z.shape[1]:
            raise ValueError(f"X has {X.shape[1]} columns but Z has {Z.shape[1]}.")
        fits_in_memory(8 * len(X) * len(Z), "The kernel matrix", "Pass fewer rows at a time.")
        with np.errstate(all="ignore"):
            K = self._net_inputs(X, Z)
            self._activity(K)
        return K

    def upper_triangle(self, X: Array) -> Array:
        """K(X, X) for half the work: only the diagonal and the part above it are right."""
        with np.errstate(all="ignore"):
            K = self._net_inputs(X, None)
            for n in range(0, len(X), 32):
                self._activity(K[n : n + 32, n:])
        return K


@dataclass(frozen=True)
class RBF(Kernel):
    """K(x, z) = exp(−‖x − z‖² / σ²). There is no 2 under the fraction bar."""

    sigma: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "sigma", one_positive(self.sigma, "sigma"))
        if not 1e-100 <= self.sigma <= 1e100:
            raise ValueError("sigma must be between 1e-100 and 1e100. Standardise the inputs.")

    def _net_inputs(self, X: Array, Z: Array | None) -> Array:
        return minus_squared_distances(X, Z, self.sigma)  # a = −‖x − z‖² / σ²

    def _activity(self, a: Array) -> None:
        np.exp(a, out=a)

    def diagonal(self, X: Array) -> Array:
        return np.ones(len(X))


@dataclass(frozen=True)
class Linear(Kernel):
    """K(x, z) = x·z, which makes the LS-SVM ridge regression."""

    def _activity(self, a: Array) -> None:
        """K is a = x·z itself."""


@dataclass(frozen=True)
class Polynomial(Kernel):
    """K(x, z) = (x·z + offset)^degree: the features are products of up to `degree` inputs."""

    degree: int
    offset: float = 1.0

    def __post_init__(self) -> None:
        whole(self.degree, "degree")
        object.__setattr__(self, "offset", one_positive(self.offset, "offset", or_zero=True))

    def _activity(self, a: Array) -> None:
        a += self.offset  # a = x·z
        a **= self.degree
