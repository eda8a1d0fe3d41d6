"""Layered networks, under the parameter names of scikit-learn's MLPRegressor and MLPClassifier."""

from collections.abc import Sequence
from functools import partial
from math import ceil
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, one_of, positive, whole
from lecture_lib._repeats import copy_groups, without_copies
from lecture_lib.backprop import (
    Decay,
    EarlyStopping,
    Fit,
    Monitor,
    Network,
    Objective,
    adam,
    gradient_descent,
    lbfgs,
)
from lecture_lib.backprop.scaling import on_raw_data
from lecture_lib.datasets import one_hot
from lecture_lib.estimators._base import Adapter, ProbabilisticClassifier, Regressor, Seed
from lecture_lib.estimators._rows import hold_out
from lecture_lib.validation import Scaler

SOLVERS = ("auto", "lbfgs", "adam", "sgd")
MOST_ROWS_FOR_LBFGS = 5000
ALPHAS = (30, 10, 3, 1, 0.3, 0.1, 0.01, 0.001)
UNTUNED_ALPHA = 0.01
ENOUGH_HELD_OUT, MOST_SPLITS = 400, 5  # a small table is split again, to steady the choice
HOPELESS = 1.3  # past this multiple of the lowest validation error, weaker decay is not tried


class _Network(Adapter):
    def __init__(
        self,
        hidden_layer_sizes: int | Sequence[int] = (32,),
        activation: str = "tanh",
        *,
        solver: str = "auto",
        alpha: float | None = None,
        batch_size: int | str = "auto",
        learning_rate_init: float = 0.003,
        momentum: float = 0.9,
        max_iter: int = 200,
        early_stopping: bool | str = "auto",
        validation_fraction: float = 0.2,
        n_iter_no_change: int = 20,
        random_state: Seed = None,
    ) -> None:
        self.hidden_layer_sizes = hidden_layer_sizes
        self.activation = activation
        self.solver = solver
        self.alpha = alpha
        self.batch_size = batch_size
        self.learning_rate_init = learning_rate_init
        self.momentum = momentum
        self.max_iter = max_iter
        self.early_stopping = early_stopping
        self.validation_fraction = validation_fraction
        self.n_iter_no_change = n_iter_no_change
        self.random_state = random_state

    def _outputs(self, X: Array) -> Array:
        return self.network_(X)

    def _fit_network(
        self, X: Array, D: Array, rng: np.random.Generator, labels: Array | None = None
    ) -> Network:
        """A network for the scaled inputs X: a classifier, if the `labels` behind D are given."""
        self.solver_, stop_early = self._plan(len(X))
        start = Network.random(
            [X.shape[1], *np.atleast_1d(self.hidden_layer_sizes), D.shape[1]],
            rng,
            hidden="linear" if self.activation == "identity" else self.activation,
            output="linear" if labels is None else "softmax",
        )
        groups, monitor = copy_groups(X, D), None
        folds = hold_out(groups, self.validation_fraction, rng, labels)
        self.alpha_ = UNTUNED_ALPHA if self.alpha is None else self.alpha
        if folds and stop_early:
            training, held = folds[0]
            monitor = Monitor(EarlyStopping(X[held], D[held], patience=self.n_iter_no_change))
            X, D = X[training], D[training]
        elif folds and self.alpha is None:
            once = without_copies(X, D)
            best = self._best_alpha(start, X[once], D[once], rng)
            self.alpha_ = best * self._batch(len(X)) / self._batch(len(once))
        fit = self._train(start, X, D, self.alpha_, rng, monitor)
        self.n_iter_, self.loss_curve_ = fit.iterations, fit.history
        self.validation_curve_ = fit.curves.get("validation")
        return fit.network

    def _plan(self, N: int) -> tuple[str, bool]:
        """The solver, and whether to stop early."""
        one_of(self.solver, "solver", SOLVERS)
        if self.early_stopping not in ("auto", True, False):
            raise ValueError(
                f"early_stopping must be 'auto', True or False, not {self.early_stopping!r}."
            )
        solver = self.solver
        if solver == "auto":
            solver = "lbfgs" if N <= MOST_ROWS_FOR_LBFGS else "adam"
        automatic = self.early_stopping == "auto"
        return solver, solver != "lbfgs" if automatic else bool(self.early_stopping)

    def _best_alpha(
        self, start: Network, X: Array, D: Array, rng: np.random.Generator
    ) -> float:
        """The one of ALPHAS with the lowest validation error. X and D hold no copies."""
        fraction = self.validation_fraction
        labels = D.argmax(axis=1) if isinstance(self, ProbabilisticClassifier) else None
        splits = min(MOST_SPLITS, ceil(ENOUGH_HELD_OUT / (fraction * len(X))))
        folds = hold_out(np.arange(len(X)), fraction, rng, labels, splits)
        errors: list[float] = []
        for alpha in ALPHAS:
            errors.append(0)
            for training, held in folds:
                network = self._train(start, X[training], D[training], alpha, rng).network
                errors[-1] += Objective(network, X[held], D[held]).value()
            if errors[-1] > HOPELESS * min(errors):
                break
        return ALPHAS[np.argmin(errors)]

    def _batch(self, N: int) -> int:
        """The number of rows behind each step, by which scikit-learn divides alpha."""
        if self.solver_ == "lbfgs":
            return N
        size = 200 if self.batch_size == "auto" else self.batch_size
        return min(N, whole(size, "batch_size"))  # type: ignore[arg-type]

    def _train(
        self,
        start: Network,
        X: Array,
        D: Array,
        alpha: float,
        rng: np.random.Generator,
        monitor: Monitor | None = None,
    ) -> Fit:
        limit, batch = whole(self.max_iter, "max_iter"), self._batch(len(X))
        decay = Decay(positive(alpha, "alpha", or_zero=True) / batch)
        objective = Objective(start, X, D, penalty=decay)
        if self.solver_ == "lbfgs":
            return lbfgs(objective, iterations=limit, monitor=monitor)
        trainer = (
            adam
            if self.solver_ == "adam"
            else partial(gradient_descent, momentum=self.momentum)
        )
        rate = positive(self.learning_rate_init, "learning_rate_init")
        return trainer(
            objective, rate=rate, epochs=limit, batch_size=batch, rng=rng, monitor=monitor
        )


class NetworkRegressor(Regressor, _Network):
    """A layered network with linear outputs, trained on standardised inputs and targets.

    By default, up to 5,000 rows are fitted by L-BFGS with the weight decay `alpha` that does best
    on held-out rows, and larger tables by Adam with early stopping. `validation_fraction=0`
    holds nothing out. The other parameters mean what they do in `MLPRegressor`.

    After `fit`: `network_`, which works in the original units, `solver_`, `alpha_`, `n_iter_`,
    `loss_curve_` and, with early stopping, `validation_curve_`.
    """

    network_: Network

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn y, which is a vector or has a column for each output."""
        super().fit(X, y)
        self.network_ = self.network_.shaped_like(np.asarray(y))
        return self

    def _learn(self, X: Array, y: Array, rng: np.random.Generator) -> None:
        inputs, targets = Scaler.fit(X), Scaler.fit(y)
        network = self._fit_network(inputs(X), targets(y), rng)
        self.network_ = on_raw_data(network, inputs, targets)


class NetworkClassifier(ProbabilisticClassifier, _Network):
    """A layered network with softmax outputs. Its parameters are those of `NetworkRegressor`."""

    def _learn(self, X: Array, y: Array, rng: np.random.Generator) -> None:
        inputs = Scaler.fit(X)
        self.network_ = on_raw_data(self._fit_network(inputs(X), one_hot(y), rng, y), inputs)
