import itertools

import numpy as np


def neighbour_weights(distances, q):
    raw = (distances + 1e-30) ** -q
    return raw / raw.sum(axis=1)[:, None]


def grow(train, sizes, threshold, tries):
    fits = 0
    for H, _ in itertools.product(sizes, range(tries)):
        fits += 1
        if train(H) < threshold:
            break
    return [H, fits]


def equal_share(X, e, M):
    Z = X / X.std(axis=0)
    squares = np.sum((Z[:, None] - Z) ** 2, axis=-1)
    np.fill_diagonal(squares, np.inf)
    return e @ e[squares.argsort(axis=1)[:, :M]].mean(axis=1) / np.sum(e**2)


ANSWERS = {
    "neighbour_weights": neighbour_weights,
    "grow": grow,
    "neighbour_bug": equal_share,
    "both_signals": {"q": 2.0, "M": 20},
}

EQUIVALENT = {
    "neighbour_weights": {
        "row == 0 → row <= 0": "No distance is negative.",
        "row == 0 → row <= 0 (2)": "No distance is negative.",
        "1 / row ** q → 2 / row ** q": "The row is then divided by its sum.",
        "np.array(weights) → weights": "A list of rows holds the same numbers.",
    },
    "neighbour_bug": dict.fromkeys(
        [
            "X - X.mean(axis=0) → X + X.mean(axis=0)",
            "X - X.mean(axis=0) → X",
            "X.mean(axis=0) → X.sum(axis=0)",
            "X.mean(axis=0) → X.mean()",
        ],
        "Shifting all the samples alike changes no distance.",
    ),
}
