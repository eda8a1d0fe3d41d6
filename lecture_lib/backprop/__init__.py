"""Layered networks and the ways to train them.

network = Network.random([1, 20, 1], rng)
fit = gradient_descent(Objective(network, x, d), rate=0.05, momentum=0.9, epochs=2000)
y = fit(x)

Backpropagation itself is `forward` and `backward`.
"""

from lecture_lib.backprop.activations import linear, logistic, relu, softmax, tanh
from lecture_lib.backprop.adaptive import adam, bold_driver, rprop
from lecture_lib.backprop.descent import gradient_descent, input_noise, one_cycle
from lecture_lib.backprop.differences import finite_differences
from lecture_lib.backprop.evidence import decay_by_evidence
from lecture_lib.backprop.fit import DivergenceError, Fit
from lecture_lib.backprop.losses import CrossEntropy, SquaredError
from lecture_lib.backprop.monitor import Monitor
from lecture_lib.backprop.network import Network
from lecture_lib.backprop.objective import Objective
from lecture_lib.backprop.passes import backward, forward
from lecture_lib.backprop.penalties import Absolute, Decay, Saturating
from lecture_lib.backprop.search import anneal, restarts
from lecture_lib.backprop.second_order import lbfgs, levenberg_marquardt
from lecture_lib.backprop.starts import nguyen_widrow
from lecture_lib.backprop.stopping import EarlyStopping, ErrorBelow, Plateau

__all__ = [
    "Absolute",
    "CrossEntropy",
    "Decay",
    "DivergenceError",
    "EarlyStopping",
    "ErrorBelow",
    "Fit",
    "Monitor",
    "Network",
    "Objective",
    "Plateau",
    "Saturating",
    "SquaredError",
    "adam",
    "anneal",
    "backward",
    "bold_driver",
    "decay_by_evidence",
    "finite_differences",
    "forward",
    "gradient_descent",
    "input_noise",
    "lbfgs",
    "levenberg_marquardt",
    "linear",
    "logistic",
    "nguyen_widrow",
    "one_cycle",
    "relu",
    "restarts",
    "rprop",
    "softmax",
    "tanh",
]
