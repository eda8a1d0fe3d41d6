"""Work through a table a few rows at a time."""

from collections.abc import Iterator

import numpy as np

from lecture_lib._arrays import Array


def blocks(N: int, centres: Array) -> list[slice]:
    """Runs of rows, each with a few megabytes of kernel values."""
    step = _block_rows(centres)
    return [slice(start, start + step) for start in range(0, N, step)]


def whole_groups(groups: Array, centres: Array) -> Iterator[Array]:
    """Like `blocks`, but each is a matrix of row numbers: a line for each group of one size."""
    sizes = np.bincount(groups)[groups]
    order = np.lexsort((groups, sizes))
    for size in np.unique(sizes):
        rows = order[sizes[order] == size].reshape(-1, size)
        step = max(1, _block_rows(centres) // size)
        for start in range(0, len(rows), step):
            yield rows[start : start + step]


def _block_rows(centres: Array) -> int:
    return max(256, 2**19 // max(centres.shape))
