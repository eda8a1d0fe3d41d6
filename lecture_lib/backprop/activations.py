"""Activation functions y = f(a), each beside its derivative.

Call one on an array, as in `logistic(a)`. Networks use `forward` and `backward`, which write
into arrays made beforehand.
"""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, one_of
from lecture_lib.backprop._buffers import HALF, ONE, ZERO


class Activation(ABC):
    """What a layer of units does to its net inputs."""

    @abstractmethod
    def forward(self, a: Array, y: Array) -> None:
        """Fill y with f(a). The two may be the same array."""

    @abstractmethod
    def backward(self, y: Array, dy: Array, delta: Array) -> None:
        """Fill delta with ∂E/∂a, given the activities y and dy = ∂E/∂y."""

    def __call__(self, a: ArrayLike) -> Array:
        y = np.array(a, dtype=float)
        self.forward(y, y)
        return y[()]

    def __repr__(self) -> str:
        return type(self).__name__.lower()


class Linear(Activation):
    """y = a, with slope 1."""

    def forward(self, a: Array, y: Array) -> None:
        if y is not a:
            y[...] = a

    def backward(self, y: Array, dy: Array, delta: Array) -> None:
        if delta is not dy:
            delta[...] = dy


class Logistic(Activation):
    """y = 1 / (1 + exp(−a)), with slope y(1 − y).

    Computed as ½ + ½ tanh(a/2), which is the same function and cannot overflow.
    """

    def forward(self, a: Array, y: Array) -> None:
        np.multiply(a, HALF, out=y)
        np.tanh(y, out=y)
        y *= HALF
        y += HALF

    def backward(self, y: Array, dy: Array, delta: Array) -> None:
        np.subtract(ONE, y, out=delta)
        delta *= y
        delta *= dy


class Tanh(Activation):
    """y = tanh(a), with slope 1 − y²."""

    def forward(self, a: Array, y: Array) -> None:
        np.tanh(a, out=y)

    def backward(self, y: Array, dy: Array, delta: Array) -> None:
        np.square(y, out=delta)
        np.subtract(ONE, delta, out=delta)
        delta *= dy


class ReLU(Activation):
    """y = max(a, 0), with slope 1 where the unit is on and 0 where it is off."""

    def forward(self, a: Array, y: Array) -> None:
        np.maximum(a, ZERO, out=y)

    def backward(self, y: Array, dy: Array, delta: Array) -> None:
        np.greater(y, ZERO, out=delta)
        delta *= dy


class Softmax(Activation):
    """y_k = exp(a_k) / Σ_j exp(a_j) along each row, with ∂y_k/∂a_j = y_k([k = j] − y_j).

    Subtracting the largest a changes nothing, and keeps exp from overflowing.
    """

    def forward(self, a: Array, y: Array) -> None:
        np.subtract(a, a.max(axis=-1, keepdims=True), out=y)
        np.exp(y, out=y)
        y /= y.sum(axis=-1, keepdims=True)

    def backward(self, y: Array, dy: Array, delta: Array) -> None:
        np.multiply(y, dy, out=delta)
        delta -= y * delta.sum(axis=-1, keepdims=True)


linear, logistic, tanh, relu, softmax = Linear(), Logistic(), Tanh(), ReLU(), Softmax()

_BY_NAME = {repr(f): f for f in (linear, logistic, tanh, relu, softmax)}


def activation(choice: str | Activation) -> Activation:
    """The activation with this name."""
    if isinstance(choice, Activation):
        return choice
    one_of(choice, "activation", _BY_NAME)
    return _BY_NAME[choice]
