"""Backpropagation under weight constraints."""

import numpy as np
import scipy
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array
from lecture_lib.backprop.model import Model, Passes


class TiedNetwork(Model):
    """A network in which groups of weights are held equal.

    `groups` has a whole number for each of `network.weights`. Weights with the same number are
    tied, and start at their mean; −1 removes a link. The `weights` of the tied network are
    one value u for each group, in rising order of the numbers.

    With T[i, k] = 1 where weight i is in group k,  w = T u  and  ∂E/∂u = Tᵀ ∂E/∂w:
    a shared weight's derivative is the sum of its copies' derivatives.
    """

    def __init__(self, network: Model, groups: ArrayLike) -> None:
        groups = np.asarray(groups)
        if groups.shape != (network.n_weights,) or groups.dtype.kind not in "iu":
            raise ValueError(
                f"groups must hold {network.n_weights} whole numbers, one for each weight and "
                f"bias of the network; got shape {groups.shape} of {groups.dtype}."
            )
        if groups.min() < -1 or groups.max() < 0:
            raise ValueError("Number the groups from 0, with −1 for a link that is removed.")
        (kept,) = np.nonzero(groups >= 0)
        _, first, group, copies = np.unique(groups[kept], True, True, True)
        ones = np.ones(len(kept), network.weights.dtype)
        self._T = scipy.sparse.csr_array((ones, (kept, group)), (len(groups), len(copies)))
        self._network, self._first_copy = network, kept[first]
        self.n_inputs, self.n_outputs = network.n_inputs, network.n_outputs
        self.output, self.untrained = network.output, network.untrained
        self.weights = (network.weights @ self._T / copies).astype(ones.dtype, order="C")
        self.weights.flags.writeable = False

    @property
    def untied(self) -> Model:
        """The ordinary network that computes the same, with every copy written out."""
        untied = self._network.with_weights(self.weights @ self._T.T)
        untied.gives_columns = self.gives_columns
        return untied

    @property
    def width(self) -> int:
        return self._network.width

    @property
    def layer_of(self) -> Array:
        return self._network.layer_of[self._first_copy]

    @property
    def is_bias(self) -> Array:
        return self._network.is_bias[self._first_copy]

    def passes(self, w: Array) -> Passes:
        return TiedPasses(self._network, self._T, w)

    def __repr__(self) -> str:
        return f"<{self.n_weights:,} free weights in {self.untied}>"


class TiedPasses:
    """The ordinary passes, with the weights copied out before and the gradient summed after."""

    def __init__(self, network: Model, T: "scipy.sparse.sparray", u: Array) -> None:
        self.T, self.u = T, u
        self.w = np.empty((*u.shape[:-1], network.n_weights), u.dtype)
        self.inner = network.passes(self.w)

    def forward(self, X: Array) -> Array:
        self.w[...] = self.u @ self.T.T
        return self.inner.forward(X)

    def backward(self, delta: Array) -> Array:
        return self.inner.backward(delta) @ self.T

    def per_sample(self, delta: Array, out: Array) -> None:
        copies = np.empty((*out.shape[:-1], self.w.shape[-1]), out.dtype)
        self.inner.per_sample(delta, copies)
        out[...] = (copies.reshape(-1, copies.shape[-1]) @ self.T).reshape(out.shape)
