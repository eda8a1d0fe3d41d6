"""A network that is enlarged until its residuals look like noise."""

import warnings
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from lecture_lib import snrf
from lecture_lib._arrays import Array, proper_fraction, whole
from lecture_lib.estimators._base import Regressor, Seed
from lecture_lib.estimators._rows import at_most
from lecture_lib.snrf.graph import TooFewSamplesError
from lecture_lib.snrf.models import HIDDEN_UNITS
from lecture_lib.snrf.rows import without_copies
from lecture_lib.snrf.search import about_outliers

FEWEST_TO_TEST = 6
MOST_WEIGHTS = 1000  # in the default sizes; a step's time grows as their square or faster
LARGEST_JACOBIAN = 50_000_000  # numbers, in the final training of a large table


class SNRFRegressor(Regressor):
    """The smallest tanh network whose training residuals hold no signal. Nothing is held out.

    `sizes` are the numbers of hidden units to try in turn, by default 1 to 22, and `significance`
    is the level of the test. The search uses at most `search_rows` random rows; the size that it
    finds is then trained on the whole table. Rows with grossly wrong targets (`snrf.outliers`)
    are left out with a warning, unless `keep_outliers`.

    After `fit`: `network_`, which works in the original units, `n_hidden_`, `stopped_`, the
    row numbers `outliers_`, the `trace_` of steps (each with `size`, `mse`, `test` and `model`),
    and the whole `selection_`.
    """

    def __init__(
        self,
        sizes: Sequence[int] | None = None,
        *,
        significance: float = 0.05,
        search_rows: int = 5000,
        keep_outliers: bool = False,
        random_state: Seed = None,
    ) -> None:
        self.sizes = sizes
        self.significance = significance
        self.search_rows = search_rows
        self.keep_outliers = keep_outliers
        self.random_state = random_state

    def _learn(self, X: Array, y: Array, rng: np.random.Generator) -> None:
        per_unit = X.shape[1] + 1 + y.shape[1]
        affordable = [H for H in HIDDEN_UNITS if H == 1 or H * per_unit <= MOST_WEIGHTS]
        sizes = affordable if self.sizes is None else [whole(H, "A size") for H in self.sizes]
        if not sizes:
            raise ValueError("sizes is empty; give at least one size to try, or None.")
        proper_fraction(self.significance, "significance")
        limit = whole(self.search_rows, "search_rows", FEWEST_TO_TEST)

        self.outliers_ = np.zeros(0, int) if self.keep_outliers else snrf.outliers(X, y)
        if self.outliers_.size:
            warnings.warn(about_outliers(self.outliers_, kept=False), stacklevel=3)
        X, y = np.delete(X, self.outliers_, axis=0), np.delete(y, self.outliers_, axis=0)
        rows = (
            at_most(limit, without_copies(X, y), rng) if len(X) > limit else np.arange(len(X))
        )

        self.selection_ = found = self._search(X[rows], y[rows], sizes, rng)
        self.trace_ = found.trace if found else ()
        self.stopped_ = bool(found and found.stopped)
        self.n_hidden_ = found.size if found else sizes[0]
        if found and len(rows) == len(X):
            self.network_ = found.model
        else:
            room = LARGEST_JACOBIAN // (self.n_hidden_ * per_unit * y.shape[1])
            rows = at_most(max(room, limit), np.arange(len(X)), rng)
            self.network_ = snrf.network_candidate(X[rows], y[rows], self.n_hidden_, rng).model

    def _search(
        self, X: Array, y: Array, sizes: list[int], rng: np.random.Generator
    ) -> snrf.Selection | None:
        with suppress(TooFewSamplesError):
            return snrf.select_hidden_units(
                X, y, rng, sizes=sizes, alpha=self.significance, keep_outliers=True
            )
        warnings.warn(
            "There are too few different rows to test the residuals, so the first size is used.",
            stacklevel=4,
        )
        return None

    def _outputs(self, X: Array) -> Array:
        return self.network_(X)
