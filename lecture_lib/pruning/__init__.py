"""Train a network that is too large, then take away what it does not need.

path = prune(fit, "surgeon", retrain=15)
small = path.best(X_validation, d_validation)
y = small(X)
"""

from lecture_lib.pruning.deletion import Deletion, ShrinkingInverse, damage, magnitude, surgeon
from lecture_lib.pruning.hessian import curvature, inverse, recursive_inverse
from lecture_lib.pruning.path import Pruned, PruningPath
from lecture_lib.pruning.units import estimated_relevance, relevance, skeletonize
from lecture_lib.pruning.weights import eliminate, prune

__all__ = [
    "Deletion",
    "Pruned",
    "PruningPath",
    "ShrinkingInverse",
    "curvature",
    "damage",
    "eliminate",
    "estimated_relevance",
    "inverse",
    "magnitude",
    "prune",
    "recursive_inverse",
    "relevance",
    "skeletonize",
    "surgeon",
]
