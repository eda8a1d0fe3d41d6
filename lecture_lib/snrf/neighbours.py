"""Find each sample's nearest neighbours, exactly."""

import numpy as np
import scipy

from lecture_lib._arrays import Array, fits_in_memory
from lecture_lib._repeats import group_numbers

FAR = 0.28  # of the distance between two random samples; from here on a tree skips little


def nearest_rows(X: Array, M: int) -> Array:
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
    tree = scipy.spatial.KDTree(X)
    found = _by_all_pairs(X, M + 1) if _nobody_is_near(tree, M) else tree.query(X, M + 1)[1]
    itself = found == np.arange(N)[:, None]
    itself[:, -1] |= ~itself.any(axis=1)
    return found[~itself].reshape(N, M)


def _nobody_is_near(tree: "scipy.spatial.KDTree", M: int) -> bool:
    """Are the neighbours so far off that comparing all pairs is quicker than the tree?"""
    X = tree.data
    if X.shape[1] <= 5 or len(X) < max(500, 32 * M):
        return False
    reach = tree.query(X[:: len(X) // 32], [M + 1])[0]
    return bool(np.quantile(reach, 0.1) > FAR * np.sqrt(2 * X.var(axis=0).sum()))


def _by_all_pairs(X: Array, k: int) -> Array:
    """The k nearest to each row: shortlisted by a quick matrix product, then measured exactly."""
    N, centred = len(X), X - X.mean(axis=0)
    centred /= np.abs(centred).max()
    squares = np.sum(centred**2, axis=1)
    left = np.c_[centred, squares, np.ones(N)].astype(np.float32)
    right = np.c_[-2 * centred, np.ones(N), squares].T.astype(np.float32, order="C")
    rounding = 20 * len(right) * np.finfo(np.float32).eps
    found, at_once = np.empty((N, k), int), max(32, 2**19 // N)
    for start in range(0, N, at_once):
        block = slice(start, start + at_once)
        rough = left[block] @ right  # ‖x − z‖² = ‖x‖² − 2 x·z + ‖z‖²
        # Deal the samples into 8k heaps. The k heaps that come closest hold k samples in reach.
        heaps = rough[:, : N - N % (8 * k)].reshape(len(rough), -1, 8 * k).min(axis=1)
        reach = np.partition(heaps, k - 1)[:, k - 1]
        reach += rounding * (np.abs(reach) + squares[block])
        n, j = np.divmod(np.flatnonzero(rough <= reach[:, None]), N)
        order = np.lexsort((np.sum((X[block][n] - X[j]) ** 2, axis=1), n))
        first = np.searchsorted(n, np.arange(len(rough)))
        found[block] = j[order][first[:, None] + np.arange(k)]
    return found
