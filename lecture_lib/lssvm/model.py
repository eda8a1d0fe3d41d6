"""A fitted LS-SVM."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, inputs
from lecture_lib.lssvm._rows import blocks
from lecture_lib.lssvm.kernels import Kernel


@dataclass(frozen=True, repr=False, eq=False)
class LSSVM:
    """y = Σ αₙ K(x, centreₙ) + b. Call it on inputs X; Y has the form that the targets had."""

    kernel: Kernel
    gamma: float
    centres: Array
    """The training inputs, or the prototypes of a fixed-size model."""
    alpha: Array
    """A row for each centre; with a matrix of targets, a column for each output."""
    b: Array

    def __call__(self, X: ArrayLike) -> Array:
        X = inputs(X, self.centres.shape[1])
        with np.errstate(over="ignore", invalid="ignore"):
            parts = [X[rows] for rows in blocks(len(X), self.centres)]
            Y = np.concatenate(
                [self.kernel(x, self.centres) @ self.alpha + self.b for x in parts]
            )
        if not np.isfinite(Y).all():
            raise ValueError("The outputs overflow: X lies far outside the training inputs.")
        return Y

    def __repr__(self) -> str:
        return f"<LSSVM: {len(self.centres)} centres, {self.kernel}, gamma={self.gamma:.3g}>"
