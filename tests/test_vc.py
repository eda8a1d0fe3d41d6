from itertools import product
from math import e, log, log2

import numpy as np
import pytest

from lecture_lib import datasets, vc


def test_phi_obeys_its_recurrence_and_its_bounds():
    assert (vc.phi(2, 4), vc.phi(3, 10)) == (11, 176)
    for n, r in product(range(1, 8), range(1, 30)):
        assert vc.phi(0, r) == vc.phi(n, 0) == 1
        assert vc.phi(n, r) == vc.phi(n, r - 1) + vc.phi(n - 1, r - 1)
        assert vc.phi(n, r) <= r**n + 1
        assert vc.phi(n, r) == 2**r if r <= n else vc.phi(n, r) <= (e * r / n) ** n
    assert vc.phi(1, 9) == 9**1 + 1, "so the inequality cannot be strict"


def test_counts_are_exact_for_numpy_integers_too():
    assert vc.phi(np.int64(200), np.int64(200)) == 2**200
    assert vc.cover(np.int64(200), np.int64(100)) == 2**199


def test_covers_count():
    assert (vc.cover(4, 3), vc.cover(5, 3), vc.cover(0, 3)) == (14, 22, 1)
    for P in range(1, 12):
        assert vc.cover(2 * P, P) == 2 ** (2 * P) // 2
        assert vc.cover(P, P) == 2**P
        assert vc.cover(P + 1, P) < 2 ** (P + 1)
        assert all(vc.cover(N, P) <= vc.phi(P, N) for N in range(30))


@pytest.mark.parametrize("N", range(1, 8))
def test_counted_labellings_equal_the_growth_functions(N, rng):
    x = rng.normal(size=N)
    for found, expected in [
        (vc.half_line_labellings(x), (N + 1, vc.half_line_growth(N), vc.phi(1, N))),
        (vc.interval_labellings(x), (vc.interval_growth(N), vc.phi(2, N))),
        (vc.half_space_labellings(x), (vc.cover(N, 2),)),
        (vc.half_space_labellings(rng.normal(size=(N, 2))), (vc.cover(N, 3),)),
    ]:
        assert {len(found), len(np.unique(found, axis=0))} == set(expected)


def test_labellings_on_a_line_are_those_of_real_classifiers():
    x, cuts = np.array([2, 0, 1, 2, 3]), np.arange(5) - 0.5
    assert set(map(tuple, vc.half_line_labellings(x))) == {tuple(x > a) for a in cuts}
    intervals = {tuple((a < x) & (x < b)) for a in cuts for b in cuts}
    assert sorted(map(tuple, vc.interval_labellings(x))) == sorted(intervals)


def test_points_out_of_general_position_have_fewer_labellings(rng):
    assert len(vc.half_space_labellings(rng.normal(size=(8, 3)))) == vc.cover(8, 4) == 128
    assert len(vc.half_space_labellings(datasets.parity(3)[0])) == 104
    assert len(vc.half_space_labellings([[0, 0], [1, 1], [2, 2]])) == 6
    assert len(vc.half_space_labellings([[1, 1], [1, 1]])) == 2


def test_growing_the_labellings_finds_what_trying_them_all_does(rng):
    X = rng.normal(size=(6, 2))
    tried = {d for d in product([False, True], repeat=6) if vc.separable(X, d)}
    assert tried == set(map(tuple, vc.half_space_labellings(X)))


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-12, 0), (1e12, 0), (1, 1e6)])
def test_a_separator_separates_in_any_units(scale, shift):
    X, xor = datasets.xor()
    d, X = X.min(axis=1), X * scale + shift
    for targets in (d, 2 * d - 1, np.ones(4), np.zeros(4)):
        b, *w = vc.separator(X, targets)
        assert np.array_equal(X @ w + b > 0, targets > 0)
    assert vc.separator(X, xor) is None


@pytest.mark.parametrize(
    ("dimension", "epsilon", "N"), [(3, 0.1, 28_341), (10, 0.1, 88_053), (3, 0.05, 127_824)]
)
def test_the_sample_size_is_where_the_uniform_bound_first_meets_the_risk(dimension, epsilon, N):
    assert vc.uniform_samples(dimension, epsilon) == N
    assert vc.uniform_bound(N, dimension, epsilon) <= 0.05
    assert vc.uniform_bound(N - 1, dimension, epsilon) > 0.05
    assert vc.uniform_bound(N, dimension, vc.uniform_gap(N, dimension)) == pytest.approx(0.05)


def test_bounds_do_not_overflow_or_promise_too_early():
    assert vc.uniform_bound(10**6, 1000, 0.01) == 1
    assert vc.uniform_bound(10**9, 1000, 0.1) == 0
    assert vc.uniform_bound(199, 0, 0.1) == 1


def test_one_fixed_classifier():
    assert vc.hoeffding_samples(0.1) == 185
    assert vc.hoeffding_gap(185) <= 0.1 < vc.hoeffding_gap(184)


def test_symmetrisation_and_the_bound_hold_for_half_lines(rng):
    N, epsilon = 200, 0.1
    x, ghost = np.sort(rng.uniform(size=(2, 1000, N)))
    steps = np.arange(1, N + 1) / N
    to_truth = np.maximum(steps - x, x - steps + 1 / N).max(axis=1)
    from_first = np.hstack([x, ghost]).argsort(axis=1) < N
    to_ghost = np.abs(np.cumsum(2 * from_first - 1, axis=1)).max(axis=1) / N
    assert 0 < np.mean(to_truth > epsilon) <= 2 * np.mean(to_ghost >= epsilon / 2)
    assert vc.hoeffding_gap(N) / 2 < np.quantile(to_truth, 0.95) < vc.uniform_gap(N, 1)


def test_entropy_reaches_the_growth_function_only_without_ties(rng):
    def count(x):
        return len(vc.interval_labellings(x))

    most = log2(vc.interval_growth(20))
    assert vc.entropy(count, rng.normal(size=(5, 20))) == pytest.approx(most)
    assert vc.entropy(count, rng.integers(4, size=(5, 20))) <= log2(vc.phi(2, 4)) < most
    assert vc.entropy(lambda x: 2 ** len(x), [[0], [0, 1, 2]]) == 2


def test_baum_and_haussler():
    assert vc.network_dimension(58, 4) == 399
    assert vc.network_samples(58, 4, 0.1) == 132_790
    assert vc.least_network_dimension(17, 3) == 34
    assert round(58 / 0.1 * log2(4 / 0.1)) == 3087, "the lecture's formula, without constants"
    for weights, units in [(9, 3), (58, 4), (1000, 50)]:
        N = vc.network_dimension(weights, units) + 1
        assert vc.network_log_growth(N, weights, units) < N, "too few labellings to shatter"
    assert vc.network_log_growth(58, 58, 4) == pytest.approx(58 * log(4 * e, 2))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: vc.phi(-1, 3), "dimension"),
        (lambda: vc.cover(2.5, 3), "whole number"),
        (lambda: vc.separable([[0], [1], [2]], [0, 1, 2]), "two classes"),
        (lambda: vc.separable([[0], [1]], [0]), "rows"),
        (lambda: vc.separable([[0], [np.nan]], [0, 1]), "NaN"),
        (lambda: vc.half_space_labellings(np.eye(30)), "fewer points"),
        (lambda: vc.interval_labellings(np.arange(5000)), "fewer points"),
        (lambda: vc.half_line_labellings(np.eye(2)), "one input"),
        (lambda: vc.entropy(len, []), "empty"),
        (lambda: vc.uniform_samples(3, 0), "epsilon"),
        (lambda: vc.uniform_gap(10, 3, risk=5), "risk"),
        (lambda: vc.uniform_bound(0, 3, 0.1), "N must"),
        (lambda: vc.network_samples(58, 4, 0.6), "at most 0.5"),
        (lambda: vc.network_dimension(3, 1), "units"),
        (lambda: vc.network_log_growth(10, 58, 4), "at least 58"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(ValueError, match=words):
        call()
