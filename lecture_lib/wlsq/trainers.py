"""The first solve, the lecture's loop, and a repaired loop that learns.

X and h carry a last column of ones, and W₁ and W₂ a last row of biases. V is W₂ without it.
A star marks a desired value. Both loops count the first solve as iteration 0.
"""

from typing import Any, Literal, get_args

import numpy as np

from lecture_lib._arrays import Array, one_of, proper_fraction, with_ones
from lecture_lib.backprop import Fit, Monitor, Network, Objective, linear, tanh
from lecture_lib.backprop.monitor import Run
from lecture_lib.backprop.network import blocks
from lecture_lib.backprop.second_order import one_by_one
from lecture_lib.wlsq._limits import require_one_tanh_layer, solvable
from lecture_lib.wlsq.solves import (
    least_squares,
    net_inputs,
    through_tanh,
    unit_by_unit,
)

Step = Literal["linearised", "artanh", "artanh_unweighted"]

CLIP = 0.999
STEP_LENGTHS = 4.0 ** np.arange(-3, 7)
SAFETY_RIDGE = 1e-3  # Nν in the output solves of `train`, if the objective has no penalty


def first_solve(objective: Objective, *, weighted: bool = True, clip: float = CLIP) -> Fit:
    """Keep the hidden layers, if any, and solve h W₂ ≈ D for the output layer.

    For a linear output this is the exact minimum of the objective over that layer, `Decay`
    included. For a tanh output it is an approximation: the targets are clipped to ±`clip`
    and sent back through artanh, and each equation is `weighted` by the slope 1 − d².
    """
    network, clip = solvable(objective), proper_fraction(clip, "clip")
    if network.stack:
        return one_by_one(first_solve, objective, weighted=weighted, clip=clip)
    w = network.weights.copy()
    h = with_ones([objective.X, *network.activities(objective.X)][-2])
    ridge = _ridges(objective, network)[-1]
    blocks(w, network.sizes)[-1][...] = _output_layer(objective, h, ridge, clip, weighted)
    with Run(objective, 0, None) as run:
        run.report(w, run.evaluator.at(w).error())
        return run.result()


def lecture_loop(
    objective: Objective,
    *,
    iterations: int = 10,
    weighted: bool = True,
    monitor: Monitor | None = None,
) -> Fit:
    """The lecture's steps, read literally. They destroy a good fit: use `train` instead.

    1. With a* the desired net inputs of the outputs, take the shortest hidden activities
       that give them: h* = (a* − b₂) V⁺.
    2. Rescale h* to lie within ±0.99.
    3. Solve X W₁ ≈ artanh(h*), each equation `weighted` by the slope 1 − h*².
    4. Solve for W₂ again. The lecture measures the error before this step, we after it.

    With one output the columns of h* are multiples of each other, so all the hidden units
    turn to face the same way.
    """
    network = solvable(objective)
    require_one_tanh_layer(network)
    if network.stack:
        settings = {"iterations": iterations, "weighted": weighted, "monitor": monitor}
        return one_by_one(lecture_loop, objective, **settings)
    X, (ridge1, ridge2) = with_ones(objective.X), _ridges(objective, network)
    a_star = objective.D if network.output == linear else net_inputs(objective.D, CLIP)
    w = first_solve(objective, weighted=weighted).network.weights.copy()
    W1, W2 = blocks(w, network.sizes)
    with Run(objective, iterations, monitor) as run:
        while run.report(w, run.evaluator.at(w).error()):
            h_star = (a_star - W2[-1]) @ np.linalg.pinv(W2[:-1])
            h_star *= 0.99 / (np.abs(h_star).max() or 1)
            W1[...] = through_tanh(X, h_star, ridge1, CLIP, weighted)
            W2[...] = _output_layer(objective, with_ones(tanh(X @ W1)), ridge2, CLIP, weighted)
        return run.result()


def train(
    objective: Objective,
    *,
    iterations: int = 30,
    step: Step = "linearised",
    monitor: Monitor | None = None,
) -> Fit:
    """Layer-wise least squares that never raises the objective. The output must be linear.

    1. Ask for a small change in the hidden activities:  Δh = (D − Y) Vᵀ / ‖V‖².  For one
       output, it is the least change that would remove the error.
    2. For each hidden unit, solve G X Δw ≈ Δh, where G holds its present slopes 1 − h².
    3. Try W₁ + η ΔW for η = 4⁻³ … 4⁶, each with W₂ solved afresh. Keep the best, or stop
       as "converged" if none lowers the objective.

    The two "artanh" steps are nearer to the lecture, and learn less. They solve
    G X Δw ≈ G (artanh(h + Δh) − artanh(h)), the unweighted one with G = 1.

    If the objective has no penalty, W₂ is solved with a decay of ν = 0.001/N, since huge
    output weights stall the search. The error that is lowered and reported is still the
    objective's own. `Decay(0)` turns this off. A network that is already better than its
    first solve starts as it is.
    """
    network = solvable(objective)
    require_one_tanh_layer(network)
    if network.output != linear:
        raise ValueError("wlsq.train needs output='linear'. For classes, use targets of ±1.")
    one_of(step, "step", get_args(Step))
    if network.stack:
        return one_by_one(train, objective, iterations=iterations, step=step, monitor=monitor)
    X, (ridge1, ridge2) = with_ones(objective.X), _ridges(objective, network)
    if not objective.penalties:
        ridge2[:-1] = SAFETY_RIDGE

    def completed(W1: Array) -> Array:
        """All the weights: this hidden layer, and the output layer that suits it."""
        W2 = least_squares(with_ones(np.tanh(X @ W1)), objective.D, ridge2)
        return np.concatenate([W1.ravel(), W2.ravel()])

    def best(candidates: list[Array]) -> tuple[Array, Any]:
        errors = np.nan_to_num(
            [run.evaluator.at(each).error() for each in candidates], nan=np.inf
        )
        return candidates[errors.argmin()], errors.min()

    with Run(objective, iterations, monitor) as run:
        w, error = best([network.weights, completed(blocks(network.weights, network.sizes)[0])])
        passes = 2
        while run.report(w, error, passes):
            W1, W2 = blocks(w, network.sizes)
            change = _hidden_change(X, objective.D, W1, W2, ridge1, step)
            trial, trial_error = best([completed(W1 + eta * change) for eta in STEP_LENGTHS])
            if trial_error >= error:
                run.stop(True, "converged", w)
                break
            w, error, passes = trial, trial_error, 1 + len(STEP_LENGTHS)
        return run.result()


def _hidden_change(X: Array, D: Array, W1: Array, W2: Array, ridge: Array, step: Step) -> Array:
    """ΔW₁. The linearised step is downhill: each unit's gradient, preconditioned and reversed.

    With several outputs, V⁺ in place of Vᵀ/‖V‖² need not lead downhill, and stalls.
    """
    h, V = np.tanh(X @ W1), W2[:-1]
    size = np.sum(V**2) or 1
    dh = (D - with_ones(h) @ W2) @ V.T / size
    G = np.ones_like(h) if step == "artanh_unweighted" else 1 - h**2
    wanted = (
        dh if step == "linearised" else G * (net_inputs(h + dh, CLIP) - net_inputs(h, CLIP))
    )
    return unit_by_unit(X, wanted, G, ridge / size, centre=-W1)  # decay acts on W₁ + ΔW


def _output_layer(
    objective: Objective, h: Array, ridge: Array, clip: float, weighted: bool
) -> Array:
    if objective.network.output == linear:
        return least_squares(h, objective.D, ridge)
    return through_tanh(h, objective.D, ridge, clip, weighted)


def _ridges(objective: Objective, network: Network) -> list[Array]:
    """Nν for each row of each layer, since 2N (E + ν/2 ‖w‖²) = Σ e² + Nν ‖w‖²."""
    nu = np.zeros(network.n_weights)
    for term in objective.terms:
        if term.curvature:
            nu += term.curvature(network.weights)
    return [objective.n_samples * layer[:, 0] for layer in blocks(nu, network.sizes)]
