"""Move the scaling of inputs and targets into a network's own weights."""

from typing import Protocol

from lecture_lib._arrays import Array
from lecture_lib.backprop.network import Network


class Scaling(Protocol):
    """z = (x − mean) / scale for each column, such as a `validation.Scaler`."""

    @property
    def mean(self) -> Array: ...

    @property
    def scale(self) -> Array: ...

    @property
    def divisor(self) -> Array: ...


def on_raw_data(network: Network, inputs: Scaling, targets: Scaling | None = None) -> Network:
    """A network that was trained on scaled data, rewritten to work in the original units.

    Scaled `targets` can be undone only by a linear output.
    """
    w = network.weights.copy()
    layers = network.split(w)
    W, b = layers[0]
    W /= inputs.divisor[:, None]
    b -= inputs.mean @ W
    if targets is not None:
        W, b = layers[-1]
        W *= targets.scale
        b[...] = b * targets.scale + targets.mean
    return network.with_weights(w)
