"""What the layers of feature maps have in common, and the simplest of them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, finite, whole
from lecture_lib.backprop.activations import Activation, Linear, Softmax, activation
from lecture_lib.convnet import _layout

Shape = tuple[int, int, int]
"""The number of maps, and the rows and columns of each."""


class Steps(NamedTuple):
    """A layer's arithmetic, on the arrays of one `Stage`."""

    forward: Callable[[], None]  # fills a
    send_back: Callable[[Array], None]  # fills its argument with ∂E/∂x
    gradient: Callable[[Array], None] | None = None  # fills its argument with ∂E/∂w
    per_sample: Callable[[Array], None] | None = None  # the same, a row for each sample


@dataclass(frozen=True)
class Layer(ABC):
    """A rule that makes feature maps y = f(a) from the maps x below. It holds no weights."""

    f: str | Activation = field(default="linear", kw_only=True)

    def __post_init__(self) -> None:
        if isinstance(activation(self.f), Softmax):
            raise ValueError("A softmax suits only the output layer. Try f='relu' or 'tanh'.")

    @abstractmethod
    def shape(self, below: Shape) -> Shape:
        """The shape of this layer's maps, or a ValueError if it cannot read those below."""

    @abstractmethod
    def steps(self, x: Array, w: Array, a: Array, delta: Array) -> Steps:
        """The arithmetic for these arrays, whose contents change from pass to pass."""

    def counts(self, below: Shape) -> tuple[int, int]:
        """The numbers of weights and of biases, which are stored in that order."""
        return 0, 0

    def start(self, below: Shape, rng: np.random.Generator) -> Array:
        """Weights from which to start training, without the biases."""
        return np.empty(0)

    def __call__(self, x: ArrayLike, weights: ArrayLike | None = None) -> Array:
        """This layer alone, applied to maps x of shape (samples, maps, rows, columns)."""
        x = finite(x, "x")
        if x.ndim != 4:
            raise ValueError(
                f"x has shape {x.shape}; it must be (samples, maps, rows, columns). "
                "For one image, pass image[None, None]."
            )
        self.shape(x.shape[1:])
        w = np.empty(0) if weights is None else finite(weights, "weights")
        if w.shape != (sum(counts := self.counts(x.shape[1:])),):
            raise ValueError(
                f"weights has shape {w.shape}, but this layer needs one flat vector of "
                f"{counts[0]} weights and then {counts[1]} biases."
            )
        stage = Stage(self, x, w)
        stage.forward()
        return stage.y


class Stage:
    """A layer at work: its net inputs a, activities y, dy = ∂E/∂y and δ = ∂E/∂a."""

    def __init__(self, layer: Layer, x: Array, w: Array) -> None:
        self.f = activation(layer.f)
        room = len(x), layer.shape(x.shape[1:]), x.dtype
        self.y, self.dy = _layout.maps(*room), _layout.maps(*room)
        linear = isinstance(self.f, Linear)
        self.a = self.y if linear else _layout.maps(*room)
        self.delta = self.dy if linear else _layout.maps(*room)
        self.bands = _layout.bands(self.y)
        self.steps = layer.steps(x, w, self.a, self.delta)

    def forward(self) -> None:
        self.steps.forward()
        if self.y is not self.a:
            for band in self.bands:
                self.y[band] = self.f(self.a[band])

    def backward(self, gradient: Array, dx: Array | None) -> None:
        """From dy, fill the gradient of this layer's weights, and dx = ∂E/∂x if it is wanted."""
        if self.delta is not self.dy:
            for band in self.bands:
                np.multiply(self.dy[band], self.f.slope(self.y[band]), out=self.delta[band])
        if self.steps.gradient:
            self.steps.gradient(gradient)
        if dx is not None:
            self.steps.send_back(dx)


@dataclass(frozen=True)
class Border(Layer):
    """Surrounds each map with blank paper, so that detectors can be centred on its edge.

    The values 0 and 1 become `paper` and `ink`.
    """

    width: int
    paper: float = 0.0
    ink: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        whole(self.width, "A border's width", minimum=0)
        finite([self.paper, self.ink], "[paper, ink]")

    def shape(self, below: Shape) -> Shape:
        maps, rows, columns = below
        return maps, rows + 2 * self.width, columns + 2 * self.width

    def steps(self, x: Array, w: Array, a: Array, delta: Array) -> Steps:
        rows, columns = (slice(self.width, self.width + length) for length in x.shape[2:])
        contrast = self.ink - self.paper
        a[...] = self.paper

        def forward() -> None:
            np.add(contrast * x, self.paper, out=a[..., rows, columns])

        def send_back(dx: Array) -> None:
            np.multiply(contrast, delta[..., rows, columns], out=dx)

        return Steps(forward, send_back)
