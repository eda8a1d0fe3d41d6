"""The forward and the backward pass, with the equation numbers of lesson 02.

Every trainer runs these two functions. `layers` is a list of pairs (W, b), and rows are samples.
In a stack of networks, every array has one more axis in front; `.mT` transposes the last two.

Source: Rumelhart, Hinton and Williams, Learning representations by back-propagating errors, 1986.
"""

from lecture_lib._arrays import Array
from lecture_lib.backprop._quick import dot, sum_of_rows
from lecture_lib.backprop.activations import Activation

Layers = list[tuple[Array, Array]]


def forward(layers: Layers, X: Array, f: Activation) -> tuple[list[Array], Array]:
    """The activities h that enter each layer, and the net inputs a of the output units.

    The first h is X. Each later one is f(a) of the layer below. `dot(A, B)` is A @ B.
    """
    activities: list[Array] = []
    a = X
    for W, b in layers:
        h = f(a) if activities else X
        a = dot(h, W)
        a += b[..., None, :]  # b is added to every row
        activities.append(h)
    return activities, a


def backward(
    layers: Layers, activities: list[Array], delta: Array, f: Activation
) -> tuple[Layers, list[Array]]:
    """The derivatives (∂E/∂W, ∂E/∂b) of each layer, and its error signals δ.

    `activities` come from `forward`, and `delta` from the loss: `SquaredError` runs (1).

        δ_output = (Y − D) ⊙ f′(a) / N                      (1)
        ∂E/∂W = hᵀ δ,   ∂E/∂b = the sum of the rows of δ    (2)
        δ_below = (δ Wᵀ) ⊙ f′(a_below)                      (3)

    `dot(A, B)` is A @ B, `.mT` is .T, and `f.slope(h)` is f′(a), worked out from h = f(a).
    """
    slopes, deltas = [], [delta]
    for k in reversed(range(len(layers))):
        (W, _), h = layers[k], activities[k]
        slopes.append((dot(h.mT, delta), sum_of_rows(delta)))  # (2)
        if k > 0:  # the inputs need no error signal
            delta = dot(delta, W.mT)  # (3)
            delta *= f.slope(h)
            deltas.append(delta)
    return slopes[::-1], deltas[::-1]
