"""Gradient descent in batch, stochastic and mini-batch form."""

from collections.abc import Callable, Iterator
from itertools import repeat
from math import ceil

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, generator, positive, whole
from lecture_lib.backprop.evaluator import Batch
from lecture_lib.backprop.fit import Fit
from lecture_lib.backprop.monitor import Monitor, Run
from lecture_lib.backprop.objective import Objective

Augment = Callable[[Array, np.random.Generator], Array]
"""Returns altered inputs."""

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
    """Train by the delta rule with momentum:  v ← μ v − η g,  w ← w + v.

    The gradient g = ∂E/∂w comes from backpropagation, as in lesson 02: `backprop.forward`,
    then `backprop.SquaredError` for equation (1), then `backprop.backward` for (2) and (3).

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

    with Run(objective, epochs, monitor) as run:
        w, v = run.w, np.zeros_like(run.w)
        # Each turn backpropagates the next batch at the present w, so w must change in place.
        for g in gradients(run, batch_size, shuffle, augment, rng):
            eta = next(rates)
            v *= mu
            v -= eta * g
            w += v
            if (
                objective.kink is not None
            ):  # only with an `Absolute` penalty, which pulls w to 0
                v -= shrink(w, eta * objective.kink)
        return run.result()


def gradients(
    run: Run,
    batch_size: int | None = None,
    shuffle: bool = True,
    augment: Augment | None = None,
    rng: np.random.Generator | None = None,
) -> Iterator[Array]:
    """The gradient at `run.w` for each batch in turn, epoch after epoch, until the run stops."""
    X, D, N = run.objective.X, run.objective.D, run.objective.n_samples
    size, backpropagate = _size(run.objective, batch_size), run.evaluator.error_and_gradient
    if size == N and augment is None:
        error, g = backpropagate()
        while run.report(run.w, error):
            yield g
            error, g = backpropagate()
        return

    shuffler = generator(rng, "Shuffling the samples") if shuffle and size < N else None
    noise = generator(rng, "augment") if augment else None
    alter = (lambda X: augment(X, noise)) if augment and noise else None
    error = run.evaluator.error()
    while run.report(run.w, error):
        error = 0
        for batch in _batches(X, D, size, shuffler.permutation(N) if shuffler else None, alter):
            batch_error, g = backpropagate(batch)
            error += batch_error * (batch[1].shape[-2] / N)
            yield g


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


def _batches(
    X: Array, D: Array, size: int, order: Array | None, alter: Callable[[Array], Array] | None
) -> Iterator[Batch]:
    """The samples in the given order, or as they stand, `size` at a time."""
    gathered = size * max(1, 512 // size)  # to shuffle and alter many small batches at once
    for first in range(0, D.shape[-2], gathered):
        part = slice(first, first + gathered)
        x, d = (A[..., part, :] if order is None else A.take(order[part], -2) for A in (X, D))
        if alter:
            x = x.copy() if order is None else x  # a slice is the data itself
            x[...] = alter(x)
        for start in range(0, d.shape[-2], size):
            yield x[..., start : start + size, :], d[..., start : start + size, :]
