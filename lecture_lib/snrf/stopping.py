"""The test as a rule for when to stop training."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecture_lib.backprop import Monitor, Objective, levenberg_marquardt
from lecture_lib.backprop.monitor import Run
from lecture_lib.snrf.graph import Graph, neighbour_graph
from lecture_lib.snrf.rows import named, outliers
from lecture_lib.snrf.search import Selection, Step
from lecture_lib.snrf.statistic import snrf_test


@dataclass(frozen=True)
class NoSignalLeft:
    """A stopping rule for any trainer: stop once the training residuals hold no signal.

    The first iterations to pass a 5% test are still far from the best, so the default level is
    one half: training goes on until the residuals agree less than noise typically does.
    The run gains the curve "r". Gross `outliers` would hide the signal and stop it at once, so
    they are refused, unless `keep_outliers` or the lecture's rule.
    """

    alpha: float = 0.5
    rule: str = "default"
    graph: Graph | None = None
    on_step: Callable[[Step], None] | None = None
    keep_outliers: bool = False
    reason = "no signal left"

    def start(self, run: Run) -> Callable[[], Any]:
        objective = run.objective
        if (wild := _outliers(objective)) and not (
            self.keep_outliers or self.rule == "lecture"
        ):
            raise ValueError(
                f"The targets are grossly out of line at {named(wild)}, which would hide the "
                "signal. Correct or remove them, or pass keep_outliers=True if they are real."
            )
        X, D = objective.X, objective.D
        graph = neighbour_graph(X if self.graph is None else self.graph, D, self.rule)
        signal_left = True

        def r(network: Any) -> float:
            nonlocal signal_left
            e = network(X).reshape(D.shape) - D
            if not np.isfinite(e).all():  # the monitor is about to report divergence
                return np.nan
            test = snrf_test(
                graph, e, alpha=self.alpha, rule=self.rule, targets=D, keep_outliers=True
            )
            signal_left = test.signal_left
            if self.on_step:
                self.on_step(Step(len(run.curves["r"]), network, float(np.mean(e**2)), test))
            return test.r

        run.watch("r", r)
        return lambda: not signal_left


def select_iterations(
    objective: Objective,
    *,
    iterations: int = 200,
    alpha: float = NoSignalLeft.alpha,
    rule: str = "default",
    keep_outliers: bool = False,
) -> Selection:
    """Train by Levenberg-Marquardt until `NoSignalLeft`. A step's size is its iteration.

    Gross `outliers` are named, and left out unless `keep_outliers` or the lecture's rule.
    """
    wild = _outliers(objective)
    if not (kept := keep_outliers or rule == "lecture" or not wild):
        objective = objective.without(wild)
    trace: list[Step] = []
    monitor = Monitor(NoSignalLeft(alpha, rule, on_step=trace.append, keep_outliers=True))
    levenberg_marquardt(objective, iterations=iterations, monitor=monitor)
    return Selection(trace[-1], tuple(trace), tuple(wild), kept)


def _outliers(objective: Objective) -> list[int]:
    if objective.network.stack:
        raise ValueError("NoSignalLeft takes a single network. Train the members one by one.")
    return outliers(objective.X, objective.D).tolist()
