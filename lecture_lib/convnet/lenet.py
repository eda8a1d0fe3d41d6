"""LeNet-5, from LeCun, Bottou, Bengio and Haffner, *Gradient-based learning applied to
document recognition* (1998), and the variant that is usually given its name today.

Both read rows of 28 × 28 pixels, from 0 (paper) to 1 (ink), and give ten probabilities.
"""

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from lecture_lib._arrays import Array
from lecture_lib.backprop.activations import Activation
from lecture_lib.convnet.codes import DIGIT_CODES
from lecture_lib.convnet.convolution import Convolution
from lecture_lib.convnet.layer import Border
from lecture_lib.convnet.network import ConvNet
from lecture_lib.convnet.pooling import MaxPooling, TrainablePooling

_C3 = "012 123 234 345 045 015 0123 1234 2345 0345 0145 0125 0134 1245 0235 012345"

C3_TABLE = tuple(tuple(map(int, read)) for read in _C3.split())
"""For each of the 16 maps of layer C3, the maps of S2 that it reads."""


class ScaledTanh(Activation):
    """y = A tanh(S a), with slope (S/A)(A² − y²). The constants make f(±1) = ±1."""

    A, S = 1.7159, 2 / 3

    def __call__(self, a: ArrayLike) -> Array:
        return self.A * np.tanh(np.multiply(a, self.S))

    def slope(self, y: Array) -> Array:
        return self.S / self.A * (self.A**2 - y * y)


def lenet5(rng: np.random.Generator, *, dtype: DTypeLike = np.float32) -> ConvNet:
    """The published architecture, untrained: 60,000 weights and biases.

    C5's kernels are as large as the maps of S4, so it is the first of the dense layers, and
    F6 is the second. The paper's outputs are the squared distances from F6 to the codes; ours
    are the softmax of minus those. The paper's loss is `RubbishClass`.
    """
    f = ScaledTanh()
    layers = [
        Border(2, paper=-0.1, ink=1.175),
        Convolution(6, 5, f=f),  # C1
        TrainablePooling(2, f=f),  # S2
        Convolution(16, 5, C3_TABLE, f=f),  # C3
        TrainablePooling(2, f=f),  # S4
    ]
    return ConvNet.random(
        (28, 28), layers, [120, 84], rng, hidden=f, codes=DIGIT_CODES, dtype=dtype
    )


def modern_lenet(rng: np.random.Generator, *, dtype: DTypeLike = np.float32) -> ConvNet:
    """The variant with ReLU, max pooling, no table and no codes: 61,706 weights and biases.

    ReLU comes after the pooling. The result is the same as before it, for a quarter of the work.
    """
    layers = [
        Border(2),
        Convolution(6, 5),
        MaxPooling(2, f="relu"),
        Convolution(16, 5),
        MaxPooling(2, f="relu"),
    ]
    return ConvNet.random((28, 28), layers, [120, 84, 10], rng, dtype=dtype)
