import numpy as np


def input_gradient(X, D, layers):
    (W, b), *above = layers
    if not above:
        return (X @ W + b - D) @ W.T
    a = X @ W + b
    return (input_gradient(np.tanh(a), D, above) / np.cosh(a) ** 2) @ W.T


def absorb(W, b, mean, scale):
    new_W = np.diag(1 / scale) @ W
    return [new_W, b - mean @ new_W]


def bending(X, U, b, v):
    a = X @ U + b
    bends = np.einsum("nj,ij,ij,j->ni", np.sinh(a) / np.cosh(a) ** 3, U, U, v)
    return 2 * np.linalg.norm(bends) ** 2 / len(X)


ANSWERS = {
    "input_gradient": input_gradient,
    "absorb": absorb,
    "bend_bug": bending,
    "crash": {"points": 60, "nu": 9e-5},
}

EQUIVALENT = {
    "bend_bug": {"-2 → 2": "The bends are squared."},
}
