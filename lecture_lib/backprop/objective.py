"""The function of the weights that training makes small."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, same_samples
from lecture_lib.backprop.evaluator import Evaluator
from lecture_lib.backprop.losses import Loss, SquaredError, make_loss
from lecture_lib.backprop.model import Model
from lecture_lib.backprop.penalties import Penalty, Term


class Objective:
    """E(w): a network's loss on inputs X and targets D, plus any penalties.

    X is (N, inputs) and D is (N, outputs); a single column may be a plain vector. For a
    stack, either may have a leading axis that gives each member its own data.

    `loss` is "squared" or "cross_entropy". By default a softmax output gets cross-entropy,
    and every other output squared error. Where `mask` is False, a weight is held at zero.
    Methods take weights w, and use the network's own if none are given.
    """

    def __init__(
        self,
        network: Model,
        X: ArrayLike,
        D: ArrayLike,
        *,
        loss: str | Loss | None = None,
        penalty: Penalty | Sequence[Penalty] = (),
        mask: ArrayLike | None = None,
    ) -> None:
        self.mask = None if mask is None else _checked_mask(mask, network)
        self.X = network.rows(X, "X", network.n_inputs, "input").copy()
        self.D = network.rows(D, "D", network.n_outputs, "output").copy()
        same_samples(X=self.X.shape[-2], D=self.D.shape[-2])
        self.n_samples = self.D.shape[-2]
        w = self._masked(network.weights)
        self.network = network.with_weights(w, untrained=network.untrained).shaped_like(D)
        self.loss = make_loss(loss, network.output)
        self.loss.check(self.D)
        self.penalties = (penalty,) if isinstance(penalty, Penalty) else tuple(penalty)
        if not all(isinstance(each, Penalty) for each in self.penalties):
            raise ValueError(f"penalty must be a penalty such as Decay(0.01), not {penalty}.")
        kinks = [term.kink for term in self.terms if term.kink is not None]
        self.kink: Array | None = np.sum(np.broadcast_arrays(*kinks), 0) if kinks else None
        """The coefficients c of a penalty c|w|, which has no slope at zero."""
        self._origin: tuple[Objective, int] | None = None

    @property
    def targets(self) -> Array:
        """The targets in the shape of the network's outputs. `D` always has columns."""
        network = self.network
        return self.D if network.n_outputs > 1 or network.gives_columns else self.D[..., 0]

    @cached_property
    def terms(self) -> list[Term]:
        """The penalties, made ready for this network and data."""
        return [each.term(self.network, self.X, self.D) for each in self.penalties]

    def value(self, w: ArrayLike | None = None) -> Any:
        """E: a number, or one for each member of a stack."""
        return Evaluator(self, self._checked(w)).error()

    def gradient(self, w: ArrayLike | None = None) -> Array:
        """∂E/∂w, shaped like the weights. It comes from `backprop.backward`."""
        w = self._checked(w)
        _, gradient = Evaluator(self, w).error_and_gradient()
        return gradient if self.kink is None else gradient + self.kink * np.sign(w)

    def residuals(self, w: ArrayLike | None = None) -> Array:
        """The errors e = y − d as a vector of N·K numbers, sample after sample."""
        e = self.network.with_weights(self._checked(w))(self.X) - self.targets
        return e.reshape(*self.network.stack, -1)

    def jacobian(self, w: ArrayLike | None = None) -> Array:
        """∂e/∂w, with a row for each residual. Squared error has the gradient Jᵀe / N."""
        require_squared_error(self)
        return Evaluator(self, self._checked(w)).linearised()[1]

    def on(self, X: ArrayLike, D: ArrayLike) -> "Objective":
        """The same network and loss on other data, without the penalties."""
        if self._origin:
            stack, s = self._origin
            return stack.on(X, D).member(s)
        return Objective(self.network, X, D, loss=self.loss)

    def without(self, rows: Sequence[int]) -> "Objective":
        """The same objective, with these samples left out."""
        X, D = (np.delete(each, rows, axis=-2) for each in (self.X, self.D))
        return self._rebuilt(self.network, X, D, self.penalties, self.mask)

    def starting_from(
        self, w: ArrayLike, *, penalty: Penalty | Sequence[Penalty] | None = None
    ) -> "Objective":
        """The same objective with the weights w, which may be a stack, or with other penalties."""
        penalty = self.penalties if penalty is None else penalty
        return self._rebuilt(self.network.with_weights(w), self.X, self.D, penalty, self.mask)

    def member(self, s: int) -> "Objective":
        """The objective of one member of a stack."""
        member = self._rebuilt(
            self.network[s],
            self.X[s] if self.X.ndim == 3 else self.X,
            self.D[s] if self.D.ndim == 3 else self.D,
            [each.member(s) for each in self.penalties],
            self.mask[s] if self.mask is not None and self.mask.ndim == 2 else self.mask,
        )
        member._origin = self, s
        return member

    def __getstate__(self) -> dict[str, Any]:
        """The terms hold local functions, which could not be sent to another process."""
        return {name: value for name, value in vars(self).items() if name != "terms"}

    def _rebuilt(
        self, network: Model, X: Array, D: Array, penalty: Any, mask: Any
    ) -> "Objective":
        objective = Objective(network, X, D, loss=self.loss, penalty=penalty, mask=mask)
        objective.network.gives_columns = self.network.gives_columns
        return objective

    def _checked(self, w: ArrayLike | None) -> Array:
        if w is None:
            return self.network.weights
        w = self.network.check_weights(w)
        if w.shape != self.network.weights.shape:
            raise ValueError(
                f"The weights have shape {w.shape}, but the objective's network has "
                f"{self.network.weights.shape}. For another stack, use objective.starting_from(w)."
            )
        return self._masked(w)

    def _masked(self, w: Array) -> Array:
        return w if self.mask is None else w * self.mask


def require_squared_error(objective: Objective) -> None:
    """Refuse a loss that has no residuals."""
    if not isinstance(objective.loss, SquaredError):
        raise ValueError(
            "Only squared error has residuals with a Jacobian. Pass loss='squared', or "
            "train with lbfgs or adam."
        )


def require_smooth(objective: Objective, trainer: str) -> None:
    """Refuse a penalty with a kink, on behalf of a trainer that cannot meet one."""
    if objective.kink is not None:
        raise ValueError(
            f"{trainer} cannot take an absolute-value penalty. Use gradient_descent, "
            "bold_driver, adam or lbfgs."
        )


def _checked_mask(mask: ArrayLike, network: Model) -> Array:
    array = np.asarray(mask)
    if array.shape not in ((network.n_weights,), network.weights.shape):
        raise ValueError(
            f"mask has shape {array.shape}, but the weights have {network.weights.shape}."
        )
    if not np.isin(array, (0, 1)).all():
        raise ValueError("mask must hold only True (a free weight) and False (held at zero).")
    return array.astype(bool)
