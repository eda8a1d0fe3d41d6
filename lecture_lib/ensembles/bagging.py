"""Bagging: a committee whose members learn from resampled data (Breiman, 1996)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import (
    Array,
    fits_in_memory,
    generator,
    is_text,
    numbered,
    outputs_like,
    whole,
)
from lecture_lib._repeats import copy_groups
from lecture_lib.ensembles._checks import needs_vote, training_set
from lecture_lib.ensembles.committee import Committee, vote


def bootstrap(N: int, members: int, rng: np.random.Generator) -> Array:
    """For each member, N row numbers drawn with replacement: shape (members, N)."""
    shape = whole(members, "members"), whole(N, "N")
    fits_in_memory(8 * shape[0] * shape[1], "The row numbers", "Use fewer members.")
    return generator(rng, "A bootstrap sample").integers(N, size=shape)


@dataclass(frozen=True, repr=False, kw_only=True)
class Bag(Committee):
    """A bagged committee. It can judge itself, since each member missed some of the samples."""

    rows: Array
    """The row numbers that each member was trained on."""
    targets: Array
    out_of_bag: Array
    """For each sample, the answer of the members that saw no copy of it; else NaN or empty."""

    def outputs(self, X: ArrayLike) -> Array:
        return super().outputs(X).reshape(len(self), -1, *self.targets.shape[1:])

    @property
    def out_of_bag_error(self) -> float:
        """The mean squared error of `out_of_bag`, or the share of votes that is wrong."""
        Y, D = self._judged()
        return float(np.mean(Y != D if self._votes(Y) else (Y - D) ** 2))

    @property
    def out_of_bag_accuracy(self) -> float:
        """The share classified rightly, for labels, one-hot targets or a column of two values."""
        if self._votes(self.targets):
            return 1 - self.out_of_bag_error
        Y, D = self._judged()
        values = np.unique(self.targets)
        said, meant = (each > values.mean() for each in (Y, D))
        if len(values) != 2 or (D.shape[1] > 1 and np.any(meant.sum(axis=1) != 1)):
            raise ValueError("The targets are not classes. Use out_of_bag_error.")
        if D.shape[1] == 1:
            return float(np.mean(said == meant))
        return float(np.mean(Y.argmax(axis=1) == D.argmax(axis=1)))

    def _votes(self, Y: Array) -> bool:
        return needs_vote(self.members, Y, self.targets)  # stumps may not show every class

    def _judged(self) -> tuple[Array, Array]:
        Y, D = (each.reshape(len(each), -1) for each in (self.out_of_bag, self.targets))
        known = Y[:, 0] != "" if is_text(Y) else ~np.isnan(Y[:, 0])
        if not known.any():
            raise ValueError(
                "Every member saw every sample, or a copy of it. Use more members, or remove copies."
            )
        return Y[known], D[known]


def bag(
    fit: Callable[[Array, Array], Any],
    X: ArrayLike,
    D: ArrayLike,
    rng: np.random.Generator,
    *,
    members: int = 50,
    stacked: bool = False,
) -> Bag:
    """Fit a model to each of `members` bootstrap samples of X, D, and average them.

    `fit(X, D)` must return a model. With `stacked`, it is called once, on all the samples
    along a leading axis, and must return a stack of that size. Labels are voted on, as in any
    `Committee`; one-hot targets and a column of two values are averaged.
    """
    X, D = training_set(X, D)
    if stacked:
        size = whole(members, "members") * (X.nbytes + D.nbytes)
        fits_in_memory(size, "The resampled data", "Use fewer members, or stacked=False.")
    rows = bootstrap(len(X), members, rng)
    committee = Committee(fit(X[rows], D[rows]) if stacked else [fit(X[r], D[r]) for r in rows])
    if len(committee) != members:
        raise ValueError(f"fit returned a stack of {len(committee)}; it must have {members}.")

    unseen = _unseen(rows, X, D)
    Y = np.array([outputs_like(y, D) for y in committee.outputs(X)])
    judges = unseen.sum(axis=0).reshape(-1, *[1] * (D.ndim - 1))
    if needs_vote(committee.members, Y, D):
        out_of_bag = np.where(judges, vote(Y, unseen.astype(int)), "" if is_text(D) else np.nan)
    else:
        out_of_bag = np.einsum("sn,sn...->n...", unseen, Y) / np.where(judges, judges, np.nan)
    return Bag(committee.members, rows=rows, targets=D.copy(), out_of_bag=out_of_bag)


def _unseen(rows: Array, X: Array, D: Array) -> Array:
    """For each member and sample, whether the member's rows lack that sample and its copies."""
    groups = copy_groups(X, numbered(D)[1] if is_text(D) else D)
    unseen = np.ones(rows.shape, dtype=bool)
    np.put_along_axis(unseen, groups[rows], False, axis=1)
    return unseen[:, groups]
