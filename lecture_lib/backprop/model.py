"""What every trainable model has in common: flat weights and a pair of passes."""

from abc import ABC, abstractmethod
from copy import copy
from typing import Protocol, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from lecture_lib._arrays import Array, finite, fits_in_memory
from lecture_lib.backprop import _quick
from lecture_lib.backprop.activations import Activation


class Passes(Protocol):
    """A model's two passes. A backward pass belongs to the last forward one."""

    def forward(self, X: Array) -> Array:
        """The net inputs a of the output units."""

    def backward(self, delta: Array) -> Array:
        """The flat gradient ∂E/∂w, from δ = ∂E/∂a."""

    def per_sample(self, delta: Array, out: Array) -> None:
        """The same, but fill out (..., samples, weights) with each sample's own part."""


class Model(ABC):
    """A function of inputs and of a read-only weight vector.

    Weights of shape (S, P) make a stack: S models of the same shape, computed together.
    `model[s]` is one member.
    """

    weights: Array
    n_inputs: int
    n_outputs: int
    output: Activation
    untrained = False
    """Does it still hold the random or zero weights with which it was made?"""
    gives_columns = False
    """Does a single output come as (N, 1)? It does once the model is trained on such targets."""

    @property
    @abstractmethod
    def width(self) -> int:
        """How many activities one sample gives rise to."""

    @property
    @abstractmethod
    def layer_of(self) -> Array:
        """For each weight, the number of its layer, counted from 0."""

    @property
    @abstractmethod
    def is_bias(self) -> Array:
        """For each weight, whether it is a bias."""

    @abstractmethod
    def passes(self, w: Array) -> Passes:
        """Passes that read the array w afresh each time."""

    @property
    def stack(self) -> tuple[int, ...]:
        """(S,) for a stack of S members; () for a single model."""
        return self.weights.shape[:-1]

    @property
    def n_weights(self) -> int:
        """The number of weights and biases in one member."""
        return self.weights.shape[-1]

    def with_weights(self, weights: ArrayLike, *, untrained: bool = False) -> Self:
        """The same model with other weights: one vector, or one row for each member."""
        return self._holding(self.check_weights(weights), untrained)

    def check_weights(self, weights: ArrayLike) -> Array:
        """`weights` as an array, if they suit this model."""
        w = finite(weights, "weights", self.weights.dtype)
        if w.ndim not in (1, 2) or w.shape[-1] != self.n_weights:
            raise ValueError(
                f"weights has shape {w.shape}, but this network has {self.n_weights} weights "
                "and biases. Pass one flat vector, or one row for each member of a stack."
            )
        return w

    def _holding(self, w: Array, untrained: bool = False) -> Self:
        model = copy(self)
        model.weights, model.untrained = w.copy(), untrained
        model.weights.flags.writeable = False
        return model

    def __getitem__(self, member: int | slice | Array) -> Self:
        if not self.stack:
            raise TypeError("This is a single network, not a stack, so it has no members.")
        return self._holding(self.weights[member], self.untrained)

    def per_member(self, values: ArrayLike, name: str) -> Array:
        """One number, or one for each member, shaped to multiply the weights."""
        array = finite(values, name, self.weights.dtype)
        if array.shape not in ((), self.stack):
            each = f", or {self.stack[0]}: one for each member" if self.stack else ""
            raise ValueError(f"{name} has shape {array.shape}; it must be one number{each}.")
        return array[:, None] if array.ndim else array

    def rows(self, values: ArrayLike, name: str, width: int, unit: str) -> Array:
        """`values` as (samples, width), or (S, samples, width) if each member has its own."""
        rows = finite(values, name, self.weights.dtype)
        given = rows.shape
        vector_each = rows.ndim == 2 and given[:1] == self.stack and given[1] != 1
        if width == 1 and (rows.ndim == 1 or vector_each):
            rows = rows[..., None]
        if rows.ndim < 2 or rows.shape[-1] != width or rows.shape[:-2] not in ((), self.stack):
            each = f", or ({self.stack[0]}, N, {width}) for the stack" if self.stack else ""
            raise ValueError(
                f"{name} has shape {given}, but the network has {width} {unit}(s). "
                f"Pass one row per sample: shape (N, {width}){each}."
            )
        return rows

    def shaped_like(self, D: ArrayLike) -> Self:
        """The same model, with outputs in the shape of these targets: (N,) or (N, 1)."""
        model = copy(self)
        model.gives_columns = np.shape(D)[1:][-1:] == (1,)
        return model

    def __call__(self, X: ArrayLike) -> Array:
        """The outputs for inputs X, in the shape of the training targets: (N, K) or (N,)."""
        X = self.rows(X, "X", self.n_inputs, "input")
        Y = np.empty((*self.stack, X.shape[-2], self.n_outputs), X.dtype)
        for members, rows in _quick.blocks(self.weights, X.shape[-2], self.width):
            if not rows.start:
                passes = self.passes(self.weights[members])
            a = passes.forward(block_of(X, members, rows))
            block_of(Y, members, rows)[...] = self.output(a)
        return Y if self.n_outputs > 1 or self.gives_columns else Y[..., 0]

    def jacobian(self, X: ArrayLike) -> Array:
        """∂y/∂w for each sample: the shape of the outputs, with the weights on one more axis."""
        X = self.rows(X, "X", self.n_inputs, "input")
        Y, J = self.linearised(self.passes(self.weights), X, X.dtype)
        return J.reshape(*Y.shape, -1) if self.n_outputs > 1 or self.gives_columns else J

    def linearised(self, passes: Passes, X: Array, dtype: DTypeLike) -> tuple[Array, Array]:
        """Y, and ∂Y/∂w with a row for each output of each sample: one backward pass an output."""
        K, rows = self.n_outputs, X.shape[-2] * self.n_outputs
        self.require_room_for_jacobian(X.shape[-2])
        J = np.empty((*self.stack, self.n_weights, rows), dtype).mT  # JᵀJ wants whole columns
        Y, slope = self.output.with_slope(passes.forward(X))
        for k in range(K):
            dy = np.zeros_like(Y)
            dy[..., k] = 1
            passes.per_sample(dy * slope, J[..., k::K, :])
        return Y, J

    def require_room_for_jacobian(self, samples: int) -> None:
        """Refuse a Jacobian that would not fit in memory."""
        rows = samples * self.n_outputs
        fits_in_memory(
            rows * self.weights.nbytes,
            f"The Jacobian of {rows:,} outputs by {self.weights.size:,} weights",
            "Use fewer samples, or train with lbfgs or adam, which need only the gradient.",
        )


def block_of(data: Array, members: slice, rows: slice) -> Array:
    """Some rows of the data, for some members if each has its own."""
    return data[members, rows] if data.ndim == 3 else data[rows]
