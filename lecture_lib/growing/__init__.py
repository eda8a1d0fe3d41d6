"""Networks that add units until they fit.

growth = cascade_classifier(X, labels, rng, validation=(X_held, labels_held))
predicted = growth(X_new)
"""

from lecture_lib.growing.candidates import covariance_score
from lecture_lib.growing.cascade import Cascade, Growth
from lecture_lib.growing.correlation import cascade_classifier, cascade_regressor
from lecture_lib.growing.layers import ThresholdNetwork, tiling
from lecture_lib.growing.perceptron import Pocket, pocket
from lecture_lib.growing.tree import Tree, upstart

__all__ = [
    "Cascade",
    "Growth",
    "Pocket",
    "ThresholdNetwork",
    "Tree",
    "cascade_classifier",
    "cascade_regressor",
    "covariance_score",
    "pocket",
    "tiling",
    "upstart",
]
