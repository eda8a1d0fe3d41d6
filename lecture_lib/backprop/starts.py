"""Starting weights for fitting curves and surfaces."""

import numpy as np

from lecture_lib._arrays import generator
from lecture_lib.backprop.network import Network


def nguyen_widrow(
    sizes: list[int], rng: np.random.Generator, *, stack: int | None = None
) -> Network:
    """A tanh network whose first layer spreads its steps over inputs from −1 to 1.

    With n inputs and H units, each unit's weights point in a random direction and have length
    β = 0.7 H^(1/n), and its bias is uniform in ±β (Nguyen and Widrow, 1990). All later weights
    are uniform in ±½.
    """
    rng = generator(rng, "A random network")
    network = Network.random(sizes, rng, scale=0.5, stack=stack)
    beta, w = 0.7 * sizes[1] ** (1 / sizes[0]), network.weights.copy()
    W, b = network.split(w)[0]
    directions = rng.standard_normal(W.shape)
    W[...] = beta * directions / np.linalg.norm(directions, axis=-2, keepdims=True)
    b *= 2 * beta
    return network.with_weights(w, untrained=True)
