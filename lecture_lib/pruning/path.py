"""Every network that pruning passes through, and the choice among them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, positive
from lecture_lib.backprop.losses import Loss
from lecture_lib.backprop.objective import Objective


@dataclass(frozen=True)
class Pruned:
    """One network of a path. Call it like its network.

    To train it further, give `mask` to the `Objective`.
    """

    network: Any
    mask: Array
    """False for the weights that are gone."""
    step: int
    """Its place in the path."""

    def __call__(self, X: ArrayLike) -> Array:
        return self.network(X)

    @property
    def size(self) -> int:
        """The number of weights and biases that are left."""
        return int(self.mask.sum())

    def __repr__(self) -> str:
        return f"<Pruned network: {self.size} of {len(self.mask)} weights left>"


@dataclass(frozen=True, repr=False)
class PruningPath:
    """The networks of a pruning run, in the order they were made. `path[step]` is one of them."""

    networks: Any
    """A stack with one member for each step."""
    masks: Array
    """A row for each step: False for the weights that are gone."""
    errors: Array
    """The training error at each step, without penalties."""
    loss: Loss

    @classmethod
    def through(cls, steps: Sequence[Pruned], objective: Objective) -> Self:
        """Join the steps of a run that started from `objective`."""
        networks = objective.network.with_weights([step.network.weights for step in steps])
        errors = Objective(networks, objective.X, objective.D, loss=objective.loss).value()
        return cls(networks, np.array([step.mask for step in steps]), errors, objective.loss)

    @property
    def sizes(self) -> Array:
        """The number of weights and biases left at each step."""
        return self.masks.sum(axis=1)

    def errors_on(self, X: ArrayLike, D: ArrayLike) -> Array:
        """The error at each step on other data."""
        return Objective(self.networks, X, D, loss=self.loss).value()

    def best(self, X: ArrayLike, D: ArrayLike, *, tolerance: float = 0.0) -> Pruned:
        """The smallest network whose error on the validation set X, D is near the lowest.

        Near means no more than 1 + `tolerance` times as large.
        """
        errors = self.errors_on(X, D)
        slack = float(positive(tolerance, "tolerance", or_zero=True)) * abs(errors.min())
        return self.smallest(errors <= errors.min() + slack)

    def smallest(self, acceptable: ArrayLike) -> Pruned:
        """The smallest network among the steps at which `acceptable` is true."""
        flags = np.asarray(acceptable)
        if flags.dtype != bool or flags.shape != (len(self),):
            raise ValueError(
                f"acceptable must hold True or False for each of {len(self)} steps."
            )
        if not flags.any():
            raise ValueError(
                "No step is acceptable. Ask for less, or train the network further."
            )
        steps = np.flatnonzero(flags)
        return self[steps[np.argmin(self.sizes[steps])]]

    def __call__(self, X: ArrayLike) -> Array:
        """The outputs of all the networks, with the steps on the first axis."""
        return self.networks(X)

    def __len__(self) -> int:
        return len(self.masks)

    def __getitem__(self, step: int) -> Pruned:
        step = range(len(self))[step]
        return Pruned(self.networks[step], self.masks[step].copy(), step)

    def __repr__(self) -> str:
        first, last = self.sizes[[0, -1]]
        return f"<Pruning path: {len(self)} networks, from {first} weights to {last}>"
