"""What a trainer returns: the trained network and the story of its training."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array
from lecture_lib.backprop.objective import Objective

DIVERGED = "diverged"


@dataclass(frozen=True, repr=False)
class Fit:
    """The result of training. Call it like its network.

    For a stack, every field has a leading axis of members.

    A member's curves are NaN after it has stopped. One that diverged has NaN weights and an
    infinite error, and `fit[s]` refuses to hand it out.
    """

    network: Any
    """The trained network."""
    error: Any
    """The objective's value for that network."""
    iterations: Any
    """How many epochs or iterations were made."""
    reason: Any
    """Why training ended: "limit", "converged", "diverged" or a stopping rule's reason."""
    curves: Mapping[str, Array]
    """ "training" and each watched quantity: at the start, then after every iteration."""
    evaluations: Array
    """The passes over the training set made up to each point of the curves."""
    path: Array | None
    """The weights at each point of the curves, if the monitor kept them."""
    validation_error: Any
    """The network's validation error, if `EarlyStopping` chose it."""
    _source: tuple[Objective, int | None]

    def __call__(self, X: ArrayLike) -> Array:
        return self.network(X)

    @property
    def objective(self) -> Objective:
        """The objective that was trained, starting from the trained network."""
        start, member = self._source
        return (start if member is None else start.member(member)).starting_from(
            self.network.weights
        )

    @property
    def history(self) -> Array:
        """The training curve. With mini-batches, a point is the mean over an epoch."""
        return self.curves["training"]

    @property
    def diverged(self) -> Any:
        """Whether training diverged: a flag for each member."""
        return self.reason == DIVERGED

    def __getitem__(self, s: int) -> "Fit":
        network = self.network[s]
        end = self.iterations[s] + 1
        return Fit(
            network,
            self.error[s],
            int(self.iterations[s]),
            str(self.reason[s]),
            {name: curve[s, :end] for name, curve in self.curves.items()},
            self.evaluations[s, :end],
            None if self.path is None else self.path[s, :end],
            None if self.validation_error is None else self.validation_error[s],
            (self._source[0], s),
        ).unless_diverged()

    def best(self) -> "Fit":
        """The member of a stack with the lowest error: on validation data, if it kept its best."""
        score = self.error if self.validation_error is None else self.validation_error
        return self[int(np.argmin(score))]

    def unless_diverged(self) -> "Fit":
        """This fit, or a DivergenceError if nothing in it is of use."""
        if np.all(self.diverged):
            raise DivergenceError(self)
        return self

    @staticmethod
    def stacked(fits: Sequence["Fit"], objective: Objective) -> "Fit":
        """Join the fits of single networks into the fit of this stack's objective."""
        first, length = fits[0], max(len(fit.history) for fit in fits)

        held_out = [fit.validation_error for fit in fits]

        def padded(arrays: Sequence[Any]) -> Array:
            joined = np.full((len(fits), length, *arrays[0].shape[1:]), np.nan)
            for row, array in zip(joined, arrays, strict=True):
                row[: len(array)] = array
            return joined

        return Fit(
            first.network._holding(np.array([fit.network.weights for fit in fits])),
            np.array([fit.error for fit in fits]),
            np.array([fit.iterations for fit in fits]),
            np.array([fit.reason for fit in fits]),
            {name: padded([fit.curves[name] for fit in fits]) for name in first.curves},
            padded([fit.evaluations for fit in fits]),
            None if first.path is None else padded([fit.path for fit in fits]),
            None if first.validation_error is None else np.array(held_out),
            (objective, None),
        )

    def __repr__(self) -> str:
        if self.network.stack:
            return (
                f"<Fit of {len(self.error)} networks: median error "
                f"{np.median(self.error):.4g}, {self.diverged.sum()} diverged>"
            )
        return f"<Fit: error {self.error:.4g} after {self.iterations} steps ({self.reason})>"


class DivergenceError(ValueError):
    """Training made the error grow. `fit` holds the curves, for drawing what happened."""

    def __init__(self, fit: Fit) -> None:
        super().__init__(fit)
        self.fit = fit

    def __str__(self) -> str:
        cure = "Lower the learning rate, or scale the inputs and targets to a size near 1."
        if self.fit.network.stack:
            return f"Training diverged in every member of the stack. {cure}"
        first, last = self.fit.history[[0, -1]]
        return (
            f"Training diverged: in {self.fit.iterations} steps the error went from "
            f"{first:.3g} to {last:.3g}. {cure}"
        )
