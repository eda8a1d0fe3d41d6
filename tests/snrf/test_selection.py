import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

from lecture_lib import snrf
from lecture_lib.backprop import Monitor, Network, Objective, adam, levenberg_marquardt
from lecture_lib.backprop.evidence import decay_by_evidence
from lecture_lib.datasets import PROBLEMS, one_hot
from lecture_lib.polynomial import fit_polynomial
from lecture_lib.snrf import graph


@pytest.mark.parametrize("rule", ["default", "lecture"])
def test_the_quiet_sine_needs_order_five(rule, rng):
    sizes = [
        snrf.select_order(*PROBLEMS["quiet_sine"].sample(rng), rule=rule).size
        for _ in range(40)
    ]
    assert np.mean(np.equal(sizes, 5)) > 0.7


def test_the_trace_is_whole_and_the_graph_is_built_once(rng, monkeypatch):
    built = []
    monkeypatch.setattr(graph, "multiscale", lambda X: built.append(1) or snrf.multiscale(X))
    x, d = PROBLEMS["runge"].sample(rng)
    selection = snrf.select_order(x, d, look_ahead=0)
    assert built == [1]
    assert selection.sizes == list(range(selection.size + 1))
    assert (selection.r > selection.thresholds).tolist() == [True] * selection.size + [False]
    assert_allclose(selection.model(x), fit_polynomial(x, d, selection.size)(x))
    assert selection.mse[-1] == pytest.approx(np.mean((selection.model(x) - d) ** 2))


def test_looking_ahead_lowers_the_true_error_on_a_faint_signal(rng):
    problem, grid, errors = PROBLEMS["buried_sine"], np.linspace(-1, 1, 200), []
    for _ in range(30):
        x, d = problem.sample(rng)
        models = [snrf.select_order(x, d, look_ahead=n).model for n in (0, None)]
        errors.append(
            [np.mean((model(grid) - problem.function(grid)) ** 2) for model in models]
        )
    without, default = np.mean(errors, axis=0)
    assert default < without


def test_exact_constant_scarce_and_lopsided_data(rng):
    x = rng.normal(size=40)
    assert snrf.select_order(x, 1 + x**3).sizes == [0, 1, 2, 3]
    assert snrf.select_order(x, 0 * x + 7).sizes == [0]
    assert snrf.select_order(x[:8], np.sin(9 * x[:8])).size < 6
    assert snrf.select_order(np.r_[x, 1e5], np.r_[np.sin(x), 0]).size < 20


def test_hidden_units_on_raw_units_come_close_to_the_truth(rng):
    problem = PROBLEMS["surface"]
    (X, d), fresh = problem.sample(rng), problem.inputs(rng, 1000)

    def raw(X):
        return np.column_stack([X * [1e-3, 1e3] + [5, 1e5], np.full(len(X), 0.1)])

    selection = pickle.loads(pickle.dumps(snrf.select_hidden_units(raw(X), 50 * d + 900, rng)))
    assert selection.stopped
    assert 3 <= selection.size <= 11
    error = (selection.model(raw(fresh)) - 900) / 50 - problem.function(fresh)
    assert np.mean(error**2) < 0.4 * problem.noise**2


def test_depth_and_classes(rng):
    X = rng.uniform(-1, 1, (300, 2))
    labels = np.digitize(np.hypot(*X.T) + 0.1 * rng.normal(size=300), [0.55, 0.9])
    selection = snrf.select_hidden_units(
        X, one_hot(labels), rng, sizes=[1, (2, 2), (5, 3), (6, 4)]
    )
    assert selection.size in [(5, 3), (6, 4)]
    assert np.mean(selection.model(X).argmax(axis=1) == labels) > 0.75


def test_pure_noise_gets_a_nearly_constant_network(rng):
    X = rng.normal(size=(30, 5))
    spreads = [
        snrf.select_hidden_units(X, rng.normal(size=30), rng).model(X).std() for _ in range(9)
    ]
    assert np.median(spreads) < 0.5


def test_evidence_finds_the_true_ratio_of_noise_to_weights(rng):
    X, w = rng.normal(size=(400, 150)), rng.normal(0, 0.2, 150)
    _, nu = decay_by_evidence(Objective(Network([150, 1]), X, X @ w + rng.normal(size=400)))
    assert 400 * nu == pytest.approx(1 / 0.2**2, rel=0.35)


def test_stopping_by_snrf_beats_two_hundred_iterations(rng):
    x, wins = np.linspace(-1, 1, 60), 0
    truth = 0.4 * np.sin(np.pi * x) + 0.5
    for _ in range(10):
        objective = Objective(
            Network.random([1, 20, 1], rng, scale=1), x, rng.normal(truth, 0.1)
        )
        selection = snrf.select_iterations(objective)
        assert selection.sizes == list(range(selection.size + 1))
        late = levenberg_marquardt(objective, iterations=200).network
        wins += np.std(selection.model(x) - truth) < np.std(late(x) - truth)
    assert wins >= 7


def test_the_rule_stops_any_trainer(rng):
    objective = Objective(Network.random([1, 9, 1], rng), *PROBLEMS["noisy_sine"].sample(rng))
    fit = adam(objective, rate=0.05, epochs=3000, monitor=Monitor(snrf.NoSignalLeft(0.05)))
    assert fit.reason == "no signal left"
    assert fit.curves["r"][-1] < 0.2 < fit.curves["r"][0]


@pytest.mark.parametrize("shape", [(60,), (60, 1), (60, 2)])
def test_a_result_is_called_like_its_model_and_has_the_targets_shape(shape, rng):
    x = rng.uniform(-1, 1, (60, 1))
    d = (x + 0.1 * rng.normal(size=shape).reshape(60, -1)).reshape(shape)
    objective = Objective(Network.random([1, 3, d.size // 60], rng), x, d)
    for found in (
        snrf.select_order(x, d),
        snrf.select(x, d, lambda order: fit_polynomial(x, d, order), range(4)),
        snrf.select_hidden_units(x, d, rng),
        snrf.network_candidate(x, d, 2, rng),
        snrf.select_iterations(objective),
    ):
        assert np.array_equal(found(x), found.model(x))
        assert found(x).shape == found(x[:, 0]).shape == shape
        assert np.mean((found(x) - d) ** 2) < 0.05
