"""Skeletonization (Mozer and Smolensky, 1989): pruning whole inputs or hidden units.

Layer 0 is the inputs, and layer 1 the first hidden layer. Units are judged by the absolute
error E = (1/N) Σ |y − d|, whatever the loss, because its slope does not vanish at a good fit.
"""

from collections.abc import Callable

import numpy as np

from lecture_lib._arrays import Array, whole
from lecture_lib.backprop import Fit, Network, Objective, backward, forward
from lecture_lib.pruning._checks import objective_of, trained_objective
from lecture_lib.pruning.path import Pruned, PruningPath
from lecture_lib.pruning.retraining import Retrain, cut, surviving


def relevance(objective: Fit | Objective, layer: int = 1) -> Array:
    """For each unit of the layer, E without the unit minus E with it. One pass for each."""
    objective = objective_of(objective)
    network = _layered(objective, layer)

    def error(w: Array) -> float:
        return np.abs(objective.residuals(w)).sum() / objective.n_samples

    w, units = network.weights, range(network.sizes[layer])
    return np.array([error(w * _without(network, layer, unit)) for unit in units]) - error(w)


def estimated_relevance(objective: Fit | Objective, layer: int = 1) -> Array:
    """−∂E/∂α, where α = 1 is a gate on the unit's output. One backward pass serves all units.

    The gate scales the weights that leave the unit, so ∂E/∂α = Σ_j w_j ∂E/∂w_j over those.
    This suits targets at the ends of the outputs' range. With noisy, real-valued targets the
    errors have both signs and the estimate is near zero for every unit.
    """
    objective = objective_of(objective)
    network = _layered(objective, layer)
    activities, a = forward(network.layers, objective.X, network.hidden)
    Y, slope = network.output.with_slope(a)
    delta = np.sign(Y - objective.D) * slope / objective.n_samples
    slopes, _ = backward(network.layers, activities, delta, network.hidden)
    (W, _), (dE_dW, _) = network.layers[layer], slopes[layer]
    return -np.sum(W * dE_dW, axis=1)


def skeletonize(
    objective: Fit | Objective,
    layer: int = 1,
    *,
    retrain: Retrain = 15,
    keep: int = 1,
    score: Callable[[Objective, int], Array] = relevance,
) -> PruningPath:
    """Delete the least relevant unit of a trained network and retrain, until `keep` are left.

    The paper's score is `estimated_relevance`, smoothed over the epochs of training. Here the
    score is taken once for each deletion, and by default it is the exact one.
    """
    objective = trained_objective(objective)
    network, mask = _layered(objective, layer), surviving(objective)
    units = np.flatnonzero(network.split(mask)[layer][0].any(axis=1)).tolist()
    if whole(keep, "keep") > len(units):
        raise ValueError(f"keep is {keep}, but layer {layer} has only {len(units)} units.")
    steps = [Pruned(network, mask, 0)]
    while len(units) > keep:
        unit = units.pop(np.argmin(score(objective, layer)[units]))
        mask = mask & _without(network, layer, unit)
        objective = cut(objective, objective.network.weights, mask, retrain)
        steps.append(Pruned(objective.network, mask, len(steps)))
    return PruningPath.through(steps, objective)


def _without(network: Network, layer: int, unit: int) -> Array:
    """A mask that is False for every weight into or out of one unit."""
    mask = np.ones(network.n_weights, dtype=bool)
    parts = network.split(mask)
    parts[layer][0][unit] = False
    if layer > 0:
        W, b = parts[layer - 1]
        W[:, unit] = b[unit] = False
    return mask


def _layered(objective: Objective, layer: int) -> Network:
    network = objective.network
    if not isinstance(network, Network):
        raise ValueError("Only a fully connected Network has units to delete. Use prune.")
    if whole(layer, "layer", 0) > len(network.sizes) - 2:
        raise ValueError(
            f"layer must be from 0 (the inputs) to {len(network.sizes) - 2}, not {layer}."
        )
    return network
