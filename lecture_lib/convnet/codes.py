"""Radial basis function (RBF) outputs: each class has a fixed code, and the nearest wins."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from lecture_lib._arrays import Array, positive
from lecture_lib.backprop.activations import Activation, softmax
from lecture_lib.backprop.losses import CrossEntropy
from lecture_lib.backprop.model import Passes

_DRAWING = """
    ..###.. ...##.. .#####. ######. .....#. ####### ...###. ####### .#####. .#####.
    .##.##. ..###.. ##...## .....## ....##. ##..... ..##... .....## ##...## ##...##
    ##...## .####.. .....## .....## ...###. ##..... .##.... .....## ##...## ##...##
    ##...## ...##.. .....## ....##. ..####. ##..... ##..... ....##. ##...## ##...##
    ##...## ...##.. ....##. ...##.. .##.##. #####.. ##..... ....##. .##.##. ##...##
    ##...## ...##.. ...##.. ..####. ##..##. ....##. ######. ...##.. ..###.. .######
    ##...## ...##.. ..##... .....## ##..##. .....## ##...## ...##.. .##.##. .....##
    ##...## ...##.. .##.... .....## ####### .....## ##...## ..##... ##...## .....##
    ##...## ...##.. ##..... .....## ####### .....## ##...## ..##... ##...## .....##
    ##...## ...##.. ##..... .....## ....##. .....## ##...## .##.... ##...## ....##.
    .##.##. ...##.. ####### ##...## ....##. ##..##. ##...## .##.... ##...## ...##..
    ..###.. .###### ####### .#####. ....##. .####.. .#####. .##.... .#####. .###...
"""

DIGIT_CODES = np.array(
    [
        [1.0 if dot == "#" else -1.0 for dot in "".join(_DRAWING.split()[k::10])]
        for k in range(10)
    ]
)
"""(10, 84): each digit drawn in ±1 on 12 rows of 7. The drawings are ours, not the paper's."""
DIGIT_CODES.flags.writeable = False


@dataclass
class CodePasses:
    """Further output units, on top of a network whose last units are `hidden`, with activities h.

        a_k = −‖h − c_k‖²,   ∂E/∂h = 2 Σ_k δ_k (c_k − h)

    The minus sign makes the nearest code c_k give the largest output, as in other networks.
    """

    below: Passes
    hidden: Activation
    codes: Array

    def forward(self, X: Array) -> Array:
        self.h = self.hidden(self.below.forward(X))
        gaps = self.h[:, None] - self.codes
        return -np.vecdot(gaps, gaps)

    def backward(self, delta: Array) -> Array:
        return self.below.backward(self._sent_back(delta))

    def per_sample(self, delta: Array, out: Array) -> None:
        self.below.per_sample(self._sent_back(delta), out)

    def _sent_back(self, delta: Array) -> Array:
        dh = 2 * (delta @ self.codes - delta.sum(axis=1, keepdims=True) * self.h)
        return dh * self.hidden.slope(self.h)


class RubbishClass(CrossEntropy):
    """The loss of LeCun et al. (1998), for RBF outputs at squared distances s = −a:

        E = mean of  s_correct + log(exp(−j) + Σ_k exp(−s_k))

    It is cross-entropy with one more class, "rubbish", always at the squared distance j > 0.
    So the right code must not only be the nearest, but also come nearer than j.
    """

    def __init__(self, j: float) -> None:
        super().__init__(softmax)
        self.j = float(positive(j, "j"))

    def __call__(self, a: Array, D: Array, N: int) -> tuple[Any, Array]:
        log_y = a - np.logaddexp(-self.j, scipy.special.logsumexp(a, -1, keepdims=True))
        return -(D * log_y).sum(axis=(-2, -1)) / N, (np.exp(log_y) - D) / N
