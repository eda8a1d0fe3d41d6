"""Two ways to look beyond the nearest minimum."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import generator, positive, whole
from lecture_lib.backprop.fit import Fit
from lecture_lib.backprop.monitor import Monitor, Run
from lecture_lib.backprop.network import Network
from lecture_lib.backprop.objective import Objective


def anneal(
    objective: Objective,
    *,
    temperatures: ArrayLike,
    rng: np.random.Generator,
    step: float = 1.0,
    adapt: bool = True,
    monitor: Monitor | None = None,
) -> Fit:
    """Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983). It needs no gradient.

    For each of the `temperatures` T, such as np.geomspace(1, 0.001, 2000), it proposes
    w + step · noise and moves there with probability min(1, exp(−ΔE/T)). Unless `adapt` is
    false, the step shrinks below its start as needed for about a third to be accepted.

    The history follows the walk, but the network returned is the best one visited.
    """
    schedule = positive(temperatures, "temperatures", or_zero=True)
    if schedule.ndim != 1:
        raise ValueError("temperatures must list one temperature for each proposal.")
    rng, largest = generator(rng, "Annealing"), float(positive(step, "step"))
    w, stack = objective.network.weights.copy(), objective.network.stack
    size, free = np.full((*stack, 1), largest), 1 if objective.mask is None else objective.mask
    with Run(objective, len(schedule), monitor) as run:
        run.keep_best("training")
        error, temperature = run.evaluator.error(), iter(schedule)
        while run.report(w, error):
            trial = w + size * free * rng.standard_normal(w.shape)
            trial_error = run.evaluator.at(trial).error()
            # An exponential number exceeds ΔE/T with probability exp(−ΔE/T).
            allowance = next(temperature) * rng.standard_exponential(stack)
            accepted = np.asarray(trial_error - error <= allowance)
            np.copyto(w, trial, where=accepted[..., None])
            error = np.where(accepted, trial_error, error)[()]
            if adapt:
                size = np.minimum(size * np.where(accepted, 1.02, 0.99)[..., None], largest)
        return run.result()


def restarts(
    objective: Objective,
    train: Callable[[Objective], Fit],
    *,
    count: int,
    rng: np.random.Generator,
    scale: ArrayLike | None = None,
) -> Fit:
    """The best of `count` runs, from the objective's network and from new random weights.

        restarts(objective, lambda start: lbfgs(start, iterations=100), count=10, rng=rng)

    `train` gets all the starts at once, as a stack. `scale` is that of `Network.random`. The
    best run has the lowest validation error if it stopped early, or else the lowest error.
    """
    network = objective.network
    if not isinstance(network, Network) or network.stack:
        raise ValueError("restarts needs the objective of a single Network, not of a stack.")
    starts = Network.random(
        network.sizes, rng, scale=scale, stack=whole(count, "count")
    ).weights
    return train(objective.starting_from(np.vstack([network.weights, starts[1:]]))).best()
