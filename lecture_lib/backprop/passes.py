"""The forward and backward pass of a layered network."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from lecture_lib._arrays import Array
from lecture_lib.backprop import _buffers
from lecture_lib.backprop.activations import Activation, Linear


def blocks(w: Array, sizes: Sequence[int]) -> list[Array]:
    """View a flat vector as one (inputs + 1, units) matrix per layer, biases last."""
    views, start = [], 0
    for inputs, units in pairwise(sizes):
        stop = start + (inputs + 1) * units
        views.append(w[..., start:stop].reshape(*w.shape[:-1], inputs + 1, units, copy=False))
        start = stop
    return views


class Layer:
    """One layer's weights W and their gradient G, and its arrays for the samples in hand."""

    x: Array  # the activities of the layer below, with a column of ones

    def __init__(self, W: Array, G: Array, f: Activation, samples: int, hidden: bool) -> None:
        shape = W.shape[:-2], samples, W.shape[-1], W.dtype
        linear = isinstance(f, Linear)
        self.W, self.G, self.f = W, G, f
        self.y_and_ones = _buffers.with_ones(*shape)
        self.y = self.y_and_ones[..., :-1]
        self.a = self.y if hidden or linear else _buffers.layer(*shape)
        self.dy = _buffers.layer(*shape)
        self.delta = self.dy if linear else _buffers.layer(*shape)
        self.W_transposed = W[..., :-1, :].mT  # no error flows back through a bias
        self.matmul = _buffers.product(self.W_transposed)


class LayeredPasses:
    """Backpropagation (Rumelhart, Hinton and Williams, 1986), with samples as rows.

    Forward:   a = x W,   y = f(a)
    Backward:  ∂E/∂W = xᵀ δ,   ∂E/∂y_below = δ Wᵀ,   δ_below = ∂E/∂y_below · f′
    """

    def __init__(
        self,
        sizes: Sequence[int],
        activations: Sequence[Activation],
        w: Array,
        gradient: Array,
        samples: int,
    ) -> None:
        parts = zip(blocks(w, sizes), blocks(gradient, sizes), activations, strict=True)
        self.sizes = sizes
        self.layers = [
            Layer(W, G, f, samples, hidden=depth < len(activations))
            for depth, (W, G, f) in enumerate(parts, start=1)
        ]
        self._downwards = list(pairwise(reversed(self.layers)))
        top = self.layers[-1]
        self.a, self.y, self.dy, self.delta = top.a, top.y, top.dy, top.delta

    def forward(self, rows: Array) -> None:
        for layer in self.layers:
            layer.x = rows
            np.matmul(rows, layer.W, out=layer.a)
            layer.f.forward(layer.a, layer.y)
            rows = layer.y_and_ones

    def backward(self) -> None:
        for above, below in self._downwards:
            above.matmul(above.delta, above.W_transposed, out=below.dy)
            below.f.backward(below.y, below.dy, below.delta)
        for layer in self.layers:
            np.matmul(layer.x.mT, layer.delta, out=layer.G)

    def per_sample(self, out: Array) -> None:
        for layer, block in zip(self.layers, blocks(out, self.sizes), strict=True):
            x, delta = (each.astype(out.dtype, copy=False) for each in (layer.x, layer.delta))
            np.multiply(x[..., :, None], delta[..., None, :], out=block)
