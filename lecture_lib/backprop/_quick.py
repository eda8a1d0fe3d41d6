"""Quicker ways to do what NumPy does. Each gives the plain way's result, to rounding."""

from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from lecture_lib._arrays import Array

ACTIVITIES_IN_CACHE = 40_000

_KERNELS = np.lib.introspect.opt_func_info("^tanh$", "float64").get("tanh", {}).get("dd", {})
_TANH_IS_QUICK = any(name in _KERNELS.get("current", "") for name in ("AVX512", "X86_V4"))


def dot(A: Array, B: Array) -> Array:
    """A @ B, which is slow on small matrices, and wherever A has one column."""
    if A.ndim == 2 == B.ndim:
        return A.dot(B)
    return A @ B if A.shape[-1] > 1 else np.einsum("...nk,...kj->...nj", A, B)


def sum_of_rows(A: Array) -> Array:
    """A.sum(axis=-2), as a product with ones."""
    ones = _ones(A.shape[-2], A.dtype)
    return ones.dot(A) if A.ndim == 2 else ones @ A


def tanh(a: Any) -> Array:
    """np.tanh. Without AVX-512, a formula takes half the time on many doubles."""
    # The formula's error is absolute, so it does not suit net inputs that are all tiny.
    many = type(a) is np.ndarray and a.size > 500 and a.dtype == float
    suits = many and not _TANH_IS_QUICK and abs(a.item(-1)) > 1e-4
    return _tanh_by_exp(a) if suits else np.tanh(a)


@np.errstate(over="ignore")
def _tanh_by_exp(a: Array) -> Array:
    """1 − 2 / (exp(2a) + 1)"""
    y = a + a
    np.exp(y, y)
    y += 1.0
    np.divide(-2.0, y, y)
    y += 1.0
    return y


def blocks(weights: Array, samples: int, width: int) -> list[tuple[slice, slice]]:
    """(members, rows) in blocks whose activities, `width` for each sample, stay in the cache.

    A block is never so small that adding up the blocks' gradients would take the time.
    """
    members = len(weights) if weights.ndim == 2 else 1
    rows = min(samples, max(128, ACTIVITIES_IN_CACHE // width, 4 * weights.shape[-1] // width))
    together = max(1, ACTIVITIES_IN_CACHE // (rows * width))
    return list(product(_slices(members, together), _slices(samples, rows)))


def _slices(count: int, size: int) -> list[slice]:
    return (
        [slice(i, i + size) for i in range(0, count, size)] if count > size else [slice(None)]
    )


@lru_cache(maxsize=8)
def _ones(count: int, dtype: np.dtype[np.floating]) -> Array:
    return np.ones(count, dtype)
