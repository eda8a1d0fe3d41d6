import numpy as np


def weighted_solve(A, a, g, nu):
    N, P = A.shape
    rows = np.vstack([np.diag(g) @ A / np.sqrt(N), np.sqrt(nu) * np.eye(P)])
    return np.linalg.pinv(rows) @ np.r_[g * a / np.sqrt(N), np.zeros(P)]


def fit_softplus_layer(A, D):
    columns = []
    for d in D.T:
        g = -np.expm1(-d)
        columns.append(np.linalg.solve(A.T * g**2 @ A, A.T * g**2 @ (d + np.log(g))))
    return np.transpose(columns)


def nearest(h, V, b, D):
    return [
        row + V @ np.linalg.solve(V.T @ V, d - b - row @ V) for row, d in zip(h, D, strict=True)
    ]


ANSWERS = {
    "weighted_solve": weighted_solve,
    "softplus_bug": fit_softplus_layer,
    "nearest": nearest,
    "three_turns": {"nu": 1e-9, "scale": 3.16},
}

EQUIVALENT = {
    "softplus_bug": {
        "1 / (1 + np.exp(-a)) → 2 / (1 + np.exp(-a))": "Both sides are doubled.",
    },
}
