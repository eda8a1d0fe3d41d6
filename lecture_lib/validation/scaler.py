"""Standardise columns, with a mean and a scale that come from the training rows alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, finite


@dataclass(frozen=True)
class Scaler:
    """Gives each column of the training data mean 0 and standard deviation 1.

    Fit it on the training rows only, then call it on any rows. A constant column becomes 0.
    """

    mean: Array
    scale: Array

    @classmethod
    def fit(cls, X: ArrayLike) -> Self:
        X = np.atleast_1d(finite(X, "X"))
        shifted = X - X[0]  # exact for a constant column, which a mean need not be
        size = np.abs(shifted).max(axis=0)
        unit = shifted / np.where(size > 0, size, 1)  # whose squares cannot overflow
        return cls(X[0] + shifted.mean(axis=0), np.where(size > 0, size * unit.std(axis=0), 1))

    def __call__(self, X: ArrayLike) -> Array:
        return (self._checked(X) - self.mean) / self.scale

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
