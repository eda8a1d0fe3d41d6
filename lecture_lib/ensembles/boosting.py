"""Boosting: fit one member at a time, each to what the earlier ones got wrong."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import (
    Array,
    Predictor,
    finite,
    fits_in_memory,
    is_text,
    labelled,
    numbered,
    outputs_like,
    positive,
    whole,
)
from lecture_lib.ensembles._checks import as_member, training_set

Learner = Callable[[Array, Array, Array], Predictor]
"""Given inputs, labels and sample weights that sum to 1, returns a model that outputs labels."""


@dataclass(frozen=True, repr=False)
class BoostedVote:
    """A weighted vote. Call it on inputs to get their labels."""

    members: tuple[Predictor, ...]
    classes: Array
    alphas: Array
    """Each member's say in the vote, α."""
    errors: Array
    """Each member's weighted training error, ε."""
    sample_weights: Array
    """One row for each member: the weights that it was trained with."""
    gives_columns: bool = False
    """Whether labels come as (N, 1), as the training targets did."""

    def votes(self, X: ArrayLike) -> Array:
        """The share of the vote that each of the `classes` gets: shape (N, classes)."""
        return np.asarray(sum(self._ballots(X))) / self.alphas.sum()

    def __call__(self, X: ArrayLike) -> Array:
        return labelled(self.classes, self.votes(X).argmax(axis=1), self.gives_columns)

    def stages(self, X: ArrayLike) -> Array:
        """The labels after each round: shape (rounds, N), or (rounds, N, 1)."""
        winners = [votes.argmax(axis=1) for votes in accumulate(self._ballots(X))]
        return labelled(self.classes, np.array(winners), self.gives_columns)

    def truncated(self, rounds: int) -> "BoostedVote":
        """The vote of the first members only."""
        first = slice(whole(rounds, "rounds"))
        return replace(
            self,
            members=self.members[first],
            alphas=self.alphas[first],
            errors=self.errors[first],
            sample_weights=self.sample_weights[first],
        )

    @property
    def bound(self) -> Array:
        """After each round, a limit on the share of the training samples that is wrong.

        It is the product of the sums Z by which the weights were divided. For two classes
        Z = 2√(ε(1 − ε)); for more, Z can exceed 1 and the limit then says nothing.
        """
        Z = self.errors * np.exp(self.alphas) + (1 - self.errors) * np.exp(-self.alphas)
        return np.cumprod(Z)

    def _ballots(self, X: ArrayLike) -> Iterator[Array]:
        X = finite(X, "X")
        for alpha, member in zip(self.alphas, self.members, strict=True):
            yield alpha * (np.reshape(member(X), (-1, 1)) == self.classes)

    def __repr__(self) -> str:
        return f"<Boosted vote of {len(self.members)} on {len(self.classes)} classes>"


def adaboost(learn: Learner, X: ArrayLike, labels: ArrayLike, *, rounds: int) -> BoostedVote:
    """AdaBoost (Freund and Schapire, 1997), for K classes as in SAMME (Zhu et al., 2009).

    A member whose mistakes weigh ε gets the say  α = ½ ln((1 − ε)/ε) + ½ ln(K − 1).  Weights
    are then multiplied by exp(α) where it was wrong and exp(−α) where it was right, and scaled
    to sum to 1. Boosting ends early at a member that is perfect, or no better than guessing.
    """
    classes, column = numbered(labels)[0], np.ndim(labels) == 2
    X, labels = training_set(X, labels, "labels")
    labels, N = labels.ravel(), len(X)
    if len(classes) < 2 or (not is_text(classes) and np.any(classes % 1)):
        raise ValueError(
            "labels must be text or whole numbers, with two or more classes. For real-valued "
            "targets, use boost_residuals."
        )
    fits_in_memory(8 * N * whole(rounds, "rounds"), "The sample weights", "Use fewer rounds.")
    K, p = len(classes), np.full(N, 1 / N)
    members, alphas, errors, history = [], list[float](), [], []
    for _ in range(rounds):
        member = as_member(learn(X, labels, p.copy()))
        guesses = outputs_like(member(X), labels)
        if not np.isin(guesses, classes).all():
            raise ValueError("A member must output labels, not scores. See network_learner.")
        wrong = guesses != labels
        epsilon = p @ wrong
        if epsilon >= 1 - 1 / K - 1e-12:
            break
        if epsilon > 0:
            alpha = (np.log1p(-epsilon) - np.log(epsilon) + np.log(K - 1)) / 2
        else:
            alpha = 1 + sum(alphas)  # in place of infinity: enough to outvote all the others
        members.append(member)
        alphas.append(alpha)
        errors.append(epsilon)
        history.append(p)
        if epsilon == 0:
            break
        p = p * np.exp(np.where(wrong, alpha, -alpha))
        p /= p.sum()
    if not members:
        raise ValueError("The first member is no better than guessing. Use a stronger learner.")
    classes = classes.astype(int) if classes.dtype.kind in "fu" else classes
    record = np.array(alphas), np.array(errors), np.array(history)
    return BoostedVote(tuple(members), classes, *record, column)


@dataclass(frozen=True, repr=False)
class BoostedSum:
    """y = start + rate · Σ member(x). Call it on inputs."""

    members: tuple[Predictor, ...]
    start: Array
    rate: float

    def __call__(self, X: ArrayLike) -> Array:
        return self.start + sum(self._corrections(X))

    def stages(self, X: ArrayLike) -> Array:
        """The outputs after each round: shape (rounds, N), or (rounds, N, K)."""
        return self.start + np.cumsum(list(self._corrections(X)), axis=0)

    def truncated(self, rounds: int) -> "BoostedSum":
        """The sum of the first members only."""
        return replace(self, members=self.members[: whole(rounds, "rounds")])

    def _corrections(self, X: ArrayLike) -> Iterator[Array]:
        X = finite(X, "X")
        for member in self.members:
            yield self.rate * np.reshape(member(X), (-1, *self.start.shape))

    def __repr__(self) -> str:
        return f"<Boosted sum of {len(self.members)}>"


def boost_residuals(
    fit: Callable[[Array, Array], Predictor],
    X: ArrayLike,
    D: ArrayLike,
    *,
    rounds: int,
    rate: float = 0.5,
) -> BoostedSum:
    """Gradient boosting for squared error (Friedman, 2001).

    Start from the mean target. In each round, `fit(X, left)` returns a model of what is left
    of the targets, and a share `rate` of that model is added. Too many rounds overfit: choose
    their number from `stages` on validation data.
    """
    X, D = training_set(X, finite(D, "D"))
    if (rate := float(positive(rate, "rate"))) > 1:
        raise ValueError(f"rate is the share of each member to add: at most 1, not {rate:g}.")
    start = D.mean(axis=0)
    left, members = D - start, []
    for _ in range(whole(rounds, "rounds")):
        members.append(as_member(fit(X, left)))
        left = left - rate * outputs_like(members[-1](X), D)
    return BoostedSum(tuple(members), start, rate)
