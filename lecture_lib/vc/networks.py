"""Networks of threshold units (Baum and Haussler, 1989). `units` includes the output."""

from math import ceil, e, floor, log, log2

from lecture_lib._arrays import proper_fraction, whole


def network_log_growth(N: int, weights: int, units: int) -> float:
    """log₂ of their bound (units·e·N / weights)^weights, for N ≥ weights."""
    weights, units = _network(weights, units)
    return weights * log2(units * e * whole(N, "N", weights) / weights)


def network_dimension(weights: int, units: int) -> int:
    """The VC dimension is at most 2·weights·log₂(e·units)."""
    weights, units = _network(weights, units)
    return floor(2 * weights * log2(e * units))


def least_network_dimension(inputs: int, hidden: int) -> int:
    """With one hidden layer, the VC dimension is at least 2⌊hidden/2⌋·inputs."""
    return 2 * (whole(hidden, "hidden") // 2) * whole(inputs, "inputs")


def network_samples(weights: int, units: int, epsilon: float) -> int:
    """N = (32·weights/ε) ln(32·units/ε), for ε ≤ ½.

    With that many samples, a training error of at most ε/2 means a true error of at most ε,
    with a risk of at most 8 exp(−1.5·weights).
    """
    weights, units = _network(weights, units)
    if proper_fraction(epsilon, "epsilon") > 0.5:
        raise ValueError(f"The theorem needs epsilon to be at most 0.5, not {epsilon:g}.")
    return ceil(32 * weights / epsilon * log(32 * units / epsilon))


def _network(weights: int, units: int) -> tuple[int, int]:
    return whole(weights, "weights", whole(units, "units", 2)), int(units)
