"""Classifiers that can learn from weighted samples, as AdaBoost needs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import (
    Array,
    generator,
    inputs,
    labelled,
    matrix,
    numbered,
    positive,
    same_samples,
)
from lecture_lib.backprop import Fit, Network, Objective, lbfgs, softmax
from lecture_lib.backprop.losses import CrossEntropy
from lecture_lib.backprop.penalties import Penalty
from lecture_lib.ensembles.boosting import Learner


@dataclass(frozen=True)
class Stump:
    """The label `above` where one input exceeds a threshold, and `below` elsewhere."""

    n_inputs: int
    column: int
    threshold: float
    below: float | str
    above: float | str
    gives_columns: bool = False

    @property
    def classes(self) -> Array:
        """The labels below and above."""
        return np.array([self.below, self.above])

    def __call__(self, X: ArrayLike) -> Array:
        exceeds = inputs(X, self.n_inputs)[:, self.column] > self.threshold
        return labelled(self.classes, exceeds, self.gives_columns)


def fit_stump(X: ArrayLike, labels: ArrayLike, weights: ArrayLike) -> Stump:
    """The stump whose mistakes weigh least, found by trying every cut of every input."""
    X, classes, D = _weighted_targets(X, labels, weights)
    D = D.T.copy()  # a row for each class, so that every sum runs along a long row
    total = D.sum(axis=1, keepdims=True)
    best, most = (0, np.inf, [total.argmax()] * 2), total.max()
    for column, x in enumerate(X.T):
        order = np.argsort(x)
        x, below = x[order], np.cumsum(D.take(order, axis=1), axis=1)
        above = total - below
        right = below.max(axis=0) + above.max(axis=0)  # the weight that each cut gets right
        right[np.diff(x, append=x[-1]) == 0] = 0  # no cut can part equal values
        if right[i := right.argmax()] > most:
            sides = [below[:, i].argmax(), above[:, i].argmax()]
            middle = x[i] / 2 + x[i + 1] / 2
            threshold = float(middle if middle < x[i + 1] else x[i])
            best, most = (column, threshold, sides), right[i]
    column, threshold, sides = best
    low, high = classes[sides].tolist()
    return Stump(X.shape[1], column, threshold, low, high, np.ndim(labels) == 2)


class WeightedCrossEntropy(CrossEntropy):
    """Softmax cross-entropy in which each row of targets sums to its sample's weight c.

    Then ∂E/∂a = (c y − d)/N. Kept in the targets, the weights follow them into every batch.
    """

    def __init__(self) -> None:
        super().__init__(softmax)

    def check(self, D: Array) -> None:
        positive(D, "Weighted targets", or_zero=True)

    def __call__(self, a: Array, D: Array, N: int) -> tuple[Any, Array]:
        error, _ = super().__call__(a, D, N)
        return error, (D.sum(axis=-1, keepdims=True) * softmax(a) - D) / N


@dataclass(frozen=True)
class Labeller:
    """A softmax network that answers with the label of its largest output."""

    network: Network
    classes: Array
    gives_columns: bool = False

    def __call__(self, X: ArrayLike) -> Array:
        return labelled(self.classes, self.network(X).argmax(axis=-1), self.gives_columns)


def network_learner(
    hidden: Sequence[int],
    rng: np.random.Generator,
    *,
    train: Callable[[Objective], Fit] = lambda objective: lbfgs(objective, iterations=30),
    penalty: Penalty | Sequence[Penalty] = (),
) -> Learner:
    """A learner for `adaboost`: each round trains a new network with these hidden layers."""
    rng = generator(rng, "A network learner")

    def learn(X: Array, labels: Array, weights: Array) -> Labeller:
        X, classes, D = _weighted_targets(X, labels, weights)
        start = Network.random([X.shape[1], *hidden, len(classes)], rng, output="softmax")
        objective = Objective(start, X, D, loss=WeightedCrossEntropy(), penalty=penalty)
        return Labeller(train(objective).network, classes, np.ndim(labels) == 2)

    return learn


def _weighted_targets(
    X: ArrayLike, labels: ArrayLike, weights: ArrayLike
) -> tuple[Array, Array, Array]:
    """X, the classes, and one-hot targets times sample weights that average 1."""
    X, (classes, numbers) = matrix(X, "X"), numbered(labels)
    p = matrix(positive(weights, "weights", or_zero=True), "weights")
    same_samples(X=len(X), labels=len(numbers), weights=len(p))
    if p.shape[1] > 1 or not p.any():
        raise ValueError("Give one weight for each sample, not all weights 0.")
    classes = classes.astype(float) if classes.dtype.kind in "iu" else classes
    return X, classes, (numbers[:, None] == np.arange(len(classes))) * (p / p.mean())
