from importlib import import_module

import numpy as np
import pytest

from lecture_lib import datasets


def test_digits_are_scaled_and_any_round_slice_is_balanced():
    X, labels = datasets.digits()
    assert X.shape == (5000, 784)
    assert (X.min(), X.max()) == (0, 1)
    assert np.bincount(labels[:4000]).tolist() == [400] * 10


def test_digit_labels_belong_to_their_images():
    X, labels = datasets.digits()
    means = np.array([X[labels == k].mean(axis=0) for k in range(10)])
    nearest = (X @ means.T - (means**2).sum(axis=1) / 2).argmax(axis=1)
    assert np.mean(nearest == labels) > 0.75


def test_parity_lists_each_pattern_once():
    X, d = datasets.parity(5)
    assert len(np.unique(X, axis=0)) == 32
    assert d.tolist() == [bin(i).count("1") % 2 for i in range(32)]
    assert datasets.xor()[1].tolist() == [0, 1, 1, 0]


def test_one_hot():
    assert datasets.one_hot([2, 0], 4).tolist() == [[0, 0, 1, 0], [1, 0, 0, 0]]


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        ([-1, 1], None),
        ([0.5], None),
        ([3], 3),
        (["a"], 2),
        (["a"], ["b"]),
        ([1], [1, 1]),
        ([1e12], None),
    ],
)
def test_one_hot_refuses_what_is_not_a_class_number(labels, classes):
    with pytest.raises(ValueError, match=r"labels|classes"):
        datasets.one_hot(labels, classes)


def test_the_spirals_have_their_published_shape():
    X, d = datasets.two_spirals()
    assert X.shape == (194, 2)
    np.testing.assert_allclose(X[[0, 96, 97]], [[0, 6.5], [0, 0.5], [0, -6.5]], atol=1e-12)
    assert d[[0, 96, 97]].tolist() == [1, 1, -1]
    assert len(datasets.two_spirals(midpoints=True)[0]) == 192
    both = [datasets.small_spirals(held_out=flag)[0] for flag in (False, True)]
    assert len(np.unique(np.vstack(both).round(9), axis=0)) == 50 + 480


def test_the_bundled_tables_are_whole():
    assert datasets.motorcycle()[1].shape == (133,)
    for test, N in ((False, 250), (True, 1000)):
        X, d = datasets.ripley(test=test)
        assert (X.shape, d.sum(), abs(d).min()) == ((N, 2), 0, 1)


@pytest.mark.parametrize("name", datasets.PROBLEMS)
def test_a_problem_has_its_stated_noise(name, rng):
    problem = datasets.PROBLEMS[name]
    X, d = problem.sample(rng, 5000)
    assert np.std(d - problem.function(X)) == pytest.approx(problem.noise, rel=0.05)


def test_what_the_lessons_import_from_a_submodule_is_exported():
    for module, name in [
        ("mnist", "mnist"),
        ("mnist", "full_size_results"),
        ("groups", "matching"),
        ("concrete", "CONCRETE"),
    ]:
        source = import_module(f"lecture_lib.datasets.{module}")
        assert getattr(datasets, name) is getattr(source, name)
    assert datasets.groups.copies is datasets.copies
