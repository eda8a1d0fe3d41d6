"""Average the outputs of several models, and account for what that gains."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import (
    Array,
    Predictor,
    finite,
    is_text,
    like,
    numbers_or_text,
    positive,
)
from lecture_lib.backprop import Fit
from lecture_lib.backprop.model import Model
from lecture_lib.ensembles._checks import as_member, needs_vote


@dataclass(frozen=True, repr=False)
class Committee:
    """The mean output of its members: a stack of networks, or a list of any models.

    `weights` gives some members more say; they are scaled to sum to 1. If the members output
    class probabilities, so does the committee. It takes a vote if they output text labels, or
    are classifiers of over two numbered classes, where a mean of 0 and 2 would be class 1.
    """

    members: Model | Sequence[Predictor]
    weights: ArrayLike | None = None

    def __post_init__(self) -> None:
        members = self.members.network if isinstance(self.members, Fit) else self.members
        if isinstance(members, Model) and members.stack:
            _refuse_diverged(members.weights)
        elif isinstance(members, Sequence) and members:
            members = tuple(map(as_member, members))
            if any(isinstance(each, Model) and each.stack for each in members):
                raise ValueError("The list holds a stack. Unpack it: [*stack, other_model].")
        else:
            raise ValueError(
                f"members must be a stack of networks or a list of models, not {members!r}."
            )
        object.__setattr__(self, "members", members)
        object.__setattr__(self, "weights", _shares(self.weights, len(self)))

    def __len__(self) -> int:
        return self.members.stack[0] if isinstance(self.members, Model) else len(self.members)

    def outputs(self, X: ArrayLike) -> Array:
        """Each member's outputs: shape (S, N), or (S, N, K) for K columns of targets."""
        X = finite(X, "X")
        if isinstance(self.members, Model):
            Y = self.members(X)
        else:
            each = [np.asarray(member(X)) for member in self.members]
            if len(shapes := {y.shape for y in each}) > 1:
                raise ValueError(f"The members give shapes {sorted(shapes)}; they must agree.")
            if all(map(is_text, each)):
                return np.array([numbers_or_text(y, "A member's output") for y in each])
            if any(map(is_text, each)):
                raise ValueError("Some members give text, and some numbers; they must agree.")
            Y = np.array(each)
        _refuse_diverged(Y)
        return Y

    def __call__(self, X: ArrayLike) -> Array:
        Y, weights = self.outputs(X), np.asarray(self.weights)
        if self._votes(Y):
            return vote(Y, weights[:, None])
        return np.tensordot(weights, Y, axes=1)

    def _votes(self, Y: Array) -> bool:
        return needs_vote(self.members, Y)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self)}>"


def vote(Y: Array, say: Array) -> Array:
    """For each sample n, the label Y[s, n] whose members s have the largest total say[s, n].

    A tie goes to the label that sorts first.
    """
    classes = np.unique(Y)
    votes = [np.einsum("sn,sn...->n...", say, label == Y) for label in classes]
    return classes[np.argmax(votes, axis=0)]


class Ambiguity(NamedTuple):
    """Three mean squares, for which  committee_error = member_error − spread."""

    committee_error: float
    member_error: float
    spread: float


def ambiguity(Y: ArrayLike, D: ArrayLike, weights: ArrayLike | None = None) -> Ambiguity:
    """The terms of  (ȳ − d)² = mean (y − d)² − mean (y − ȳ)²,  averaged over the samples.

    Y has one row for each member, shaped like the targets D. The spread needs no targets.
    Source: Krogh and Vedelsby, Neural network ensembles, cross validation, and active
    learning, 1995.
    """
    Y, D = finite(Y, "Y"), finite(D, "D")
    Y = like(Y, (len(np.atleast_1d(Y)), *D.shape), "Y, with one row like D for each member,")
    shares = _shares(weights, len(Y))
    Y, d = Y.reshape(len(Y), -1), D.ravel()
    mean = shares @ Y
    return Ambiguity(
        float(np.mean((mean - d) ** 2)),
        float(np.mean(shares @ (Y - d) ** 2)),
        float(np.mean(shares @ (Y - mean) ** 2)),
    )


def _shares(weights: ArrayLike | None, members: int) -> Array:
    w = np.ones(members) if weights is None else positive(weights, "weights", or_zero=True)
    if w.shape != (members,) or not w.any():
        raise ValueError(f"weights must be {members} numbers, one for each member, not all 0.")
    return w / w.sum()


def _refuse_diverged(rows: Array) -> None:
    if count := np.sum(~np.isfinite(rows).reshape(len(rows), -1).all(axis=1)):
        raise ValueError(
            f"{count} of the {len(rows)} members diverged or give NaN. Lower the learning "
            "rate, or leave them out: fit.network[~fit.diverged]."
        )
