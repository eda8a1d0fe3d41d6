"""Refuse what layer-wise least squares cannot do, and say what can."""

import numpy as np

from lecture_lib._arrays import Array, fits_in_memory
from lecture_lib.backprop import Decay, Network, Objective, linear, tanh
from lecture_lib.backprop.losses import SquaredError
from lecture_lib.validation import Scaler

LARGEST_INPUT, SMALLEST_SPREAD = 5, 0.01  # a column's root mean square; its deviation


def solvable(objective: Objective) -> Network:
    """The objective's network, if least squares can find its output layer."""
    network, instead = objective.network, "Train with lbfgs or adam instead."
    if not isinstance(network, Network):
        raise ValueError(f"WLSQ needs a fully connected Network. {instead}")
    if network.output not in (linear, tanh) or not isinstance(objective.loss, SquaredError):
        raise ValueError(f"WLSQ needs squared error, and a linear or tanh output. {instead}")
    if objective.mask is not None and not objective.mask.all():
        raise ValueError(f"WLSQ solves for whole layers, so it cannot keep a mask. {instead}")
    if not all(isinstance(each, Decay) for each in objective.penalties):
        raise ValueError(f"The only penalty that WLSQ can take is Decay. {instead}")
    if network.weights.dtype != np.float64:
        raise ValueError("WLSQ's equations are ill-conditioned. Use a float64 network.")
    widest = max(network.sizes) + 1
    rows = objective.n_samples + widest  # a ridge adds an equation for each unknown
    fits_in_memory(8 * 8 * rows * widest, "The least-squares equations", instead)
    for X in objective.X.reshape(-1, *objective.X.shape[-2:]):
        _require_scaled(X)
    return network


def require_one_tanh_layer(network: Network) -> None:
    if len(network.sizes) != 3 or network.hidden != tanh:
        raise ValueError(
            f"WLSQ trains exactly one hidden layer, of tanh units, but this is {network}. "
            "Use first_solve for the output layer alone, or levenberg_marquardt."
        )


def _require_scaled(X: Array) -> None:
    """Large inputs put random units on their flat ends, and tiny ones leave them all linear."""
    mean, square = np.ones(len(X)) @ X / len(X), np.einsum("ni,ni->i", X, X) / len(X)
    for i, x in enumerate(X.T):
        large = square[i] > LARGEST_INPUT**2
        narrow = not large and square[i] - mean[i] ** 2 < SMALLEST_SPREAD**2
        if large or (narrow and Scaler.fit(x).scale > 0):  # a constant column does no harm
            raise ValueError(
                f"Column {i} of X has mean {mean[i]:.3g} and standard deviation "
                f"{Scaler.fit(x).scale:.3g}, but WLSQ needs inputs of a size near 1. "
                "Standardise them with lecture_lib.validation.Scaler."
            )
