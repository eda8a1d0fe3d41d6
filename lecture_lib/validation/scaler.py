"""Standardise columns, with a mean and a scale that come from the training rows alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, finite

ROUNDING = 1e-15
"""Values that differ by less than this share, as 0.1 + 0.2 and 0.3 do, count as constant."""


@dataclass(frozen=True)
class Scaler:
    """Gives each column of the training data mean 0 and standard deviation 1.

    Fit it on the training rows only, then call it on any rows. A column that was constant has
    taught nothing, and has no unit to measure a change in: it becomes 0, whatever it holds later.
    """

    mean: Array
    scale: Array
    """The standard deviation, which is 0 for a constant column."""

    @classmethod
    def fit(cls, X: ArrayLike) -> Self:
        X = np.atleast_1d(finite(X, "X"))
        shifted = X - X[0]  # exact for a constant column, which a mean need not be
        size = shifted.max(axis=0) - shifted.min(axis=0)
        varies = size > ROUNDING * np.abs(X[0])
        shifted /= np.where(varies, size, np.inf)  # so that the squares cannot overflow
        mean = shifted.sum(axis=0) / len(X)
        variance = np.einsum("n...,n...->...", shifted, shifted) / len(X) - mean**2
        return cls(X[0] + size * mean, size * np.sqrt(variance))

    @property
    def divisor(self) -> Array:
        """`scale`, but infinite for a constant column."""
        return np.where(self.scale > 0, self.scale, np.inf)

    def __call__(self, X: ArrayLike) -> Array:
        Z = self._checked(X) - self.mean
        Z /= self.divisor
        return Z

    def undo(self, Z: ArrayLike) -> Array:
        """Back to the original units."""
        return self._checked(Z) * self.scale + self.mean

    def _checked(self, X: ArrayLike) -> Array:
        X = finite(X, "X")
        if np.ndim(self.mean) and (X.ndim < 2 or X.shape[-1] != self.mean.shape[-1]):
            raise ValueError(
                f"X has shape {X.shape}, but the scaler was fitted on {len(self.mean)} columns."
            )
        return X
