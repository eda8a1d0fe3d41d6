"""The practice task inside lesson 00."""

import numpy as np

from lecture_lib.course.tasks import Implement, Mistake

TASKS = [
    Implement(
        id="start_here.net_input",
        points=1,
        inputs=lambda rng, n: {
            "x": rng.uniform(0.5, 3, n).round(1),
            "w": rng.normal(size=n).round(1),
            "b": round(rng.uniform(0.5, 2), 1),
        },
        reference=lambda x, w, b: x @ w + b,
        mistakes=(
            Mistake(lambda x, w, b: x @ w, "The bias `b` is missing."),
            Mistake(
                lambda x, w, b: x * w + b,
                "That is one number for each input. Add the products up.",
            ),
            Mistake(
                lambda x, w, b: np.sum(x * w + b),
                "You added the bias once for each input. Add it once, after the sum.",
            ),
        ),
        hints=("`x * w` multiplies in pairs, and `np.sum` adds up an array.",),
    )
]
