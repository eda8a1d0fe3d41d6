"""Labels may be text, numbers or booleans, in a vector or in one column."""

import numpy as np
import pytest

from lecture_lib import datasets, validation
from lecture_lib._arrays import numbered
from lecture_lib.viz.confusion import confusion_matrix

PAIRS = [("no", "yes"), (3, 7), (-0.5, 2.5), (False, True)]
FORMS = [list, np.array, lambda x: np.array(x, object), lambda x: [[each] for each in x]]


@pytest.mark.parametrize("pair", PAIRS)
@pytest.mark.parametrize("form", FORMS)
def test_classes_are_numbered_in_sorted_order_and_keep_their_kind(pair, form):
    classes, numbers = numbered(form([pair[1], pair[0], pair[1]]))
    assert classes.tolist() == list(pair)
    assert classes.dtype == np.array(pair).dtype
    assert numbers.tolist() == [1, 0, 1]


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (["a", None], "None in row 1"),
        ([np.nan, "a"], "nan in row 0"),
        ([1, "a"], "1 in row 0.*all numbers or all text"),
        ([1, np.nan], "NaN"),
        (np.array([1, np.inf]), "infinite"),
        ([[0, 1], [1, 0]], "one label for each row"),
        ([], "one label for each row"),
        ("abc", "one label for each row"),
    ],
)
def test_missing_mixed_or_misshapen_labels_are_refused(labels, cause):
    with pytest.raises(ValueError, match=cause):
        numbered(labels)


@pytest.mark.parametrize("form", FORMS)
def test_one_hot_columns_are_sorted_unless_the_classes_are_listed(form):
    assert datasets.one_hot(form(["b", "a"])).tolist() == [[0, 1], [1, 0]]
    assert datasets.one_hot(form([1, 0])).tolist() == [[0, 1], [1, 0]]
    assert datasets.one_hot(form(["b", "a"]), list("bca")).tolist() == [[1, 0, 0], [0, 0, 1]]
    assert datasets.one_hot(form([1, 1]), [-1, 1]).tolist() == [[0, 1], [0, 1]]


@pytest.mark.parametrize("form", FORMS)
def test_confusions_are_counted_over_the_classes_of_both_lists(form):
    counts = confusion_matrix(form(["b", "a", "b"]), ["b", "c", "c"])
    assert counts.tolist() == [[0, 0, 1], [0, 1, 1], [0, 0, 0]]
    with pytest.raises(ValueError, match="both be text"):
        confusion_matrix(form(["0", "1"]), [0, 1])


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "split",
    [
        lambda labels: validation.three_way_split(30, 0, stratify=labels),
        lambda labels: validation.k_fold(30, 3, 0, stratify=labels)[0],
        lambda labels: datasets.split_by_group(np.arange(30) // 2, 0, stratify=labels),
    ],
)
def test_text_is_stratified_like_class_numbers(split, form):
    numbers = np.arange(30) // 10
    text = ["abc"[k] for k in numbers]
    for ours, expected in zip(split(form(text)), split(numbers), strict=True):
        assert np.array_equal(ours, expected)
    with pytest.raises(ValueError, match="None in row 29"):
        split([*text[1:], None])
