import numpy as np

from lecture_lib.backprop import logistic


def hidden_delta(delta_above, W, h):
    a = np.log(np.expm1(h))
    return np.einsum("nj,ij,ni->ni", delta_above, W, logistic(a))


def shortcut(X, D, *weights):
    """Imaginary nudges: exact to rounding, and with no backward pass to share a mistake."""

    def E(W1, W2, W3):
        h = np.tanh(X @ W1)
        return np.sum(((h + np.tanh(h @ W2)) @ W3 - D) ** 2) / (2 * len(X))

    slopes = [np.zeros(W.shape) for W in weights]
    for layer, dW in enumerate(slopes):
        for place in np.ndindex(dW.shape):
            nudged = [W.astype(complex) for W in weights]
            nudged[layer][place] += 1e-30j
            dW[place] = E(*nudged).imag / 1e-30
    return slopes


def step(X, D, W1, b1, W2, b2, rate):
    new = [W1.copy(), b1.copy(), W2.copy(), b2.copy()]
    for x, d in zip(X, D, strict=True):
        a = x @ W1 + b1
        e = np.tanh(a) @ W2 + b2 - d
        delta = W2 @ e / np.cosh(a) ** 2
        slopes = np.outer(x, delta), delta, np.outer(np.tanh(a), e), e
        for weights, slope in zip(new, slopes, strict=True):
            weights -= rate * slope / len(X)
    return new


ANSWERS = {
    "hidden_delta": hidden_delta,
    "shortcut": shortcut,
    "step_bug": step,
    "deep_signal": {"hidden": "tanh", "scale": 0.562},
}
