"""Growth functions: the most labellings of N points. All are exact integers."""

from math import comb

from lecture_lib._arrays import whole


def phi(dimension: int, N: int) -> int:
    """Φ = Σ C(N, k) for k = 0 … dimension. By Sauer's lemma, no growth function is larger."""
    dimension, N = whole(dimension, "dimension", 0), whole(N, "N", 0)
    total = term = 1
    for k in range(min(dimension, N)):
        term = term * (N - k) // (k + 1)
        total += term
    return total


def half_line_growth(N: int) -> int:
    """For the classifiers x > θ, whose VC dimension is 1."""
    return whole(N, "N", 0) + 1


def interval_growth(N: int) -> int:
    """For the classifiers θ₁ < x < θ₂, whose VC dimension is 2."""
    return comb(whole(N, "N", 0) + 1, 2) + 1


def cover(N: int, weights: int) -> int:
    """For one threshold unit: 2 Σ C(N − 1, k) for k < weights, the bias counted (Cover, 1965).

    Any N points in general position reach this count. The VC dimension is `weights`.
    """
    weights = whole(weights, "weights")
    return 2 * phi(weights - 1, N - 1) if whole(N, "N", 0) else 1
