import numpy as np
import pytest

from lecture_lib._repeats import one_of_each
from lecture_lib.datasets import groups, read_table
from lecture_lib.datasets.concrete import CONCRETE, INGREDIENTS


def test_rows_match_in_numbers_text_and_gaps():
    numbers, text = [1, np.nan, 1, np.nan, 1], np.array(["a", "", "b", "", "a"], dtype=object)
    group = groups.matching([numbers, text])
    assert one_of_each(group).tolist() == [0, 1, 2]
    assert group[3:].tolist() == [group[1], group[0]]


def test_the_concrete_table_has_427_mixes_and_25_copies():
    table = read_table(CONCRETE)
    assert len(set(groups.matching(table[name] for name in INGREDIENTS))) == 427
    assert len(set(groups.copies(table.data.values()))) == 1030 - 25


def test_copies_are_told_from_coincidences(rng):
    categories = rng.integers(3, size=(3, 500))
    assert len(set(groups.copies(categories))) == 500
    survey = rng.integers(4, size=(12, 100))
    assert len(set(groups.copies(np.tile(survey, 3)))) == 100


def test_a_split_parts_no_group_and_keeps_the_shares_of_the_classes(rng):
    group = rng.permutation(np.repeat(np.arange(50), rng.integers(1, 6, 50)))
    split = groups.split_by_group(group, rng, stratify=group < 10)
    assert sorted(np.concatenate(split)) == list(range(len(group)))
    assert [len(set(group[rows])) for rows in split] == [30, 10, 10]
    assert [len(set(group[rows]) & set(range(10))) for rows in split] == [6, 2, 2]


@pytest.mark.parametrize("columns", [[], [[]], [[1, 2], [1]], [[[1, 2]]]])
def test_bad_columns_are_refused(columns):
    with pytest.raises(ValueError, match="column"):
        groups.matching(columns)
