"""The function of the weights that training makes small."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import cached_property
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, same_samples
from lecture_lib.backprop import _buffers
from lecture_lib.backprop.losses import Loss, SquaredError, make_loss
from lecture_lib.backprop.model import Model, Passes
from lecture_lib.backprop.penalties import Penalty

Batch = tuple[Array, Array]
Augment = Callable[[Array, np.random.Generator], Array]


class Objective:
    """E(w): a network's loss on inputs X and targets D, plus any penalties.

    X is (N, inputs) and D is (N, outputs); a single column may be a plain vector. For a
    stack, either may have a leading axis that gives each member its own data.

    `loss` is "squared" or "cross_entropy". By default a softmax output gets cross-entropy,
    and every other output squared error. Where `mask` is False, a weight is held at zero.
    Methods take weights w, and use the network's own if none are given.
    """

    def __init__(
        self,
        network: Model,
        X: ArrayLike,
        D: ArrayLike,
        *,
        loss: str | Loss | None = None,
        penalty: Penalty | Sequence[Penalty] = (),
        mask: ArrayLike | None = None,
    ) -> None:
        self.mask = None if mask is None else _checked_mask(mask, network)
        self.network = network.with_weights(network.weights * self._free)
        self._rows = network.encode(X)
        self.X = self._rows[..., :-1]
        self.D = network.rows(D, "D", network.n_outputs, "output").copy()
        same_samples(X=self.X.shape[-2], D=self.D.shape[-2])
        self.n_samples = self.D.shape[-2]
        self.loss = make_loss(loss, network.output)
        self.loss.check(self.D)
        self.penalties = (penalty,) if isinstance(penalty, Penalty) else tuple(penalty)
        if not all(isinstance(each, Penalty) for each in self.penalties):
            raise ValueError(f"penalty must be a penalty such as Decay(0.01), not {penalty}.")
        self.terms = [each.term(self.network, self.X, self.D) for each in self.penalties]
        kinks = [term.kink for term in self.terms if term.kink is not None]
        self.kink: Array | None = np.sum(np.broadcast_arrays(*kinks), 0) if kinks else None
        self._w = self.network.weights.copy()
        self._gradient = np.empty_like(self._w)
        self._passes: dict[int, Passes] = {}
        self._origin: tuple[Objective, int] | None = None

    def value(self, w: ArrayLike | None = None) -> Any:
        """E: a number, or one for each member of a stack."""
        self._load(w)
        return self.measure(self._w)

    def gradient(self, w: ArrayLike | None = None) -> Array:
        """∂E/∂w by backpropagation, shaped like the weights."""
        self._load(w)
        held = self._gradient.copy()  # a trainer may be using it, if this is a watcher's call
        gradient = self.evaluate(self._w)[1].copy()
        self._gradient[...] = held
        return gradient if self.kink is None else gradient + self.kink * np.sign(self._w)

    def residuals(self, w: ArrayLike | None = None) -> Array:
        """The errors e = y − d as a vector of N·K numbers, sample after sample."""
        self._load(w)
        e = np.reshape(self.network.with_weights(self._w)(self.X), self._output_shape) - self.D
        return e.reshape(*self.network.stack, -1)

    def jacobian(self, w: ArrayLike | None = None) -> Array:
        """∂e/∂w, with a row for each residual. Squared error has the gradient Jᵀe / N."""
        self._load(w)
        return self.starting_from(self._w).linearise(self._w)[1]

    def on(self, X: ArrayLike, D: ArrayLike) -> "Objective":
        """The same network and loss on other data, without the penalties."""
        if self._origin:
            stack, s = self._origin
            return stack.on(X, D).member(s)
        return Objective(self.network, X, D, loss=self.loss)

    def starting_from(
        self, w: ArrayLike, *, penalty: Penalty | Sequence[Penalty] | None = None
    ) -> "Objective":
        """The same objective with the weights w, which may be a stack, or with other penalties."""
        network = self.network.with_weights(w)
        penalty = self.penalties if penalty is None else penalty
        return Objective(
            network, self.X, self.D, loss=self.loss, penalty=penalty, mask=self.mask
        )

    def member(self, s: int) -> "Objective":
        """The objective of one member of a stack."""
        member = Objective(
            self.network[s],
            self.X[s] if self.X.ndim == 3 else self.X,
            self.D[s] if self.D.ndim == 3 else self.D,
            loss=self.loss,
            penalty=[each.member(s) for each in self.penalties],
            mask=self.mask[s] if self.mask is not None and self.mask.ndim == 2 else self.mask,
        )
        member._origin = self, s
        return member

    # For trainers: these do not check w, and the arrays they return are reused.

    def require_smooth(self, trainer: str) -> None:
        """Refuse a penalty with a kink, on behalf of a trainer that cannot meet one."""
        if self.kink is not None:
            raise ValueError(
                f"{trainer} cannot take an absolute-value penalty. Use gradient_descent, "
                "bold_driver, adam or lbfgs."
            )

    def require_jacobian(self) -> None:
        """Refuse now, before any work, if `linearise` could not be done."""
        _ = self._jacobian

    def measure(self, w: Array) -> Any:
        """E on all the data."""
        self._w[...] = w
        error = sum(self._forward(*chunk, self.n_samples)[0] for chunk in self._chunks)
        return error + sum(term.value(self._w) for term in self.terms)

    def evaluate(self, w: Array, batch: Batch | None = None) -> tuple[Any, Array]:
        """E and the gradient of its smooth part, on one batch or on all the data."""
        self._w[...] = w
        gradient = self._gradient
        if batch is not None or len(self._chunks) == 1:
            rows, D = batch or self._chunks[0]
            error, passes = self._forward(rows, D, D.shape[-2])
            passes.backward()
        else:
            error, gradient = 0, np.zeros_like(gradient)
            for chunk in self._chunks:
                part, passes = self._forward(*chunk, self.n_samples)
                passes.backward()
                error += part
                gradient += self._gradient
        for term in self.terms:
            error = error + term.value(w)
            if term.gradient:
                gradient += term.gradient(w)
        if self.mask is not None:
            gradient *= self.mask
        return error, gradient

    def linearise(self, w: Array, *, single: bool = False) -> tuple[Array, Array]:
        """The residuals and their Jacobian, which may be asked for in single precision."""
        J = self._single_jacobian if single else self._jacobian
        self._w[...] = w
        passes = self._passes_for(self.n_samples)
        passes.forward(self._chunks[0][0] if len(self._chunks) == 1 else self._rows)
        self.network.fill_jacobian(passes, J)
        if self.mask is not None:
            J *= self.mask[..., None, :]
        return (passes.y - self.D).reshape(*self.network.stack, -1), J

    def batches(
        self, size: int, order: Array | None, augment: Callable[[Array], Array] | None = None
    ) -> Iterator[Batch]:
        """The samples in the given order, or as they stand, `size` at a time."""
        gathered = size * max(1, 512 // size)
        for first in range(0, self.n_samples, gathered):
            part = slice(first, first + gathered)
            rows, D = (
                each[..., part, :] if order is None else each.take(order[part], axis=-2)
                for each in (self._rows, self.D)
            )
            if augment:
                rows = rows.copy() if order is None else rows  # a slice is the data itself
                rows[..., :-1] = augment(rows[..., :-1])
            for start in range(0, D.shape[-2], size):
                yield rows[..., start : start + size, :], D[..., start : start + size, :]

    def estimate(self, w: Array) -> Any:
        """E on at most 512 samples, spread evenly through the data."""
        self._w[...] = w
        some = slice(None, None, ceil(self.n_samples / 512))
        rows, D = self._rows[..., some, :], self.D[..., some, :]
        return self._forward(rows, D, D.shape[-2])[0] + sum(t.value(w) for t in self.terms)

    def reading(self, w: Array) -> "Objective":
        """A twin that reads its weights straight from w, so that no step has to copy them."""
        twin = copy(self)
        twin._w, twin._passes = w, {}
        return twin

    def _load(self, w: ArrayLike | None) -> None:
        w = self.network.weights if w is None else self.network.check_weights(w)
        if w.shape != self._w.shape:
            raise ValueError(
                f"The weights have shape {w.shape}, but the objective's network has "
                f"{self._w.shape}. For another stack, use objective.starting_from(w)."
            )
        self._w[...] = w * self._free

    def _forward(self, rows: Array, D: Array, mean_over: int) -> tuple[Any, Passes]:
        passes = self._passes_for(D.shape[-2])
        passes.forward(rows)
        return self.loss(passes, D, 1 / mean_over), passes

    def _passes_for(self, samples: int) -> Passes:
        if samples not in self._passes:
            self._passes[samples] = self.network.passes(self._w, self._gradient, samples)
        return self._passes[samples]

    @property
    def _free(self) -> Array | bool:
        return True if self.mask is None else self.mask

    @property
    def _output_shape(self) -> tuple[int, ...]:
        return *self.network.stack, self.n_samples, self.network.n_outputs

    @cached_property
    def _chunks(self) -> list[Batch]:
        return [
            (_buffers.laid_out(self._rows[..., i, :]), _buffers.laid_out(self.D[..., i, :]))
            for i in _buffers.chunks(self.n_samples, self.network.width, self._w)
        ]

    @cached_property
    def _jacobian(self) -> Array:
        if not isinstance(self.loss, SquaredError):
            raise ValueError(
                "Only squared error has residuals with a Jacobian. Pass loss='squared', or "
                "train with lbfgs or adam."
            )
        return self.network.empty_jacobian(self.n_samples)

    @cached_property
    def _single_jacobian(self) -> Array:
        return np.empty_like(self._jacobian, np.float32)


def _checked_mask(mask: ArrayLike, network: Model) -> Array:
    array = np.asarray(mask)
    if array.shape not in ((network.n_weights,), network.weights.shape):
        raise ValueError(
            f"mask has shape {array.shape}, but the weights have {network.weights.shape}."
        )
    if not np.isin(array, (0, 1)).all():
        raise ValueError("mask must hold only True (a free weight) and False (held at zero).")
    return array.astype(bool)
