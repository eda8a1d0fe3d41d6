"""A table's columns, and several methods side by side on it. Column names are drawn as typed."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, mean_error, outputs_like
from lecture_lib.language import tr
from lecture_lib.viz.style import MODEL, TEST, TRAINING, TRUTH, VALIDATION

MOST_PANELS = 12


def draw_columns(X: Array, d: Array, names: Sequence[str], target: str) -> None:
    """The target against each of the first twelve inputs."""
    shown = names[:MOST_PANELS]
    figure, axes = _panels(len(shown), 4, height=1.9, sharey=True)
    for ax, x, name in zip(axes, X.T, shown, strict=False):
        ax.plot(x, d, ".", color=TRAINING, ms=3, alpha=0.5)
        ax.set_xlabel(name if len(name) <= 24 else name[:23] + "…", parse_math=False)
    figure.supylabel(target, size=10, parse_math=False)


def draw_choice(
    ax: Axes, along: ArrayLike, curve: ArrayLike, chosen: float, *, held_out: bool = True
) -> None:
    """The curve by which a method chose a setting, with the choice marked."""
    marker = "o" if np.size(along) < 30 else ""
    ax.plot(along, curve, marker=marker, ms=3, color=VALIDATION if held_out else TRAINING)
    ax.axvline(chosen, color=MODEL, lw=1.2, ls=":")


def draw_predictions(d: Array, predictions: Mapping[str, Array], target: str) -> None:
    """Each method's outputs against the test targets, on the same axes."""
    figure, axes = _panels(len(predictions), 3, height=2.4, sharex=True, sharey=True)
    d = np.asarray(d)
    for ax, (name, outputs) in zip(axes, predictions.items(), strict=True):
        y = outputs_like(outputs, d)
        ax.plot(d, y, ".", color=TEST, ms=4, alpha=0.7)
        ax.plot([d.min(), d.max()], [d.min(), d.max()], "--", color=TRUTH, lw=1)
        error = np.sqrt(mean_error(y, d))
        ax.set_title(tr("{method}\nRMSE {error:.3g}", method=name, error=error), size=10)
    figure.supxlabel(tr("measured {target}", target=target), size=10, parse_math=False)
    figure.supylabel(tr("predicted {target}", target=target), size=10, parse_math=False)


def draw_intervals(
    ax: Axes, names: Sequence[str], values: ArrayLike, intervals: Array, label: str
) -> None:
    """A dot and a bar for each name, top down. `intervals` has a row of lows and one of highs."""
    places = np.arange(len(names))
    ax.hlines(places, intervals[0], intervals[1], color=TEST, lw=3, alpha=0.6)
    ax.plot(values, places, "o", color=TEST)
    ax.set_yticks(places, names)
    ax.locator_params(axis="x", nbins=5)
    ax.ticklabel_format(axis="x", scilimits=(-3, 4))
    ax.set(xlabel=label, ylim=(len(names) - 0.5, -0.5))


def _panels(count: int, across: int, height: float, **shared: Any) -> tuple[Figure, list[Axes]]:
    down = ceil(count / across)
    figure, grid = plt.subplots(
        down, min(count, across), figsize=(7.5, height * down + 0.3), squeeze=False, **shared
    )
    for unused in grid.flat[count:]:
        unused.remove()
    return figure, list(grid.flat[:count])
