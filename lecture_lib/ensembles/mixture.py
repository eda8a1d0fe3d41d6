"""Experts, and a gate that learns whom to ask.

Source: Jacobs, Jordan, Nowlan and Hinton, Adaptive mixtures of local experts, 1991.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import scipy
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, generator, positive, same_samples, whole
from lecture_lib.backprop import Network, logistic, softmax
from lecture_lib.backprop.activations import Activation, Coupled
from lecture_lib.backprop.losses import CrossEntropy, Loss
from lecture_lib.backprop.model import Model


class Mixture(Model):
    """y = Σ_j π_j(x) y_j(x): a stack of `experts` y_j, weighted by a softmax `gate` π.

    It goes into an `Objective` like any network. With squared error the experts only have to
    be right together; with `Competition` each has to be right alone, where it is responsible.
    The flat `weights` hold the gate's, then each expert's in turn.
    """

    output: "Blend"

    def __init__(self, gate: Network, experts: Network) -> None:
        if gate.stack or gate.output != softmax or experts.stack != (gate.n_outputs,):
            raise ValueError(
                "experts must be a stack, and gate a single network with one softmax output "
                f"for each expert. Got {gate} and {experts}."
            )
        if gate.n_inputs != experts.n_inputs:
            raise ValueError(
                f"The gate has {gate.n_inputs} inputs and the experts {experts.n_inputs}; "
                "they must read the same ones."
            )
        self._gate, self._experts, self.n_experts = gate, experts, gate.n_outputs
        self.n_inputs, self.n_outputs = experts.n_inputs, experts.n_outputs
        self.gives_columns = experts.gives_columns
        self.output = Blend(self.n_experts, experts.output)
        self.weights = np.concatenate([gate.weights, experts.weights.ravel()])
        self.weights.flags.writeable = False

    @classmethod
    def random(
        cls,
        sizes: Sequence[int],
        rng: np.random.Generator,
        *,
        experts: int,
        gate_hidden: Sequence[int] = (),
        output: str = "linear",
        stack: int | None = None,
    ) -> Self:
        """Random experts with these `sizes`, behind a gate that starts almost undecided."""
        rng, J = generator(rng, "A random mixture"), whole(experts, "experts", 2)
        scales, mixtures = [1] * len(gate_hidden) + [0.1], []
        for _ in range(1 if stack is None else whole(stack, "stack")):
            team = Network.random(sizes, rng, output=output, stack=J)
            layers = [team.n_inputs, *gate_hidden, J]
            gate = Network.random(layers, rng, output="softmax", scale=scales)
            mixtures.append(cls(gate, team))
        first = mixtures[0]
        w = first.weights if stack is None else [m.weights for m in mixtures]
        return first.with_weights(w, untrained=True)

    def split(self, w: Array) -> tuple[Array, Array]:
        """View a vector like the weights as the gate's part, and a row for each expert."""
        P = self._gate.n_weights
        return w[..., :P], w[..., P:].reshape(*w.shape[:-1], self.n_experts, -1, copy=False)

    @property
    def gate(self) -> Network:
        """The gate. Called on X, it gives each expert's share π: shape (N, experts)."""
        return self._gate.with_weights(self.split(self.weights)[0])

    @property
    def experts(self) -> Network:
        """The experts, as a stack."""
        if self.stack:
            raise ValueError("This is a stack of mixtures. Choose one first: mixture[s].")
        experts = self._experts.with_weights(self.split(self.weights)[1])
        experts.gives_columns = self.gives_columns
        return experts

    def responsibilities(self, X: ArrayLike, D: ArrayLike, sigma: float | None = None) -> Array:
        """The probability r that each expert made each target: shape (N, experts)."""
        X, D = (
            self.rows(X, "X", self.n_inputs, "input"),
            self.rows(D, "D", self.n_outputs, "output"),
        )
        same_samples(X=X.shape[-2], D=D.shape[-2])
        loss = Competition(self, sigma)
        loss.check(D)
        return loss.share_out(self.passes(self.weights).forward(X), D)[1].mT

    @property
    def width(self) -> int:
        return self._gate.width + self.n_experts * self._experts.width

    @property
    def layer_of(self) -> Array:
        return np.r_[self._gate.layer_of, np.tile(self._experts.layer_of, self.n_experts)]

    @property
    def is_bias(self) -> Array:
        return np.r_[self._gate.is_bias, np.tile(self._experts.is_bias, self.n_experts)]

    def passes(self, w: Array) -> "MixturePasses":
        return MixturePasses(self, w)

    def __repr__(self) -> str:
        stack = f"Stack of {self.stack[0]}: " if self.stack else ""
        shape = "-".join(map(str, self._experts.sizes))
        return f"<{stack}Mixture of {self.n_experts} {shape} experts>"


@dataclass(frozen=True, repr=False)
class Blend(Activation):
    """The mixture's output, from the net inputs of the gate and of the experts' units `f`."""

    experts: int
    f: Activation

    def split(self, a: Array) -> tuple[Array, Array]:
        """The gate's (samples, experts), and the experts' (experts, samples, outputs)."""
        own = a[..., self.experts :].reshape(*a.shape[:-1], self.experts, -1)
        return a[..., : self.experts], own.swapaxes(-3, -2)

    def join(self, gate: Array, own: Array) -> Array:
        """The reverse of `split`. Samples stay adjacent in memory, so sums over experts are quick."""
        own = own.mT.reshape(*gate.shape[:-2], -1, gate.shape[-2])
        return np.concatenate([gate.mT, own], axis=-2).mT

    def __call__(self, a: ArrayLike) -> Array:
        return self.with_slope(np.asarray(a))[0]

    def with_slope(self, a: Array) -> tuple[Array, Coupled]:
        gate, own = self.split(a)
        (pi, gate_slope), (y, slope) = softmax.with_slope(gate), self.f.with_slope(own)
        shares = pi.mT[..., None]

        def chain_rule(dy: Array) -> Array:
            dy = dy[..., None, :, :]
            return self.join(np.sum(dy * y, axis=-1).mT * gate_slope, dy * shares * slope)

        return np.sum(shares * y, axis=-3), Coupled(chain_rule)

    def slope(self, y: Array) -> Any:
        raise ValueError("A mixture's output does not tell its slope. Use with_slope(a).")


class MixturePasses:
    """Joins the ordinary passes of the gate and of the experts."""

    def __init__(self, mixture: Mixture, w: Array) -> None:
        w_gate, w_experts = mixture.split(w)
        self.gate, self.experts = (
            mixture._gate.passes(w_gate),
            mixture._experts.passes(w_experts),
        )
        self.split, self.blend = mixture.split, mixture.output

    def forward(self, X: Array) -> Array:
        return self.blend.join(self.gate.forward(X), self.experts.forward(X[..., None, :, :]))

    def backward(self, delta: Array) -> Array:
        of_gate, of_experts = self.blend.split(delta)
        g, rest = self.gate.backward(of_gate), self.experts.backward(of_experts)
        return np.concatenate([g, rest.reshape(*g.shape[:-1], -1)], axis=-1)

    def per_sample(self, delta: Array, out: Array) -> None:
        (of_gate, of_experts), (gate_part, experts_part) = (
            self.blend.split(delta),
            self.split(out),
        )
        self.gate.per_sample(of_gate, gate_part)
        self.experts.per_sample(of_experts, experts_part.swapaxes(-3, -2))


class Competition(Loss):
    """E = −(1/N) Σ log Σ_j π_j exp(−E_j), where E_j is expert j's own error on the sample.

    E_j is ‖y_j − d‖²/2σ² for noise of deviation `sigma`, or the cross-entropy if the experts
    have softmax or logistic outputs and no `sigma` is given. With the responsibilities
    r_j ∝ π_j exp(−E_j), the gate's δ is π − r, and an expert's is r_j times its usual one.
    """

    output: Blend

    def __init__(self, mixture: Mixture, sigma: float | None = None) -> None:
        if not isinstance(mixture, Mixture):
            raise ValueError(f"Competition is a loss for a Mixture, not for {mixture!r}.")
        super().__init__(mixture.output)
        if sigma is None and self.output.f not in (softmax, logistic):
            raise ValueError(
                "Give sigma, the deviation of the noise around an expert's output."
            )
        self.sigma = None if sigma is None else float(positive(sigma, "sigma"))

    def check(self, D: Array) -> None:
        if self.sigma is None:
            CrossEntropy(self.output.f).check(D)

    def share_out(self, a: Array, D: Array) -> tuple[Array, Array]:
        """Each sample's error, and the responsibilities with a row for each expert."""
        (gate, own), f, D = self.output.split(a), self.output.f, D[..., None, :, :]
        if self.sigma is not None:
            own_errors = (f(own) - D) ** 2 / (2 * self.sigma**2)
        elif f == softmax:
            own_errors = -D * scipy.special.log_softmax(own, axis=-1)
        else:
            own_errors = np.logaddexp(0, own) - D * own
        scores = scipy.special.log_softmax(gate, axis=-1).mT - own_errors.sum(axis=-1)
        largest = scores.max(axis=-2, keepdims=True)  # taken out, or exp could give 0/0
        r = np.exp(scores - largest)
        total = r.sum(axis=-2, keepdims=True)
        return -(largest + np.log(total))[..., 0, :], r / total

    def __call__(self, a: Array, D: Array, N: int) -> tuple[Any, Array]:
        (errors, r), (gate, own) = self.share_out(a, D), self.output.split(a)
        y, slope = self.output.f.with_slope(own)
        pull = r[..., None] * (y - D[..., None, :, :])
        if self.sigma is not None:
            pull = pull * slope / self.sigma**2
        return errors.sum(axis=-1) / N, self.output.join(softmax(gate) - r.mT, pull) / N
