"""The signal-to-noise ratio figure: is there anything left to learn in the residuals?

After Liu, Starzyk and Zhu, Optimized approximation algorithm in neural networks without
overfitting, 2008. The formulas are reconstructed from the words of Starzyk's lecture. The
lecture's rule is `rule="lecture"`; the default is a calibrated version of it.
"""

from lecture_lib.snrf.graph import Graph, chain, multiscale, nearest, neighbour_graph
from lecture_lib.snrf.models import network_candidate, select_hidden_units, select_order
from lecture_lib.snrf.null import (
    Null,
    gaussian_moments,
    gaussian_null,
    monte_carlo,
    sign_flip_null,
)
from lecture_lib.snrf.rows import outliers
from lecture_lib.snrf.search import Candidate, Selection, select
from lecture_lib.snrf.statistic import SNRFTest, as_snrf, snrf_test
from lecture_lib.snrf.stopping import NoSignalLeft, select_iterations

__all__ = [
    "Candidate",
    "Graph",
    "NoSignalLeft",
    "Null",
    "SNRFTest",
    "Selection",
    "as_snrf",
    "chain",
    "gaussian_moments",
    "gaussian_null",
    "monte_carlo",
    "multiscale",
    "nearest",
    "neighbour_graph",
    "network_candidate",
    "outliers",
    "select",
    "select_hidden_units",
    "select_iterations",
    "select_order",
    "sign_flip_null",
    "snrf_test",
]
