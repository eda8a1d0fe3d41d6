"""Rows of pixels drawn as pictures."""

from collections.abc import Sequence
from math import ceil, isqrt

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from lecture_lib._arrays import Array


def gallery(X: Array, titles: Sequence[object] = ()) -> Figure:
    """Each row of X as a square picture in ink on paper, ten to a line."""
    side, rows = isqrt(X[0].size), ceil(len(X) / 10)
    figure = plt.figure(figsize=(7.5, rows * (1 if len(titles) else 0.75)))
    for i, pixels in enumerate(X):
        ax = figure.add_subplot(rows, 10, i + 1)
        ax.imshow(pixels.reshape(side, side), "gray_r")
        ax.set_axis_off()
        if i < len(titles):
            ax.set_title(str(titles[i]), size=9, pad=2)
    return figure
