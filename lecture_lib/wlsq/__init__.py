"""Weighted least squares (WLSQ): train a network by solving for one layer at a time.

network = Network.random([2, 10, 1], rng, scale=2)
fit = wlsq.train(Objective(network, X, d))

The steps are those of J. A. Starzyk's lecture *Wsteczna propagacja błędu*. Its equations were
not available, so all the formulas here are reconstructions.
"""

from lecture_lib.wlsq.solves import least_squares, through_tanh, unit_by_unit
from lecture_lib.wlsq.trainers import first_solve, lecture_loop, solve_output, train

__all__ = [
    "first_solve",
    "least_squares",
    "lecture_loop",
    "solve_output",
    "through_tanh",
    "train",
    "unit_by_unit",
]
