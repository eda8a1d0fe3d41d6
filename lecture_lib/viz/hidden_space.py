"""Training replayed in the space of two hidden activities."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist

from lecture_lib._arrays import Array
from lecture_lib.backprop import Network, logistic
from lecture_lib.language import tr
from lecture_lib.viz.plane import Plane, draw_classes
from lecture_lib.viz.style import TRAINING


class HiddenSpace:
    """Three views of a 2-2-1 logistic network that learns targets d of 0 and 1 from inputs X.

    They are the error so far, the samples as the output unit sees them, and the output over
    the inputs. Circles are drawn over larger squares, so that both show where they coincide.
    """

    def __init__(self, X: Array, d: Array, epochs: int) -> None:
        self.figure, (left, middle, right) = plt.subplots(1, 3, figsize=(8, 2.8))
        self._X, self._d = X, np.ravel(d)
        (self._curve,) = left.plot([], [], color=TRAINING, marker="o", markevery=[-1])
        left.set(xlabel=tr("epoch"), ylabel=tr("error $E$"))
        left.set(xlim=(-0.03 * epochs, 1.03 * epochs), ylim=(-0.005, 0.25))

        self._hidden = Plane(middle, (-0.15, 1.15), resolution=40)
        middle.set(title=tr("hidden activities"), xlabel="$h_1$", ylabel="$h_2$")
        self._circles, self._squares = draw_classes(middle, X, d, size=13)
        self._circles.set(markersize=9, zorder=4)

        self._output = Plane(right, (-0.5, 1.5), resolution=40)
        right.set_title(tr("output"))
        self._corners = draw_classes(right, X, d, size=11)

    def show(self, network: Network, errors: Sequence[float]) -> list[Artist | str]:
        """Draw the network, and its errors from the first epoch up to now."""
        h, y = network.activities(self._X)
        W, b = network.layers[1]
        self._curve.set(data=(np.arange(len(errors)), errors))
        self._circles.set(data=h[self._d <= 0].T)
        self._squares.set(data=h[self._d > 0].T)
        return [
            self._curve,
            self._hidden.show(logistic(self._hidden.points @ W + b)),
            self._circles,
            self._squares,
            self._output.show(network),
            *self._corners,
            tr(
                "Outputs: {outputs}. Targets: {targets}.",
                outputs=", ".join(f"{each:.2f}" for each in y[:, 0]),
                targets=", ".join(f"{each:g}" for each in self._d),
            ),
        ]
