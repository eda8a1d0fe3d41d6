"""One input and one output: the data, the truth behind them and a fitted curve."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, Predictor
from lecture_lib.language import Message, tr
from lecture_lib.viz.style import MODEL, TEST, TRAINING, TRUTH, VALIDATION

_SETS = {
    "training": (Message("training"), TRAINING, "o"),
    "validation": (Message("validation"), VALIDATION, "s"),
    "test": (Message("test"), TEST, "^"),
}


class CurvePlot:
    """Axes for fits to one input, with the noise-free function `truth` dashed if it is known.

    `x` holds the grid on which curves are drawn. The axes are fixed, so that a wild fit leaves
    the picture instead of flattening it; by default `heights` are the truth's, with a margin.
    Each method replaces what it drew last time and returns the artist, as an Explorer needs.
    """

    def __init__(
        self,
        ax: Axes,
        truth: Predictor | None = None,
        *,
        limits: tuple[float, float] = (-1, 1),
        heights: tuple[float, float] | None = None,
        resolution: int = 300,
    ) -> None:
        self.ax, self.x = ax, np.linspace(*limits, resolution)
        self._lines: dict[str, Line2D] = {}
        self._bundle = LineCollection([], color=MODEL, lw=1, alpha=0.3, zorder=1)
        ax.add_collection(self._bundle, autolim=False)
        if truth is not None:
            y = np.asarray(truth(self.x))
            ax.plot(self.x, y, "--", color=TRUTH, lw=1.5, label=tr("truth"))
            margin = 0.6 * np.ptp(y) or 1
            heights = heights or (y.min() - margin, y.max() + margin)
        edge = 0.02 * (limits[1] - limits[0])
        ax.set(xlim=(limits[0] - edge, limits[1] + edge))
        ax.set(xlabel=tr("input $x$"), ylabel=tr("output $y$"))
        if heights:
            ax.set_ylim(*heights)

    def points(self, x: ArrayLike, d: ArrayLike, role: str = "training") -> Line2D:
        """Draw the samples of the "training", "validation" or "test" set in its colour."""
        if role not in _SETS:
            raise ValueError(f"role must be one of {list(_SETS)}, not {role!r}.")
        label, colour, marker = _SETS[role]
        size = 6 if np.size(x) <= 60 else 3
        line = self._line(role, x, d)
        line.set(ls="", marker=marker, color=colour, label=str(label), zorder=3)
        line.set(ms=size, mec="white", mew=size / 12)
        return line

    def show(
        self, model: Predictor | ArrayLike, label: str | None = None, colour: str = MODEL
    ) -> Line2D:
        """Draw a model, or its outputs at `x`. Each colour is a curve of its own."""
        line = self._line(colour, self.x, self._outputs(model))
        line.set(color=colour, label=label or tr("fit"))
        return line

    def show_many(self, models: Predictor | ArrayLike) -> LineCollection:
        """Draw a stack of networks, or rows of outputs at `x`, as thin lines."""
        rows = np.atleast_2d(self._outputs(models).squeeze())
        self._bundle.set_segments([np.column_stack([self.x, y]) for y in rows])
        return self._bundle

    def _outputs(self, model: Predictor | ArrayLike) -> Array:
        return np.asarray(model(self.x) if callable(model) else model)

    def _line(self, key: str, x: ArrayLike, y: ArrayLike) -> Line2D:
        if key in self._lines:
            self._lines[key].set_data(np.ravel(x), np.ravel(y))
        else:
            (self._lines[key],) = self.ax.plot(np.ravel(x), np.ravel(y))
        return self._lines[key]


def draw_fit(
    ax: Axes, x: ArrayLike, d: ArrayLike, model: Predictor | None = None, title: str = ""
) -> CurvePlot:
    """The training samples and a model in one call, on axes that suit the samples."""
    x, d = np.asarray(x), np.asarray(d)
    margin = 0.3 * np.ptp(d) or 1
    heights = (d.min() - margin, d.max() + margin)
    plot = CurvePlot(ax, limits=(x.min(), x.max()), heights=heights)
    plot.points(x, d)
    if model is not None:
        plot.show(model)
    ax.set_title(title)
    return plot


def draw_errors(
    ax: Axes, along: ArrayLike, *, true: ArrayLike | None = None, **errors: ArrayLike
) -> None:
    """Mean squared errors on a logarithmic axis: `training`, `validation`, `test`, `true`."""
    for role, values in errors.items():
        if role not in _SETS:
            raise ValueError(f"The errors must be named {[*_SETS, 'true']}, not {role!r}.")
        label, colour, _ = _SETS[role]
        ax.plot(along, values, color=colour, label=str(label))
    if true is not None:
        ax.plot(along, true, "--", color=TRUTH, label=tr("true error"))
    ax.set(yscale="log", ylabel=tr("mean squared error"))
