"""One rule for each thing, whatever the model and the trainer."""

import pickle
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from lecture_lib import backprop as bp
from lecture_lib import convnet, pruning, wlsq
from lecture_lib.backprop import Network, Objective
from lecture_lib.ensembles import Mixture
from lecture_lib.validation import Scaler

SECOND_ORDER = [partial(f, iterations=60) for f in (bp.lbfgs, bp.levenberg_marquardt)]
TRAINERS = [
    *SECOND_ORDER,
    partial(bp.gradient_descent, rate=0.1, epochs=3, batch_size=7, shuffle=False),
    partial(bp.adam, epochs=3),
    partial(wlsq.train, iterations=1),
    lambda o: bp.decay_by_evidence(o, rounds=2)[0],
    lambda o: bp.restarts(o, partial(bp.lbfgs, iterations=2), count=2, rng=0),
    lambda o: pruning.prune(bp.lbfgs(o, iterations=50).objective, "magnitude")[3],
]


@pytest.fixture
def data(rng):
    X = rng.uniform(-1, 1, (80, 4))
    return X, np.sin(2 * X[:, 0]) + X[:, 1] ** 2 + 0.05 * rng.normal(size=80)


@pytest.mark.parametrize("train", TRAINERS)
def test_predictions_have_the_shape_of_the_training_targets(train, data, rng):
    X, d = data
    start = Network.random([4, 3, 1], rng)
    flat, column = (train(Objective(start, X, D)).network for D in (d, d[:, None]))
    assert_array_equal(flat(X)[:, None], column(X), strict=True)
    assert Objective(column, X, d).network(X).shape == start(X).shape == (80,)


def test_so_do_stacks_and_other_models(data, rng):
    X, d = data
    models = [
        Mixture.random([4, 1], rng, experts=2),
        convnet.ConvNet.random((2, 2), [], [1], rng, output="linear"),
        convnet.TiedNetwork(Network.random([4, 1], rng), np.array([0, 0, 1, 1, 2])),
        Network.random([4, 1], rng, stack=3),
    ]
    for model in models:
        for D in (d, d[:, None], d[:, None].tolist()):
            fit = bp.lbfgs(Objective(model, X, D), iterations=2)
            assert fit(X).shape == (*model.stack, *np.shape(D))
            assert fit.network.jacobian(X).shape == (*fit(X).shape, model.n_weights)
    assert fit.best()(X).shape == fit[1].objective.network(X).shape == (80, 1)


def test_a_fit_knows_its_objective_and_survives_a_journey(data, rng):
    stack = Network.random([4, 3, 1], rng, stack=2)
    fit = bp.adam(Objective(stack, *data, penalty=bp.Decay([0.1, 0.2])), epochs=5)
    for each in (fit, fit[1], pickle.loads(pickle.dumps(fit))[0]):
        assert_allclose(each.objective.value(), each.error)


def test_what_an_objective_returns_is_never_overwritten(data, rng):
    objective = Objective(Network.random([4, 3, 1], rng), *data)
    for method in (objective.gradient, objective.jacobian, objective.residuals):
        kept = method()
        copy = kept.copy()
        method(2 * objective.network.weights)
        assert_array_equal(kept, copy)


def test_the_first_point_of_a_history_is_exact_with_mini_batches(rng):
    X = rng.normal(size=(3000, 1))
    objective = Objective(Network.random([1, 3, 1], rng), X, X**3)
    assert bp.adam(objective, epochs=1, batch_size=99, rng=rng).history[0] == objective.value()


UNITS = {
    "years": (
        lambda X, d: (X * [1, 1, 10, 1] + [0, 0, 2010, 0], d),
        "column 2 of X",
    ),
    "tiny inputs": (lambda X, d: (X * 1e-7, d), "inputs vary by only"),
    "tiny targets": (lambda X, d: (X, d * 1e-6), "targets vary by only"),
    "huge targets": (lambda X, d: (X, d * 1e6 + 1e7), "targets have values"),
}


@pytest.mark.parametrize("train", SECOND_ORDER)
@pytest.mark.parametrize("units", UNITS)
def test_odd_units_give_a_fit_or_the_cause_and_a_cure_that_works(train, units, data):
    convert, cause = UNITS[units]
    X, d = convert(*data)
    for seed in range(5):
        start = Network.random([4, 6, 1], np.random.default_rng(seed))
        try:
            fit = train(Objective(start, X, d))
        except ValueError as error:
            assert cause in str(error) and "Scaler" in str(error)
            cured = train(Objective(start, Scaler.fit(X)(X), Scaler.fit(d)(d)))
            assert 2 * cured.error < 0.05
        else:
            assert np.mean((fit(X) - d) ** 2) < 0.4 * d.var()


def test_large_units_that_do_no_harm_are_let_through(data, rng):
    X, _ = data
    line = Objective(Network.random([4, 1], rng), X + 2000, 500 * X[:, 0])
    assert bp.levenberg_marquardt(line, iterations=50).error < 1e-6
