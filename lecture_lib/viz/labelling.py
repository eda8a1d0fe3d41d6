"""A few labelled points, and a straight border between the labels if there is one."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array
from lecture_lib.language import tr
from lecture_lib.vc import separator
from lecture_lib.viz.plane import Plane, draw_classes, sides


class LabellingPlot:
    """Points within ±1, on a plane that is shaded by a unit which gets them all right.

    `show` can be called again and again, so the plot can be part of an Explorer.
    """

    def __init__(self, ax: Axes, size: float = 11) -> None:
        self._plane = Plane(ax, (-1.2, 1.2), levels=(-1, 1))
        self._points = draw_classes(ax, np.zeros((2, 2)), np.arange(2), size)
        self._verdict = ax.text(0, -1.1, tr("no line"), ha="center", size=size)

    def show(self, X: Array, d: ArrayLike) -> list[Artist]:
        """Draw the points X with labels d of 0 and 1. Returns the artists."""
        unit = separator(X, d)
        for markers, rows in zip(self._points, sides(X, d), strict=True):
            markers.set(data=X[rows].T)
        self._verdict.set_visible(unit is None)
        unit = np.zeros(3) if unit is None else unit / np.linalg.norm(unit)
        shading = self._plane.show(np.tanh(40 * (unit[0] + self._plane.points @ unit[1:])))
        return [shading, *self._points, self._verdict]


def draw_labellings(axes: Array, X: Array, labellings: ArrayLike) -> None:
    """One small panel for each labelling of the same points."""
    for ax, d in zip(axes.flat, np.asarray(labellings), strict=True):
        LabellingPlot(ax, size=8).show(X, d)
        ax.set(xticks=[], yticks=[], xlabel="", ylabel="")
        ax.spines[:].set(visible=True, color="0.7")
