"""Pruning whole networks, and choosing among the results."""

import pickle
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose

from lecture_lib import backprop, datasets, pruning, wlsq
from lecture_lib.backprop import Absolute, Decay, Network, Objective, Saturating


def trained(objective, iterations=60):
    return backprop.levenberg_marquardt(objective, iterations=iterations).objective


@pytest.fixture
def small(rng):
    X = rng.normal(size=(30, 2))
    return trained(
        Objective(Network.random([2, 3, 1], rng), X, np.sin(X[:, 0]), penalty=Decay(1e-3))
    )


@pytest.mark.parametrize(
    "retrain",
    [
        0,
        3,
        partial(backprop.gradient_descent, rate=0.05, momentum=0.5, epochs=5),
        partial(backprop.bold_driver, rate=0.05, epochs=5),
        partial(backprop.adam, rate=0.01, epochs=5),
        partial(backprop.rprop, epochs=5),
        partial(backprop.lbfgs, iterations=5),
        partial(backprop.anneal, temperatures=[0.01] * 5, rng=0),
    ],
)
@pytest.mark.parametrize("method", ["magnitude", "damage", "surgeon"])
def test_deleted_weights_stay_zero_under_every_trainer(small, method, retrain):
    path = pruning.prune(small, method, retrain=retrain, at_once=4, keep=2)
    assert path.sizes.tolist() == [13, 9, 5, 2]
    assert not path.networks.weights[~path.masks].any()
    assert not (path.masks[1:] & ~path.masks[:-1]).any()
    assert np.array_equal(path[0].network.weights, small.network.weights)
    assert_allclose(path.errors, np.mean((path.networks(small.X) - small.D.T) ** 2, axis=1) / 2)


def test_a_run_can_be_resumed_and_can_end_with_nothing(small):
    whole = pruning.prune(small, keep=0)
    half = whole[5]
    resumed = Objective(half.network, small.X, small.D, penalty=small.penalties, mask=half.mask)
    assert_allclose(pruning.prune(resumed, keep=0).networks.weights, whole.networks.weights[5:])
    assert (whole[-1].size, whole[-1].step, len(list(whole))) == (0, 13, 14)


@pytest.mark.parametrize("penalty", [Decay(1e-3), Absolute(1e-3)])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_softmax_classifier_keeps_the_input_that_matters(rng, penalty, dtype):
    X = rng.normal(size=(200, 4))
    labels = np.digitize(X[:, 2], [-0.5, 0.5])
    network = Network.random([4, 3], rng, output="softmax", dtype=dtype)
    objective = Objective(network, X, datasets.one_hot(labels), penalty=penalty)
    network = pruning.prune(backprop.lbfgs(objective, iterations=100), keep=3)[-1].network
    assert np.flatnonzero(network.layers[0][0].any(axis=1)).tolist() == [2]
    assert np.mean(network(X).argmax(axis=1) == labels) > 0.9


def test_validation_finds_the_true_weights_of_a_linear_model(rng):
    X = rng.normal(size=(1040, 15))
    d = X[:, :3] @ [2, -1, 1] + 0.3 * rng.normal(size=1040)
    path = pruning.prune(trained(Objective(Network([15, 1]), X[:40], d[:40])), retrain=0)
    assert path.best(X[40:], d[40:]).step == path.errors_on(X[40:], d[40:]).argmin()
    assert np.flatnonzero(path.best(X[40:], d[40:], tolerance=0.5).mask).tolist() == [0, 1, 2]


def test_weight_elimination_is_decay_for_a_large_scale_and_a_count_for_a_small_one():
    network = Network([3, 1], [2, -0.5, 0, 0])

    def cost(penalty):
        return Objective(network, np.zeros((1, 3)), [0], penalty=penalty).value()

    assert_allclose(cost(Saturating(1, scale=1e5)), cost(Decay(1)))
    assert_allclose(cost(Saturating(2e10, scale=1e-5)), 2)


@pytest.mark.parametrize(("total", "equal"), [(1.05, True), (1.25, False)])
def test_twin_inputs_share_their_weight_only_while_it_is_small(total, equal):
    first = np.linspace(0, total, 101)
    splits = Network([2, 1], np.column_stack([first, total - first, 0 * first]))
    costs = Objective(splits, [[0, 0]], [0], penalty=Saturating(1)).value()
    assert (costs.argmin() == 50) == equal


@pytest.mark.parametrize("layer", [0, 1, 2])
def test_relevance_and_its_estimate_follow_a_gate_on_each_unit(rng, layer):
    network = Network.random([3, 4, 2, 2], rng, output="tanh")
    X, D = rng.normal(size=(9, 3)), rng.normal(size=(9, 2))

    def error(gates):
        y = X
        for depth, (W, b) in enumerate(network.layers):
            y = np.tanh((y * gates if depth == layer else y) @ W + b)
        return np.abs(y - D).sum() / 9

    objective, ones = Objective(network, X, D), np.ones(network.sizes[layer])
    exact = [error(ones - unit) - error(ones) for unit in np.eye(len(ones))]
    slopes = backprop.finite_differences(error, ones)
    assert_allclose(pruning.relevance(objective, layer), exact)
    assert_allclose(pruning.estimated_relevance(objective, layer), -slopes, atol=1e-8)


def test_at_a_minimum_the_squared_error_has_no_slope_to_rank_units_by(rng):
    X = rng.normal(size=(40, 3))
    d = np.sign(X[:, 0])
    X[:4, 0] *= -1
    objective = trained(Objective(Network([3, 1], output="tanh"), X, d))
    assert np.abs(objective.network.weights * objective.gradient()).max() < 1e-6
    assert pruning.estimated_relevance(objective, 0).argmax() == 0


def test_skeletonization_removes_every_weight_of_a_unit(small):
    path = pruning.skeletonize(small)
    assert path.sizes.tolist() == [13, 9, 5]
    assert not path.networks.weights[~path.masks].any()
    inputs_left = pruning.skeletonize(small, 0)[-1].network.layers[0][0].any(axis=1)
    assert inputs_left.tolist() == [True, False]


@pytest.mark.parametrize(
    "measure",
    [
        lambda given: pruning.prune(given, keep=10).errors,
        lambda given: pruning.skeletonize(given).errors,
        lambda given: pruning.eliminate(given, [1e-3], train=2).errors,
        pruning.curvature,
        pruning.relevance,
        pruning.estimated_relevance,
    ],
)
def test_a_fit_stands_for_its_trained_network(small, measure, rng):
    start = small.starting_from(rng.normal(size=13))
    fit = backprop.lbfgs(start, iterations=30)
    assert_allclose(measure(fit), measure(start.starting_from(fit.network.weights)))


@pytest.mark.parametrize("scale", [None, 2, 0.3, [2, 0.1], 0])
@pytest.mark.parametrize("sizes", [[2, 5, 1], [20, 1], [3, 8, 4, 2]])
def test_an_untrained_network_is_refused_but_one_step_of_training_is_enough(sizes, scale, rng):
    X, D = rng.normal(size=(20, sizes[0])), rng.normal(size=(20, sizes[-1]))
    for _ in range(10):
        scales = np.resize(scale, len(sizes) - 1) if scale is not None else None
        objective = Objective(Network.random(sizes, rng, scale=scales), X, D)
        fit = backprop.gradient_descent(objective, rate=1e-6, epochs=1)
        for call in (pruning.prune, pruning.skeletonize):
            with pytest.raises(ValueError, match=r"untrained.*prune\(fit\)"):
                call(objective)
        for given in (fit.objective, backprop.lbfgs(objective, iterations=0)):
            assert len(pruning.prune(given, keep=fit.network.n_weights - 1, retrain=0)) == 2


def test_every_kind_of_start_is_refused(rng):
    X, starts = rng.normal(size=(9, 4)), backprop.nguyen_widrow([4, 2, 1], rng, stack=2)
    for start in (starts[0], Network([4, 1]), Network.random([4, 1], rng, dtype="f4")):
        with pytest.raises(ValueError, match="untrained"):
            pruning.prune(Objective(start, X, X[:, 0]))


def test_a_network_in_large_units_is_pruned_to_the_end(rng):
    X = rng.normal(size=(30, 3))
    start = Objective(Network.random([3, 1], rng), X, X @ [300, 200, 100])
    assert (
        pruning.prune(backprop.levenberg_marquardt(start, iterations=20), keep=0).sizes[-1] == 0
    )


def test_poor_networks_that_are_not_random_starts_are_pruned(rng):
    X, d = rng.normal(size=(30, 2)), rng.normal(size=30) + 3
    start = Objective(Network.random([2, 6, 1], rng), X, d)
    crushed = [
        start.starting_from(start.network.weights, penalty=penalty(100, biases=True))
        for penalty in (Decay, Absolute)
    ]
    objectives = [
        *(backprop.lbfgs(each, iterations=50).objective for each in crushed),
        wlsq.first_solve(start).objective,
        start.starting_from(rng.integers(-1, 2, 25)),
        start.starting_from(rng.uniform(-1, 1, 25).round(2)),
        start.starting_from(rng.uniform(-1, 1, 25).astype(np.float32)),
    ]
    for objective in objectives:
        assert pruning.prune(objective, keep=24, retrain=0).sizes.tolist() == [25, 24]


@pytest.mark.parametrize("shape", [(30,), (30, 1)])
def test_results_are_called_like_networks_and_predict_in_the_targets_shape(small, shape):
    objective = Objective(small.network, small.X, small.D.reshape(shape))
    fit = pickle.loads(pickle.dumps(backprop.lbfgs(objective, iterations=2)))
    for path in pruning.prune(fit), pruning.skeletonize(fit), pruning.eliminate(fit, [0, 1]):
        best = path.best(small.X, small.D)
        assert path(small.X).shape == (len(path), *shape)
        assert_allclose(best(small.X), path(small.X)[best.step], strict=True)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda o: pruning.prune(o, "obs"), "Choose from magnitude, damage, surgeon"),
        (lambda o: pruning.prune(o, keep=14), "only 13 weights"),
        (lambda o: pruning.prune(o, at_once=0), "at_once"),
        (lambda o: pruning.prune(o, retrain=-1), "retrain"),
        (lambda o: pruning.prune(o.starting_from(np.ones((2, 13)))), "one network at a time"),
        (lambda o: pruning.prune(o.network), "Pass the fit"),
        (
            lambda o: pruning.prune(Objective(Network([2, 9000, 1], [1] * 36001), o.X, o.D)),
            "at_once",
        ),
        (lambda o: pruning.prune(o, keep=12).smallest([False, False]), "No step"),
        (lambda o: pruning.prune(o, keep=12).smallest([0.5, 1]), "True or False"),
        (lambda o: pruning.eliminate(o, [-1]), "zero or more"),
        (lambda o: pruning.skeletonize(o, 2), "layer must be"),
        (lambda o: pruning.skeletonize(o, keep=4), "only 3 units"),
    ],
)
def test_bad_input_is_named(small, call, message):
    with pytest.raises(ValueError, match=message):
        call(small)
