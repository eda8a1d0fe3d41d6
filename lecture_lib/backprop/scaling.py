"""Networks need data of a size near 1: notice when they lack it, and undo a scaling."""

from typing import Protocol

import numpy as np
import scipy

from lecture_lib._arrays import Array, with_ones
from lecture_lib.backprop.activations import softmax
from lecture_lib.backprop.fit import Fit
from lecture_lib.backprop.losses import CrossEntropy, SquaredError
from lecture_lib.backprop.network import Network
from lecture_lib.backprop.objective import Objective


class Scaling(Protocol):
    """z = (x − mean) / scale for each column, such as a `validation.Scaler`."""

    @property
    def mean(self) -> Array: ...

    @property
    def scale(self) -> Array: ...

    @property
    def divisor(self) -> Array: ...


def on_raw_data(network: Network, inputs: Scaling, targets: Scaling | None = None) -> Network:
    """A network that was trained on scaled data, rewritten to work in the original units.

    Scaled `targets` can be undone only by a linear output.
    """
    w = network.weights.copy()
    layers = network.split(w)
    W, b = layers[0]
    W /= inputs.divisor[:, None]
    b -= inputs.mean @ W
    if targets is not None:
        W, b = layers[-1]
        W *= targets.scale
        b[...] = b * targets.scale + targets.mean
    return network.with_weights(w)


def unless_stalled(fit: Fit, objective: Objective) -> Fit:
    """The fit, or a ValueError if the data's units have kept it from learning."""
    pruned = objective.mask is not None  # which explains a poor fit well enough
    if fit.reason not in ("limit", "converged") or not fit.iterations or pruned:
        return fit
    cause = _out_of_scale(objective)
    if cause and _has_learnt_little(fit, objective):
        raise ValueError(
            f"Training has learnt little or nothing, and {cause}. Scale the inputs and targets "
            "to a size near 1, for example with validation.Scaler."
        )
    return fit


def _out_of_scale(objective: Objective) -> str:
    X, D = objective.X, objective.D
    sizes = np.sqrt(np.einsum("ni,ni->i", X, X) / len(X))
    if sizes.max() > 20:
        return f"column {sizes.argmax()} of X has values of about {sizes.max():.4g}"
    if 0 < (spread := np.ptp(X, axis=0).max()) < 1e-3:
        return f"the inputs vary by only {spread:.2g}"
    if (size := np.sqrt(np.mean(D**2))) > 100:
        return f"the targets have values of about {size:.4g}"
    if 0 < (spread := np.ptp(D, axis=0).max()) < 1e-3:
        return f"the targets vary by only {spread:.2g}"
    return ""


def _has_learnt_little(fit: Fit, objective: Objective) -> bool:
    """Is it hardly better than a constant, or much worse than a straight line?"""
    X, D = objective.X, objective.D
    error, mean = Objective(fit.network, X, D, loss=objective.loss).value(), D.mean(axis=0)
    if isinstance(objective.loss, SquaredError):
        A = with_ones(X - X.mean(axis=0))
        line = np.sum((A @ np.linalg.lstsq(A, D)[0] - D) ** 2) / (2 * len(D))
        constant = D.var(axis=0).sum() / 2
        return bool(constant and error > min(0.9 * constant, 2 * line + 0.05 * constant))
    if type(objective.loss) is CrossEntropy:
        shares = mean if objective.network.output == softmax else np.r_[mean, 1 - mean]
        return bool(error > 0.9 * scipy.special.entr(shares).sum() > 0)
    return False
