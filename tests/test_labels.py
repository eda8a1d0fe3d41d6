"""Labels may be text, numbers or booleans, in a vector or in one column."""

import numpy as np
import pytest

from lecture_lib._arrays import numbered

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
        (["a", np.nan], "nan in row 1"),
        ([1, "a"], "all numbers or all text"),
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
