"""A fully connected network of any depth."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from lecture_lib._arrays import Array, finite, fits_in_memory, generator, positive, whole
from lecture_lib.backprop.activations import Activation, activation
from lecture_lib.backprop.model import Model
from lecture_lib.backprop.passes import Layers, backward, forward


class Network(Model):
    """Layers of units, each computing y = f(x W + b) from the layer below.

    `sizes` counts the inputs, the units of each hidden layer and the outputs, as in
    [2, 5, 1]. Make a network with `Network.random` or `Network.from_layers`, and call it on
    inputs X to get its outputs. A network never changes: training returns a new one.

    The flat `weights` hold the first layer's W row by row, then its b, then the next layer.
    """

    def __init__(
        self,
        sizes: Sequence[int],
        weights: ArrayLike | None = None,
        *,
        hidden: str | Activation = "tanh",
        output: str | Activation = "linear",
        dtype: DTypeLike = float,
    ) -> None:
        self.sizes = tuple(whole(size, "A layer's size") for size in sizes)
        if len(self.sizes) < 2:
            raise ValueError(f"sizes needs inputs and outputs, as in [2, 1]; got {sizes}.")
        if np.dtype(dtype) not in (np.float32, np.float64):
            raise ValueError(f"dtype must be float64 or float32, not {np.dtype(dtype)}.")
        self.n_inputs, self.n_outputs = self.sizes[0], self.sizes[-1]
        self.hidden, self.output = activation(hidden), activation(output)
        if self.n_outputs == 1 and self.output == activation("softmax"):
            raise ValueError("A softmax over one output is always 1. Use output='logistic'.")
        self._counts = [(inputs + 1) * units for inputs, units in pairwise(self.sizes)]
        fits_in_memory(8 * sum(self._counts), "The weights", "Use smaller layers.")
        self.weights, self.untrained = np.zeros(sum(self._counts), dtype), weights is None
        if weights is not None:
            self.weights = self.check_weights(weights).copy()
        self.weights.flags.writeable = False

    @classmethod
    def random(
        cls,
        sizes: Sequence[int],
        rng: np.random.Generator,
        *,
        hidden: str | Activation = "tanh",
        output: str | Activation = "linear",
        scale: ArrayLike | None = None,
        stack: int | None = None,
        dtype: DTypeLike = float,
    ) -> Self:
        """A network, or a stack of them, with weights and biases uniform in ±scale.

        `scale` is one number or one for each layer. By default it is √(6 / (inputs + units))
        (Glorot and Bengio, 2010), which keeps the units away from their flat ends.
        """
        network = cls(sizes, hidden=hidden, output=output, dtype=dtype)
        depth = len(network.sizes) - 1
        if scale is None:
            scale = [np.sqrt(6 / sum(pair)) for pair in pairwise(network.sizes)]
        scale = positive(scale, "scale", or_zero=True)
        if scale.shape not in ((), (depth,)):
            raise ValueError(f"scale must be one number, or {depth}: one for each layer.")
        members = 1 if stack is None else whole(stack, "stack")
        fits_in_memory(8 * members * network.n_weights, "The weights", "Use a smaller stack.")
        w = generator(rng, "A random network").uniform(-1, 1, (members, network.n_weights))
        w *= np.broadcast_to(scale, depth)[network.layer_of]
        return network.with_weights(w[0] if stack is None else w, untrained=True)

    @classmethod
    def from_layers(
        cls,
        layers: Sequence[tuple[ArrayLike, ArrayLike]],
        *,
        hidden: str | Activation = "tanh",
        output: str | Activation = "linear",
    ) -> Self:
        """A network from pairs (W, b), where W[i, j] leads from unit i below to unit j."""
        sizes: list[int] = []
        parts = []
        for number, pair in enumerate(layers, start=1):
            W, b = (
                finite(pair[0], f"W{number}"),
                np.atleast_1d(finite(pair[1], f"b{number}")),
            )
            if W.ndim != 2 or b.shape != W.shape[1:] or sizes[-1:] not in ([], [len(W)]):
                below = sizes[-1] if sizes else "inputs"
                raise ValueError(
                    f"Layer {number} has W of shape {W.shape} and b of shape {b.shape}. "
                    f"They must be ({below}, units) and (units,)."
                )
            sizes[-1:] = W.shape
            parts += [W.ravel(), b]
        return cls(
            sizes, np.concatenate(parts) if parts else None, hidden=hidden, output=output
        )

    def split(self, w: Array) -> Layers:
        """View a vector shaped like the weights, such as a gradient, as (W, b) pairs."""
        return [(block[..., :-1, :], block[..., -1, :]) for block in blocks(w, self.sizes)]

    @property
    def layers(self) -> Layers:
        """The weights W and biases b of each layer."""
        return self.split(self.weights)

    def activities(self, X: ArrayLike) -> list[Array]:
        """The (N, units) activities of each hidden layer and of the output layer."""
        X = self.rows(X, "X", self.n_inputs, "input")
        activities, a = forward(self.layers, X, self.hidden)
        return [*activities[1:], self.output(a)]

    @property
    def width(self) -> int:
        return sum(self.sizes[1:])

    @property
    def layer_of(self) -> Array:
        return np.repeat(np.arange(len(self._counts)), self._counts)

    @property
    def is_bias(self) -> Array:
        flags = np.zeros(self.n_weights, dtype=bool)
        for _, b in self.split(flags):
            b[...] = True
        return flags

    def passes(self, w: Array) -> "DensePasses":
        return DensePasses(self, w)

    def __repr__(self) -> str:
        hidden = f"{self.hidden} hidden units, " if len(self.sizes) > 2 else ""
        stack = f"Stack of {self.stack[0]}: " if self.stack else ""
        shape = "-".join(map(str, self.sizes))
        return f"<{stack}{shape} network, {hidden}{self.output} output>"


class DensePasses:
    """Joins `forward` and `backward` to the flat vector of weights."""

    def __init__(self, network: Network, w: Array) -> None:
        self.layers, self.f, self.split = network.split(w), network.hidden, network.split
        self.stack = w.shape[:-1]

    def forward(self, X: Array) -> Array:
        self.activities, a = forward(self.layers, X, self.f)
        return a

    def backward(self, delta: Array) -> Array:
        slopes, self.deltas = backward(self.layers, self.activities, delta, self.f)
        if self.stack:
            return np.concatenate(
                [part.reshape(*self.stack, -1) for part in chain(*slopes)], -1
            )
        return np.concatenate(sum(slopes, ()), axis=None)

    def per_sample(self, delta: Array, out: Array) -> None:
        """Equation (2), without its sum over the samples."""
        _, self.deltas = backward(self.layers, self.activities, delta, self.f)
        for h, signal, (dW, db) in zip(
            self.activities, self.deltas, self.split(out), strict=True
        ):
            db[...] = signal
            np.multiply(np.asfortranarray(h, out.dtype)[..., None], db[..., None, :], out=dW)


def blocks(w: Array, sizes: Sequence[int]) -> list[Array]:
    """View a flat vector as one (inputs + 1, units) matrix per layer, biases last."""
    views, start = [], 0
    for inputs, units in pairwise(sizes):
        stop = start + (inputs + 1) * units
        views.append(w[..., start:stop].reshape(*w.shape[:-1], inputs + 1, units, copy=False))
        start = stop
    return views
