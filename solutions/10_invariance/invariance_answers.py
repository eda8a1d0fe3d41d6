import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def feature_map(maps, kernels, b):
    return b + np.tensordot(sliding_window_view(maps, kernels.shape)[0], kernels, 3)


def kernel_gradient(image, delta):
    rows, columns = delta.shape
    k = range(len(image) - rows + 1)
    return [[np.vdot(image[i : i + rows, j : j + columns], delta) for j in k] for i in k]


def pool_backward(h, delta):
    rows, columns = delta.shape
    blocks = h.reshape(rows, 2, columns, 2).swapaxes(1, 2).reshape(rows, columns, 4)
    shares = np.eye(4)[blocks.argmax(axis=2)] * delta[..., None]
    return shares.reshape(rows, columns, 2, 2).swapaxes(1, 2).reshape(h.shape)


ANSWERS = {
    "second_layer": feature_map,
    "kernel_gradient": kernel_gradient,
    "pooling_bug": pool_backward,
    "detector": {"falling": 0.4, "rising": -0.3, "b": -0.5},
}

EQUIVALENT = {
    "second_layer": {"kernels.shape[1] → kernels.shape[2]": "Kernels are square."},
    "pooling_bug": {
        "np.ndindex(2, 2) → islice(np.ndindex(2, 2), 4)": "A block has four units.",
        "np.ndindex(2, 2) → np.ndindex(3, 2)": "The winner ends the loop before a third row.",
        "block[i, j] == block.max() → block[i, j] >= block.max()": "None exceeds the largest.",
    },
}
