"""Least-squares support vector machines with a Gaussian kernel."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib import lssvm
from lecture_lib._arrays import Array, whole
from lecture_lib._repeats import copy_groups
from lecture_lib.estimators._base import Adapter, Classifier, Regressor, Seed
from lecture_lib.estimators._rows import at_most
from lecture_lib.lssvm.kernels import one_positive
from lecture_lib.validation import Scaler

PROTOTYPES = 1000
EXACT_TO_FIT, EXACT_TO_TUNE = 3500, 1500  # rows, up to which so many prototypes save no time
ROWS_PER_PROTOTYPE = 4  # at most, while the width is being chosen


class _LSSVM(Adapter):
    def __init__(
        self,
        C: float | None = None,
        sigma: float | None = None,
        *,
        prototypes: int | None = None,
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
        unchanged = Scaler(np.zeros(X.shape[1]), np.ones(X.shape[1]))
        self.scaler_ = Scaler.fit(X) if self.standardise else unchanged
        X = self.scaler_(X)
        C = None if self.C is None else one_positive(self.C, "C")
        kernel = None if self.sigma is None else lssvm.RBF(self.sigma)
        m = PROTOTYPES if self.prototypes is None else whole(self.prototypes, "prototypes", 2)
        exact = len(X) <= (EXACT_TO_FIT if self.prototypes is None else m)

        self.tuning_ = None
        if C is None or kernel is None:
            self.tuning_ = self._tune(X, D, kernel, C, exact, m, rng)
            model = self.tuning_.model
        elif exact:
            model = lssvm.fit(X, D, kernel, C)
        else:
            model = lssvm.fit_fixed_size(X, D, kernel, C, prototypes=m, rng=rng)
        self.C_, self.sigma_ = model.gamma, model.kernel.sigma  # type: ignore[attr-defined]
        return model

    def _tune(
        self,
        X: Array,
        D: Array,
        kernel: lssvm.Kernel | None,
        C: float | None,
        exact: bool,
        m: int,
        rng: np.random.Generator,
    ) -> lssvm.Tuning:
        """Choose whichever of the kernel and C is None."""
        if exact and copy_groups(X, D).max() < max(m, EXACT_TO_TUNE):
            return lssvm.tune(X, D, kernel, C)
        tune = partial(lssvm.tune_fixed_size, gammas=C, prototypes=m, rng=rng)
        if kernel is None and len(X) > ROWS_PER_PROTOTYPE * m:
            some = at_most(ROWS_PER_PROTOTYPE * m, np.arange(len(X)), rng)
            kernel = tune(X[some], D[some]).model.kernel
        return tune(X, D, kernel)


class LSSVMRegressor(Regressor, _LSSVM):
    """An LS-SVM with the kernel exp(−‖x − z‖²/sigma²), on standardised inputs.

    A larger `C`, the γ of `lecture_lib.lssvm`, follows the data more closely. Whichever of `C`
    and `sigma` is None is tuned by leave-one-out. A table with more rows than `prototypes` gets
    the fixed-size form, with units on that many random rows. By default the model is exact where
    that is quicker than 1,000 prototypes: up to 3,500 rows, or 1,500 if it must be tuned.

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
