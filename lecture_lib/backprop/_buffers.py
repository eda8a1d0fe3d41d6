"""Memory order and other speed tricks, kept here so that the passes read as equations.

Every array is indexed (stack, samples, units), like the formulas. In memory the units come
first and the samples last, so a layer without its column of ones is still one solid block.
"""

from collections.abc import Callable
from functools import partial
from math import prod
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from lecture_lib._arrays import Array

CACHE_BYTES = 2**19

# To broadcast, NumPy first copies any rows shorter than its buffer of 8,192 numbers. From about
# this length, the copy costs more than it saves.
NUMPY_BUFFER = 1024

# NumPy converts a Python number anew at each call, which costs as much as a small layer.
ZERO, HALF, ONE = (np.array(value, dtype=np.float32) for value in (0, 0.5, 1))


def layer(stack: tuple[int, ...], samples: int, units: int, dtype: DTypeLike) -> Array:
    """An unfilled (*stack, samples, units) array."""
    block = np.empty((units, *stack, samples), dtype)
    return block.transpose(*range(1, block.ndim), 0)


def with_ones(stack: tuple[int, ...], samples: int, units: int, dtype: DTypeLike) -> Array:
    """A layer with a last column of ones, which turns the bias into one more weight."""
    block = layer(stack, samples, units + 1, dtype)
    block[..., -1] = 1
    return block


def laid_out(rows: Array) -> Array:
    """`rows` in the layers' memory order, unless they are too long for a copy to pay."""
    if rows.shape[-1] > 32:
        return rows
    block = layer(rows.shape[:-2], rows.shape[-2], rows.shape[-1], rows.dtype)
    block[...] = rows
    return block


def jacobian(stack: tuple[int, ...], rows: int, weights: int, dtype: DTypeLike) -> Array:
    """An unfilled (*stack, rows, weights) array whose columns are contiguous."""
    return np.empty((*stack, weights, rows), dtype).mT


def chunks(samples: int, width: int, weights: Array) -> list[slice]:
    """Split the samples so that their activities, `width` each, stay in the cache.

    A chunk is never so small that adding up the chunks' gradients would take the time.
    """
    cached = CACHE_BYTES // (width * prod(weights.shape[:-1]) * weights.itemsize)
    size = max(128, cached, 4 * weights.shape[-1] // width)
    return [slice(start, start + size) for start in range(0, samples, size)]


def product(right: Array) -> Callable[..., Array]:
    """The matrix product by `right`. With an inner size of 1, matmul is the slowest way."""
    if right.shape[-2] > 1:
        return np.matmul
    return np.multiply if right.ndim == 2 else partial(np.einsum, "...nk,...kj->...nj")


def total(a: Array, b: Array) -> Any:
    """The sum of a * b over samples and units: a number, or one for each member."""
    return np.vdot(a, b) if a.ndim == 2 else np.einsum("...nk,...nk->...", a, b)
