"""Least-squares support vector machines: y = Σ αₙ K(x, xₙ) + b, from one linear system.

model = fit(X, D, RBF(sigma=1), gamma=10)
model = tune(X, D)  # σ and γ chosen by leave-one-out
classifier = fit_classifier(X, labels)

After Suykens and others, Least Squares Support Vector Machines, 2002.
"""

from lecture_lib.lssvm.classifier import Classifier, fit_classifier
from lecture_lib.lssvm.exact import fit, leave_one_out
from lecture_lib.lssvm.fixed_size import fit_fixed_size
from lecture_lib.lssvm.kernels import RBF, Kernel, Linear, Polynomial
from lecture_lib.lssvm.model import LSSVM
from lecture_lib.lssvm.products import minus_squared_distances
from lecture_lib.lssvm.tuning import Tuning, tune, tune_fixed_size

__all__ = [
    "LSSVM",
    "RBF",
    "Classifier",
    "Kernel",
    "Linear",
    "Polynomial",
    "Tuning",
    "fit",
    "fit_classifier",
    "fit_fixed_size",
    "leave_one_out",
    "minus_squared_distances",
    "tune",
    "tune_fixed_size",
]
