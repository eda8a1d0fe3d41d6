"""Two inputs drawn as a plane: labelled points, and a model's output as shading."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, Predictor, is_text, two_classes
from lecture_lib.language import tr
from lecture_lib.viz.style import CLASS_MAP, NEGATIVE, POSITIVE


def sides(X: Array, d: ArrayLike) -> tuple[Array, Array]:
    """Which rows are off and which on: above 0, or with the second of two text labels."""
    on = two_classes(X, d)[1] if is_text(d) else np.ravel(d) > 0
    return ~on, on


def draw_classes(ax: Axes, X: Array, d: Array, size: float = 8) -> list[Artist]:
    """Blue circles for the target 0, −1 or the first label; vermilion squares for the other."""
    X, d = np.asarray(X), np.ravel(d)
    artists: list[Artist] = []
    for rows, marker, colour in zip(sides(X, d), "os", (NEGATIVE, POSITIVE), strict=True):
        if rows.any():
            label = d[rows][0] if is_text(d) else tr("target {d:g}", d=d[rows][0])
            artists += ax.plot(
                *X[rows].T,
                marker,
                color=colour,
                mec="white",
                ms=size,
                label=label,
                zorder=3,
            )
    return artists


class Plane:
    """A square of inputs, shaded by an output that runs over `levels`.

    `limits` is (low, high) for both inputs, or (left, right, bottom, top). `points` holds
    the grid as rows, ready to be given to a model.
    """

    def __init__(
        self,
        ax: Axes,
        limits: tuple[float, ...],
        *,
        levels: tuple[float, float] = (0, 1),
        resolution: int = 80,
    ) -> None:
        left, right, bottom, top = limits * 2 if len(limits) == 2 else limits
        centres = (np.arange(resolution) + 0.5) / resolution
        grid = np.meshgrid(left + (right - left) * centres, bottom + (top - bottom) * centres)
        self.points = np.stack(grid, axis=-1).reshape(-1, 2)
        self.image = ax.imshow(
            np.full((resolution, resolution), np.mean(levels)),
            extent=(left, right, bottom, top),
            origin="lower",
            cmap=CLASS_MAP,
            vmin=levels[0],
            vmax=levels[1],
            interpolation="bilinear",
        )
        ax.set(xlabel=tr("input $x_1$"), ylabel=tr("input $x_2$"))

    def show(self, output: Predictor | ArrayLike) -> Artist:
        """Shade the plane by a model, or by its outputs at `points`. Returns the image."""
        values = output(self.points) if callable(output) else output
        if is_text(values):
            raise ValueError("Text cannot be shaded. Pass model(plane.points) == one_label.")
        self.image.set_data(np.reshape(values, self.image.get_size()))
        return self.image
