"""Upstart: a tree of threshold units in which daughters correct their parents (Frean, 1990)."""

from collections import deque
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, generator, labelled, two_classes, whole
from lecture_lib.growing.corners import Corners, isolate, require_learnable
from lecture_lib.growing.layers import ThresholdNetwork
from lecture_lib.growing.perceptron import fires, net_inputs, pocket


@dataclass(frozen=True, eq=False)
class Tree:
    """Units in the order of their birth; unit 0 is the output. Call it on inputs X."""

    encode: Corners
    weights: Array
    """A column for each unit, with the biases in the first row. Every unit reads the inputs."""
    parents: Array
    """The unit that each one corrects, or −1 for unit 0."""
    links: Array
    """The weight from each unit to its parent: negative to switch it off, positive for on."""
    classes: Array
    solved: bool
    """Whether growth ended with every training sample right, and not at the cap."""
    gives_columns: bool = False
    """Whether labels come as (N, 1), as the training targets did."""

    @property
    def n_units(self) -> int:
        return len(self.parents)

    @property
    def signs(self) -> Array:
        """+1 for a unit whose firing turns the output on, and −1 if it turns it off."""
        signs = np.ones(self.n_units)
        for j in range(1, self.n_units):
            signs[j] = signs[self.parents[j]] * np.sign(self.links[j])
        return signs

    def uncorrected(self, X: ArrayLike) -> Array:
        """Each unit's own output, 0 or 1, before its daughters step in: shape (N, n_units)."""
        return fires(self.encode(X), self.weights).astype(int)

    def __call__(self, X: ArrayLike) -> Array:
        a = net_inputs(self.encode(X), self.weights)
        for j in range(self.n_units - 1, 0, -1):
            a[:, self.parents[j]] += self.links[j] * (a[:, j] > 0)
        return labelled(self.classes, a[:, 0] > 0, self.gives_columns)

    def two_layer(self) -> ThresholdNetwork:
        """The same units as one hidden layer, whose output is on where Σ sign·o > ½.

        On the training samples that sum is the target. Elsewhere it may differ from the tree.
        """
        if not self.solved:
            raise ValueError("Only a finished tree has a two-layer form. Raise max_units.")
        output = np.append(self.signs.sum() - 1, self.signs)  # for hidden units that give ±1
        layers = self.weights, output[:, None]
        return ThresholdNetwork(self.encode, layers, self.classes, True, self.gives_columns)


def upstart(
    X: ArrayLike,
    d: ArrayLike,
    rng: np.random.Generator,
    *,
    max_units: int = 100,
    epochs: int = 100,
) -> Tree:
    """Train a unit, freeze it, and give it a daughter for each kind of mistake that it makes.

    One daughter must fire exactly where the parent is wrongly on, the other where it is wrongly
    off. They are grown in the same way. A unit always makes fewer mistakes than it has targets
    that are on, if need be by firing for one sample alone, so growth must end.
    """
    X, on, classes = two_classes(X, d)
    rng, max_units = generator(rng, "Upstart"), whole(max_units, "max_units")
    encode = Corners.fit(X)
    Z = encode(X)
    require_learnable(Z, on)
    weights: list[Array] = []
    parents, links = [], []
    waiting = deque([(on, -1, 0.0)])
    while waiting and len(weights) < max_units:
        wanted, parent, link = waiting.popleft()
        unit = pocket(Z, wanted, rng, epochs=epochs)
        progress = unit.mistakes < wanted.sum()
        w = unit.weights if progress else isolate(Z, int(wanted.argmax()), encode.lifted)
        a = net_inputs(Z, w)
        overrule = np.abs(a).max() + 1
        for mistaken, sign in ((a > 0) & ~wanted, -1), ((a <= 0) & wanted, 1):
            if mistaken.any():
                waiting.append((mistaken, len(weights), sign * overrule))
        weights.append(w)
        parents.append(parent)
        links.append(link)
    units = np.column_stack(weights), np.array(parents), np.array(links)
    return Tree(encode, *units, classes, solved=not waiting, gives_columns=np.ndim(d) == 2)
