"""Gradient descent in batch, stochastic and mini-batch form."""

from collections.abc import Callable, Iterator
from itertools import repeat
from math import ceil

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, generator, positive, whole
from lecture_lib.backprop.fit import Fit
from lecture_lib.backprop.monitor import Monitor, monitored
from lecture_lib.backprop.objective import Augment, Objective

Step = Callable[[Array, Array], None]
"""Changes the weights in place, given their gradient, which it may overwrite."""

Schedule = Callable[[float], float]
"""The factor on the rate, given the share of training that is done."""


def gradient_descent(
    objective: Objective,
    *,
    rate: ArrayLike,
    epochs: int,
    momentum: ArrayLike = 0.0,
    schedule: Schedule | None = None,
    batch_size: int | None = None,
    shuffle: bool = True,
    augment: Augment | None = None,
    rng: np.random.Generator | None = None,
    monitor: Monitor | None = None,
) -> Fit:
    """Train by the delta rule with momentum:  v ← μ v − η ∂E/∂w,  w ← w + v.

    An epoch shows the network every sample once: in one step by default, or in steps of
    `batch_size` samples (1 is stochastic descent), shuffled by `rng` unless `shuffle` is
    false. `augment(X, rng)` returns altered inputs each time they are shown, and a
    `schedule` such as `one_cycle` varies the rate as training goes on.
    For a stack, the `rate` η and the `momentum` μ may have one value for each member.

    Raises DivergenceError if the error grows instead of falling.
    """
    rates = learning_rates(objective, rate, schedule, epochs, batch_size)
    mu = objective.network.per_member(momentum, "momentum")
    if mu.min() < 0 or mu.max() >= 1:
        raise ValueError(f"momentum must be at least 0 and below 1, not {mu.ravel()}.")
    velocity = np.zeros_like(objective.network.weights)

    def step(w: Array, gradient: Array) -> None:
        nonlocal velocity
        eta = next(rates)
        gradient *= eta
        velocity *= mu
        velocity -= gradient
        w += velocity
        if objective.kink is not None:
            velocity -= shrink(w, eta * objective.kink)

    return descend(objective, step, epochs, batch_size, shuffle, augment, rng, monitor)


def one_cycle(done: float) -> float:
    """A schedule that rises to the full rate in the first quarter, then falls to zero."""
    return min(done / 0.25, (1 - done) / 0.75)


def learning_rates(
    objective: Objective,
    rate: ArrayLike,
    schedule: Schedule | None,
    epochs: int,
    batch_size: int | None,
) -> Iterator[Array]:
    """The rate for each step in turn."""
    eta = objective.network.per_member(positive(rate, "rate"), "rate")
    if schedule is None:
        return repeat(eta)
    steps = whole(epochs, "epochs", 0) * ceil(
        objective.n_samples / _size(objective, batch_size)
    )
    return (eta * float(schedule((step + 0.5) / steps)) for step in range(steps))


def _size(objective: Objective, batch_size: int | None) -> int:
    N = objective.n_samples
    return N if batch_size is None else min(N, whole(batch_size, "batch_size"))


def input_noise(sigma: float) -> Augment:
    """An `augment` that adds fresh Gaussian noise, of deviation σ, to every input shown."""
    deviation = positive(sigma, "sigma", or_zero=True)
    return lambda X, rng: X + deviation * rng.standard_normal(X.shape)


def shrink(w: Array, amount: Array) -> Array:
    """The soft threshold: move each weight towards zero, but not past it. Returns the pull."""
    pull = np.clip(w, -amount, amount)
    w -= pull
    return pull


def descend(
    objective: Objective,
    step: Step,
    epochs: int,
    batch_size: int | None = None,
    shuffle: bool = True,
    augment: Augment | None = None,
    rng: np.random.Generator | None = None,
    monitor: Monitor | None = None,
) -> Fit:
    """The loop shared by the trainers that need only a gradient; `step` is their rule."""
    w, N = objective.network.weights.copy(), objective.n_samples
    size = _size(objective, batch_size)
    with monitored(objective, epochs, monitor) as run:
        if size == N and augment is None:
            error, gradient = objective.evaluate(w)
            while run.report(w, error):
                step(w, gradient)
                error, gradient = objective.evaluate(w)
            return run.result()

        shuffler = generator(rng, "Shuffling the samples") if shuffle and size < N else None
        noise = generator(rng, "augment") if augment else None
        alter = (lambda X: augment(X, noise)) if augment and noise else None
        objective = objective.reading(w)
        # Like the later points, the first need not be exact, unless a rule may stop at it.
        error = objective.measure(w) if monitor and monitor.rules else objective.estimate(w)
        while run.report(w, error):
            order = shuffler.permutation(N) if shuffler else None
            error = 0
            for batch in objective.batches(size, order, alter):
                batch_error, gradient = objective.evaluate(w, batch)
                step(w, gradient)
                error += batch_error * (batch[1].shape[-2] / N)
        return run.result()
