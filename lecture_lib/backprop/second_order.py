"""Trainers that use the curvature of the error as well as its slope."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from lecture_lib._arrays import Array, fits_in_memory, positive
from lecture_lib._threads import scipy_on_one_thread
from lecture_lib.backprop.evaluator import Evaluator
from lecture_lib.backprop.fit import DivergenceError, Fit
from lecture_lib.backprop.monitor import Monitor, Run
from lecture_lib.backprop.objective import Objective, require_smooth, require_squared_error
from lecture_lib.backprop.scaling import unless_stalled


def levenberg_marquardt(
    objective: Objective,
    *,
    iterations: int,
    damping: float = 1e-3,
    monitor: Monitor | None = None,
) -> Fit:
    """Least squares on the linearised network:  (JᵀJ + ρI) Δw = −Jᵀe.

    The damping ρ starts at `damping`, and falls to a third after each success. If a step would
    not lower the error, it is tried again with ρ times 2, then times 4 more, and so on (after
    H. B. Nielsen, 1999). An iteration is one successful step, so the
    error never rises. Penalties add their slope and curvature to the two sides.
    It suits squared error and up to a few thousand weights.
    """
    require_smooth(objective, "Levenberg-Marquardt")
    require_squared_error(objective)
    rho, P = float(positive(damping, "damping")), objective.network.n_weights
    fits_in_memory(3 * 8 * P**2, f"JᵀJ for {P:,} weights", "Train with lbfgs or adam.")
    if objective.network.stack:
        return one_by_one(
            levenberg_marquardt, objective, iterations=iterations, damping=rho, monitor=monitor
        )
    objective.network.require_room_for_jacobian(objective.n_samples)
    w = objective.network.weights.copy()
    free = slice(None) if objective.mask is None else np.flatnonzero(objective.mask)
    with scipy_on_one_thread(), Run(objective, iterations, monitor) as run:
        error, passes = run.evaluator.at(w).error(), 1
        while run.report(w, error, passes):
            curvature, slope = _normal_equations(run.evaluator.at(w), rho)
            curvature, slope, passes = curvature[free][:, free], slope[free], 1
            growth = 2
            while rho < 1e10:
                trial = w.copy()
                trial[free] -= _damped_solve(curvature, slope, rho)
                trial_error, passes = run.evaluator.at(trial).error(), passes + 1
                if trial_error < error:
                    w, error, rho = trial, trial_error, max(rho / 3, 1e-12)
                    break
                rho, growth = rho * growth, 2 * growth
            else:
                run.stop(True, "converged", w)
                break
        return unless_stalled(run.result(), objective)


def _normal_equations(here: Evaluator, damping: float) -> tuple[Array, Array]:
    """N times the Gauss-Newton curvature and the gradient: JᵀJ and Jᵀe, plus the penalties'."""
    objective, w = here.objective, here.w
    e, J = _linearised(here, damping)
    curvature = (J.T @ J).astype(w.dtype, copy=False)
    slope, N = (e.astype(J.dtype) @ J).astype(w.dtype), objective.n_samples
    for term in objective.terms:
        if term.gradient:
            slope += N * term.gradient(w)
        if term.curvature:
            added = N * term.curvature(w)
            curvature += np.diag(added) if added.ndim == 1 else added
    return curvature, slope


def _linearised(here: Evaluator, damping: float) -> tuple[Array, Array]:
    """e and J. A large J is in single precision if the damping would drown the rounding of JᵀJ."""
    if damping and here.objective.D.size * len(here.w) ** 2 > 2e7:
        e, J = here.linearised(np.float32)
        flat = J.ravel(order="K")
        if 1e-8 * (flat @ flat) < damping and 1e-12 < abs(e).max() < 1e12:
            return e, J
    return here.linearised()


def _damped_solve(curvature: Array, slope: Array, rho: float) -> Array:
    """The step, or no step if rounding has left the damped matrix without a Cholesky factor."""
    if not len(slope):  # every weight is masked
        return slope
    damped = curvature.copy()
    damped.flat[:: len(damped) + 1] += rho
    *_, step, failed = scipy.linalg.lapack.dposv(damped.T, slope, lower=True, overwrite_a=True)
    return np.zeros_like(slope) if failed else step


def lbfgs(objective: Objective, *, iterations: int, monitor: Monitor | None = None) -> Fit:
    """SciPy's L-BFGS, which infers the curvature from the last ten changes of the gradient.

    It needs no rate, and suits any loss and any number of weights. To meet an absolute-value
    penalty, each weight is written w = u − v with u, v ≥ 0, which makes |w| = u + v smooth.
    """
    if objective.network.stack:
        return one_by_one(lbfgs, objective, iterations=iterations, monitor=monitor)
    w, kink, passes = objective.network.weights, objective.kink, 0
    gradient = w  # SciPy asks for it straight after each value, which has found it already

    def weights(z: Array) -> Array:
        return z if kink is None else z[: len(w)] - z[len(w) :]

    def value(z: Array) -> float:
        nonlocal gradient, passes
        passes += 1
        error, g = run.evaluator.at(weights(z)).error_and_gradient()
        if kink is None:
            gradient = g.astype(float)
            return error
        gradient = np.concatenate([kink + g, kink - g])
        overlap = np.minimum(z[: len(w)], z[len(w) :])  # u + v − |w| is twice this
        return error + 2 * kink @ overlap

    def report(intermediate_result: Any) -> None:
        nonlocal w, passes
        w, cost, passes = weights(intermediate_result.x).copy(), passes, 0
        error = intermediate_result.fun if kink is None else run.evaluator.at(w).error()
        if not run.report(w, error, cost):
            raise StopIteration

    with scipy_on_one_thread(), Run(objective, iterations, monitor) as run:
        if run.report(w, run.evaluator.at(w).error()):
            scipy.optimize.minimize(
                value,
                w.astype(float) if kink is None else np.maximum(np.r_[w, -w], 0, dtype=float),
                jac=lambda _: gradient,
                method="L-BFGS-B",
                bounds=None if kink is None else scipy.optimize.Bounds(0, np.inf),
                callback=report,
                options={"maxiter": iterations + 1, "maxfun": 2**31 - 1, "ftol": 0, "gtol": 0},
            )
            run.stop(True, "converged", w)
        return unless_stalled(run.result(), objective)


def one_by_one(trainer: Callable[..., Fit], objective: Objective, **settings: Any) -> Fit:
    """Train each member of a stack alone, with a trainer that cannot take them together."""
    fits = []
    for s in range(objective.network.stack[0]):
        try:
            fits.append(trainer(objective.member(s), **settings))
        except DivergenceError as error:
            fits.append(error.fit)
    return Fit.stacked(fits, objective).unless_diverged()
