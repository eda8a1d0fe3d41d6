"""Least-squares support vector machines with a Gaussian kernel."""

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib import lssvm
from lecture_lib._arrays import Array, positive, whole
from lecture_lib._repeats import without_copies
from lecture_lib.estimators._base import Adapter, Classifier, Regressor, Seed
from lecture_lib.estimators._rows import at_most
from lecture_lib.validation import Scaler

ROWS_PER_PROTOTYPE = 4  # at most, while the width is being chosen


class _LSSVM(Adapter):
    def __init__(
        self,
        C: float | None = None,
        sigma: float | None = None,
        *,
        prototypes: int = 1000,
        standardise: bool = True,
        random_state: Seed = None,
    ) -> None:
        self.C = C
        self.sigma = sigma
        self.prototypes = prototypes
        self.standardise = standardise
        self.random_state = random_state

    def _fit_model(self, X: Array, D: Array, rng: np.random.Generator) -> lssvm.LSSVM:
        """The model for the targets D. It reads inputs that have been through `scaler_`."""
        m = whole(self.prototypes, "prototypes", 2)
        unchanged = Scaler(np.zeros(X.shape[1]), np.ones(X.shape[1]))
        self.scaler_ = Scaler.fit(X) if self.standardise else unchanged
        X = self.scaler_(X)
        self.C_, self.sigma_ = self._settings(X, D, rng)
        kernel = lssvm.RBF(self.sigma_)
        if len(X) <= m:
            return lssvm.fit(X, D, kernel, self.C_)
        return lssvm.fit_fixed_size(X, D, kernel, self.C_, prototypes=m, rng=rng)

    def _settings(self, X: Array, D: Array, rng: np.random.Generator) -> tuple[float, float]:
        """C and sigma, as given or by leave-one-out."""
        self.tuning_ = None
        C = None if self.C is None else float(positive(self.C, "C"))
        if C is not None and self.sigma is not None:
            return C, self.sigma
        rows = without_copies(X, D)
        repeats = len(X) / len(rows)  # repeating every row is the same as multiplying C

        def tune(rows: Array, kernel: lssvm.Kernel | None) -> lssvm.Tuning:
            problem = X[rows], D[rows], kernel, None if C is None else C * repeats
            if len(rows) <= self.prototypes:
                return lssvm.tune(*problem)
            return lssvm.tune_fixed_size(*problem, prototypes=self.prototypes, rng=rng)

        if self.sigma is not None:
            self.tuning_ = tune(rows, lssvm.RBF(self.sigma))
        else:
            some = at_most(ROWS_PER_PROTOTYPE * self.prototypes, rows, rng)
            self.tuning_ = tune(some, None)
            if C is None and len(some) < len(rows):
                self.tuning_ = tune(rows, self.tuning_.model.kernel)
        best = self.tuning_.model
        return C or best.gamma / repeats, best.kernel.sigma  # type: ignore[attr-defined]


class LSSVMRegressor(Regressor, _LSSVM):
    """An LS-SVM with the kernel exp(−‖x − z‖²/sigma²), on standardised inputs.

    A larger `C`, the γ of `lecture_lib.lssvm`, follows the data more closely. Whichever of `C`
    and `sigma` is None is tuned by leave-one-out. A table with more rows than `prototypes` gets
    the fixed-size form, with units on that many random rows.

    After `fit`: `C_`, `sigma_`, `tuning_` (None if nothing was tuned), and `model_`, which works
    between `scaler_` and `target_scaler_`.
    """

    def _learn(self, X: Array, y: Array, rng: np.random.Generator) -> None:
        self.target_scaler_ = Scaler.fit(y)
        self.model_ = self._fit_model(X, self.target_scaler_(y), rng)

    def _outputs(self, X: Array) -> Array:
        return self.target_scaler_.undo(self.model_(self.scaler_(X)))


class LSSVMClassifier(Classifier, _LSSVM):
    """An LS-SVM for each class against the rest. Its parameters are those of `LSSVMRegressor`."""

    def decision_function(self, X: ArrayLike) -> Array:
        """A score for each class, or for two classes one that is positive for the second."""
        X = self._checked(X)
        return self.model_(self.scaler_(X))

    def _learn(self, X: Array, y: Array, rng: np.random.Generator) -> None:
        self.model_ = lssvm.fit_classifier(X, y, self._fit_model, rng=rng).model

    def _outputs(self, X: Array) -> Array:
        scores = self.model_(self.scaler_(X))
        return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
