"""Descent that sets its own step sizes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, positive
from lecture_lib.backprop.descent import Augment, Schedule, gradients, learning_rates, shrink
from lecture_lib.backprop.fit import Fit
from lecture_lib.backprop.monitor import Monitor, Run
from lecture_lib.backprop.objective import Objective, require_smooth


def bold_driver(
    objective: Objective, *, epochs: int, rate: ArrayLike = 0.1, monitor: Monitor | None = None
) -> Fit:
    """Batch descent with one rate, which starts at `rate` and follows the error.

    After a step that lowers the error, the rate grows by 10%. Any other step is taken back
    and the rate is halved, so the error never rises.
    """
    w, eta = (
        objective.network.weights,
        objective.network.per_member(positive(rate, "rate"), "rate"),
    )
    with Run(objective, epochs, monitor) as run:
        error, g = run.evaluator.error_and_gradient()
        while run.report(w, error):
            trial = w - eta * g
            if objective.kink is not None:
                shrink(trial, eta * objective.kink)
            trial_error, trial_g = run.evaluator.at(trial).error_and_gradient()
            better = np.asarray(trial_error < error)[..., None]
            w, g = np.where(better, trial, w), np.where(better, trial_g, g)
            error = np.fmin(error, trial_error)
            eta = np.where(better, 1.1 * eta, 0.5 * eta)
        return run.result()


def rprop(
    objective: Objective, *, epochs: int, step: float = 0.01, monitor: Monitor | None = None
) -> Fit:
    """Batch descent that uses only the sign of each derivative (Riedmiller and Braun, 1993).

    Each weight has its own step, at first `step`. It grows by 20%, up to 1, while the
    derivative keeps its sign. When the sign flips, the step is halved and the weight rests for
    one epoch: the variant iRprop− (Igel and Hüsken, 2000).
    """
    require_smooth(objective, "Rprop")
    steps = np.full_like(objective.network.weights, positive(step, "step"))
    previous = np.zeros_like(steps)
    with Run(objective, epochs, monitor) as run:
        for g in gradients(run):
            agreement = np.sign(g) * previous
            factor = np.where(agreement > 0, 1.2, np.where(agreement < 0, 0.5, 1))
            steps[...] = np.clip(steps * factor, 1e-12, max(step, 1))
            previous = np.sign(g) * (agreement >= 0)
            run.w -= steps * previous
        return run.result()


def adam(
    objective: Objective,
    *,
    epochs: int,
    rate: ArrayLike = 0.01,
    schedule: Schedule | None = None,
    batch_size: int | None = None,
    shuffle: bool = True,
    augment: Augment | None = None,
    rng: np.random.Generator | None = None,
    monitor: Monitor | None = None,
) -> Fit:
    """Momentum, with each weight's step scaled by the recent size of its derivative.

        m ← 0.9 m + 0.1 g,   s ← 0.999 s + 0.001 g²,   w ← w − η m / (√s + 1e-8)

    η is corrected for m and s starting at zero (Kingma and Ba, 2015). The other arguments are
    those of `gradient_descent`.
    """
    rates, moments = learning_rates(objective, rate, schedule, epochs, batch_size), Moments()
    with Run(objective, epochs, monitor) as run:
        for g in gradients(run, batch_size, shuffle, augment, rng):
            etas = moments.rates(g, next(rates))
            run.w -= etas * moments.m
            if objective.kink is not None:
                shrink(run.w, etas * objective.kink)
        return run.result()


@dataclass
class Moments:
    """Adam's running means: m of the gradient, and s of its square."""

    memory: float = 0.999
    m: Any = 0.0
    s: Any = 0.0
    t: int = 0

    def rates(self, g: Array, eta: Any) -> Array:
        """Take in a gradient, and return each weight's own rate."""
        self.t += 1
        self.m *= 0.9
        self.m += 0.1 * g
        self.s *= self.memory
        self.s += (1 - self.memory) * g * g
        correction = (1 - self.memory**self.t) ** 0.5 / (1 - 0.9**self.t)
        return eta * correction / (np.sqrt(self.s) + 1e-8)
