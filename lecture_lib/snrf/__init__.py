"""The signal-to-noise ratio figure: is there anything left to learn in the residuals?

After Liu, Starzyk and Zhu, Optimized approximation algorithm in neural networks without
overfitting, 2008. The formulas are reconstructed from the words of Starzyk's lecture. The
lecture's rule is `rule="lecture"`; the default is a calibrated version of it.
"""

from lecture_lib.snrf.graph import Graph, chain, multiscale, nearest
from lecture_lib.snrf.models import network_candidate, select_hidden_units, select_order
from lecture_lib.snrf.null import gaussian_null, monte_carlo
from lecture_lib.snrf.search import Candidate, Selection, select
from lecture_lib.snrf.statistic import SNRFTest, as_snrf, snrf_test
from lecture_lib.snrf.stopping import NoSignalLeft, select_iterations

__all__ = [
    "Candidate",
    "Graph",
    "NoSignalLeft",
    "SNRFTest",
    "Selection",
    "as_snrf",
    "chain",
    "gaussian_null",
    "monte_carlo",
    "multiscale",
    "nearest",
    "network_candidate",
    "select",
    "select_hidden_units",
    "select_iterations",
    "select_order",
    "snrf_test",
]
