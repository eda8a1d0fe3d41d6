"""Memory order and other speed tricks, kept here so that the layers read as equations.

Feature maps are indexed (samples, maps, rows, columns). In memory the order is rows, maps,
columns, samples: every slice that a layer takes is then made of long unbroken runs.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import DTypeLike

from lecture_lib._arrays import Array

PIXELS_AT_ONCE = 2**15


def maps(samples: int, shape: tuple[int, int, int], dtype: DTypeLike) -> Array:
    """A (samples, maps, rows, columns) array of zeros."""
    count, rows, columns = shape
    return np.zeros((rows, count, columns, samples), dtype).transpose(3, 1, 0, 2)


def chunks(images: Array) -> list[slice]:
    """Split images into groups so small that their temporary arrays stay in the cache."""
    size = max(1, PIXELS_AT_ONCE // images[0].size)
    return [slice(start, start + size) for start in range(0, len(images), size)]


def bands(maps: Array) -> list[tuple[slice, slice, slice]]:
    """Split maps into bands of rows, so narrow that their temporary arrays stay in the cache."""
    size = max(1, PIXELS_AT_ONCE // maps[:, :, 0].size)
    return [np.s_[:, :, start : start + size] for start in range(0, maps.shape[2], size)]


def _by_row(x: Array) -> Array:
    """View maps as one (maps, columns · samples) matrix for each row."""
    return x.transpose(2, 1, 3, 0).reshape(x.shape[2], x.shape[1], -1, copy=False)


def _stacked(by_row: Array, size: int) -> Array:
    """View each run of `size` consecutive matrices as one tall matrix. The views overlap."""
    runs = np.moveaxis(sliding_window_view(by_row, size, axis=0), -1, 1)
    return runs.reshape(len(runs), -1, runs.shape[-1], copy=False)


def _halves(by_row: Array) -> Array:
    """View each matrix as a left and a right half: BLAS has a faster way with small ones."""
    parts = 1 if by_row.shape[-1] % 2 else 2
    return by_row.reshape(*by_row.shape[:2], parts, -1, copy=False).swapaxes(1, 2)


class Patches:
    """The sums of a convolution of the maps x, as matrix products.

    The usual way copies each patch into a column of a matrix, so each pixel size² times.
    Here a row is copied only `size` times, each shifted by one more column. The copies of
    `size` consecutive rows then already are the patch matrix for one row of the output.
    Kernels K are indexed (maps, maps below, rows, columns).
    """

    def __init__(self, x: Array, a: Array, delta: Array, size: int) -> None:
        samples, below, rows, _ = x.shape
        self.size, self.columns = size, a.shape[3]
        self.a, self.delta = _halves(_by_row(a)), _by_row(delta)
        self.shifted = sliding_window_view(x, size, axis=3).transpose(2, 1, 4, 3, 0)
        self.copies = np.empty(self.shifted.shape, x.dtype)
        self.flat_copies = self.copies.reshape(rows, below * size, -1)
        self.patches = _stacked(self.flat_copies, size)
        self.ones = np.ones(self.columns * samples, x.dtype)
        self.padded = np.zeros((rows + size - 1, *self.delta.shape[1:]), x.dtype)
        self.deltas = _stacked(self.padded, size)

    def weigh(self, K: Array, b: Array) -> None:
        """Fill a with the weighted sum of each patch, plus the bias."""
        self.copies[...] = self.shifted
        np.matmul(K.swapaxes(1, 2).reshape(len(K), -1), _halves(self.patches), out=self.a)
        self.a += b[:, None]

    def gradients(self) -> tuple[Array, Array]:
        """After `weigh`: the sums of δ · patch, and of δ, over all positions and samples."""
        G = (self.patches @ self.delta.mT).sum(axis=0).T
        G = G.reshape(len(G), self.size, -1, self.size).swapaxes(1, 2)
        return G, (self.delta @ self.ones).sum(axis=0)

    def send_back(self, K: Array, dx: Array) -> None:
        """Fill dx with the sum of δ · weight over each pixel's links. This uses up the patches."""
        self.padded[self.size - 1 : self.size - 1 + len(self.delta)] = self.delta
        upside_down = K[:, :, ::-1].transpose(1, 3, 2, 0).reshape(-1, self.size * len(K))
        np.matmul(upside_down, _halves(self.deltas), out=_halves(self.flat_copies))
        dx[...] = 0
        for shift, copy in enumerate(self.copies.transpose(2, 4, 1, 0, 3)):
            dx[..., shift : shift + self.columns] += copy
