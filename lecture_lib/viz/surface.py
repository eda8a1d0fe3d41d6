"""The error as a landscape over one or two weights, and the paths that training takes on it."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import BoundaryNorm, LinearSegmentedColormap
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, finite
from lecture_lib.backprop import Objective
from lecture_lib.language import tr
from lecture_lib.viz.style import TRUTH

_HEIGHT_MAP = LinearSegmentedColormap.from_list("heights", ["white", "#C9CED4"])
_FAR = 1e6  # a diverging path is drawn no further out than this


class ErrorSurface:
    """A contour map of an objective that has two weights, or a mask that leaves two free.

    `limits` is (left, right, bottom, top). Both axes have the same scale, so that angles are
    true. Low ground is white. The levels are spaced so that the contours of a quadratic bowl
    are equally far apart.

        surface = ErrorSurface(ax, objective, (-2, 2, -1, 3))
        surface.trace(fit.path, label="descent")
    """

    def __init__(
        self, ax: Axes, objective: Objective, limits: tuple[float, float, float, float]
    ) -> None:
        self.ax, self._free = ax, _free_weights(objective, 2)
        left, right, bottom, top = limits
        n = 81  # grid points along each axis
        self.grid = np.meshgrid(np.linspace(left, right, n), np.linspace(bottom, top, n))
        self.errors = _errors(objective, np.stack(self.grid, -1).reshape(-1, 2)).reshape(n, n)
        levels = self.errors.min() + np.ptp(self.errors) * np.linspace(0, 1, 16) ** 2
        levels = finite(levels, "The error within these limits")
        shades = BoundaryNorm(levels, _HEIGHT_MAP.N, extend="both")
        ax.contourf(
            *self.grid, self.errors, levels, cmap=_HEIGHT_MAP, norm=shades, extend="both"
        )
        ax.contour(*self.grid, self.errors, levels[1:], colors="#9AA1A9", linewidths=0.6)
        ax.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
        ax.set(xlabel=tr("weight $w$"), ylabel=tr("bias $b$"))

    def mark(self, w: ArrayLike, **style: Any) -> Line2D:
        """A star at the weights w, such as a minimum. `style` is that of `Axes.plot`."""
        star = {
            "marker": "*",
            "ms": 12,
            "ls": "",
            "color": "black",
            "mec": "white",
            "zorder": 3,
        }
        return self.trace(w, **star | style)

    def trace(self, path: ArrayLike, **style: Any) -> Line2D:
        """A line through the rows of `path`, which hold all the weights, as `Fit.path` does."""
        dots: dict[str, Any] = {"marker": "o", "ms": 3, "lw": 1.2}
        (line,) = self.ax.plot([], [], **dots | style)
        return self.move(line, path)

    def move(self, line: Line2D, path: ArrayLike) -> Line2D:
        """Give a traced line or a mark new weights. Returns it, for an Explorer to draw."""
        points = np.atleast_2d(np.asarray(path, dtype=float))[:, self._free]
        line.set_data(*np.where(np.abs(points) < _FAR, points, np.nan).T)
        return line


def draw_profile(ax: Axes, objective: Objective, limits: tuple[float, float]) -> Line2D:
    """The error as a curve, for an objective whose mask leaves one weight free."""
    w = np.linspace(*limits, 400)
    (line,) = ax.plot(w, _errors(objective, w[:, None]), color=TRUTH)
    ax.set(xlim=limits, xlabel=tr("weight $w$"), ylabel=tr("error $E$"))
    return line


def _free_weights(objective: Objective, count: int) -> Array:
    if objective.network.stack:
        raise ValueError("Only one network's error can be drawn. Pass objective.member(s).")
    P = objective.network.n_weights
    free = np.arange(P) if objective.mask is None else np.flatnonzero(objective.mask)
    if len(free) != count:
        raise ValueError(
            f"This drawing needs {count} free weight(s), but the objective has {len(free)}. "
            "Use a smaller network, or hold the others at zero with a mask."
        )
    return free


def _errors(objective: Objective, points: Array) -> Array:
    """E for each row of free weights, computed as one stack."""
    w = np.zeros((len(points), objective.network.n_weights))
    w[:, _free_weights(objective, points.shape[1])] = finite(points, "limits")
    return objective.starting_from(w).value()
