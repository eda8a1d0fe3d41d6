"""Hold deleted weights at zero, and let the others recover."""

from collections.abc import Callable

import numpy as np

from lecture_lib._arrays import Array, whole
from lecture_lib.backprop.fit import Fit
from lecture_lib.backprop.losses import SquaredError
from lecture_lib.backprop.objective import Objective
from lecture_lib.backprop.second_order import lbfgs, levenberg_marquardt

Retrain = int | Callable[[Objective], Fit]
"""A trainer, or a number of iterations: of Levenberg-Marquardt if it applies, else of L-BFGS."""


def surviving(objective: Objective) -> Array:
    """A new copy of the objective's mask, which is all True if it has none."""
    everything = np.ones(objective.network.n_weights, dtype=bool)
    return everything if objective.mask is None else objective.mask.copy()


def cut(objective: Objective, w: Array, mask: Array, retrain: Retrain) -> Objective:
    """The objective with the weights w, held at zero outside `mask`, after any retraining."""
    smaller = Objective(
        objective.network.with_weights(w),
        objective.X,
        objective.targets,
        loss=objective.loss,
        penalty=objective.penalties,
        mask=mask,
    )
    if callable(retrain):
        return smaller.starting_from(retrain(smaller).network.weights)
    if whole(retrain, "retrain", 0) == 0 or not mask.any():
        return smaller
    suits_jacobian = isinstance(smaller.loss, SquaredError) and smaller.kink is None
    trainer = levenberg_marquardt if suits_jacobian else lbfgs
    return trainer(smaller, iterations=retrain).objective
