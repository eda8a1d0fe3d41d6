"""Checks that the pruning methods share."""

from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, finite
from lecture_lib.backprop import Fit, Objective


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
    if objective.network.untrained:
        raise ValueError(
            "This objective holds an untrained network. Training leaves the objective as it was "
            "and returns a fit, so pass that fit, as in prune(fit)."
        )
    return objective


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
