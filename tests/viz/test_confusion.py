import numpy as np
import pytest
from matplotlib.figure import Figure

from lecture_lib.viz.confusion import confusion_matrix, draw_confusion


def test_rows_are_true_classes_and_columns_are_guesses(rng):
    labels, guesses = rng.integers(4, size=(2, 200))
    counts = confusion_matrix(labels, guesses)
    for i, j in np.ndindex(4, 4):
        assert counts[i, j] == np.sum((labels == i) & (guesses == j))


def test_a_class_keeps_its_place_when_it_is_absent():
    assert confusion_matrix([0, 0], [0, 2]).tolist() == [[1, 0, 1], [0, 0, 0], [0, 0, 0]]
    assert confusion_matrix([0, 1], [0, 1], classes=5).shape == (5, 5)


@pytest.mark.parametrize(
    ("labels", "guesses", "cause"),
    [
        ([0, 1], [[0.9, 0.1], [0.2, 0.8]], "argmax"),
        ([0, 1], [0, 1, 1], "one row per sample"),
        ([-1, 1], [1, 1], "class numbers"),
        ([0, 1], [0.2, 0.8], "class numbers"),
        ([0, 1], [0, np.nan], "NaN"),
        ([], [], "empty"),
    ],
)
def test_bad_classes_are_refused(labels, guesses, cause):
    with pytest.raises(ValueError, match=cause):
        confusion_matrix(labels, guesses)


def test_counts_stand_in_their_cells_and_only_mistakes_set_the_shading():
    ax = Figure().add_subplot()
    draw_confusion(ax, [[90, 3], [0, 80]])
    written = {text.get_position(): text.get_text() for text in ax.texts}
    assert written == {(0, 0): "90", (1, 0): "3", (1, 1): "80"}
    assert ax.images[0].get_clim() == (0, 3)
    assert [tick.get_text() for tick in ax.get_yticklabels()] == ["0", "1"]


@pytest.mark.parametrize("counts", [[[5]], [[5, 0], [0, 5]]])
def test_a_classifier_without_mistakes_can_be_drawn(counts):
    figure = Figure()
    draw_confusion(figure.add_subplot(), counts)
    figure.draw_without_rendering()


def test_a_table_that_is_not_square_is_refused():
    with pytest.raises(ValueError, match="square"):
        draw_confusion(Figure().add_subplot(), [[1, 2]])
