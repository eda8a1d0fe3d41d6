"""Grow a model until its training residuals look like noise."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, finite, matrix, whole
from lecture_lib.snrf.graph import Graph, TooFewSamplesError, neighbour_graph
from lecture_lib.snrf.rows import named, outliers
from lecture_lib.snrf.statistic import SNRFTest, snrf_test


@dataclass(frozen=True)
class Candidate:
    """A trained model, with the directions that it has fitted (see `snrf_test`)."""

    model: Any
    fitted: Array | None = None

    def __call__(self, X: ArrayLike) -> Any:
        return self.model(X)


@dataclass(frozen=True)
class Step:
    """One model that the search tried."""

    size: Any
    model: Any
    mse: float
    test: SNRFTest


@dataclass(frozen=True, repr=False)
class Selection:
    """The chosen step and the whole trace. Call it as you would its `model`.

    `sizes`, `mse`, `r` and `thresholds` list the trace.
    """

    chosen: Step
    trace: tuple[Step, ...]
    outliers: tuple[int, ...] = ()
    """The rows whose targets are grossly wrong."""
    outliers_kept: bool = True
    """Whether the models were fitted to those rows too."""

    def __call__(self, X: ArrayLike) -> Any:
        return self.model(X)

    @property
    def model(self) -> Any:
        return self.chosen.model

    @property
    def size(self) -> Any:
        return self.chosen.size

    @property
    def stopped(self) -> bool:
        """Whether any model left no signal. If none did, the last one is chosen."""
        return not all(step.test.signal_left for step in self.trace)

    @property
    def cautions(self) -> tuple[str, ...]:
        unfinished = (
            "Signal was left at every size: the model needs to be larger, or the noise of "
            "neighbouring samples is not independent."
        )
        cautions = self.chosen.test.cautions + (() if self.stopped else (unfinished,))
        return (about_outliers(self.outliers, self.outliers_kept),) * bool(
            self.outliers
        ) + cautions

    @property
    def sizes(self) -> list[Any]:
        return [step.size for step in self.trace]

    @property
    def mse(self) -> Array:
        return np.array([step.mse for step in self.trace])

    @property
    def r(self) -> Array:
        return np.array([step.test.r for step in self.trace])

    @property
    def thresholds(self) -> Array:
        return np.array([step.test.threshold for step in self.trace])

    def __repr__(self) -> str:
        return (
            " ".join([f"<Size {self.size}, after {len(self.trace)} fits.", *self.cautions])
            + ">"
        )


def about_outliers(rows: ArrayLike, kept: bool) -> str:
    """The caution that names a search's outliers."""
    return f"The targets are grossly out of line at {named(rows)}, " + (
        "and may have spoilt the fits. Correct or remove them."
        if kept
        else "and were left out. Correct them, or pass keep_outliers=True if they are real."
    )


def select(
    X: ArrayLike,
    D: ArrayLike,
    fit: Callable[[Any], Candidate | Callable[[Array], ArrayLike]],
    sizes: Iterable[Any],
    *,
    alpha: float = 0.05,
    rule: str = "default",
    graph: Graph | None = None,
    look_ahead: int = 0,
) -> Selection:
    """Try `fit(size)` for each of the growing `sizes`, until a model leaves no signal.

    `fit` trains on all of X and D, and returns a model or a `Candidate`. `graph` replaces the
    rule's own, as `chain(times)` would for a time series. `outliers` are named but kept, since
    `fit` has seen them.

    The test looks in every direction at once, so it can miss a faint signal that the next few
    sizes would remove. The search can therefore try `look_ahead` more, and move on to one that
    lowers the error by more than fitting noise would (an F-test at level `alpha`). That suits
    nested linear models only: a new hidden unit picks its own direction, and would pass by chance.
    """
    X, D, look_ahead = finite(X, "X"), matrix(D, "D"), whole(look_ahead, "look_ahead", 0)
    wild = tuple(outliers(X.reshape(len(X), -1) if X.ndim > 2 else X, D).tolist())
    graph = neighbour_graph(X if graph is None else graph, D, rule)
    rows = slice(None) if graph.counted is None else graph.counted
    test_of = partial(snrf_test, graph, alpha=alpha, rule=rule, targets=D, keep_outliers=True)
    trace: list[Step] = []
    chosen, chosen_energy, chosen_freedom, since_chosen = None, np.zeros(0), 0, 0
    for size in sizes:
        candidate = made if isinstance(made := fit(size), Candidate) else Candidate(made)
        if look_ahead and candidate.fitted is None:
            raise ValueError("look_ahead needs fit to return Candidate(model, fitted).")
        Y = matrix(candidate.model(X), "The model's output")
        if Y.shape != D.shape:
            raise ValueError(f"The model gave shape {Y.shape} for targets of shape {D.shape}.")
        try:
            test = test_of(Y - D, fitted=candidate.fitted)
        except TooFewSamplesError:
            if trace:
                break
            raise
        trace.append(Step(size, candidate.model, float(np.mean((Y - D) ** 2)), test))

        energy = np.sum((Y - D)[rows] ** 2, axis=0)
        freedom = len(graph) * D.shape[1] - _count(candidate.fitted, D.shape[1])
        if chosen is None:
            better = not test.signal_left
        else:
            better = _chance_of_gain(chosen_energy, chosen_freedom, energy, freedom) < alpha
        since_chosen += 1
        if better:
            chosen, chosen_energy, chosen_freedom, since_chosen = trace[-1], energy, freedom, 0
        if chosen and (since_chosen == look_ahead or chosen.test.exact_fit):
            break
    if not trace:
        raise ValueError("sizes is empty; give at least one size to try.")
    return Selection(chosen or trace[-1], tuple(trace), wild)


def _count(fitted: Array | None, K: int) -> int:
    """How many directions were fitted in all the K outputs."""
    return 0 if fitted is None else fitted.shape[-1] * (1 if fitted.ndim == 3 else K)


def _chance_of_gain(before: Array, freedom_before: int, after: Array, freedom: int) -> float:
    """The probability that the extra directions would remove this much energy from pure noise."""
    extra = max(1, freedom_before - freedom)
    with np.errstate(all="ignore"):  # each output counts relative to its own noise
        gain = np.nanmean(before / after) - 1
    return float(scipy.special.fdtrc(extra, freedom, max(0, gain) * freedom / extra))
