"""Checks that the pruning methods share."""

from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, finite
from lecture_lib.backprop import Fit, Network, Objective
from lecture_lib.backprop.network import blocks

USUAL_SCALES = (0.01, 0.05, 0.1, 0.2, 0.3, 0.5, 1, 1.5, 2, 3, 5)


def objective_of(trained: Fit | Objective) -> Objective:
    """The objective of one network. For a fit, that is the network after training."""
    objective = trained.objective if isinstance(trained, Fit) else trained
    if not isinstance(objective, Objective):
        raise ValueError(
            f"Pruning needs a network with its training data, not a {type(trained).__name__}. "
            "Pass the fit that a trainer returned, or Objective(network, X, D)."
        )
    if objective.network.stack:
        raise ValueError(
            "Prune one network at a time: take fit.best(), fit[s] or objective.member(s)."
        )
    return objective


def trained_objective(given: Fit | Objective) -> Objective:
    """`objective_of`, unless an objective still holds the weights that its network was made with."""
    objective = objective_of(given)
    network = objective.network
    if isinstance(given, Objective) and isinstance(network, Network):
        blank = not network.weights.any() and objective.kink is None
        if blank or _is_a_random_start(network):
            raise ValueError(
                "This objective holds an untrained network. Training leaves the objective as "
                "it was and returns a fit, so pass that fit, as in prune(fit)."
            )
    return objective


def _is_a_random_start(network: Network) -> bool:
    """Are the weights, to the last bit, a draw of `Network.random` at its own or a usual scale?

    The error cannot tell: a network that is trained a little may fit as badly as a new one.
    But a drawn weight is the scale times a multiple of 2⁻⁵², and any step of training moves
    it off that grid, unless by a chance that can be worked out.
    """
    w, chance = network.weights, 1.0
    if np.all(w == w.astype(np.float32)):  # numbers with few digits lie on the grid anyway
        return False
    for W, pair in zip(blocks(w, network.sizes), pairwise(network.sizes), strict=True):
        for scale in (np.sqrt(6 / sum(pair)), *USUAL_SCALES):
            step = scale * 2.0**-52
            on_grid = (np.floor(W / step) * step == W) | (np.ceil(W / step) * step == W)
            if on_grid.all() and np.abs(W).max() <= scale:
                chance *= np.prod(np.spacing(np.abs(W[W.astype(np.float32) != W])) / step)
                break
        else:
            return False
    return bool(chance < 1e-6)


def symmetric(values: ArrayLike, name: str) -> Array:
    """A finite matrix that equals its transpose, up to rounding."""
    A = finite(values, name)
    if A.ndim != 2 or A.shape[0] != A.shape[1]:
        raise ValueError(f"{name} has shape {A.shape}; it must be a square matrix.")
    if (A - A.T).max() > 1e-5 * max(A.max(), -A.min()):
        raise ValueError(
            f"{name} must be symmetric, as a curvature matrix and its inverse are."
        )
    return A
