"""The search applied to polynomial order and to hidden units."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, finite, matrix, same_samples, whole
from lecture_lib.backprop import Fit, Objective, nguyen_widrow
from lecture_lib.backprop.evidence import decay_by_evidence
from lecture_lib.backprop.scaling import on_raw_data
from lecture_lib.polynomial import UnevenInputsError, fit_polynomial
from lecture_lib.snrf.graph import Graph
from lecture_lib.snrf.rows import outliers
from lecture_lib.snrf.search import Candidate, Selection, select
from lecture_lib.validation import Scaler

HIDDEN_UNITS = (1, 2, 3, 4, 6, 8, 11, 16, 22)


def select_order(
    x: ArrayLike,
    d: ArrayLike,
    *,
    max_order: int = 20,
    alpha: float = 0.05,
    rule: str = "default",
    look_ahead: int | None = None,
    keep_outliers: bool = False,
) -> Selection:
    """The polynomial of the lowest order that leaves no signal; see `select`.

    The default rule looks two orders ahead, as a symmetric function needs every second one.
    Gross `outliers` are left out, unless `keep_outliers` or the lecture's rule.
    """
    x, d, wild = _sound_rows(x, d, keep_outliers or rule == "lecture")
    highest = min(whole(max_order, "max_order", 0), len(np.unique(x)) - 1)
    try:
        full = fit_polynomial(x, d, highest)
    except UnevenInputsError as error:
        full = fit_polynomial(x, d, error.highest_order)
    basis = full.basis(x)
    found = select(
        x,
        d,
        lambda order: Candidate(full.truncated(order), basis[:, : order + 1]),
        range(full.order + 1),
        alpha=alpha,
        rule=rule,
        look_ahead=2 * (rule == "default") if look_ahead is None else look_ahead,
    )
    return replace(found, outliers=wild, outliers_kept=False) if wild else found


def select_hidden_units(
    X: ArrayLike,
    D: ArrayLike,
    rng: np.random.Generator,
    *,
    sizes: Iterable[int | Sequence[int]] = HIDDEN_UNITS,
    alpha: float = 0.05,
    rule: str = "default",
    graph: Graph | None = None,
    train: Callable[[Objective], Fit] | None = None,
    keep_outliers: bool = False,
) -> Selection:
    """The smallest tanh network that leaves no signal; see `select` and `network_candidate`.

    A size is a number of hidden units, or a tuple of them for several layers. To classify, give
    0/1 or one-hot targets. Gross `outliers` are left out, unless `keep_outliers`, the lecture's
    rule, or a `graph`, which is built for all the rows.
    """
    X, D, wild = _sound_rows(X, D, keep_outliers or rule == "lecture" or graph is not None)

    def fit(size: int | Sequence[int]) -> Candidate:
        return network_candidate(X, D, size, rng, train)

    found = select(X, D, fit, sizes, alpha=alpha, rule=rule, graph=graph)
    return replace(found, outliers=wild, outliers_kept=False) if wild else found


def network_candidate(
    X: ArrayLike,
    D: ArrayLike,
    size: int | Sequence[int],
    rng: np.random.Generator,
    train: Callable[[Objective], Fit] | None = None,
) -> Candidate:
    """A network of this size, trained on scaled data, that takes and gives the original units.

    Unless `train` is given, it is trained by `decay_by_evidence`, which keeps a network that is
    too large from running wild. Directions that the decay holds back do not count as fitted.
    """
    given, X, D = D, matrix(X, "X"), matrix(D, "D")
    inputs, targets = Scaler.fit(X), Scaler.fit(D)
    inputs = Scaler(inputs.mean, 2 * inputs.scale)  # most inputs then lie within ±1
    start = nguyen_widrow([X.shape[1], *np.atleast_1d(size), D.shape[1]], rng)
    objective = Objective(start, inputs(X), targets(D))
    fit, nu = (train(objective), 0.0) if train else decay_by_evidence(objective)
    J = fit.objective.jacobian()
    curvature, axes = np.linalg.eigh(J.T @ J / len(X))
    fitted = J @ axes[:, curvature > max(nu, 1e-12 * curvature[-1])]
    network = on_raw_data(fit.network, inputs, targets).shaped_like(given)
    return Candidate(network, fitted.reshape(*D.shape, fitted.shape[1]))


def _sound_rows(X: ArrayLike, D: ArrayLike, keep: bool) -> tuple[Array, Array, tuple[int, ...]]:
    """X and D without their outliers, and the numbers of those."""
    X, D = finite(X, "X"), finite(D, "D")
    same_samples(X=len(matrix(X, "X")), D=len(matrix(D, "D")))
    wild = [] if keep else outliers(X, D).tolist()
    return np.delete(X, wild, axis=0), np.delete(D, wild, axis=0), tuple(wild)
