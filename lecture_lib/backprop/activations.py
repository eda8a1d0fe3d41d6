"""Activation functions y = f(a), each beside its derivative. Call one, as in `logistic(a)`."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, one_of
from lecture_lib.backprop import _quick


@dataclass(frozen=True, repr=False)
class Activation(ABC):
    """What a layer of units does to its net inputs."""

    @abstractmethod
    def __call__(self, a: ArrayLike) -> Array:
        """The activities y = f(a)."""

    @abstractmethod
    def slope(self, y: Array) -> Any:
        """f′(a), from y = f(a). The chain rule is ∂E/∂a = ∂E/∂y * f.slope(y)."""

    def with_slope(self, a: Array) -> tuple[Array, Any]:
        """f(a) and f′(a)."""
        y = self(a)
        return y, self.slope(y)

    def __repr__(self) -> str:
        return type(self).__name__.lower()


class Linear(Activation):
    """y = a, with slope 1."""

    def __call__(self, a: ArrayLike) -> Array:
        return np.multiply(a, 1.0)

    def slope(self, y: Array) -> float:
        return 1.0

    def with_slope(self, a: Array) -> tuple[Array, float]:
        return a, 1.0


class Logistic(Activation):
    """y = 1 / (1 + exp(−a)), with slope y(1 − y).

    Computed as ½ + ½ tanh(a/2), which is the same function and cannot overflow.
    """

    def __call__(self, a: ArrayLike) -> Array:
        return 0.5 + 0.5 * _quick.tanh(np.multiply(a, 0.5))

    def slope(self, y: Array) -> Array:
        return y * (1 - y)


class Tanh(Activation):
    """y = tanh(a), with slope 1 − y²."""

    def __call__(self, a: ArrayLike) -> Array:
        return _quick.tanh(a)

    def slope(self, y: Array) -> Array:
        slope = y * y
        return np.subtract(1.0, slope, out=slope)


class ReLU(Activation):
    """y = max(a, 0), with slope 1 where the unit is on and 0 where it is off."""

    def __call__(self, a: ArrayLike) -> Array:
        return np.maximum(a, 0.0)

    def slope(self, y: Array) -> Array:
        return (y > 0).astype(y.dtype)


class Softmax(Activation):
    """y_k = exp(a_k) / Σ_j exp(a_j) along each row, with ∂y_k/∂a_j = y_k([k = j] − y_j).

    Subtracting the largest a changes nothing, and keeps exp from overflowing.
    """

    def __call__(self, a: ArrayLike) -> Array:
        powers = np.exp(a - np.max(a, axis=-1, keepdims=True))
        return powers / powers.sum(axis=-1, keepdims=True)

    def slope(self, y: Array) -> "Coupled":
        return Coupled(lambda dy: y * (dy - np.vecdot(dy, y)[..., None]))


@dataclass(frozen=True)
class Coupled:
    """The slope of units that move one another. Multiplying ∂E/∂y by it applies `chain_rule`."""

    chain_rule: Callable[[Array], Array]

    def __array_ufunc__(self, ufunc: Any, method: str, dy: Array, *_: Any, **__: Any) -> Any:
        return self.chain_rule(dy) if ufunc is np.multiply else NotImplemented

    def __truediv__(self, N: float) -> "Coupled":
        return Coupled(lambda dy: self.chain_rule(dy) / N)


linear, logistic, tanh, relu, softmax = Linear(), Logistic(), Tanh(), ReLU(), Softmax()

_BY_NAME = {repr(f): f for f in (linear, logistic, tanh, relu, softmax)}


def activation(choice: str | Activation) -> Activation:
    """The activation with this name."""
    if isinstance(choice, Activation):
        return choice
    one_of(choice, "activation", _BY_NAME)
    return _BY_NAME[choice]
