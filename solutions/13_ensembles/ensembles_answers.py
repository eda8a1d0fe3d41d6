import numpy as np
from scipy.stats import norm


def best_share(y1, y2, d):
    first, second, apart = (np.mean(e**2) for e in (y1 - d, y2 - d, y1 - y2))
    return min(1, max(0, 0.5 + (second - first) / (2 * apart)))


def out_of_bag_vote(labels, rows):
    tally = np.zeros((labels.shape[1], labels.max() + 1))
    for said, seen in zip(labels, rows, strict=True):
        for n in set(range(len(said))) - set(seen):
            tally[n, said[n]] += 1
    return np.where(tally.any(axis=1), tally.argmax(axis=1), -1)


def responsibilities(pi, Y, d, sigmas):
    joint = (pi * norm.pdf(d[:, None], Y, sigmas)).T
    return (joint / sum(joint)).T


ANSWERS = {
    "best_share": best_share,
    "out_of_bag_vote": out_of_bag_vote,
    "responsibility_bug": responsibilities,
    "small_bags": {"members": 55, "draws": 30},
}
