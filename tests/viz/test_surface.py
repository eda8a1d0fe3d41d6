import matplotlib.pyplot as plt
import numpy as np
import pytest

from lecture_lib.backprop import Decay, Network, Objective
from lecture_lib.viz.surface import ErrorSurface, draw_profile

X, d = np.array([[1.0, 2.0], [0.5, -1.0], [-2.0, 0.3]]), np.array([1.0, 0.0, -0.5])
LIMITS = (-1, 2, -3, 1)


@pytest.fixture
def ax():
    figure, ax = plt.subplots()
    yield ax
    plt.close(figure)


def masked(*mask, **options):
    return Objective(Network([2, 1]), X, d, mask=mask, **options)


def test_the_map_holds_the_error_and_the_penalty_at_each_pair_of_free_weights(ax):
    surface = ErrorSurface(ax, masked(0, 1, 1, penalty=Decay(0.4)), LIMITS)
    w, b = surface.grid
    e = w[..., None] * X[:, 1] + b[..., None] - d
    assert np.allclose(surface.errors, np.mean(e**2, axis=-1) / 2 + 0.2 * w**2)


def test_a_path_shows_its_free_weights_and_cannot_move_the_axes(ax):
    surface = ErrorSurface(ax, masked(1, 0, 1), LIMITS)
    line = surface.trace([[1, 0, 2], [30, 0, 40], [1e300, 0, np.inf]])
    ax.figure.canvas.draw()
    assert np.array_equal(line.get_xydata(), [[1, 2], [30, 40], [np.nan] * 2], equal_nan=True)
    assert ax.axis() == LIMITS
    assert surface.move(surface.mark([0, 0, 0]), [5, 0, 6]).get_xydata().tolist() == [[5, 6]]


def test_a_profile_follows_its_one_free_weight(ax):
    w, E = draw_profile(ax, masked(0, 1, 0), (-1, 1)).get_data()
    assert np.allclose(E, np.mean((w[:, None] * X[:, 1] - d) ** 2, axis=1) / 2)


def test_what_cannot_be_drawn_is_refused(ax):
    with pytest.raises(ValueError, match="needs 2 free"):
        ErrorSurface(ax, masked(1, 1, 1), LIMITS)
    with pytest.raises(ValueError, match="needs 1 free"):
        draw_profile(ax, masked(1, 1, 0), (0, 1))
    with pytest.raises(ValueError, match="member"):
        ErrorSurface(ax, masked(1, 1, 0).starting_from(np.zeros((2, 3))), LIMITS)
