"""Bounds on the gap between training error and true error. `risk` is the chance that one fails."""

from math import ceil, exp, log, sqrt

from lecture_lib._arrays import proper_fraction, whole
from lecture_lib.vc.growth import phi


def hoeffding_gap(N: int, risk: float = 0.05) -> float:
    """The ε at which 2 exp(−2ε²N) = risk. It holds for one classifier, fixed in advance."""
    return sqrt(log(2 / proper_fraction(risk, "risk")) / (2 * whole(N, "N")))


def hoeffding_samples(epsilon: float, risk: float = 0.05) -> int:
    """The fewest samples for which `hoeffding_gap` is at most ε."""
    return ceil((hoeffding_gap(1, risk) / proper_fraction(epsilon, "epsilon")) ** 2)


def uniform_bound(N: int, dimension: int, epsilon: float) -> float:
    """Pr(some classifier has a gap above ε) ≤ 4 Φ(dimension, 2N) exp(−ε²N/8), and at most 1.

    The theorem needs N ≥ 2/ε². With fewer samples the formula is above 1 anyway.
    """
    exponent = _log_count(N, dimension) - proper_fraction(epsilon, "epsilon") ** 2 * N / 8
    return exp(min(exponent, 0))


def uniform_gap(N: int, dimension: int, risk: float = 0.05) -> float:
    """The ε at which the uniform bound equals `risk`. Above 1 it promises nothing."""
    return sqrt(8 * (_log_count(N, dimension) - log(proper_fraction(risk, "risk"))) / N)


def uniform_samples(dimension: int, epsilon: float, risk: float = 0.05) -> int:
    """The fewest samples for which the uniform bound is at most `risk`."""
    epsilon, N = proper_fraction(epsilon, "epsilon"), 1
    # Each pass asks what the count at the present N would need. It rises to the answer.
    while (needed := ceil(N * (uniform_gap(N, dimension, risk) / epsilon) ** 2)) > N:
        N = needed
    return N


def _log_count(N: int, dimension: int) -> float:
    return log(4 * phi(dimension, 2 * whole(N, "N")))
