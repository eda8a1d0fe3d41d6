"""What a model has left unexplained, and how a search for the right size went."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, like
from lecture_lib.language import tr
from lecture_lib.viz.style import COLOURS, MODEL, TRAINING, TRUTH, WEIGHT_MAP


def _in_own_size(e: ArrayLike, N: int) -> Array:
    """N residuals over their root mean square (RMS), so that only their pattern shows."""
    e = like(np.asarray(e), (N,), "e, one residual for each sample,")
    return e / (np.sqrt(np.mean(e**2)) or 1)


class ResidualPlot:
    """Residuals along one input, each joined to its neighbours, in units of their RMS."""

    def __init__(self, ax: Axes, x: ArrayLike) -> None:
        x = np.ravel(x)
        self._order = np.argsort(x, kind="stable")
        ax.axhline(0, color=TRUTH, lw=0.8)
        (self._line,) = ax.plot(x[self._order], 0 * x, ".-", color=TRAINING, lw=0.6, ms=4)
        ax.set(xlabel=tr("input $x$"), ylabel=tr("residual / RMS"), ylim=(-4, 4))

    def show(self, e: ArrayLike) -> Artist:
        self._line.set_ydata(_in_own_size(e, len(self._order))[self._order])
        return self._line


class ResidualMap:
    """Residuals over two inputs: vermilion if positive, blue if negative, full at twice the RMS."""

    def __init__(self, ax: Axes, X: Array) -> None:
        self._samples = len(X)
        self._dots = ax.scatter(
            X[:, 0], X[:, 1], s=32, c=np.zeros(len(X)), cmap=WEIGHT_MAP, vmin=-2, vmax=2
        )
        self._dots.set(edgecolor="0.75", linewidth=0.3)
        ax.set(xlabel=tr("input $x_1$"), ylabel=tr("input $x_2$"), aspect="equal")

    def show(self, e: ArrayLike) -> Artist:
        self._dots.set_array(_in_own_size(e, self._samples))
        return self._dots


class SearchPlot:
    """The signal's share r against the size of the model, with the threshold dashed."""

    def __init__(self, ax: Axes, sizes: ArrayLike, threshold: float, xlabel: str) -> None:
        self._sizes = np.ravel(sizes)
        ax.axhline(threshold, ls="--", lw=1.2, color="black", label=tr("threshold"))
        (self._line,) = ax.plot(self._sizes, 0 * self._sizes, "o-", color=MODEL, ms=3, lw=1.5)
        (self._ring,) = ax.plot([], [], "o", ms=10, mfc="none", mec="black")
        ax.set(xlabel=xlabel, ylabel=tr("signal's share $r$"), ylim=(-0.5, 1.05))
        ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        ax.legend(loc="upper right")

    def show(self, r: ArrayLike, ringed: int) -> list[Artist]:
        """Draw r for every size, and a ring at the size `ringed`."""
        r, at = np.ravel(r), self._sizes == ringed
        self._line.set_ydata(r)
        self._ring.set_data(self._sizes[at], r[at])
        return [self._line, self._ring]


def draw_contest(ax: Axes, names: Sequence[str], scores: ArrayLike) -> None:
    """A row of dots for each method, and a bar at their median. `scores` is (repeats, methods)."""
    scores = np.asarray(scores)
    spread = np.linspace(-0.25, 0.25, len(scores))
    for row, column in enumerate(scores.T):
        colour = COLOURS[row % len(COLOURS)]
        size = 3 if len(scores) > 30 else 5
        ax.plot(column, row + spread, "o", color=colour, ms=size, mew=0, alpha=0.6)
        ax.vlines(np.median(column), row - 0.4, row + 0.4, color="black", zorder=3)
    ax.set_yticks(range(len(names)), names)
    ax.set_ylim(len(names) - 0.5, -0.5)
