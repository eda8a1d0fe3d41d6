"""Least-squares polynomials that stay accurate at high order.

The powers 1, x, x², … are so alike that rounding destroys a fit by order 20, and far sooner
if x is far from zero. So each new basis polynomial is x times the last, made orthogonal on
the data to all before it (Brubeck, Nakatsukasa and Trefethen, Vandermonde with Arnoldi, 2021).
In that basis each coefficient is a dot product, and does not depend on the order.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, finite, fits_in_memory, same_samples, whole


@dataclass(frozen=True, repr=False)
class Polynomial:
    """A fitted polynomial. Call it on inputs x."""

    coefficients: Array
    """One for each basis polynomial; they are not the coefficients of the powers of x."""
    centre: float
    half_width: float
    recurrence: Array
    """Column k expands u·q_k in the basis q_0 … q_(k+1), where u is x mapped to ±1."""

    @property
    def order(self) -> int:
        return len(self.coefficients) - 1

    def basis(self, x: ArrayLike) -> Array:
        """The basis polynomials at x, on the last axis. On the N fitted inputs, QᵀQ = N·I."""
        u = (_without_column_axis(x) - self.centre) / self.half_width
        Q = np.ones((self.order + 1, u.size))
        for k, h in enumerate(self.recurrence.T[: self.order]):
            Q[k + 1] = (u.ravel() * Q[k] - h[: k + 1] @ Q[: k + 1]) / h[k + 1]
        return Q.T.reshape(*u.shape, -1)

    def __call__(self, x: ArrayLike) -> Array:
        return self.basis(x) @ self.coefficients

    def truncated(self, order: int) -> "Polynomial":
        """The least-squares fit of a lower order to the same data, at no further cost."""
        if whole(order, "order", 0) > self.order:
            raise ValueError(f"This fit has order {self.order}; fit again for order {order}.")
        return replace(self, coefficients=self.coefficients[: order + 1])

    def __repr__(self) -> str:
        return f"<Polynomial of order {self.order}>"


@dataclass
class UnevenInputsError(ValueError):
    """Far outliers among the inputs leave too few digits for a fit of this order."""

    order: int
    highest_order: int

    def __str__(self) -> str:
        return (
            f"These inputs are too unevenly spread for order {self.order}: rounding would spoil the "
            f"fit. Use order {self.highest_order} or less, or transform x (a logarithm)."
        )


def fit_polynomial(x: ArrayLike, y: ArrayLike, order: int) -> Polynomial:
    """The polynomial of this order with the least squared error on the points (x, y).

    y may have several columns, which gives one polynomial for each.
    """
    x, y, order = _without_column_axis(x), finite(y, "y"), whole(order, "order", 0)
    if x.ndim != 1 or y.ndim not in (1, 2):
        raise ValueError(
            f"x has shape {x.shape} and y {y.shape}; give one x for each row of y."
        )
    same_samples(x=len(x), y=len(y))
    if (distinct := len(np.unique(x))) <= order:
        raise ValueError(
            f"Order {order} needs {order + 1} different values of x, and there are {distinct}. "
            f"Use order {distinct - 1} or less."
        )
    fits_in_memory(8 * len(x) * (order + 1), "The basis", "Use a lower order or fewer points.")
    N, centre, half_width = len(x), x.min() / 2 + x.max() / 2, np.ptp(x / 2) or 1.0
    u = (x - centre) / half_width
    Q, recurrence = np.ones((order + 1, N)), np.zeros((order + 1, order))
    for k in range(order):
        q = u * Q[k]
        for _ in range(2):  # the second time removes what rounding left of the first
            overlaps = Q[: k + 1] @ q / N
            q -= overlaps @ Q[: k + 1]
            recurrence[: k + 1, k] += overlaps
        recurrence[k + 1, k] = np.sqrt(q @ q / N)
        Q[k + 1] = q / recurrence[k + 1, k]
    model = Polynomial(Q @ y / N, centre, half_width, recurrence)
    with np.errstate(all="ignore"):
        drift = np.abs(model.basis(x).T - Q).max(axis=1)
    if not drift.max() < 1e-3:
        raise UnevenInputsError(order, int(np.argmin(drift < 1e-3)) - 1)
    return model


def _without_column_axis(x: ArrayLike) -> Array:
    x = finite(x, "x")
    return x[:, 0] if x.ndim == 2 and x.shape[1] == 1 else x
