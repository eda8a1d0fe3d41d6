"""False alarms and power where the plain statistic goes wrong.

A rate from n runs near 5% has a standard error of 22%/√n; the bounds allow for that.
benchmarks/calibration.py measures the rates more finely, and up to N = 10,000.
"""

import numpy as np
import pytest
import scipy.signal

from lecture_lib import datasets, snrf
from lecture_lib.polynomial import fit_polynomial


def alarms(X, residuals, runs=1000, fitted=None, **settings):
    """The share of tests that find signal. `residuals()` draws a fresh set."""
    first = np.reshape(residuals(), (len(X), -1))
    graph = snrf.neighbour_graph(X, first, settings.get("rule", "default"))
    tests = (snrf.snrf_test(graph, residuals(), fitted=fitted, **settings) for _ in range(runs))
    return np.mean([test.signal_left for test in tests])


@pytest.mark.parametrize(("N", "inputs"), [(30, 1), (30, 2), (30, 8), (200, 2)])
@pytest.mark.parametrize("tied", [False, True])
def test_white_noise_raises_the_stated_share_of_alarms(N, inputs, tied, rng):
    X = rng.integers(3, size=(N, inputs)) if tied else rng.normal(size=(N, inputs))
    assert (
        0.035
        <= alarms(X * 10.0 ** np.arange(inputs), lambda: rng.normal(size=N), 2500)
        <= 0.065
    )


def test_unsorted_x_still_reveals_a_signal_of_half_the_noise(rng):
    x = rng.uniform(-1, 1, 200)
    signal = 0.5 * np.sqrt(2) * np.sin(np.pi * x)
    assert alarms(x, lambda: signal + rng.normal(size=200)) >= 0.95
    assert alarms(x, lambda: signal + rng.normal(size=200), rule="lecture") >= 0.8


@pytest.mark.parametrize("N", [30, 120])
@pytest.mark.parametrize("period", [6, 8, 10])
def test_a_clear_wave_of_a_few_samples_is_not_averaged_away(N, period, rng):
    x = np.arange(N)
    test = snrf.snrf_test(x, np.sin(2 * np.pi * x / period) + 0.1 * rng.normal(size=N))
    assert test.signal_left
    assert test.p_value < 0.05


def test_duplicate_x_gives_no_self_pairs_and_no_hubs(rng):
    X = rng.integers(2, size=(2000, 2))
    for graph in (snrf.multiscale(X), snrf.nearest(X)):
        assert not graph.A.diagonal().any()
        assert np.diff(graph.A.indptr).max() < 100
    weights = snrf.nearest([[0], [0], [1], [3], [7]], 2, 1, standardise=False).A
    assert weights[0, 1] == 1


def test_rows_sorted_by_target_within_ties_are_no_signal(rng):
    x = np.repeat(np.arange(4), 50)
    assert alarms(x, lambda: np.sort(rng.normal(size=(4, 50))).ravel()) < 0.08


def test_doubled_rows_are_left_out_with_a_caution(rng):
    for x in (rng.normal(size=100), rng.integers(10, size=100)):
        e = rng.normal(size=100)
        doubled, plain = snrf.snrf_test(np.tile(x, 2), np.tile(e, 2)), snrf.snrf_test(x, e)
        assert doubled.p_value == plain.p_value
        assert "100 rows were copies" in doubled.cautions[0]


def test_labels_repeated_by_chance_are_not_copies(rng):
    x = np.repeat(np.arange(10), 30)
    test = snrf.snrf_test(x, (rng.random(300) < np.where(x < 5, 0.25, 0.75)) - 0.5)
    assert test.signal_left
    assert not test.cautions


def test_r_above_one_is_signal_and_an_infinite_snrf(rng):
    X = rng.normal(size=(300, 8))
    test = snrf.snrf_test(X, np.exp(-np.sum(X**2, axis=1) / 16), rule="lecture")
    assert (test.r > 1, test.snrf, test.signal_left) == (True, np.inf, True)


def test_zero_and_rounding_residuals_are_an_exact_fit():
    x = np.linspace(-1, 2, 50)
    rounding = fit_polynomial(x, x**3, 3)(x) - x**3
    for test in (snrf.snrf_test(x, 0 * x), snrf.snrf_test(x, rounding, targets=x**3)):
        assert (test.exact_fit, test.signal_left) == (True, False)
    assert not snrf.snrf_test(x, x == x[7]).signal_left


def test_a_non_zero_mean_is_signal_unless_the_constant_was_fitted(rng):
    x = rng.normal(size=200)
    assert alarms(x, lambda: 0.5 + rng.normal(size=200), 200) > 0.95
    centred = lambda: scipy.signal.detrend(rng.normal(size=200), type="constant")  # noqa: E731
    assert 0.03 < alarms(x, centred, fitted=np.ones(200)) < 0.07


@pytest.mark.parametrize("freedom", [1, 3])
def test_heavy_tails_are_safe(freedom, rng):
    assert alarms(rng.normal(size=(200, 2)), lambda: rng.standard_t(freedom, 200)) < 0.07


def test_unequal_variance_fools_the_gaussian_rule_but_not_the_default(rng):
    X = rng.uniform(-1, 1, (200, 2))
    noise = lambda: np.exp(2 * X[:, 0]) * rng.normal(size=200)  # noqa: E731
    assert alarms(X, noise) <= 0.08 < alarms(X, noise, rule="gaussian")
    time, _ = datasets.motorcycle()
    loudness = np.interp(time, [13, 16, 35, 45], [1.5, 25, 30, 12])
    assert alarms(time, lambda: loudness * rng.normal(size=133)) <= 0.08


def test_coloured_noise_cannot_be_told_from_signal_so_the_search_is_capped(rng):
    x = np.linspace(-1, 1, 300)
    selection = snrf.select_order(x, scipy.signal.lfilter([1], [1, -0.9], rng.normal(size=300)))
    assert (selection.stopped, selection.size) == (False, 20)
    assert "not independent" in repr(selection)


def test_overfitted_residuals_pass_but_show_in_the_lower_tail(rng):
    x, d = np.linspace(-1, 1, 100), rng.normal(size=100)
    test = snrf.snrf_test(x, fit_polynomial(x, d, 45)(x) - d)
    assert not test.signal_left
    assert test.p_overfitted < 0.001


def test_a_huge_irrelevant_input_hides_nothing(rng):
    X = rng.uniform(-1, 1, (500, 2))
    signal = 0.7 * np.sin(np.pi * X[:, 0])
    assert alarms(X * [1, 1000], lambda: signal + rng.normal(size=500), 200) > 0.95


def test_many_inputs_bring_a_caution(rng):
    test = snrf.snrf_test(rng.normal(size=(100, 20)), rng.normal(size=100))
    assert "20 inputs" in test.cautions[0]


def test_several_outputs_keep_the_level_and_a_loud_one_hides_nothing(rng):
    x = rng.uniform(-1, 1, 100)
    assert 0.03 < alarms(x, lambda: rng.normal(size=(100, 5))) < 0.07
    test = snrf.snrf_test(x, rng.normal(size=(100, 2)) * [100, 1] + np.c_[0 * x, 2 * x])
    assert (test.signal_left, test.output, test.p_value < 0.05) == (True, 1, True)


def test_a_classifiers_residuals(rng):
    X = rng.normal(size=(200, 2))
    p = 1 / (1 + np.exp(-3 * X[:, 0]))
    assert alarms(X, lambda: p - (rng.random(200) < p)) < 0.07
    assert alarms(X, lambda: 0.5 - (rng.random(200) < p), 100) > 0.95


@pytest.mark.parametrize("outputs", [1, 2])
def test_the_correction_restores_the_level_after_a_fit(outputs, rng):
    x = np.linspace(-1, 1, 100)
    Q = fit_polynomial(x, x, 12).basis(x) / 10

    def residuals():
        noise = rng.normal(size=(100, outputs))
        return noise - Q @ (Q.T @ noise)

    assert alarms(x, residuals, 300) < 0.01
    assert 0.03 < alarms(x, residuals, fitted=Q) < 0.07
