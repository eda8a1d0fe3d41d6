from math import hypot

import numpy as np


def decay_step(w, v, g, is_bias, eta, mu, nu):
    g[~is_bias] += nu * w[~is_bias]
    v *= mu
    v -= eta * g
    return [w + v, v]


def shrink_rows(W, amount):
    return [row * (1 - amount / max(hypot(*row), amount)) for row in W]


def noisy_fit(X, d, sigmas):
    extra_rows = np.diag(sigmas) * len(X) ** 0.5
    return np.linalg.lstsq(np.vstack([X, extra_rows]), np.r_[d, 0 * sigmas])[0]


ANSWERS = {
    "decay_step": decay_step,
    "shrink_rows": shrink_rows,
    "noisy_sensors": noisy_fit,
    "both_penalties": {"absolute": 0.25, "decay": 0.2},
}

EQUIVALENT = {
    "shrink_rows": {
        "length > amount → length >= amount": "A row of that length becomes zero either way.",
    },
}
