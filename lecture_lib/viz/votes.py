"""A vote in the plane, beside the weighted samples that its newest member was given."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from lecture_lib._arrays import Array
from lecture_lib.ensembles import BoostedVote
from lecture_lib.language import tr
from lecture_lib.viz.plane import Plane, draw_classes, sides
from lecture_lib.viz.style import NEGATIVE, POSITIVE


class VotePlot:
    """Two panels for a boosted vote on inputs X within ±1 and labels d of two classes."""

    def __init__(self, left: Axes, right: Axes, X: Array, d: Array) -> None:
        self.member, self.vote = (
            Plane(ax, (-1.05, 1.05), levels=(-1, 1), resolution=60) for ax in (left, right)
        )
        left.set_title(tr("newest member"))
        right.set_title(tr("vote so far"))
        self.sides = sides(X, d)
        self.weighted = [
            left.scatter(
                X[rows, 0],
                X[rows, 1],
                c=colour,
                marker=marker,
                edgecolors="white",
                linewidths=0.5,
            )
            for rows, colour, marker in zip(self.sides, (NEGATIVE, POSITIVE), "os", strict=True)
        ]
        self.points = draw_classes(right, X, d, size=5)

    def show(self, vote: BoostedVote) -> list[Artist]:
        """Draw the state after the vote's last round."""
        p = vote.sample_weights[-1]
        for markers, rows in zip(self.weighted, self.sides, strict=True):
            markers.set_sizes(np.maximum(25 * len(p) * p[rows], 4))
        shadings = [
            plane.show(np.where(model(plane.points) == vote.classes[-1], 1, -1))
            for plane, model in ((self.member, vote.members[-1]), (self.vote, vote))
        ]
        return [*shadings, *self.weighted, *self.points]
