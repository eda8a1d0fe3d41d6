import numpy as np


def rbf(X, Z, sigma):
    return [[np.exp(-np.sum(((x - z) / sigma) ** 2)) for z in Z] for x in X]


def classifier(K, d, gamma):
    inverse = np.linalg.inv(K + np.eye(len(d)) / gamma)
    b = (inverse @ d).sum() / inverse.sum()
    return b, d * (inverse @ (d - b))


def fold_errors(C, alpha, rows):
    pick = np.eye(len(C))[rows]
    return np.linalg.inv(-pick @ C @ pick.T) @ pick @ alpha


ANSWERS = {
    "kernel_bug": rbf,
    "classifier_system": classifier,
    "leave_fold_out": fold_errors,
    "tune_by_hand": {"gamma": 100, "sigma": 17.8},
}
