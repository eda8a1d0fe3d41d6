"""Work out an objective at one set of weights after another, as training does."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike

from lecture_lib._arrays import Array
from lecture_lib.backprop import _quick
from lecture_lib.backprop.model import Passes, block_of

if TYPE_CHECKING:
    from lecture_lib.backprop.objective import Objective

Batch = tuple[Array, Array]


class Evaluator:
    """For trainers. It checks nothing, and reads the array `w` afresh at each call."""

    def __init__(self, objective: "Objective", w: Array | None = None) -> None:
        self.objective, self.loss, self.terms = objective, objective.loss, objective.terms
        self.w = np.array(objective.network.weights if w is None else w)
        self._passes = objective.network.passes(self.w)
        self._blocks: dict[int, list[tuple[slice, slice, Passes]]] = {}

    def at(self, w: Array) -> "Evaluator":
        """Move to these weights."""
        self.w[...] = w
        return self

    def error(self) -> Any:
        """E on all the data."""
        data = self.objective.X, self.objective.D
        (E,) = self._in_blocks(self._forward_only, *data)
        return E + sum(term.value(self.w) for term in self.terms)

    def error_and_gradient(self, batch: Batch | None = None) -> tuple[Any, Array]:
        """E and the gradient of its smooth part, on one batch or on all the data."""
        X, D = batch or (self.objective.X, self.objective.D)
        E, g = self._in_blocks(self._backpropagate, X, D)
        for term in self.terms:
            E = E + term.value(self.w)
            if term.gradient:
                g += term.gradient(self.w)
        if self.objective.mask is not None:
            g *= self.objective.mask
        return E, g

    def linearised(self, dtype: DTypeLike | None = None) -> tuple[Array, Array]:
        """The residuals e, and their Jacobian in this precision."""
        of = self.objective
        Y, J = of.network.linearised(self._passes, of.X, dtype or self.w.dtype)
        if of.mask is not None:
            J *= of.mask[..., None, :]
        return (Y - of.D).reshape(*of.network.stack, -1), J

    def _forward_only(self, passes: Passes, X: Array, D: Array, N: int) -> tuple[Any]:
        return (self.loss(passes.forward(X), D, N)[0],)

    def _backpropagate(self, passes: Passes, X: Array, D: Array, N: int) -> tuple[Any, Array]:
        E, delta = self.loss(passes.forward(X), D, N)  # (1)
        return E, passes.backward(delta)  # (2) and (3)

    def _in_blocks(self, work: Callable[..., Any], X: Array, D: Array) -> Any:
        """Do the work on a few members and samples at a time, and add up its results."""
        N, network = D.shape[-2], self.objective.network
        if N not in self._blocks:
            self._blocks[N] = [
                (
                    members,
                    rows,
                    network.passes(self.w[members]) if members.stop else self._passes,
                )
                for members, rows in _quick.blocks(self.w, N, network.width)
            ]
        if len(self._blocks[N]) == 1:
            return work(self._passes, X, D, N)
        totals = np.zeros(network.stack, self.w.dtype), np.zeros_like(self.w)
        for members, rows, passes in self._blocks[N]:
            parts = work(passes, block_of(X, members, rows), block_of(D, members, rows), N)
            for total, part in zip(totals, parts, strict=False):
                total[members if total.ndim else ()] += part
        return [total[()] for total in totals[: len(parts)]]
