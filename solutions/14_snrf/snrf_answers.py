import numpy as np


def snrf_with_gap(x, e, gap):
    e = [residual for _, residual in sorted(zip(x, e, strict=True))]
    noise = sum((e[n] - e[n - gap]) ** 2 for n in range(len(e))) / 2
    return np.dot(e, e) / noise - 1


def flip_threshold(e, signs, alpha):
    products = np.abs(e * np.roll(e, -1))
    shares = [products @ (row * np.roll(row, -1)) / np.sum(e**2) for row in signs]
    return np.percentile(shares, 100 * (1 - alpha))


def choose_order(r, N):
    passing = (order for order, share in enumerate(r) if share < 1.7 / (N**0.5 + 1.7))
    return next(passing, len(r) - 1)


ANSWERS = {
    "with_gap": snrf_with_gap,
    "flip_threshold": flip_threshold,
    "choice_bug": choose_order,
    "stretch": {"power": 0.45, "order": 4},
}

EQUIVALENT = {
    "choice_bug": {
        "range(len(r)) → range(len(r) - 1)": "The highest order is returned, pass or fail.",
        "r[order] / (1 - r[order]) < 1.7 / np.sqrt(N) → "
        "r[order] / (1 - r[order]) <= 1.7 / np.sqrt(N)": "Open: rounding would decide a tie.",
    },
}
