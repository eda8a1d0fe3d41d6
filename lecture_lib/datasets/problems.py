"""Regression problems whose noise-free function is known, so that true error can be measured."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy import cos, exp, pi, sin

from lecture_lib._arrays import Array, generator, whole


@dataclass(frozen=True)
class Problem:
    """`function` of inputs uniform on [−1, 1], with Gaussian noise of deviation `noise`."""

    function: Callable[[Array], Array]
    n_inputs: int
    n_samples: int
    noise: float

    def inputs(self, rng: np.random.Generator, N: int | None = None) -> Array:
        """Random inputs: shape (N, n_inputs), or (N,) if there is one input."""
        N = self.n_samples if N is None else whole(N, "N")
        shape = (N,) if self.n_inputs == 1 else (N, self.n_inputs)
        return generator(rng, "A sample").uniform(-1, 1, shape)

    def sample(self, rng: np.random.Generator, N: int | None = None) -> tuple[Array, Array]:
        """Random inputs and their noisy targets."""
        rng = generator(rng, "A sample")
        X = self.inputs(rng, N)
        truth = self.function(X)
        return X, truth + self.noise * rng.standard_normal(np.shape(truth) or len(X))


PROBLEMS = {
    "quiet_sine": Problem(lambda x: 0.4 * sin(pi * x) + 0.5, 1, 100, 0.02),
    "noisy_sine": Problem(lambda x: 0.4 * sin(pi * x) + 0.5, 1, 100, 0.1),
    "runge": Problem(lambda x: 1 / (1 + 25 * x**2), 1, 200, 0.1),
    "buried_sine": Problem(lambda x: 0.5 * sin(2 * pi * x), 1, 1000, 1.0),
    "growing_wave": Problem(lambda x: exp(x) * sin(5 * x), 1, 300, 0.3),
    "surface": Problem(
        lambda X: sin(pi * X[:, 0]) * cos(pi * X[:, 1] / 2) + 0.5 * X[:, 1] ** 2, 2, 300, 0.1
    ),
    "eight_inputs": Problem(
        lambda X: sin(pi * X[:, 0]) + X[:, 1] * X[:, 2] + X[:, 3] ** 2, 8, 400, 0.2
    ),
}
