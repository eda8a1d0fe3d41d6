"""The first call of every notebook."""

import os
from collections.abc import Callable

import numpy as np
from threadpoolctl import threadpool_limits

from lecture_lib.language import speak, tr


def setup(language: str = "en") -> tuple[Callable[..., str], np.random.Generator]:
    """Set the language, the figure style and progress bars, and return (tr, rng).

    `tr` translates displayed text. `rng` starts from the seed in the environment variable
    LECTURE_LIB_SEED, or from 0, so that a lesson gives the same numbers each time.
    """
    seed = os.environ.get("LECTURE_LIB_SEED") or "0"
    if not seed.isdecimal():
        raise ValueError(f"LECTURE_LIB_SEED must be a whole number, 0 or more, not {seed!r}.")
    speak(language)
    _one_thread()
    prepare_display()
    np.set_printoptions(precision=4, suppress=True, legacy="1.25")
    return tr, np.random.default_rng(int(seed))


def prepare_display() -> None:
    """Choose the figure style and the progress bars."""
    from lecture_lib.backprop import Monitor  # the command and the grader need none of these
    from lecture_lib.viz import use_style
    from lecture_lib.viz.progress import ProgressBar

    use_style()
    Monitor.default_progress = ProgressBar()


def _one_thread() -> None:
    """Do the linear algebra on one thread, unless OPENBLAS_NUM_THREADS says otherwise.

    The lessons' matrices are too small to gain from more. And threads that must wait for a core,
    because of a browser or another student, can make a lesson ten times as slow.
    """
    if "OPENBLAS_NUM_THREADS" not in os.environ:
        os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for SciPy, if it is not loaded yet
        threadpool_limits(1, "blas")
