import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from lecture_lib.polynomial import fit_polynomial
from lecture_lib.validation import (
    Scaler,
    cross_validate,
    folds_in_time,
    k_fold,
    split_in_time,
    three_way_split,
)

class_sizes = st.lists(st.integers(5, 60), min_size=1, max_size=5)


def labelled(sizes):
    rng = np.random.default_rng(sum(sizes))
    return rng.permutation(np.repeat(list("abcde")[: len(sizes)], sizes)), rng


@given(class_sizes)
def test_a_stratified_split_uses_each_row_once_and_shares_out_every_class(sizes):
    labels, rng = labelled(sizes)
    split = three_way_split(len(labels), rng, validation=0.2, test=0.3, stratify=labels)
    assert sorted(np.concatenate(split)) == list(range(len(labels)))
    for rows, share in zip(split, (0.5, 0.2, 0.3), strict=True):
        counts = [np.sum(labels[rows] == name) for name in np.unique(labels)]
        assert_allclose(counts, share * np.array(sizes), atol=1.5)


@given(class_sizes, st.integers(2, 5))
def test_folds_hold_out_each_row_once_and_balance_the_classes(sizes, k):
    labels, rng = labelled(sizes)
    folds = k_fold(len(labels), k, rng, stratify=labels)
    everything = list(range(len(labels)))
    assert sorted(np.concatenate([fold.validation for fold in folds])) == everything
    assert all(sorted(np.concatenate(fold)) == everything for fold in folds)
    assert np.ptp([len(fold.validation) for fold in folds]) <= 1
    assert np.ptp([np.sum(labels[fold.validation] == "a") for fold in folds]) <= 1


def test_every_row_is_equally_likely_to_be_tested(rng):
    tested = np.concatenate([three_way_split(10, rng).test for _ in range(2000)])
    assert_allclose(np.bincount(tested) / 2000, 0.2, atol=0.04)


def test_a_stratified_split_does_not_come_sorted_by_class(rng):
    labels = np.repeat([0, 1], 100)
    assert len(set(labels[k_fold(200, 2, rng, stratify=labels)[0].training[:20]])) == 2


def test_splits_in_time_never_train_on_the_future():
    split = split_in_time(10, gap=1)
    assert [part.tolist() for part in split] == [[0, 1, 2, 3], [5, 6], [8, 9]]
    assert [len(part) for part in split_in_time(10, validation=0, gap=1)] == [7, 0, 2]
    for training, held_out in folds_in_time(23, 4, gap=2):
        assert_array_equal(training, np.arange(held_out[0] - 2))


def test_leave_one_out_equals_its_closed_form(rng):
    x, d = rng.normal(size=(2, 12))
    model = fit_polynomial(x, d, 2)
    leverage = (model.basis(x) ** 2).sum(axis=1) / 12
    errors = cross_validate(
        lambda x, d: fit_polynomial(x, d, 2), x, d[:, None], k_fold(12, 12, rng)
    )
    assert errors.mean() == pytest.approx(np.mean(((model(x) - d) / (1 - leverage)) ** 2))


def test_the_scaler_copes_with_constant_huge_and_offset_columns(rng):
    X = rng.normal(size=(30, 4)) * [0, 1e200, 1e-200, 1] + [0.1, 0, 0, 1e9]
    scaler = Scaler.fit(X)
    assert_allclose(scaler(X).mean(axis=0), 0, atol=1e-6)
    assert_allclose(scaler(X).std(axis=0), [0, 1, 1, 1])
    assert_allclose(scaler.undo(scaler(X)), X)
    assert_array_equal(scaler(X[:2]), scaler(X)[:2])


@pytest.mark.parametrize("column", [[1013, 1013, 1013], [0, 0, 0], [0.3, 0.1 + 0.2, 0.3]])
def test_a_column_that_was_constant_stays_zero(column):
    scaler = Scaler.fit(column)
    assert_array_equal(scaler([1020, -1e9]), 0)
    assert_array_equal(scaler.undo([0, 5]), column[0])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda rng: three_way_split(2, rng), "none is left for training"),
        (lambda rng: three_way_split(100, rng, test=20), "none is left for training"),
        (lambda rng: three_way_split(9, rng, stratify=[0, 1]), "one label for each row"),
        (lambda rng: k_fold(3, 5, rng), "cannot make 5 folds"),
        (lambda rng: k_fold(9, 3, None), "pass rng="),
        (lambda rng: folds_in_time(9, 2, gap=3), "too few"),
        (lambda rng: Scaler.fit(np.eye(3))(np.eye(2)), "fitted on 3 columns"),
    ],
)
def test_bad_input_names_its_cause(call, message, rng):
    with pytest.raises(ValueError, match=message):
        call(rng)
