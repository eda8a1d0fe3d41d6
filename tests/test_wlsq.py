"""Layer-wise least squares: the mathematics, the lecture's claims, and awkward input."""

import pickle
from functools import partial

import numpy as np
import pytest

from lecture_lib import datasets, wlsq
from lecture_lib.backprop import (
    Absolute,
    Decay,
    EarlyStopping,
    ErrorBelow,
    Monitor,
    Network,
    Objective,
    Plateau,
    levenberg_marquardt,
)
from lecture_lib.validation import Scaler

SURFACE = datasets.PROBLEMS["surface"]
STEPS = ["linearised", "artanh", "artanh_unweighted"]
every_trainer = pytest.mark.parametrize(
    "trainer", [wlsq.first_solve, wlsq.lecture_loop, wlsq.train], ids=lambda f: f.__name__
)


def mse(network, X, D):
    return np.mean((network(X) - D) ** 2)


def spiral(seed):
    network = Network.random([2, 50, 1], np.random.default_rng(seed), scale=2)
    return Objective(network, *datasets.small_spirals())


def small(rng, outputs=1, **settings):
    X = rng.uniform(-1, 1, (40, 2))
    D = np.sin(X @ rng.normal(size=(2, outputs)) * 3) + 0.1 * rng.normal(size=(40, outputs))
    return Objective(Network.random([2, 6, outputs], rng, scale=2), X, D, **settings)


def median_test_error(trainer, seeds, function=SURFACE.function, scale=2):
    errors = []
    for rng in map(np.random.default_rng, range(seeds)):
        X, fresh = SURFACE.inputs(rng), SURFACE.inputs(rng, 2000)
        D = function(X) + SURFACE.noise * rng.normal(size=function(X).shape)
        network = Network.random([2, 10, D[0].size], rng, scale=scale)
        errors.append(mse(trainer(Objective(network, X, D)).network, fresh, function(fresh)))
    return np.median(errors)


def test_the_first_solve_interpolates_the_spiral_but_does_not_generalise():
    networks = [wlsq.first_solve(spiral(seed)).network for seed in range(20)]
    assert np.median([mse(each, *datasets.small_spirals()) for each in networks]) < 1e-15
    held_out = datasets.small_spirals(held_out=True)
    assert np.median([mse(each, *held_out) for each in networks]) > 0.3


@pytest.mark.parametrize("sizes", [[3, 2], [3, 5, 2], [3, 6, 4, 1]])
@pytest.mark.parametrize(
    "penalty", [(), Decay(0.1), Decay(0.1, biases=True), [Decay(0.1), Decay(0.3, layers=[0])]]
)
def test_the_first_solve_zeroes_the_gradient_of_the_last_layer_alone(sizes, penalty, rng):
    network = Network.random(sizes, rng, hidden="logistic", scale=2)
    X, D = rng.normal(size=(30, 3)), rng.normal(size=(30, sizes[-1])) + 3
    objective = Objective(network, X, D, penalty=penalty)
    fit = wlsq.first_solve(objective)
    last = network.layer_of == len(sizes) - 2
    assert np.abs(objective.gradient(fit.network.weights)[last]).max() < 1e-10
    assert np.array_equal(fit.network.weights[~last], network.weights[~last])
    assert fit.error == pytest.approx(objective.value(fit.network.weights))


@pytest.mark.parametrize("weighted", [True, False])
def test_a_tanh_layer_is_recovered_from_noise_free_targets(weighted, rng):
    teacher, X = Network.random([3, 2], rng, output="tanh"), rng.uniform(-1, 1, (20, 3))
    objective = Objective(Network([3, 2], output="tanh"), X, teacher(X))
    fit = wlsq.first_solve(objective, weighted=weighted)
    assert np.allclose(fit.network.weights, teacher.weights)


def test_each_output_weights_its_squared_errors_by_its_own_squared_slopes(rng):
    X, D = rng.normal(size=(20, 3)), rng.uniform(-0.95, 0.95, (20, 2))
    ((W, b),) = wlsq.first_solve(Objective(Network([3, 2], output="tanh"), X, D)).network.layers
    pull = (1 - D**2) ** 2 * (X @ W + b - np.arctanh(D))
    assert np.allclose(X.T @ pull, 0)
    assert np.allclose(pull.sum(axis=0), 0)


@pytest.mark.parametrize("clip", [0.99, 1 - 1e-9])
def test_weighting_wins_on_a_saturated_unit(clip, rng):
    errors = []
    for _ in range(20):
        X = rng.normal(size=(200, 3))
        truth = np.tanh(2 * X.sum(axis=1) / np.sqrt(3))
        objective = Objective(Network([3, 1], output="tanh"), X, rng.normal(truth, 0.05))
        fits = [wlsq.first_solve(objective, weighted=each, clip=clip) for each in (True, False)]
        errors.append([mse(fit.network, X, truth) for fit in fits])
    weighted, unweighted = np.median(errors, axis=0)
    assert weighted < min(0.003, unweighted / 2)


@pytest.mark.parametrize("weighted", [True, False])
def test_the_lecture_loop_collapses_to_a_straight_line(weighted):
    line = wlsq.first_solve(Objective(Network([2, 1]), *datasets.small_spirals())).error
    fit = wlsq.lecture_loop(spiral(0), iterations=3, weighted=weighted)
    assert fit.history[0] < 1e-12
    assert np.allclose(fit.history[1:], line, rtol=0.05)
    first, second = np.linalg.svd(fit.network.layers[0][0], compute_uv=False)
    assert second < 1e-3 * first


@pytest.mark.parametrize("weighted", [True, False])
@pytest.mark.parametrize("output", ["linear", "tanh"])
def test_one_pass_of_the_lecture_loop_follows_its_steps(weighted, output, rng):
    X, D = rng.uniform(-1, 1, (30, 2)), rng.uniform(-0.9, 0.9, (30, 2))
    objective = Objective(Network.random([2, 4, 2], rng, scale=2, output=output), X, D)
    V, b = wlsq.first_solve(objective, weighted=weighted).network.layers[1]
    h = np.linalg.lstsq(V.T, ((D if output == "linear" else np.arctanh(D)) - b).T)[0].T
    layer = Objective(Network([2, 4], output="tanh"), X, 0.99 * h / np.abs(h).max())
    expected = wlsq.first_solve(layer, weighted=weighted).network.weights
    fit = wlsq.lecture_loop(objective, iterations=1, weighted=weighted)
    assert np.allclose(fit.network.weights[: len(expected)], expected)


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("outputs", [1, 3])
@pytest.mark.parametrize("penalty", [(), Decay(0), Decay(1e-3), Decay(1e-3, biases=True)])
def test_training_never_raises_the_objective(step, outputs, penalty, rng):
    objective = small(rng, outputs, penalty=penalty)
    fit = wlsq.train(objective, iterations=10, step=step, monitor=Monitor(keep_path=True))
    assert np.all(np.diff([objective.value(), *fit.history]) <= 0)
    assert np.allclose([objective.value(w) for w in fit.path], fit.history, rtol=1e-12)
    assert fit.error == fit.history[-1]
    assert step != "linearised" or fit.iterations == 10


def test_training_does_not_spoil_a_trained_network(rng):
    objective = small(rng)
    trained = levenberg_marquardt(objective, iterations=100)
    fit = wlsq.train(objective.starting_from(trained.network.weights))
    assert fit.error <= trained.error


@pytest.mark.parametrize("outputs", [1, 2])
def test_training_heads_for_a_minimum_with_decay_on_both_layers(outputs, rng):
    objective = small(rng, outputs, penalty=Decay(0.01))
    fit = wlsq.train(objective, iterations=300)
    polished = levenberg_marquardt(objective.starting_from(fit.network.weights), iterations=50)
    assert fit.error < 1.01 * polished.error


@pytest.mark.parametrize("scale", [2, None])
def test_the_default_settings_learn_the_surface(scale):
    assert median_test_error(wlsq.train, 20, scale=scale) <= 0.003


def test_the_linearised_step_beats_artanh_and_weighting_beats_none():
    errors = [median_test_error(partial(wlsq.train, step=step), 7) for step in STEPS]
    assert errors == sorted(errors)


def test_several_outputs_are_learnt_even_if_two_are_alike():
    def three(X):
        return np.column_stack([SURFACE.function(X), SURFACE.function(X), X[:, 0] * X[:, 1]])

    assert median_test_error(wlsq.train, 5, three) <= 0.003


def test_stopping_rules_work(rng):
    objective = small(rng)
    full = wlsq.train(objective, iterations=6)
    fit = wlsq.train(objective, monitor=Monitor(ErrorBelow(full.history[3])))
    assert (fit.iterations, fit.reason) == (3, "error level")
    fit = wlsq.lecture_loop(objective, monitor=Monitor(Plateau(1, patience=2)))
    assert (fit.iterations, fit.reason) == (2, "plateau")
    X, D = objective.X, full.network(objective.X)
    fit = wlsq.train(objective, monitor=Monitor(EarlyStopping(X, D, patience=5)))
    assert fit.reason == "validation"
    assert np.array_equal(fit.network.weights, full.network.weights)


@every_trainer
def test_a_stack_is_trained_member_by_member(trainer, rng):
    X, D = rng.uniform(-1, 1, (2, 20, 2)), rng.normal(size=(2, 20, 1))
    stack = Network.random([2, 3, 1], rng, stack=2)
    fit = trainer(Objective(stack, X, D, penalty=Decay([0.01, 0.1])))
    alone = trainer(Objective(stack[1], X[1], D[1], penalty=Decay(0.1)))
    assert np.array_equal(fit[1].network.weights, alone.network.weights)


@every_trainer
def test_doubling_every_row_changes_nothing(trainer, rng):
    once = small(rng, penalty=Decay(1e-3))
    X, D = np.tile(once.X, (2, 1)), np.tile(once.D, (2, 1))
    twice = Objective(once.network, X, D, penalty=once.penalties)
    assert np.allclose(trainer(twice).network(X), trainer(once).network(X), atol=1e-6)


@every_trainer
@pytest.mark.parametrize("shape", [(40,), (40, 1)])
def test_a_copied_network_predicts_in_the_shape_of_its_targets(trainer, shape, rng):
    given = pickle.loads(pickle.dumps(small(rng)))
    fit = trainer(Objective(given.network, given.X, given.D.reshape(shape)))
    assert fit(given.X).shape == shape
    assert fit.error == pytest.approx(fit.objective.value())


@pytest.mark.parametrize("condition", [1, 1e3, 3e4, 1e6, 1e9, 1e20])
def test_least_squares_is_as_accurate_as_numpys_at_any_condition_number(condition, rng):
    U, _, Vt = np.linalg.svd(rng.normal(size=(200, 8)), full_matrices=False)
    A = U * np.geomspace(1, 1 / condition, 8) @ Vt
    Y = A @ rng.normal(size=(8, 2))
    W = wlsq.least_squares(A, Y, ridge=np.zeros(8))
    assert np.allclose(W, np.linalg.lstsq(A, Y)[0], rtol=0, atol=1e-10)


def test_duplicate_inputs_with_different_targets_get_their_mean(rng):
    X, d = np.tile(rng.uniform(-1, 1, (5, 2)), (2, 1)), rng.normal(size=10)
    objective = Objective(Network.random([2, 30, 1], rng, scale=2), X, d)
    mean = np.tile((d[:5] + d[5:]) / 2, 2)
    assert np.allclose(wlsq.first_solve(objective).network(X), mean)
    assert np.allclose(wlsq.train(objective).network(X), mean, atol=0.01)


@pytest.mark.parametrize("constant", [0, 1, 0.1])
def test_a_constant_column_does_no_harm(constant, rng):
    X, d = SURFACE.sample(rng)
    wider = np.column_stack([X, np.full(len(X), constant)])
    objective = Objective(Network.random([3, 10, 1], rng), wider, d)
    assert mse(wlsq.train(objective).network, wider, SURFACE.function(X)) < 0.005
    assert mse(wlsq.lecture_loop(objective).network, wider, d) < d.var()


@every_trainer
@pytest.mark.parametrize(("factor", "offset"), [(100, 0), (1e200, 0), (1e-4, 0), (1, 2000)])
def test_unscaled_inputs_are_refused_and_the_cure_works(trainer, factor, offset, rng):
    objective = small(rng)
    X = objective.X * [1, factor] + [0, offset]
    with pytest.raises(ValueError, match=r"Column 1 of X.*Scaler"):
        trainer(Objective(objective.network, X, objective.D))
    fit = trainer(Objective(objective.network, Scaler.fit(X)(X), objective.D))
    assert 2 * fit.error < objective.D.var()


def test_the_size_of_the_targets_does_not_matter(rng):
    objective = small(rng)
    huge = Objective(objective.network, objective.X, 1e6 * objective.D + 1e7)
    fit, scaled = wlsq.train(objective, iterations=5), wlsq.train(huge, iterations=5)
    assert scaled.error == pytest.approx(1e12 * fit.error, rel=1e-4)


@every_trainer
@pytest.mark.parametrize(("N", "target"), [(1, 0.5), (10, 0.0), (10, 3.0)])
def test_one_sample_or_a_constant_target_is_fitted(trainer, N, target, rng):
    X = rng.uniform(-1, 1, (N, 2))
    fit = trainer(Objective(Network.random([2, 4, 1], rng), X, np.full(N, target)))
    assert np.allclose(fit.network(X), target)


@every_trainer
@pytest.mark.parametrize(
    ("network", "settings", "message"),
    [
        (Network([2, 3, 1], output="logistic"), {}, "linear or tanh output"),
        (Network([2, 3, 1]), {"penalty": Absolute(0.1)}, "only penalty"),
        (Network([2, 3, 1]), {"mask": np.arange(13) > 0}, "mask"),
        (Network([2, 3, 1], dtype=np.float32), {}, "float64"),
        (Network([2, 20_000, 1]), {}, "GiB"),
    ],
)
def test_what_no_trainer_can_take_is_refused(trainer, network, settings, message):
    with pytest.raises(ValueError, match=message):
        trainer(Objective(network, *datasets.xor(), **settings))


@pytest.mark.parametrize("trainer", [wlsq.lecture_loop, wlsq.train])
@pytest.mark.parametrize(
    "network", [Network([2, 1]), Network([2, 3, 3, 1]), Network([2, 3, 1], hidden="relu")]
)
def test_the_loops_need_one_layer_of_tanh_units(trainer, network):
    with pytest.raises(ValueError, match="one hidden layer"):
        trainer(Objective(network, *datasets.xor()))


def test_bad_settings_are_refused(rng):
    objective = small(rng)
    with pytest.raises(ValueError, match="Choose from"):
        wlsq.train(objective, step="newton")
    with pytest.raises(ValueError, match="whole number"):
        wlsq.train(objective, iterations=-1)
    with pytest.raises(ValueError, match="between 0 and 1"):
        wlsq.first_solve(objective, clip=1)
    with pytest.raises(ValueError, match="output='linear'"):
        wlsq.train(Objective(Network([2, 3, 1], output="tanh"), *datasets.xor()))
