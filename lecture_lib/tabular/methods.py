"""The course's methods, with settings that suit most tables.

Each is a function (Z, T, groups, rng) that returns a model. Z holds standardised inputs. T is
a vector of standardised targets, or for classes a one-hot matrix, and then the model must give
probabilities. Rows that share a number in `groups` are held out together.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import scipy
from numpy.typing import ArrayLike

from lecture_lib import backprop, ensembles, lssvm, pruning, snrf
from lecture_lib._arrays import Array
from lecture_lib.backprop import Decay, Network, Objective
from lecture_lib.datasets import split_by_group

Rng = np.random.Generator
Model = Callable[[Array], Array]
Method = Callable[[Array, Array, Array, Rng], Model]

MOST_FOR_EXACT_LSSVM, MOST_FOR_WIDTHS, MOST_FOR_LBFGS = 1500, 3000, 5000  # rows


def constant(Z: Array, T: Array, groups: Array, rng: Rng) -> Network:
    """Ignore the inputs: the mean, or each class's share, with one extra row for every class."""
    if T.ndim == 1:
        return Network.from_layers([(np.zeros((Z.shape[1], 1)), [T.mean()])])
    layer = np.zeros((Z.shape[1], T.shape[1])), np.log(T.sum(axis=0) + 1)
    return Network.from_layers([layer], output="softmax")


def linear(Z: Array, T: Array, groups: Array, rng: Rng) -> Network:
    """No hidden layer: ridge regression, or for classes softmax regression."""
    return backprop.lbfgs(_objective(Z, T, [], 1, rng), iterations=300).network


def early_stopping(Z: Array, T: Array, groups: Array, rng: Rng) -> Network:
    """30 tanh units, with the weights that did best on a fifth of the groups."""
    fitted, held, _ = split_by_group(groups, rng, test=0)
    objective, small = (
        _objective(Z[fitted], T[fitted], [30], 0.1, rng),
        len(Z) <= MOST_FOR_LBFGS,
    )
    watch = backprop.Monitor(
        backprop.EarlyStopping(Z[held], T[held], patience=50 if small else 5)
    )
    if small:
        return backprop.lbfgs(objective, iterations=500, monitor=watch).network
    return backprop.adam(objective, epochs=100, batch_size=200, rng=rng, monitor=watch).network


def ensemble(Z: Array, T: Array, groups: Array, rng: Rng) -> ensembles.Committee:
    """The mean of ten such networks, each with its own start and its own held-out groups."""
    return ensembles.Committee([early_stopping(Z, T, groups, rng) for _ in range(10)])


def ls_svm(Z: Array, T: Array, groups: Array, rng: Rng) -> Model:
    """An RBF LS-SVM, tuned by leaving out one group at a time."""

    def tuned(rows: Array) -> lssvm.LSSVM:
        if len(Z) <= MOST_FOR_EXACT_LSSVM:
            return lssvm.tune(Z[rows], T[rows], groups=groups[rows]).model
        kernel = None
        if len(rows) > MOST_FOR_WIDTHS:
            kernel = tuned(rng.choice(rows, MOST_FOR_WIDTHS, replace=False)).kernel
        return lssvm.tune_fixed_size(
            Z[rows], T[rows], kernel, groups=groups[rows], rng=rng
        ).model

    if T.ndim == 1:
        return tuned(np.arange(len(Z)))
    fitted, held, _ = split_by_group(groups, rng, test=0)
    return Calibrated(tuned(np.arange(len(Z))), sharpness(tuned(fitted)(Z[held]), T[held]))


def snrf_growth(Z: Array, T: Array, groups: Array, rng: Rng) -> Model:
    """The smallest network whose residuals look like noise.

    Noise that a group shares passes for signal, and the network grows too far. So where groups
    hold different rows, a fifth of them is held out to choose among the sizes that were tried.
    """
    _numbers_only(T)
    grow = partial(snrf.select_hidden_units, rng=rng, sizes=[1, 2, 3, 4, 6, 8, 11, 16])
    if len(np.unique(groups)) == len(np.unique(np.c_[groups, Z, T], axis=0)):
        return grow(Z, T).model
    fitted, held, _ = split_by_group(groups, rng, test=0)
    tried = [step.model for step in grow(Z[fitted], T[fitted]).trace]
    return min(tried, key=lambda model: np.mean((model(Z[held]) - T[held]) ** 2))


def pruned(Z: Array, T: Array, groups: Array, rng: Rng) -> Model:
    """12 tanh units, cut down by Optimal Brain Surgeon to within 5% of the best held-out error."""
    _numbers_only(T)
    fitted, held, _ = split_by_group(groups, rng, test=0)
    objective = _objective(Z[fitted], T[fitted], [12], 0.5, rng)
    fit = backprop.levenberg_marquardt(objective, iterations=50)
    path = pruning.prune(fit, at_once=fit.network.n_weights // 30, retrain=5, keep=5)
    return path.best(Z[held], T[held], tolerance=0.05).network


@dataclass(frozen=True)
class Calibrated:
    """Probabilities from a model that gives only a score y for each class: softmax(β y)."""

    model: Model
    beta: float

    def __call__(self, Z: ArrayLike) -> Array:
        return scipy.special.softmax(self.beta * self.model(np.asarray(Z)), axis=1)


def sharpness(Y: Array, T: Array) -> float:
    """The β for which softmax(β Y) has the least cross-entropy against one-hot targets T.

    The targets are softened a little, or a few faultless rows would make β infinite.
    """
    N, K = T.shape
    soft = (N * T + 1) / (N + K)

    def cross_entropy(beta: float) -> float:
        return -np.sum(soft * scipy.special.log_softmax(beta * Y, axis=1))

    return float(scipy.optimize.minimize_scalar(cross_entropy, bounds=(1, 50)).x)


def _objective(Z: Array, T: Array, hidden: list[int], decay: float, rng: Rng) -> Objective:
    """A fresh network, with a decay that fades as the rows grow in number."""
    K, output = (1, "linear") if T.ndim == 1 else (T.shape[1], "softmax")
    start = Network.random([Z.shape[1], *hidden, K], rng, output=output)
    return Objective(start, Z, T, penalty=Decay(decay / len(Z)))


def _numbers_only(T: Array) -> None:
    if T.ndim > 1:
        raise ValueError("This method gives no probabilities. For classes, choose another.")
