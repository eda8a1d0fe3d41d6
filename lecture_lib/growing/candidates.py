"""Train a pool of would-be hidden units to follow the errors that a network still makes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, matrix, one_of, same_samples, whole
from lecture_lib.backprop.adaptive import Moments

Score = Callable[[Array], tuple[Array, Array]]
"""From activities V (N, candidates) to each candidate's score S, and ∂S/∂V."""


def _tanh(a: Array) -> tuple[Array, Array]:
    v = np.tanh(a)
    return v, 1 - v * v


def _gaussian(a: Array) -> tuple[Array, Array]:
    v = np.exp(-a * a / 2)
    return v, -a * v


UNITS = {"tanh": _tanh, "gaussian": _gaussian}
"""Each gives the activity and its slope."""


def covariance_score(v: ArrayLike, errors: ArrayLike) -> float:
    """S = Σₖ |Σₙ (vₙ − v̄)(eₙₖ − ēₖ)| for activities v (N,) and errors (N,) or (N, K)."""
    V, e = matrix(v, "v"), matrix(errors, "errors")
    same_samples(v=len(V), errors=len(e))
    if V.shape[1] != 1:
        raise ValueError(f"v has shape {V.shape}; give one candidate's activities as a vector.")
    return float(covariance(e)(V)[0][0])


def covariance(e: Array) -> Score:
    """Fahlman and Lebiere's score. Once e is centred, centring V would change nothing."""
    e = e - e.mean(axis=0)

    def score(V: Array) -> tuple[Array, Array]:
        C = e.T @ V
        return np.abs(C).sum(axis=0), e @ np.sign(C)

    return score


def gain(e: Array, F: Array) -> Score:
    """S = Σₖ (u·eₖ)² / u·u, where u is the part of V that the features F cannot imitate.

    This is the fall in Σ e² once linear outputs are refitted. Unlike the covariance, it does not
    reward a unit for saturating. A small floor under u·u discourages near-copies of F.
    """
    Q = scipy.linalg.orth(F)
    floor = 1e-5 * len(F)

    def score(V: Array) -> tuple[Array, Array]:
        U = V - Q @ (Q.T @ V)
        C = e.T @ U
        B = C / (np.sum(U * U, axis=0) + floor)  # the output weights that each would get
        return np.sum(B * C, axis=0), 2 * (e @ B - U * np.sum(B * B, axis=0))

    e = e - Q @ (Q.T @ e)
    return score


@dataclass(frozen=True)
class Pool:
    """`size` candidates that climb their `score` side by side, for `steps` steps of Adam."""

    size: int
    steps: int
    unit: str
    score: str

    def __post_init__(self) -> None:
        whole(self.size, "pool")
        whole(self.steps, "steps")
        one_of(self.unit, "unit", UNITS)
        one_of(self.score, "score", ("covariance", "gain"))

    def best(self, F: Array, e: Array, rng: np.random.Generator) -> Array:
        """The weights of the winner, for features F (bias included) and errors e (N, K)."""
        e = e - e.mean(axis=0)
        e = e / max(np.linalg.norm(e), 1e-300)
        score = covariance(e) if self.score == "covariance" else gain(e, F)
        activate = UNITS[self.unit]
        W = rng.uniform(-1, 1, (F.shape[1], self.size))
        moments = Moments(memory=0.99)
        for _ in range(self.steps):
            V, slope = activate(F @ W)
            W += moments.rates(F.T @ (score(V)[1] * slope), 0.2) * moments.m
        return W[:, score(activate(F @ W)[0])[0].argmax()].copy()
