"""Losses: how far the outputs y are from the targets d, and which way to move them."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from lecture_lib._arrays import Array, one_of
from lecture_lib.backprop.activations import Activation, Logistic, Softmax


class Loss(ABC):
    """A loss that is summed over the outputs and averaged over the samples."""

    def __init__(self, output: Activation) -> None:
        self.output = output

    @abstractmethod
    def check(self, D: Array) -> None:
        """Refuse targets for which the loss has no meaning."""

    @abstractmethod
    def __call__(self, a: Array, D: Array, N: int) -> tuple[Any, Array]:
        """E, and the output layer's δ = ∂E/∂a, from its net inputs a. The mean is over N."""


class SquaredError(Loss):
    """E = (1/2N) Σ (y − d)², and δ_output = (Y − D) ⊙ f′(a) / N: equation (1) of lesson 02."""

    def check(self, D: Array) -> None:
        """Any finite targets will do."""

    def __call__(self, a: Array, D: Array, N: int) -> tuple[Any, Array]:
        Y, slope = self.output.with_slope(a)  # f(a) and f′(a)
        e = Y - D
        delta = e * (slope / N)  # (1)
        return total(e, e) / (2 * N), delta


class CrossEntropy(Loss):
    """E = −(1/N) Σ d log y for a softmax. A logistic unit adds −(1 − d) log(1 − y).

    The logarithm's steepness cancels the unit's flatness, leaving ∂E/∂a = (y − d)/N.
    E is computed from the net inputs, so it stays finite when y rounds to 0.
    """

    def check(self, D: Array) -> None:
        if not isinstance(self.output, Softmax | Logistic):
            raise ValueError(
                f"Cross-entropy needs outputs that are probabilities, not {self.output} "
                "units. Use output='softmax' or output='logistic'."
            )
        if D.min() < 0 or D.max() > 1:
            raise ValueError(
                f"Cross-entropy needs targets from 0 to 1, but D runs from {D.min():g} to "
                f"{D.max():g}. For class numbers, pass one_hot(labels)."
            )
        if isinstance(self.output, Softmax) and not np.allclose(D.sum(axis=-1), 1):
            raise ValueError(
                "With a softmax, each row of D must sum to 1. If a sample can belong to "
                "several classes, use output='logistic'."
            )

    def __call__(self, a: Array, D: Array, N: int) -> tuple[Any, Array]:
        Y = self.output(a)
        if isinstance(self.output, Softmax):
            # The largest output is never tiny, so take the other logarithms relative to it.
            log_Y = a - a.max(axis=-1, keepdims=True) + np.log(Y.max(axis=-1, keepdims=True))
            E = -total(log_Y, D)
        else:
            log_1_plus_exp = np.maximum(a, 0) + np.log1p(np.exp(-np.abs(a)))
            E = (log_1_plus_exp - D * a).sum(axis=(-2, -1))
        return E / N, (Y - D) / N


def total(A: Array, B: Array) -> Any:
    """The sum of A * B over samples and units: a number, or one for each member of a stack."""
    return np.vdot(A, B) if A.ndim == 2 else np.einsum("...nk,...nk->...", A, B)


_BY_NAME: dict[str, type[Loss]] = {"squared": SquaredError, "cross_entropy": CrossEntropy}


def make_loss(choice: str | Loss | None, output: Activation) -> Loss:
    """The loss with this name. None means cross-entropy for a softmax, else squared error."""
    if isinstance(choice, Loss):
        if choice.output != output:
            raise ValueError(f"This {type(choice).__name__} was made for another model.")
        return choice
    if choice is None:
        choice = "cross_entropy" if isinstance(output, Softmax) else "squared"
    one_of(choice, "loss", _BY_NAME)
    return _BY_NAME[choice](output)
