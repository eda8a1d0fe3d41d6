import numpy as np


def delete_group(w, G, group):
    H, rest = np.linalg.inv(G), np.setdiff1d(range(len(w)), group)
    change = -w
    change[rest] = np.linalg.solve(H[rest][:, rest], H[rest][:, group] @ w[group])
    return (w + change).tolist(), change @ H @ change / 2


def forget(G, j, N):
    return G - G @ j[:, None] @ j[None] @ G / (j @ G @ j - N)


def damage(w, diagonal, count):
    saliencies = diagonal * w * w
    return np.where(saliencies > np.sort(saliencies)[count - 1], w, 0)


ANSWERS = {
    "group": delete_group,
    "forget": forget,
    "damage_bug": damage,
    "operation": {"deleted": 2, "first": 1.5, "second": 1.45},
}

EQUIVALENT = {
    "damage_bug": {
        **dict.fromkeys(
            ["w = w.copy() → pass", "w.copy() → w"], "Open: whether the argument may change."
        ),
        **dict.fromkeys(
            [
                "diagonal * w ** 2 / 2 → diagonal * w ** 2 * 2",
                "diagonal * w ** 2 / 2 → diagonal * w ** 2",
                "diagonal * w ** 2 / 2 → diagonal * w ** 2 / 3",
                "diagonal * w ** 2 / 2 → diagonal * w ** 2 / 1",
            ],
            "Only the order of the saliencies counts.",
        ),
    },
}
