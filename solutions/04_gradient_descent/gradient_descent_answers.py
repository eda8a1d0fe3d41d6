import numpy as np


def look_ahead(gradient, w, v, rate, momentum):
    coasted = w + momentum * v
    landed = coasted - rate * gradient(coasted)
    return [landed, landed - w]


def epoch(w, lengths, g, previous_g):
    for i in range(len(w)):
        lengths[i] *= 1.2 if (g[i] > 0) == (previous_g[i] > 0) else 0.5
        w[i] += -lengths[i] if g[i] > 0 else lengths[i]
    return w, lengths


def damped_step(x, d, w, damping):
    """Derivatives by the complex step, and the damping as two more equations."""

    def y(w):
        return w[0] * np.exp(-w[1] * x)

    J = np.transpose([y(w + 1e-20j * unit).imag / 1e-20 for unit in np.eye(2)])
    rows = np.vstack([J, np.sqrt(damping) * np.eye(2)])
    return w + np.linalg.lstsq(rows, np.r_[d - y(w), 0, 0], rcond=None)[0]


ANSWERS = {
    "look_ahead": look_ahead,
    "epoch_bug": epoch,
    "damped_step": damped_step,
    "budget": {"momentum": 0.76, "rate": 0.22},
}

EQUIVALENT = {
    "epoch_bug": {
        "lengths * np.sign(g) → lengths / np.sign(g)": "Open: which way is downhill if g is 0.",
    },
}
