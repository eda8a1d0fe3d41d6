from datetime import UTC, datetime
from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
import pytest

from lecture_lib.datasets.concrete import CONCRETE, INGREDIENTS
from lecture_lib.viz import comparison
from lecture_lib.viz.upload import TableUpload


def upload(form, content, name="mine.csv"):
    """Send the message that a browser would."""
    moment = datetime(2026, 1, 1, tzinfo=UTC).timestamp() * 1000
    file = {"name": name, "type": "", "size": len(content), "last_modified": moment}
    form.button.set_state({"value": [file | {"content": memoryview(content)}]})


@pytest.fixture
def form():
    return TableUpload(CONCRETE, target="Strength", together=INGREDIENTS)


def test_it_starts_on_the_given_file_and_stores_no_path(form):
    assert form.settings == (CONCRETE, "strength", (), INGREDIENTS)
    assert len(form.table) == 1030
    assert form.inputs == [*INGREDIENTS, "age"]
    stored = form._repr_mimebundle_()["text/plain"]
    assert "Rows: 1030" in stored
    assert str(CONCRETE.parent) not in stored


def test_an_upload_replaces_the_table_and_the_choices(form):
    upload(form, "cement;nr;Napięcie\n1,5;1;2\n2,5;2;4\n".encode())
    assert form.settings == (None, "Napięcie", (), ())
    assert form.table["cement"].tolist() == [1.5, 2.5]
    form.target.value, form.left_out.value = "cement", ("nr",)
    assert form.inputs == ["Napięcie"]


@pytest.mark.parametrize(
    ("together", "inputs"),
    [
        (("patient",), ["dose"]),
        (("dose",), ["patient", "dose"]),
        (("patient", "dose"), ["patient", "dose"]),
    ],
)
def test_a_text_column_that_names_the_groups_is_no_input(form, together, inputs):
    upload(form, b"patient;dose;effect\nAda;1,5;2\nAda;2,5;4\nBen;1,5;3\n")
    form.together.value = together
    assert form.inputs == inputs


@pytest.mark.parametrize("content", [b"", b"\0\1\2\3\0", b"PK\3\4broken", b'a,b\n1,"2\n3,4\n'])
def test_an_error_is_shown_in_place_and_the_old_table_does_not_stand_in(form, content):
    upload(form, content)
    assert "mine.csv could not be read" in form.report.value
    for name in ("table", "settings", "inputs"):
        with pytest.raises(ValueError, match="could not be read"):
            getattr(form, name)
    upload(form, b"x,y\n1,2\n3,4\n")
    assert form.settings.target == "y"
    assert "could not" not in form.report.value


def test_a_missing_file_or_none_leaves_the_button_working(tmp_path):
    assert "could not be read" in TableUpload(tmp_path / "absent.csv", target="y").report.value
    form = TableUpload(decimal=",")
    with pytest.raises(ValueError, match="No table"):
        _ = form.table
    upload(form, b"x;y\n1.250;2\n3.500;4\n")
    assert form.table["x"].tolist() == [1250, 3500]


@pytest.mark.parametrize("cell", [b"5", b"<i>five</i>"], ids=["read", "refused"])
def test_the_users_text_stays_text(form, cell):
    upload(form, b"<b>x</b> {y},z\n1,2\n2,3\n4,4\n" + cell + b",6\n7,8\n", name="<u>a</u>.csv")
    assert "&lt;b&gt;x&lt;/b&gt; {y}" in form.report.value
    assert not any(tag in form.report.value for tag in ("<b>", "<i>", "<u>"))


@pytest.mark.parametrize("scale", [1e-5, 1, 1e3, 1e5])
def test_the_ticks_under_intervals_stay_apart_in_any_unit(scale):
    figure, (ax, _) = plt.subplots(1, 2, figsize=(7.5, 2.8))
    intervals = scale * np.array([[-1.2, -0.4], [-0.5, 0.1]])
    comparison.draw_intervals(ax, ["a", "b"], intervals.mean(axis=0), intervals, "RMSE")
    figure.draw_without_rendering()
    boxes = [label.get_window_extent() for label in ax.get_xticklabels()]
    plt.close(figure)
    assert all(left.x1 < right.x0 for left, right in pairwise(boxes))


def test_dollar_signs_in_a_name_are_not_drawn_as_mathematics():
    name, x = r"cost $\ in_$", np.arange(4.0)
    comparison.draw_columns(x[:, None], x, [name], name)
    comparison.draw_predictions(x, {"linear": x}, name)
    for _ in range(2):
        plt.gcf().draw_without_rendering()
        plt.close()
