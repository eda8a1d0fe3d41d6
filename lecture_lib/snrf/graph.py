"""Who is whose neighbour. A graph depends on the inputs alone, so build it once."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, fits_in_memory, matrix, positive, same_samples, whole
from lecture_lib._repeats import group_numbers
from lecture_lib.validation import Scaler

SCALES = (2, 8, 32)
BLOCK = 4096  # rows of A² that are held at once


@dataclass(frozen=True, eq=False)
class Graph:
    """A = (W + Wᵀ)/2, where row n of W holds sample n's weights on its neighbours.

    A is sparse and has a zero diagonal, and its rows sum to 1 on average.
    """

    A: Any
    n_inputs: int
    closest: "Graph | None" = None
    """The nearest neighbours alone, for a second look at signals too fast for A."""

    def __len__(self) -> int:
        return int(self.A.shape[0])

    def r(self, residuals: ArrayLike) -> Any:
        """The signal's share of the energy, eᵀAe / eᵀe; one for each column of residuals."""
        e = matrix(residuals, "residuals")
        same_samples(x=len(self), residuals=len(e))
        e = e / np.maximum(np.abs(e).max(axis=0), np.finfo(float).tiny)
        share = np.sum(e * (self.A @ e), axis=0) / np.maximum(np.sum(e**2, axis=0), 1)
        return share if np.ndim(residuals) == 2 else float(share[0])

    def traces(self, weights: Array) -> tuple[float, float]:
        """tr B² and tr B³ for B = diag(weights) A diag(weights): its links and its triangles."""
        upper, rows = self._upper
        B = upper.copy()
        B.data *= weights[rows] * weights[B.indices]
        blocks = (
            [B]
            if len(self) <= BLOCK
            else (B[i : i + BLOCK] for i in range(0, len(self), BLOCK))
        )
        triangles = sum((block @ B).multiply(block).data.sum() for block in blocks)
        return 2 * B.data @ B.data, 6 * triangles

    @cached_property
    def own_traces(self) -> tuple[float, float]:
        """tr A² and tr A³."""
        return self.traces(np.ones(len(self)))

    @cached_property
    def _upper(self) -> tuple[Any, Array]:
        """Each link once, and the row that it is in."""
        upper = scipy.sparse.triu(self.A, format="csr")
        return upper, np.repeat(np.arange(len(self)), np.diff(upper.indptr))


def chain(x: ArrayLike) -> Graph:
    """The lecture's graph for one input: in order of x, each sample with the one before it.

    The first is paired with the last. Equal values of x keep the order they came in.
    """
    x = matrix(x, "x")
    if x.shape[1] > 1 or len(x) < 3:
        raise ValueError(
            f"A chain needs one input and 3 or more samples; x has shape {x.shape}."
        )
    order = np.argsort(x[:, 0], kind="stable")
    before = np.roll(order, 1)[np.argsort(order)]
    return Graph(_symmetric(before[:, None], np.ones((len(x), 1))), 1)


def nearest(
    X: ArrayLike, M: int | None = None, q: float | None = None, *, standardise: bool = True
) -> Graph:
    """The lecture's graph for several inputs: M neighbours, weighted by 1 / distance^q.

    Both default to the number of inputs. Neighbours at distance zero share all the weight,
    unless q is 0, which makes the weights equal.
    """
    X = matrix(X, "x")
    X = Scaler.fit(X)(X) if standardise else X
    power = float(positive(X.shape[1] if q is None else q, "q", or_zero=True))
    neighbours = _neighbours(X, whole(X.shape[1] if M is None else M, "M"))
    distance = np.column_stack([np.linalg.norm(X - X[j], axis=1) for j in neighbours.T])
    closest = distance.min(axis=1, keepdims=True)
    weights = (
        np.divide(closest, distance, out=np.ones_like(distance), where=distance > 0) ** power
    )
    return Graph(
        _symmetric(neighbours, weights / weights.sum(axis=1, keepdims=True)), X.shape[1]
    )


def multiscale(X: ArrayLike) -> Graph:
    """The default graph: those of 2, 8 and 32 equal neighbours, in standardised inputs, merged.

    Close neighbours reveal a fast signal, and many neighbours a faint one. Each graph is divided
    by its norm, so each adds the same variance on noise. One with M above N/3 is left out.
    """
    X = matrix(X, "x")
    scales = [M for M in SCALES if len(X) / 3 >= M]
    if not scales:
        raise ValueError(f"The test needs 6 or more different samples, and there are {len(X)}.")
    neighbours = _neighbours(Scaler.fit(X)(X), scales[-1])
    weights, graphs = np.zeros(neighbours.shape), []
    for M in scales:
        A = _symmetric(neighbours[:, :M], np.full((len(X), M), 1 / M))
        weights[:, :M] += 1 / M / np.linalg.norm(A.data)
        graphs.append(Graph(A, X.shape[1]))
    if len(graphs) == 1:
        return graphs[0]
    return Graph(_symmetric(neighbours, weights / weights[0].sum()), X.shape[1], graphs[0])


def _neighbours(X: Array, M: int) -> Array:
    """For each sample, the row numbers of the M nearest others, nearest first."""
    N = len(X)
    if M >= N:
        raise ValueError(f"{N} samples cannot each have {M} neighbours. Use M={N - 1} or less.")
    fits_in_memory(64 * N * M, "The neighbour graph", "Test a random part of the samples.")
    # Among equal inputs, all would pick the same few neighbours, and by their row order, which
    # may follow the targets. A fixed, tiny shake spreads the choice and ignores that order.
    group = group_numbers(X)
    tied = np.bincount(group)[group, None] > 1
    X = X + tied * np.random.default_rng(0).normal(0, 1e-9 * (np.ptp(X) or 1), X.shape)
    found = scipy.spatial.KDTree(X).query(X, M + 1)[1]
    itself = found == np.arange(N)[:, None]
    itself[:, -1] |= ~itself.any(axis=1)
    return found[~itself].reshape(N, M)


def _symmetric(neighbours: Array, weights: Array) -> Any:
    N, M = neighbours.shape
    parts = weights.ravel() / 2, neighbours.ravel(), np.arange(0, N * M + 1, M)
    W = scipy.sparse.csr_array(parts, shape=(N, N))
    return W + W.T
