import numpy as np
from scipy.ndimage import gaussian_filter


def code_loss(h, codes, labels):
    gaps = [row - codes[label] for row, label in zip(h, labels, strict=True)]
    return np.mean([gap @ gap for gap in gaps]), [gap * 2 / len(h) for gap in gaps]


def read_between(image, r, c):
    tents = np.maximum(0, 1 - np.abs(np.arange(len(image)) - [[r], [c]]))
    return tents[0] @ image @ tents[1]


def elastic(noise, alpha, sigma):
    return [2 * alpha * gaussian_filter(each - 0.5, sigma, mode="constant") for each in noise]


ANSWERS = {
    "code_loss": code_loss,
    "bilinear": read_between,
    "field_bug": elastic,
    "forger": {"alpha": 96, "sigma": 7},
}
