"""A network in which each hidden unit reads the inputs and all the units before it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, inputs, labelled, whole, with_ones
from lecture_lib.growing.candidates import UNITS
from lecture_lib.growing.outputs import log_probabilities
from lecture_lib.validation import Scaler


@dataclass(frozen=True, eq=False)
class Cascade:
    """Call it on inputs X for their labels or, in regression, for the outputs."""

    scaler: Scaler
    unit: str
    hidden: tuple[Array, ...]
    """Each unit's bias, its weights from the scaled inputs, and those from earlier units."""
    output: Array
    """Rows in the same order, and a column for each output; or a vector, like the targets."""
    classes: Array | None
    """The labels, sorted; None in regression."""
    gives_columns: bool = False
    """Whether labels come as (N, 1), as the training targets did."""

    @property
    def n_inputs(self) -> int:
        return len(self.scaler.mean)

    @property
    def n_units(self) -> int:
        return len(self.hidden)

    @property
    def n_weights(self) -> int:
        return sum(w.size for w in self.hidden) + self.output.size

    def features(self, X: ArrayLike) -> Array:
        """What the outputs read: a column of ones, the scaled inputs and the hidden units."""
        Z = with_ones(self.scaler(inputs(X, self.n_inputs)), first=True)
        F = np.empty((len(Z), len(self.output)), order="F")
        F[:, : Z.shape[1]] = Z
        for w in self.hidden:
            F[:, len(w)] = UNITS[self.unit](F[:, : len(w)] @ w)[0]
        return F

    def activities(self, X: ArrayLike) -> Array:
        """The hidden units' activities, of shape (N, n_units)."""
        return self.features(X)[:, 1 + self.n_inputs :]

    def outputs(self, X: ArrayLike) -> Array:
        """The outputs' net inputs. Two classes have one, which is positive for the second."""
        return self.features(X) @ self.output

    def probabilities(self, X: ArrayLike) -> Array:
        """A row for each sample and a column for each of `classes`."""
        if self.classes is None:
            raise ValueError("A regression network has no probabilities. Call it for outputs.")
        A = self.outputs(X)
        return np.exp(log_probabilities(A.reshape(len(A), -1)))

    def __call__(self, X: ArrayLike) -> Array:
        if self.classes is None:
            return self.outputs(X)
        return labelled(self.classes, self.probabilities(X).argmax(axis=1), self.gives_columns)

    def __repr__(self) -> str:
        return f"<Cascade of {self.n_units} {self.unit} units on {self.n_inputs} inputs>"


@dataclass(frozen=True, eq=False)
class Growth:
    """A whole run of Cascade-Correlation. Call it like its chosen `network`.

    Entry H of each sequence belongs to H hidden units.
    """

    networks: tuple[Cascade, ...]
    training: Array
    """The error E on the training data: cross-entropy, or (1/2N) Σ e² in the targets' units."""
    validation: Array | None
    """The same on the validation data, if any were given."""
    ridges: Array
    """The penalty with which the output weights were fitted."""
    reason: str
    """Why growth ended: "solved", "validation", "stalled" or "max_units"."""

    @property
    def n_units(self) -> int:
        """The size with the lowest validation error, or else the last."""
        if self.validation is None:
            return len(self.networks) - 1
        return int(self.validation.argmin())

    @property
    def network(self) -> Cascade:
        """The network of that size."""
        return self.networks[self.n_units]

    def __call__(self, X: ArrayLike) -> Array:
        return self.network(X)

    def truncated(self, n_units: int) -> Cascade:
        """The network as it was with n_units hidden units, with the output weights it had then."""
        if whole(n_units, "n_units", 0) >= len(self.networks):
            raise ValueError(f"Only {len(self.networks) - 1} units were grown, not {n_units}.")
        return self.networks[n_units]
