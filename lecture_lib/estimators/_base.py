"""scikit-learn's side of every estimator: checking the data, numbering classes, seeding."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from lecture_lib._arrays import Array, matrix, numbered

Seed = int | np.random.RandomState | np.random.Generator | None


class Adapter(BaseEstimator, ABC):  # type: ignore[misc]
    random_state: Seed

    @abstractmethod
    def _learn(self, X: Array, y: Array, rng: np.random.Generator) -> None:
        """Fit checked inputs to a matrix of targets, or to a vector of class numbers."""

    @abstractmethod
    def _outputs(self, X: Array) -> Array:
        """For checked inputs: the predicted targets, or a column of scores for each class."""

    def _checked(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, dtype=np.float64)

    def _examples(self, X: Any, y: Any, **options: Any) -> tuple[Array, Array]:
        """The checked training data. Checking takes longer than fitting a small LS-SVM."""
        plain = _plainly_fine(X, y)
        return validate_data(
            self,
            X,
            y,
            skip_check_array=plain,
            dtype=np.float64,
            ensure_min_samples=2,
            **options,
        )

    def _generator(self) -> np.random.Generator:
        if isinstance(self.random_state, np.random.Generator):
            return self.random_state
        return np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))


class Regressor(RegressorMixin, Adapter):  # type: ignore[misc]
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn y, which is a vector or has a column for each output."""
        inputs, targets = self._examples(X, y, multi_output=True)
        self._learn(inputs, matrix(targets, "y"), self._generator())
        self._target_shape = targets.shape[1:]
        return self

    def predict(self, X: ArrayLike) -> Array:
        """The outputs, in the units and the form that y had."""
        return self._outputs(self._checked(X)).reshape(-1, *self._target_shape)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags


class Classifier(ClassifierMixin, Adapter):  # type: ignore[misc]
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn the labels y, which may be whole numbers or text."""
        inputs, labels = self._examples(X, y)
        check_classification_targets(labels)
        classes, numbers = numbered(labels, "y")
        if len(classes) < 2:
            raise ValueError("y has only one class; a classifier needs at least two.")
        self._learn(inputs, numbers, self._generator())
        self.classes_ = classes
        return self

    def predict(self, X: ArrayLike) -> Array:
        """The label with the highest score."""
        scores = self._outputs(self._checked(X))
        return self.classes_[scores.argmax(axis=1)]


class ProbabilisticClassifier(Classifier):
    def predict_proba(self, X: ArrayLike) -> Array:
        """The probability of each of `classes_`, with a row for each sample."""
        return self._outputs(self._checked(X))


def _plainly_fine(X: object, y: object) -> bool:
    """Whether these are already a finite matrix of floats and a matching vector of numbers."""
    if type(X) is not np.ndarray or type(y) is not np.ndarray:
        return False
    shaped = X.ndim == 2 and X.size > 0 and len(X) > 1 and y.shape == (len(X),)
    typed = X.dtype == np.float64 and y.dtype.kind in "biuf"
    return bool(shaped and typed and np.isfinite(X).all() and np.isfinite(y).all())
