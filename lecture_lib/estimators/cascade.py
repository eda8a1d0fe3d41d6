"""A classifier that adds its hidden units one by one."""

from functools import partial

import numpy as np

from lecture_lib._arrays import Array
from lecture_lib._repeats import one_of_each, without_copies
from lecture_lib.estimators._base import ProbabilisticClassifier, Seed
from lecture_lib.estimators._rows import at_most, hold_out
from lecture_lib.growing import cascade_classifier

SEARCH_ROWS = 10_000


class CascadeClassifier(ProbabilisticClassifier):
    """Cascade-Correlation; see `lecture_lib.growing.cascade_classifier` for the parameters.

    A first run holds out `validation_fraction` of the rows, to choose the number of units and
    the `ridge`. A network of that size is then grown on all the rows. With
    `validation_fraction=0` there is one run, which goes on until every row is learnt or
    `max_units` is reached: right for noise-free problems only.

    After `fit`: `network_`, `n_hidden_`, and `growth_`, the run that chose the size.
    """

    def __init__(
        self,
        max_units: int = 40,
        *,
        validation_fraction: float = 0.2,
        patience: int = 8,
        pool: int = 8,
        steps: int = 150,
        unit: str = "tanh",
        ridge: float | None = None,
        random_state: Seed = None,
    ) -> None:
        self.max_units = max_units
        self.validation_fraction = validation_fraction
        self.patience = patience
        self.pool = pool
        self.steps = steps
        self.unit = unit
        self.ridge = ridge
        self.random_state = random_state

    def _learn(self, X: Array, y: Array, rng: np.random.Generator) -> None:
        grow = partial(
            cascade_classifier,
            rng=rng,
            max_units=self.max_units,
            patience=self.patience,
            pool=self.pool,
            steps=self.steps,
            unit=self.unit,
            ridge=self.ridge,
        )
        once = without_copies(X, y)
        rows = np.union1d(at_most(SEARCH_ROWS, once, rng), one_of_each(y))  # every class
        if folds := hold_out(rows, self.validation_fraction, rng, y[rows]):
            training, held = (rows[part] for part in folds[0])
            self.growth_ = grow(X[training], y[training], validation=(X[held], y[held]))
            units = self.growth_.n_units
            ridge = self.ridge or self.growth_.ridges[units] * len(X) / len(once)
            self.network_ = grow(X, y, max_units=units, ridge=ridge).network
        else:
            self.growth_ = grow(X, y)
            self.network_ = self.growth_.network
        self.n_hidden_ = self.network_.n_units

    def _outputs(self, X: Array) -> Array:
        return self.network_.probabilities(X)
