"""Split a learning method's squared error into bias², variance and noise.

With ⟨·⟩ the mean over training sets, m the true function and d a fresh noisy target,

    ⟨(y − d)²⟩ = (⟨y⟩ − m)² + ⟨(y − ⟨y⟩)²⟩ + σ²

(Geman, Bienenstock and Doursat, Neural networks and the bias/variance dilemma, 1992).
It needs m, so it is measured on simulated problems.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import (
    Array,
    Predictor,
    finite,
    fits_in_memory,
    generator,
    like,
    positive,
    predictor,
    whole,
)


class Source(Protocol):
    """A problem with a known answer, such as any of `datasets.PROBLEMS`."""

    @property
    def function(self) -> Callable[[Array], Array]: ...

    @property
    def noise(self) -> float: ...

    def sample(self, rng: np.random.Generator, N: int | None = None) -> tuple[Array, Array]: ...


@dataclass(frozen=True, repr=False)
class Decomposition:
    """The terms of the mean squared error. Each is a mean over test inputs and outputs."""

    predictions: Array
    """One row for each training set, and one column for each test input."""
    truth: Array
    noise: float
    """The variance σ² of the targets around the truth."""

    @property
    def mean(self) -> Array:
        """The average prediction ⟨y⟩ at each test input."""
        return self.predictions.mean(axis=0)

    @property
    def bias_squared(self) -> float:
        """(⟨y⟩ − m)². It is too high by about `bias_excess`."""
        return float(np.mean((self.mean - self.truth) ** 2))

    @property
    def variance(self) -> float:
        """⟨(y − ⟨y⟩)²⟩, dividing by the number of sets so that the terms add up exactly."""
        return float(np.mean((self.predictions - self.mean) ** 2))

    @property
    def error(self) -> float:
        """The mean squared error to be expected on fresh noisy targets."""
        return float(np.mean((self.predictions - self.truth) ** 2)) + self.noise

    @property
    def bias_excess(self) -> float:
        """The variance that passes for bias², because ⟨y⟩ is a mean of only S fits.

        Moving it from `bias_squared` to `variance` makes both right on average.
        """
        return self.variance / (len(self.predictions) - 1)

    def __repr__(self) -> str:
        return (
            f"<Error {self.error:.4g} = bias² {self.bias_squared:.4g} "
            f"+ variance {self.variance:.4g} + noise {self.noise:.4g}>"
        )


def decompose(predictions: ArrayLike, truth: ArrayLike, *, sigma: float = 0) -> Decomposition:
    """The decomposition for S models, each fitted to its own training set.

    `truth` is (M,) or (M, K) for M test inputs, and `predictions` has a leading axis of S.
    `sigma` is the standard deviation of the noise in the targets.
    """
    Y, m = finite(predictions, "predictions"), finite(truth, "truth")
    if Y.ndim < 2 or len(Y) < 2:
        raise ValueError("Give one row of predictions for each of two or more training sets.")
    Y = like(Y, (len(Y), *m.shape), "predictions, with rows shaped like truth,")
    return Decomposition(Y.copy(), m.copy(), float(positive(sigma, "sigma", or_zero=True)) ** 2)


def measure(
    fit: Callable[[Array, Array], Predictor],
    problem: Source,
    X_test: ArrayLike,
    rng: np.random.Generator,
    *,
    sets: int = 200,
    N: int | None = None,
    stacked: bool = False,
) -> Decomposition:
    """Fit a model to each of `sets` fresh training sets of N samples, and decompose its error.

    `fit(X, D)` must return a model, which is called on `X_test`. With `stacked`, `fit` is
    called once, on all the sets along a leading axis, and must return a stack of that size.
    Whatever `fit` draws at random, such as starting weights, counts as variance.
    """
    X_test, sets = finite(X_test, "X_test"), whole(sets, "sets", 2)
    rng = generator(rng, "Drawing training sets")
    first = problem.sample(rng, N)
    if X_test.ndim == 0 or X_test.shape[1:] != first[0].shape[1:]:
        raise ValueError(
            f"X_test has shape {X_test.shape}, but the problem's inputs have {first[0].shape}. "
            "Only the number of rows may differ."
        )
    truth = problem.function(X_test)
    fits_in_memory(
        sets * (first[0].nbytes + first[1].nbytes + 8 * np.size(truth)),
        f"{sets:,} training sets and their predictions",
        "Use fewer sets or fewer test inputs.",
    )
    samples = [first, *(problem.sample(rng, N) for _ in range(sets - 1))]
    if stacked:
        X, D = map(np.array, zip(*samples, strict=True))
        Y = np.asarray(predictor(fit(X, D))(X_test))
    else:
        Y = np.array([predictor(fit(X, D))(X_test) for X, D in samples])
    cure = f"a stack of {sets}" if stacked else "one model; for a stack, pass stacked=True"
    Y = like(Y, (sets, *np.shape(truth)), f"`fit` must return {cure}. What it predicts")
    if failed := np.sum(~np.isfinite(Y).reshape(sets, -1).all(axis=1)):
        raise ValueError(
            f"Training diverged on {failed} of {sets} sets, and leaving those out would hide "
            "variance. Lower the learning rate, or scale the data."
        )
    return decompose(Y, truth, sigma=problem.noise)
