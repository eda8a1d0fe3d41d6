"""The test: do neighbouring residuals agree more than noise would?"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, matrix, one_of, proper_fraction, same_samples
from lecture_lib._repeats import without_copies
from lecture_lib.snrf.graph import Graph, chain, multiscale, nearest
from lecture_lib.snrf.null import directions, moments, sign_flip_null

RULES = ("default", "gaussian", "lecture")
MANY_INPUTS = 10
SECOND_LOOK = 0.1  # the share of alpha that goes to the closest neighbours alone
EXACT = 1e-10  # residuals this small, relative to the targets, are rounding


def as_snrf(r: ArrayLike) -> Any:
    """Signal energy over noise energy, r / (1 − r). It is infinite from r = 1 on."""
    r = np.asarray(r, dtype=float)
    return np.divide(r, 1 - r, out=np.full(r.shape, np.inf), where=r < 1)[()]


@dataclass(frozen=True)
class SNRFTest:
    """The outcome. With several outputs, it describes the one with the clearest signal."""

    r: float
    """The signal's share of the residual energy. Decisions use it, as it has no pole."""
    threshold: float
    """The r above which signal is left."""
    p_value: float
    """The probability that noise alone agrees this well with its neighbours."""
    p_overfitted: float
    """The probability that noise disagrees this much: small when noise has been fitted."""
    exact_fit: bool = False
    output: int = 0
    cautions: tuple[str, ...] = ()

    @property
    def snrf(self) -> float:
        return float(as_snrf(self.r))

    @property
    def signal_left(self) -> bool:
        """False means that no signal was found. It does not mean that nothing is overfitted."""
        return bool(self.r > self.threshold)


def snrf_test(
    x: ArrayLike | Graph,
    residuals: ArrayLike,
    *,
    alpha: float = 0.05,
    rule: str = "default",
    fitted: ArrayLike | None = None,
    targets: ArrayLike | None = None,
) -> SNRFTest:
    """Test whether the residuals at the inputs x hold any smooth signal.

    x is (N,) or (N, inputs), in any order and units, or a `Graph` built from it. The residuals
    are (N,) or (N, outputs); a classifier's are its probabilities minus the 0/1 targets. On
    independent noise, `signal_left` is true a share `alpha` of the time.

    rule="default" uses the `multiscale` graph, and allows for noise of unequal size.
    rule="gaussian" assumes white Gaussian noise. rule="lecture" uses `chain` or `nearest`, and
    the fixed threshold SNRF = 1.7/√N whatever `alpha` and `fitted` are.

    Training residuals look cleaner than they are. To allow for that, pass as `fitted` the
    model's basis functions or Jacobian, (N, p) or (N, outputs, p). Pass the `targets` to have
    residuals that are mere rounding recognised as an exact fit.
    """
    e = matrix(residuals, "residuals")
    D = e if targets is None else matrix(targets, "targets")
    return Tester(x, D, alpha, rule)(e, fitted)


class Tester:
    """The test, made ready for one data set, so that any number of models can take it."""

    def __init__(self, x: ArrayLike | Graph, D: Array, alpha: float, rule: str) -> None:
        one_of(rule, "rule", RULES)
        self.alpha, self.rule, self.shape = proper_fraction(alpha, "alpha"), rule, D.shape
        self.rounding = EXACT * np.abs(D).max(axis=0)
        X = x if isinstance(x, Graph) else matrix(x, "x")
        same_samples(x=len(X), residuals=len(D))
        if isinstance(X, Graph):
            self.rows, self.graph = np.arange(len(X)), X
        else:
            self.rows = without_copies(X, D)
            lectures_graph = chain if X.shape[1] == 1 else nearest
            self.graph = (lectures_graph if rule == "lecture" else multiscale)(X[self.rows])
        self.cautions: tuple[str, ...] = ()
        if copies := len(D) - len(self.rows):
            self.cautions += (f"{copies} rows were copies of others, and were left out.",)
        if self.graph.n_inputs > MANY_INPUTS:
            self.cautions += (
                f"With {self.graph.n_inputs} inputs no neighbour is near: signal may be missed.",
            )

    def __call__(self, e: Array, fitted: ArrayLike | None = None) -> SNRFTest:
        if e.shape != self.shape:
            raise ValueError(f"The residuals have shape {e.shape}, the targets {self.shape}.")
        inexact = np.flatnonzero(np.abs(e).max(axis=0) > self.rounding)
        if not inexact.size:
            return SNRFTest(0, np.inf, 1, 1, exact_fit=True, cautions=self.cautions)
        if fitted is not None and self.rule != "lecture":
            fitted = np.atleast_1d(fitted)
            same_samples(residuals=len(e), fitted=len(fitted))
            Q = directions(fitted[self.rows], len(self.rows), e.shape[1])
        else:
            Q = directions(None, len(self.rows), e.shape[1])

        # K outputs are K chances of a false alarm, so each is held to a stricter level (Šidák).
        K = len(inexact)
        level = 1 - (1 - self.alpha) ** (1 / K)
        tests = [self._one_output(e[self.rows], Q, int(k), level) for k in inexact]
        clearest = min(tests, key=lambda test: (not test.signal_left, test.p_value))
        with np.errstate(divide="ignore"):
            lowest = [clearest.p_value, min(test.p_overfitted for test in tests)]
            p_value, p_overfitted = -np.expm1(K * np.log1p(-np.array(lowest)))
        return replace(clearest, p_value=float(p_value), p_overfitted=float(p_overfitted))

    def _one_output(self, e: Array, Q: Array, k: int, level: float) -> SNRFTest:
        closest = self.graph.closest
        if closest is None or self.rule == "lecture":
            return self._on(self.graph, e, Q, k, level)
        # Wide neighbourhoods average away a wave of under ten samples, however strong it is.
        # So the closest neighbours get a second look, and a share of the false alarms.
        looks = []
        for graph, share in ((self.graph, 1 - SECOND_LOOK), (closest, SECOND_LOOK)):
            test = self._on(graph, e, Q, k, share * level)
            looks.append(replace(test, p_value=min(1, test.p_value / share)))
            if test.signal_left and test.p_value < 1e-6:  # nothing more to find out
                break
        telling = next((test for test in looks if test.signal_left), looks[0])
        return replace(telling, p_value=min(test.p_value for test in looks))

    def _on(self, graph: Graph, e: Array, Q: Array, k: int, level: float) -> SNRFTest:
        null = (
            sign_flip_null(graph, e, Q, k)
            if self.rule == "default"
            else moments(graph, Q[:, k])
        )
        fixed = 1.7 / np.sqrt(len(graph))
        threshold = fixed / (1 + fixed) if self.rule == "lecture" else null.threshold(level)
        r = graph.r(e[:, k])
        p = null.p_value(r)
        return SNRFTest(r, float(threshold), p, 1 - p, output=k, cautions=self.cautions)
