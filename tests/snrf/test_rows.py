"""Copied rows and gross outliers."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.linear_model import RidgeCV

from lecture_lib import datasets, snrf
from lecture_lib.backprop import Decay, Monitor, Network, Objective, lbfgs
from lecture_lib.estimators import SNRFRegressor
from lecture_lib.polynomial import fit_polynomial
from lecture_lib.snrf.rows import without_copies

DIFFERENT_ROWS = {
    "measurements": lambda rng: (rng.normal(size=(80, 1)), rng.normal(size=(80, 1))),
    "labels": lambda rng: (rng.normal(size=(80, 1)), rng.integers(2, size=(80, 1))),
    "three levels": lambda rng: (rng.integers(3, size=(80, 1)), rng.normal(size=(80, 1))),
    "survey": lambda rng: (rng.integers(4, size=(80, 16)), rng.integers(2, size=(80, 1))),
}


@pytest.mark.parametrize("table", DIFFERENT_ROWS)
def test_copies_count_once(table, rng):
    X, D = DIFFERENT_ROWS[table](rng)
    rows = np.r_[np.arange(80), rng.integers(80, size=200)]
    assert_array_equal(without_copies(X[rows], D[rows]), np.arange(80))


def test_repeated_trials_all_count_whether_seen_as_targets_or_residuals(rng):
    dose = np.repeat(np.linspace(-1, 1, 30), 30)[:, None]
    chance = 1 / (1 + np.exp(-5 * dose))
    labels, counts = 1.0 * (rng.random((900, 1)) < chance), rng.poisson(40 * chance)
    for D in labels, counts, np.round(rng.normal(dose), 1):
        assert len(without_copies(dose, D)) == len(without_copies(dose, chance - D)) == 900


def near_one(rng, N, inputs):
    X = rng.uniform(-1, 1, (N, inputs))
    return X, 1 + 0.5 * np.sin(2 * X[:, 0]) + 0.1 * rng.normal(size=N)


@pytest.mark.parametrize("inputs", [1, 8])
@pytest.mark.parametrize("wrong", [[100], [-10], [1e9, 30]])
def test_the_regressor_names_wrong_targets_and_beats_ridge(inputs, wrong, rng):
    for _ in range(4):
        (X, d), (X_new, d_new) = near_one(rng, 150, inputs), near_one(rng, 500, inputs)
        d[17 : 17 + len(wrong)] = wrong
        with pytest.warns(UserWarning, match="rows? 17"):
            model = SNRFRegressor(random_state=rng).fit(X, d)
        assert model.outliers_.tolist() == [17, 18][: len(wrong)]
        assert model.score(X_new, d_new) > max(0.7, RidgeCV().fit(X, d).score(X_new, d_new))


def test_a_search_is_that_of_the_other_rows_unless_told_to_keep_them(rng):
    x, d = near_one(rng, 150, 1)
    d[0] = 100
    found, clean = snrf.select_order(x, d), snrf.select_order(x[1:], d[1:])
    assert_array_equal(found(x), clean(x))
    assert "row 0 (counted from 0), and were left out" in repr(found)
    assert snrf.select_hidden_units(x, d, rng)(x).max() < 2
    own = snrf.select(x, d, lambda order: fit_polynomial(x, d, order), range(9))
    for kept in own, snrf.select_order(x, d, keep_outliers=True):
        assert (kept.outliers, kept.outliers_kept) == ((0,), True)
        assert kept(x).mean() == pytest.approx(d.mean())


@pytest.mark.parametrize("wrong", [30, 999])
def test_an_outlier_does_not_stop_training_at_once(wrong, rng):
    x, d = near_one(rng, 150, 1)
    d[7], start = wrong, Network.random([1, 6, 1], rng)
    objective = Objective(start, x, d, penalty=Decay(1e-6))
    found = snrf.select_iterations(objective)
    rest = Objective(start, np.delete(x, 7, axis=0), np.delete(d, 7), penalty=Decay(1e-6))
    assert_array_equal(found(x), snrf.select_iterations(rest)(x))
    assert "row 7 (counted from 0), and were left out" in repr(found)
    kept = snrf.select_iterations(objective, keep_outliers=True)
    assert kept.size < found.size and "may have spoilt" in repr(kept)
    with pytest.raises(ValueError, match="out of line at row 7"):
        lbfgs(objective, iterations=9, monitor=Monitor(snrf.NoSignalLeft()))


def test_outliers_are_found_in_long_tables_in_any_output_and_with_their_copies(rng):
    X, d = near_one(rng, 12_000, 3)
    D = np.c_[d, 1e-6 * d]
    D[5, 0], D[11_000, 1] = 50, 1e-3
    X[6:9], D[6:9] = X[5], D[5]
    assert snrf.outliers(X, D).tolist() == [5, 6, 7, 8, 11_000]


def test_real_extremes_are_no_outliers(rng):
    x, noise = np.linspace(-1, 1, 200), 0.001 * rng.normal(size=200)
    far = np.r_[x[1:], 1000]
    tables = [problem.sample(rng) for problem in datasets.PROBLEMS.values()]
    tables += [(x, (np.abs(x) < 0.04) + noise), (x, np.exp(9 * x)), (far, far + noise)]
    tables += [(x, x == x[7]), (x, 0 * x), datasets.motorcycle()]
    assert not any(snrf.outliers(X, d).size for X, d in tables)


def test_a_huge_residual_hides_no_signal_and_raises_no_alarm(rng):
    x, spike = rng.uniform(-1, 1, 150), 1000.0 * (np.arange(150) == 17)
    graph, noise = snrf.multiscale(x), rng.normal(size=(600, 150))
    assert 0.02 < np.mean([snrf.snrf_test(graph, e + spike).signal_left for e in noise]) < 0.08
    test = snrf.snrf_test(x, 2 * x + noise[0] + spike)
    assert test.signal_left
    assert "row 17" in test.cautions[0]


def test_a_classifiers_few_misses_stay_in_the_test(rng):
    x, e = rng.normal(size=200), 0.01 - (np.arange(200) < 2)
    assert snrf.snrf_test(x, e) == snrf.snrf_test(x, e, keep_outliers=True)
