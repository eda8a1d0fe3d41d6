"""Layers of threshold units, and the Tiling algorithm that grows them (Mézard and Nadal, 1989)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, generator, labelled, two_classes, whole
from lecture_lib._repeats import group_numbers
from lecture_lib.growing.corners import Corners, isolate, require_learnable
from lecture_lib.growing.perceptron import fires, pocket


@dataclass(frozen=True, eq=False)
class ThresholdNetwork:
    """Layers of units that give ±1, each reading the layer below. Call it on inputs X."""

    encode: Corners
    layers: tuple[Array, ...]
    """A matrix for each layer, with a column for each unit and the biases in the first row."""
    classes: Array
    solved: bool
    """Whether growth ended with every training sample right, and not at the cap."""
    gives_columns: bool = False
    """Whether labels come as (N, 1), as the training targets did."""

    @property
    def widths(self) -> tuple[int, ...]:
        """The units in each layer, the output included."""
        return tuple(W.shape[1] for W in self.layers)

    def activities(self, X: ArrayLike) -> list[Array]:
        """The (N, units) activities of each layer."""
        below = [self.encode(X)]
        for W in self.layers:
            below.append(_code(below[-1], W))
        return below[1:]

    def __call__(self, X: ArrayLike) -> Array:
        return labelled(self.classes, self.activities(X)[-1][:, 0] > 0, self.gives_columns)


def tiling(
    X: ArrayLike,
    d: ArrayLike,
    rng: np.random.Generator,
    *,
    max_units: int = 100,
    epochs: int = 100,
) -> ThresholdNetwork:
    """Add layers until the first unit of one, its master, gets every target right.

    Ancillary units join a master until the layer is faithful: samples with the same code have
    the same target. The next master can then make fewer mistakes, so growth must end. If it
    would take more than `max_units`, the last master becomes the output.
    """
    X, on, classes = two_classes(X, d)
    rng, spare = generator(rng, "Tiling"), whole(max_units, "max_units")
    encode = Corners.fit(X)
    Z, lifted = encode(X), encode.lifted
    require_learnable(Z, on)
    layers: list[Array] = []
    master = pocket(Z, on, rng, epochs=epochs)
    while master.mistakes:
        W = _faithful_layer(Z, on, master.weights, lifted, spare - 1, rng, epochs)
        if W is None:
            break
        layers.append(W)
        Z, lifted, spare = _code(Z, W), False, spare - W.shape[1]
        to_beat = master.mistakes
        master = pocket(Z, on, rng, epochs=epochs)
        if master.mistakes >= to_beat:
            master = pocket(Z, on, rng, epochs=epochs, start=better_master(Z, on))
    layers.append(master.weights[:, None])
    solved = master.mistakes == 0
    return ThresholdNetwork(encode, tuple(layers), classes, solved, np.ndim(d) == 2)


def better_master(codes: Array, on: Array) -> Array:
    """Weights that copy the master in column 0 of faithful codes, but mend one of its mistakes.

    The bias and the other units outvote the master only if all match the code that it got wrong.
    """
    wrong = codes[np.argmax((codes[:, 0] > 0) != on)]
    w = -wrong[0] * np.append(1, wrong) / (len(wrong) - 1)
    w[1] = 1
    return w


def _faithful_layer(
    Z: Array,
    on: Array,
    master: Array,
    lifted: bool,
    max_units: int,
    rng: np.random.Generator,
    epochs: int,
) -> Array | None:
    """The master and its ancillary units, or None if they would be too many."""
    W = master[:, None]
    while (group := _smallest_mixed_group(_code(Z, W), on)) is not None:
        if W.shape[1] >= max_units:
            return None
        w = pocket(Z[group], on[group], rng, epochs=epochs).weights
        if len(np.unique(fires(Z[group], w))) == 1:
            w = isolate(Z, group[0], lifted)
        W = np.column_stack([W, w])
    return W


def _smallest_mixed_group(codes: Array, on: Array) -> Array | None:
    """The rows of the smallest group that shares a code but not a target."""
    group = group_numbers(codes)
    sizes, positives = np.bincount(group), np.bincount(group, on)
    mixed = np.flatnonzero((positives > 0) & (positives < sizes))
    return np.flatnonzero(group == mixed[sizes[mixed].argmin()]) if len(mixed) else None


def _code(Z: Array, W: Array) -> Array:
    return np.where(fires(Z, W), 1.0, -1.0)
