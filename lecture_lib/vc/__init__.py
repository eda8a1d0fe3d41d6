"""Vapnik-Chervonenkis theory: count the labellings that a family of classifiers can produce,
and turn the count into a bound on the gap between training error and true error.

N counts samples, `dimension` is a VC dimension, and `risk` is the chance that a bound fails.
"""

from lecture_lib.vc.bounds import (
    hoeffding_gap,
    hoeffding_samples,
    uniform_bound,
    uniform_gap,
    uniform_samples,
)
from lecture_lib.vc.growth import cover, half_line_growth, interval_growth, phi
from lecture_lib.vc.labellings import (
    entropy,
    half_line_labellings,
    half_space_labellings,
    interval_labellings,
)
from lecture_lib.vc.networks import (
    least_network_dimension,
    network_dimension,
    network_log_growth,
    network_samples,
)
from lecture_lib.vc.separation import separable, separator

__all__ = [
    "cover",
    "entropy",
    "half_line_growth",
    "half_line_labellings",
    "half_space_labellings",
    "hoeffding_gap",
    "hoeffding_samples",
    "interval_growth",
    "interval_labellings",
    "least_network_dimension",
    "network_dimension",
    "network_log_growth",
    "network_samples",
    "phi",
    "separable",
    "separator",
    "uniform_bound",
    "uniform_gap",
    "uniform_samples",
]
