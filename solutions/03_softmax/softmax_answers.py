import numpy as np


def soften(A, T):
    return [np.exp(a - np.logaddexp.reduce(a)) for a in A / T]


def softmax_backward(Y, G):
    return [g @ (np.diag(y) - np.outer(y, y)) for y, g in zip(Y, G, strict=True)]


def one_epoch(W, X, D, order, batch_size, rate):
    for rows in np.split(order, range(batch_size, len(order), batch_size)):
        deltas = soften(X[rows] @ W, 1) - D[rows]
        W -= rate * np.mean(X[rows, :, None] * deltas[:, None], axis=0)
    return W


ANSWERS = {
    "stable": soften,
    "backward": softmax_backward,
    "epoch_bug": one_epoch,
    "threshold": {"threshold": np.float64(0.9)},
}
