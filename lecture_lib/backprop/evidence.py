"""How many parameters weight decay leaves in use, and a decay that sets its own strength."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, fits_in_memory, positive, whole
from lecture_lib.backprop.fit import Fit
from lecture_lib.backprop.objective import Objective
from lecture_lib.backprop.penalties import Decay
from lecture_lib.backprop.second_order import levenberg_marquardt


def curvatures(objective: Objective) -> Array:
    """The eigenvalues λ of JᵀJ/N at the network's weights, smallest first."""
    w, P = objective.network.weights, objective.network.n_weights
    fits_in_memory(2 * w.nbytes * P, f"JᵀJ for {P:,} weights", "Use a smaller network.")
    J = objective.jacobian()
    return np.maximum(np.linalg.eigvalsh(J.mT @ J / objective.n_samples), 0)


def shrinkage(eigenvalues: ArrayLike, nu: ArrayLike) -> Array:
    """λ / (λ + ν): the share of the best weights that decay leaves along each eigenvector."""
    lam = positive(eigenvalues, "eigenvalues", or_zero=True)
    return lam / (lam + positive(nu, "nu"))


def effective_parameters(objective: Objective, nu: ArrayLike) -> Any:
    """γ = Σ λ / (λ + ν), for a network trained with `Decay(nu, biases=True)`.

    For a stack, there is one γ for each member, and each may have its own ν.
    """
    each = objective.network.per_member(nu, "nu")
    return shrinkage(curvatures(objective), each).sum(axis=-1)


def decay_by_evidence(objective: Objective, *, rounds: int = 10) -> tuple[Fit, float]:
    """Levenberg-Marquardt with decay on all weights and biases. Returns the last round, and ν.

    After each round of five iterations, ν is re-estimated (MacKay, Bayesian interpolation, 1992):

        γ = Σ λ / (λ + ν),      ν ← γ ‖e‖² / (N (n − γ) ‖w‖²)

    Here γ is the effective number of parameters, and n counts the residuals e.
    Inputs and targets should be scaled to a size near 1.
    """
    if objective.network.stack or objective.penalties:
        raise ValueError("decay_by_evidence needs a single network and no other penalty.")
    N, w = objective.n_samples, objective.network.weights
    nu = 0.01 / N
    for remaining in reversed(range(whole(rounds, "rounds"))):
        penalised = objective.starting_from(w, penalty=Decay(nu, biases=True))
        fit = levenberg_marquardt(penalised, iterations=5)
        w = fit.network.weights
        if remaining:
            trained = objective.starting_from(w)
            e, gamma = trained.residuals(), effective_parameters(trained, nu)
            estimate = gamma * (e @ e) / max(max(len(e) - gamma, 1) * (w @ w), 1e-300)
            nu = float(np.clip(estimate, 1e-6, 100)) / N
    return fit, nu
