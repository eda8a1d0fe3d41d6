"""A convolutional network: layers of feature maps, then fully connected layers."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import prod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from lecture_lib._arrays import Array, finite, fits_in_memory, generator, whole
from lecture_lib.backprop.activations import Activation, activation
from lecture_lib.backprop.model import Model, Passes
from lecture_lib.backprop.network import Network
from lecture_lib.convnet import _layout
from lecture_lib.convnet.codes import CodePasses
from lecture_lib.convnet.convolution import starting_weights
from lecture_lib.convnet.layer import Layer, Shape, Stage


class ConvNet(Model):
    """`layers` of feature maps, whose last is read by fully connected layers of sizes `dense`.

    `image` is (rows, columns) or (maps, rows, columns); each row of X is one image, flattened.
    `hidden` and `output` are the activations of the dense layers. With `codes`, one row for
    each class, all the dense layers are hidden ones, and the output units' net inputs are minus
    the squared distances from the last of them to the codes.

    Make one with `ConvNet.random`. It is trained and called like a `Network`, but never
    stacked. The flat `weights` hold each layer's weights and then its biases, bottom to top.
    """

    def __init__(
        self,
        image: Sequence[int],
        layers: Sequence[Layer],
        dense: Sequence[int],
        *,
        hidden: str | Activation = "relu",
        output: str | Activation = "softmax",
        codes: ArrayLike | None = None,
        dtype: DTypeLike = np.float32,
    ) -> None:
        if np.shape(image) not in ((2,), (3,)):
            raise ValueError(f"image must be (rows, columns), as in (28, 28); got {image}.")
        if not all(isinstance(layer, Layer) for layer in layers):
            raise ValueError(f"layers must be such as Convolution(6, 5); got {layers}.")
        if np.ndim(dense) != 1 or not len(dense):
            raise ValueError(f"dense must list at least one size, as in [10]; got {dense}.")
        maps, rows, columns = (whole(n, "An image's size") for n in (1, *image)[-3:])
        self.layers = tuple(layers)
        self.shapes: list[Shape] = [(maps, rows, columns)]
        """The shape of the image, then that of each layer of maps."""
        self._counts = []
        for layer in self.layers:
            below = self.shapes[-1]
            self.shapes.append(layer.shape(below))
            self._counts.append(layer.counts(below))
        sizes, top = [prod(self.shapes[-1]), *dense], output if codes is None else hidden
        self._dense = Network(sizes, hidden=hidden, output=top, dtype=dtype)
        self.dense, self.output = self._dense.sizes[1:], activation(output)
        self._counts += [(below * units, units) for below, units in pairwise(sizes)]
        self.codes = None if codes is None else _checked_codes(codes, self.dense[-1], dtype)
        self.n_inputs = prod(self.shapes[0])
        self.n_outputs = self.dense[-1] if self.codes is None else len(self.codes)
        fits_in_memory(8 * sum(self.counts), "The weights", "Use smaller layers.")
        self.weights = np.zeros(sum(self.counts), dtype)
        self.weights.flags.writeable = False

    @classmethod
    def random(
        cls,
        image: Sequence[int],
        layers: Sequence[Layer],
        dense: Sequence[int],
        rng: np.random.Generator,
        **options: Any,
    ) -> Self:
        """A network with weights of variance 1 / fan-in, and biases of zero."""
        network, rng = cls(image, layers, dense, **options), generator(rng, "A random network")
        below = network.shapes[:-1]
        parts = [layer.start(shape, rng) for layer, shape in zip(layers, below, strict=True)]
        for fan_in, units in pairwise(network._dense.sizes):
            parts.append(starting_weights(np.full(fan_in * units, fan_in), rng))
        w = np.zeros(network.n_weights)
        w[~network.is_bias] = np.concatenate(parts)
        return network.with_weights(w, untrained=True)

    def check_weights(self, weights: ArrayLike) -> Array:
        w = super().check_weights(weights)
        if w.ndim != 1:
            raise ValueError("Convolutional networks cannot be stacked. Train them one by one.")
        return w

    @property
    def counts(self) -> list[int]:
        """The number of weights and biases in each layer of maps, then in each dense layer."""
        return [weights + biases for weights, biases in self._counts]

    def split(self, w: Array) -> list[Array]:
        """View a vector shaped like the weights as one part for each layer."""
        return np.split(w, list(accumulate(self.counts[:-1])), axis=-1)

    def activities(self, X: ArrayLike) -> list[Array]:
        """Each layer's activities: (N, maps, rows, columns), or (N, units) if it is dense."""
        passes = ConvPasses(self, self.weights)
        a = passes.forward(self.rows(X, "X", self.n_inputs, "input"))
        maps = [stage.y for stage in passes.stages]
        return [*maps, *passes.dense.activities[1:], self._dense.output(a)]

    @property
    def width(self) -> int:
        return sum(map(prod, self.shapes)) + self._dense.width

    @property
    def layer_of(self) -> Array:
        return np.repeat(np.arange(len(self.counts)), self.counts)

    @property
    def is_bias(self) -> Array:
        return np.repeat([False, True] * len(self._counts), np.ravel(self._counts))

    def passes(self, w: Array) -> Passes:
        passes = ConvPasses(self, w)
        return (
            passes if self.codes is None else CodePasses(passes, self._dense.output, self.codes)
        )

    def __repr__(self) -> str:
        sizes = ["×".join(map(str, shape)) for shape in self.shapes] + [*map(str, self.dense)]
        codes = "" if self.codes is None else f" → {len(self.codes)} codes"
        return f"<ConvNet {' → '.join(sizes)}{codes}, {self.n_weights:,} weights>"


class ConvPasses:
    """Backpropagation through the layers of maps. The dense layers have their own passes."""

    def __init__(self, network: ConvNet, w: Array) -> None:
        self.network, self.w = network, w
        self.in_maps = network.n_weights - network._dense.n_weights
        self.dense = network._dense.passes(w[self.in_maps :])
        self.lowest = int(np.flatnonzero(network.counts)[0])  # nothing below it learns
        self._rooms: dict[int, tuple[Array, list[Stage]]] = {}

    def forward(self, X: Array) -> Array:
        x, self.stages = self._room(len(X))
        x[...] = X.reshape(x.shape)
        for stage in self.stages:
            stage.forward()
            x = stage.y
        return self.dense.forward(x.reshape(len(X), -1))

    def backward(self, delta: Array) -> Array:
        of_dense = self.dense.backward(delta)
        return np.concatenate([self._through_maps(), of_dense])

    def per_sample(self, delta: Array, out: Array) -> None:
        self.dense.per_sample(delta, out[:, self.in_maps :])
        self._through_maps()
        for stage, part in zip(self.stages, self.network.split(out), strict=False):
            if stage.steps.per_sample:
                stage.steps.per_sample(part)

    def _through_maps(self) -> Array:
        """Go on from the first dense layer's δ, and return the maps' part of the gradient."""
        gradient = np.empty(self.in_maps, self.w.dtype)
        parts = self.network.split(gradient)
        if self.stages:
            (W, _), top = self.dense.layers[0], self.stages[-1]
            top.dy[...] = (W @ self.dense.deltas[0].T).T.reshape(top.dy.shape)
        for i in reversed(range(self.lowest, len(self.stages))):
            self.stages[i].backward(
                parts[i], self.stages[i - 1].dy if i > self.lowest else None
            )
        return gradient

    def _room(self, samples: int) -> tuple[Array, list[Stage]]:
        """The arrays for this many images. Keeping them makes training twice as fast."""
        if samples not in self._rooms:
            network = self.network
            fits_in_memory(
                4 * samples * network.width * self.w.itemsize,
                f"The feature maps of {samples:,} images",
                "Use fewer images at a time, or smaller ones.",
            )
            images, stages = (
                _layout.maps(samples, network.shapes[0], self.w.dtype),
                list[Stage](),
            )
            for layer, part in zip(network.layers, network.split(self.w), strict=False):
                stages.append(Stage(layer, stages[-1].y if stages else images, part))
            self._rooms[samples] = images, stages
        return self._rooms[samples]


def _checked_codes(codes: ArrayLike, units: int, dtype: DTypeLike) -> Array:
    array = finite(codes, "codes", dtype).copy()
    if array.ndim != 2 or len(array) < 2 or array.shape[1] != units:
        raise ValueError(
            f"codes has shape {array.shape}. It needs a row for each of two or more classes, "
            f"and a column for each of the last dense layer's {units} units."
        )
    array.flags.writeable = False
    return array
