"""Cascade-Correlation (Fahlman and Lebiere, 1990): fit the outputs, add a unit, and repeat.

The paper trains everything by quickprop on squared error. Here candidates use Adam and the
outputs are solved for, with cross-entropy for classes.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import (
    Array,
    finite,
    fits_in_memory,
    generator,
    inputs,
    matrix,
    numbered,
    places,
    positive,
    same_samples,
    whole,
)
from lecture_lib.growing.candidates import Pool
from lecture_lib.growing.cascade import Cascade, Growth
from lecture_lib.growing.outputs import LeastSquares, Likelihood, log_probabilities
from lecture_lib.validation import Scaler

Targets = LeastSquares | Likelihood

RIDGES = (1e-3, 1e-2, 0.1, 1.0, 10.0, 100.0)
"""The penalties that validation chooses from. Without validation data the first is used."""
INPUT_LENGTH = 4
"""The typical length of a scaled row, at which a new unit bends within the data."""
SURE = 0.6
"""A sample counts as learnt once its class has more than this probability."""


def cascade_classifier(
    X: ArrayLike,
    labels: ArrayLike,
    rng: np.random.Generator,
    *,
    validation: tuple[ArrayLike, ArrayLike] | None = None,
    max_units: int = 40,
    patience: int = 8,
    pool: int = 8,
    steps: int = 150,
    unit: str = "tanh",
    score: str = "covariance",
    ridge: float | None = None,
) -> Growth:
    """Grow a classifier for two or more classes, until every sample is learnt.

    Noisy labels would be learnt too, so give such data a `validation` pair (X, labels). It
    chooses the size and the `ridge` on the output weights, and ends growth after `patience`
    units that bring no improvement. Each unit is the best of a `pool` of candidates, trained
    for `steps` steps. A `unit` is "tanh" or "gaussian"; a `score` is "covariance" or "gain".
    """
    X, (classes, numbers) = matrix(X, "X"), numbered(labels)
    if len(classes) < 2:
        raise ValueError("labels has only one class; a classifier needs at least two.")
    fits_in_memory(
        8 * 8 * len(X) * len(classes),
        f"Targets for {len(classes):,} classes",
        "If the labels are measurements, use cascade_regressor.",
    )
    one_hot = np.eye(len(classes))
    training, held = Likelihood(one_hot[numbers]), None
    if validation is not None:
        held = validation[0], Likelihood(one_hot[places(validation[1], classes, "validation")])

    def solved(A: Array) -> bool:
        return bool(np.all(log_probabilities(A)[training.D > 0] > np.log(SURE)))

    def with_labels(network: Cascade) -> Cascade:
        column = np.ndim(labels) == 2
        W = network.output[:, 0] if len(classes) == 2 and not column else network.output
        return replace(network, output=W, classes=classes, gives_columns=column)

    candidates = Pool(pool, steps, unit, score)
    growth = _grow(X, training, held, solved, candidates, max_units, patience, ridge, rng)
    return replace(growth, networks=tuple(map(with_labels, growth.networks)))


def cascade_regressor(
    X: ArrayLike,
    D: ArrayLike,
    rng: np.random.Generator,
    *,
    validation: tuple[ArrayLike, ArrayLike] | None = None,
    max_units: int = 40,
    patience: int = 8,
    pool: int = 8,
    steps: int = 150,
    unit: str = "tanh",
    score: str = "gain",
    ridge: float | None = None,
    tolerance: float = 1e-4,
) -> Growth:
    """Grow linear outputs for D (N,) or (N, K), until MSE ≤ `tolerance` × the variance of D.

    The other arguments are those of `cascade_classifier`. The paper's `score`, "covariance",
    favours saturated units, which make a staircase of a smooth function.
    """
    X, given = matrix(X, "X"), finite(D, "D")
    D, tolerance = matrix(given, "D"), float(positive(tolerance, "tolerance", or_zero=True))
    if np.abs(D).max() > 1e100:
        raise ValueError("D has values beyond ±1e100. Standardise the targets.")
    mean = Scaler.fit(D).mean
    scale = float(np.sqrt(np.mean((D - mean) ** 2))) or 1.0

    def targets(values: ArrayLike) -> LeastSquares:
        values = matrix(values, "D")
        if values.shape[1] != D.shape[1]:
            raise ValueError(
                f"The validation targets must have {D.shape[1]} column(s), like D."
            )
        return LeastSquares((values - mean) / scale)

    training = targets(D)

    def solved(A: Array) -> bool:
        return bool(np.mean(training.errors(A) ** 2) <= tolerance)

    def in_original_units(network: Cascade) -> Cascade:
        W = network.output * scale
        W[0] += mean
        return replace(network, output=W.reshape(-1, *given.shape[1:]))

    held = None if validation is None else (validation[0], targets(validation[1]))
    candidates = Pool(pool, steps, unit, score)
    growth = _grow(X, training, held, solved, candidates, max_units, patience, ridge, rng)
    return replace(
        growth,
        networks=tuple(map(in_original_units, growth.networks)),
        training=growth.training * scale**2,
        validation=None if growth.validation is None else growth.validation * scale**2,
    )


def _grow(
    X: Array,
    targets: Targets,
    held: tuple[ArrayLike, Targets] | None,
    solved: Callable[[Array], bool],
    pool: Pool,
    max_units: int,
    patience: int,
    ridge: float | None,
    rng: np.random.Generator,
) -> Growth:
    rng, patience = generator(rng, "Cascade-Correlation"), whole(patience, "patience")
    same_samples(X=len(X), targets=len(targets.D))
    if held:
        same_samples(validation=len(inputs(held[0], X.shape[1])), targets=len(held[1].D))
    width = 1 + X.shape[1] + whole(max_units, "max_units", 0)
    fits_in_memory(
        8 * (len(X) * (3 * width + 6 * pool.size) + 3 * width**2),
        "The cascade's working matrices",
        "Use fewer samples or inputs, or lower max_units or pool.",
    )
    ridges = (RIDGES if held else RIDGES[:1]) if ridge is None else (_ridge(ridge),)
    network = _without_units(X, targets, pool.unit)
    fits = [network.output] * len(ridges)
    networks, training, validation, chosen = [], [], [], []
    reason = None
    while reason is None:
        F = network.features(X)
        fits = [targets.fit(F, each, W) for each, W in zip(ridges, fits, strict=True)]
        best = 0
        if held:
            F_held = network.features(held[0])
            losses = [held[1].loss(F_held @ W) / len(F_held) for W in fits]
            best = int(np.argmin(losses))
            validation.append(losses[best])
        A = F @ fits[best]
        networks.append(replace(network, output=fits[best]))
        training.append(targets.loss(A) / len(F))
        chosen.append(ridges[best])
        if solved(A):
            reason = "solved"
        elif held and network.n_units - np.argmin(validation) >= patience:
            reason = "validation"
        elif len(training) > 3 and np.ptp(training[-4:]) <= 1e-6 * training[-1]:
            reason = "stalled"
        elif network.n_units == max_units:
            reason = "max_units"
        else:
            newcomer = pool.best(F, targets.errors(A), rng)
            fits = [np.vstack([W, np.zeros(W.shape[1])]) for W in fits]
            network = replace(network, hidden=(*network.hidden, newcomer), output=fits[best])
    curve = np.array(validation) if held else None
    return Growth(tuple(networks), np.array(training), curve, np.array(chosen), reason)


def _without_units(X: Array, targets: Targets, unit: str) -> Cascade:
    standard = Scaler.fit(X)
    scaler = Scaler(standard.mean, standard.scale * np.sqrt(X.shape[1]) / INPUT_LENGTH)
    return Cascade(scaler, unit, (), np.zeros((1 + X.shape[1], targets.n_outputs)), None)


def _ridge(ridge: float) -> float:
    value = positive(ridge, "ridge")
    if value.ndim or value < 1e-6:
        raise ValueError(f"ridge must be one number of at least 1e-6, not {ridge}.")
    return float(value)
