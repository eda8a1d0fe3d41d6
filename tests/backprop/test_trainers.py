"""What every trainer must do, and what is particular to each."""

import numpy as np
import pytest
import scipy
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Lasso
from threadpoolctl import threadpool_info, threadpool_limits

from lecture_lib.backprop import (
    Absolute,
    Decay,
    EarlyStopping,
    ErrorBelow,
    Monitor,
    Network,
    Objective,
    Plateau,
    Saturating,
    adam,
    anneal,
    bold_driver,
    finite_differences,
    gradient_descent,
    input_noise,
    lbfgs,
    levenberg_marquardt,
    nguyen_widrow,
    one_cycle,
    restarts,
    rprop,
)
from lecture_lib.backprop.evaluator import Evaluator
from tests.peers import flat_weights, mlp

TRAINERS = {
    "descent": lambda o, n, **k: gradient_descent(o, rate=0.05, momentum=0.8, epochs=n, **k),
    "bold": lambda o, n, **k: bold_driver(o, epochs=n, **k),
    "rprop": lambda o, n, **k: rprop(o, epochs=n, **k),
    "adam": lambda o, n, **k: adam(o, epochs=n, **k),
    "lbfgs": lambda o, n, **k: lbfgs(o, iterations=n, **k),
    "lm": lambda o, n, **k: levenberg_marquardt(o, iterations=n, **k),
    "anneal": lambda o, n, **k: anneal(
        o, temperatures=np.geomspace(1e-3, 1e-9, n), step=0.1, rng=np.random.default_rng(1), **k
    ),
}
DETERMINISTIC = [name for name in TRAINERS if name != "anneal"]


def using(names):
    return pytest.mark.parametrize("train", [TRAINERS[name] for name in names], ids=list(names))


@pytest.fixture
def line(rng):
    X = rng.normal(size=(60, 5))
    return X, X @ [1, -2, 0, 0, 0.5] + 1 + 0.1 * rng.normal(size=60)


@pytest.fixture
def sine(rng):
    x = np.linspace(-1, 1, 15)
    return Objective(
        nguyen_widrow([1, 8, 1], rng), x, np.sin(3 * x) + 0.3 * rng.normal(size=15)
    )


def ridge(X, d, nu):
    centred = X - X.mean(axis=0)
    w = np.linalg.solve(centred.T @ centred / len(X) + nu * np.eye(5), centred.T @ d / len(X))
    return np.r_[w, np.mean(d - X @ w)]


@using(TRAINERS)
def test_decay_on_a_linear_unit_is_ridge_regression(train, line):
    fit = train(Objective(Network([5, 1]), *line, penalty=Decay(0.3)), 2000)
    assert_allclose(fit.network.weights, ridge(*line, 0.3), atol=1e-3)


@using(["descent", "bold", "adam", "lbfgs"])
def test_the_absolute_penalty_is_the_lasso_with_exact_zeros(train, line, rng):
    objective = Objective(Network.random([5, 1], rng), *line, penalty=Absolute(0.1))
    fit, lasso = train(objective, 3000), Lasso(0.1, tol=1e-12).fit(*line)
    assert_allclose(fit.network.weights, np.r_[lasso.coef_, lasso.intercept_], atol=2e-3)
    assert (fit.network.weights == 0).tolist() == [False, False, True, True, False, False]
    assert fit.history[-1] == pytest.approx(fit.error)


@using(["rprop", "lm"])
def test_other_trainers_refuse_the_absolute_penalty(train, line):
    with pytest.raises(ValueError, match=r"absolute-value penalty.*lbfgs"):
        train(Objective(Network([5, 1]), *line, penalty=Absolute(0.1)), 5)


@pytest.mark.parametrize(
    "penalty",
    [
        Decay([0.1, 0.3]),
        Absolute(0.1, biases=True),
        Saturating(0.2, scale=0.5),
        [Decay(0.1, layers=[0]), Absolute([0.1, 0.2], layers=[1]), Absolute(0.3)],
    ],
)
def test_penalty_gradients(penalty, line, rng):
    objective = Objective(Network.random([5, 3, 1], rng, stack=2), *line, penalty=penalty)
    measured = finite_differences(objective.value, objective.network.weights)
    assert_allclose(objective.gradient(), measured, atol=1e-8)


def test_a_penalty_can_cover_one_layer_and_leaves_biases_free(line, rng):
    network = Network.random([5, 3, 1], rng)
    plain, penalised = (
        Objective(network, *line, penalty=p) for p in ((), Decay(2, layers=[1]))
    )
    assert penalised.value() - plain.value() == pytest.approx((network.layers[1][0] ** 2).sum())
    with pytest.raises(ValueError, match=r"only \[0, 1\]"):
        Objective(network, *line, penalty=Decay(1, layers=[2]))


@using(["descent", "lbfgs", "lm"])
def test_the_saturating_penalty_is_minimised(train, line):
    objective = Objective(Network([5, 1]), *line, penalty=Saturating(0.5, scale=0.5))
    assert abs(objective.gradient(train(objective, 1000).network.weights)).max() < 1e-6


def test_input_noise_on_a_linear_unit_acts_as_decay(line, rng):
    objective = Objective(Network([5, 1]), *line)
    fit = gradient_descent(
        objective, rate=0.003, epochs=4000, augment=input_noise(0.5), rng=rng
    )
    assert_allclose(fit.network.weights, ridge(*line, 0.5**2), atol=0.03)


@using(TRAINERS)
@pytest.mark.parametrize("free", [0, 0.7])
def test_masked_weights_stay_zero(train, free, sine, rng):
    mask = rng.random(sine.network.n_weights) < free
    objective = Objective(sine.network, sine.X, sine.D, mask=mask, penalty=Decay(1e-4))
    assert_array_equal(train(objective, 20).network.weights != 0, mask)


@using(DETERMINISTIC)
def test_a_stack_equals_its_members_even_when_they_stop_apart(train, rng):
    stack = nguyen_widrow([1, 3, 1], rng, stack=3)
    x, v = rng.uniform(-1, 1, (2, 3, 20))
    d, nu = x**2 + 0.2 * rng.normal(size=x.shape), np.array([1e-3, 1e-2, 3e-2])

    def fit(network, s):
        monitor = Monitor(EarlyStopping(v[s], v[s] ** 2, patience=2), keep_path=True)
        return train(Objective(network, x[s], d[s], penalty=Decay(nu[s])), 40, monitor=monitor)

    together = fit(stack, ...)
    for s in range(3):
        alone = fit(stack[s], s)
        assert (together[s].iterations, together[s].reason) == (alone.iterations, alone.reason)
        assert_allclose(together[s].path, alone.path, atol=1e-9)
        assert_allclose(together[s].network.weights, alone.network.weights, atol=1e-9)
    assert together.best().validation_error == np.nanmin(together.curves["validation"])


@using(TRAINERS)
def test_stopping_by_cycles_and_by_error_level(train, sine):
    for limit in (1, 7):
        fit = train(sine, limit)
        assert (fit.iterations, fit.reason, len(fit.history)) == (limit, "limit", limit + 1)
    fit = train(sine, 5000, monitor=Monitor(ErrorBelow(0.06)))
    assert fit.reason == "error level"
    assert fit.error <= 0.06 < fit.history[:-1].min()


@using(TRAINERS)
def test_stopping_on_a_plateau(train, sine):
    fit = train(sine, 5000, monitor=Monitor(Plateau(1e-2, patience=5)))
    assert fit.reason == "plateau"
    assert fit.history[-6] - fit.history[-5:].min() <= 1e-2


@using(TRAINERS)
@pytest.mark.parametrize("patience", [10, 10_000])
def test_early_stopping_returns_the_best_weights(train, patience, sine):
    v = np.linspace(-0.95, 0.95, 50)
    fit = train(sine, 2000, monitor=Monitor(EarlyStopping(v, np.sin(3 * v), patience=patience)))
    curve = fit.curves["validation"]
    assert np.mean((fit.network(v) - np.sin(3 * v)) ** 2) / 2 == pytest.approx(curve.min())
    assert fit.error == pytest.approx(fit.history[curve.argmin()])
    if patience == 10:
        assert (fit.reason, fit.iterations) == ("validation", curve.argmin() + 10)


@using(["bold", "lbfgs", "lm"])
def test_the_error_never_rises(train, sine):
    fit = train(sine, 200)
    assert (np.diff(fit.history) <= 0).all()
    assert (np.diff(fit.evaluations) >= 1).all()


def test_the_bold_driver_recovers_from_an_absurd_rate(sine):
    assert bold_driver(sine, rate=1e200, epochs=1000).error < sine.value() / 2


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_adam_matches_scikit_learn(line, rng):
    network = Network.random([5, 4, 1], rng)
    fit = adam(Objective(network, *line), epochs=20, batch_size=16, shuffle=False)
    peer = mlp(network, solver="adam", learning_rate_init=0.01, max_iter=20, batch_size=16)
    assert_allclose(fit.network.weights, flat_weights(peer.fit(*line)), atol=1e-10)


@pytest.mark.parametrize("trainer", [gradient_descent, adam])
def test_a_schedule_spans_every_step_of_every_epoch(trainer):
    objective = Objective(
        Network([1, 1]), [1e-9] * 3, [1e9] * 3, mask=[True, False]
    )  # slope −1
    settings = {"epochs": 2, "batch_size": 2, "shuffle": False}
    fit = trainer(objective, rate=1, schedule=one_cycle, **settings)
    assert fit.network.weights[0] == pytest.approx(1 / 2 + 5 / 6 + 1 / 2 + 1 / 6)


def test_rprop_ignores_the_size_of_the_gradient():
    objective = Objective(Network([1, 1]), [1.0], [1e6], mask=[True, False])
    path = rprop(objective, epochs=3, monitor=Monitor(keep_path=True)).path
    assert_allclose(np.diff(path[:, 0]), [0.01, 0.012, 0.0144])


def test_levenberg_marquardt_solves_a_linear_problem_in_one_step(line):
    fit = levenberg_marquardt(Objective(Network([5, 1]), *line), iterations=1, damping=1e-10)
    assert_allclose(fit.network.weights, ridge(*line, 0), atol=1e-9)


def test_levenberg_marquardt_keeps_full_precision_on_a_large_problem(rng):
    X = rng.normal(size=(1500, 150)) * np.geomspace(1, 1e-4, 150)
    w = rng.normal(size=150)
    fit = levenberg_marquardt(Objective(Network([150, 1]), X, X @ w), iterations=60, damping=10)
    assert_allclose(fit.network.weights[:-1], w, atol=1e-9)


def test_levenberg_marquardt_fits_several_outputs_exactly(rng):
    teacher, X = Network.random([2, 2, 3], rng), rng.normal(size=(30, 2))
    start = teacher.with_weights(teacher.weights + 0.05 * rng.normal(size=15))
    fit = levenberg_marquardt(Objective(start, X, teacher(X)), iterations=200)
    assert (fit.reason, fit.error < 1e-25) == ("converged", True)


@pytest.mark.parametrize(
    ("sizes", "N", "output", "message"),
    [
        ([1, 10_000, 1], 5, "linear", r"GiB.*lbfgs"),
        ([1, 1000, 1], 200_000, "linear", r"Jacobian.*GiB.*lbfgs"),
        ([1, 2], 5, "softmax", r"Only squared error.*lbfgs"),
    ],
)
def test_levenberg_marquardt_refuses_at_once(sizes, N, output, message):
    D = np.full((N, sizes[-1]), 0.5)
    objective = Objective(Network(sizes, output=output), np.zeros(N), D)
    with pytest.raises(ValueError, match=message):
        levenberg_marquardt(objective, iterations=0)


def test_at_a_fixed_temperature_annealing_has_variance_temperature_over_curvature(rng):
    walkers = Network([1, 1], np.zeros((2000, 2)))
    objective = Objective(walkers, [2.0], [0.0], mask=[True, False])  # E = ½·4·w²
    fit = anneal(
        objective,
        temperatures=[0.5] * 200,
        adapt=False,
        rng=rng,
        monitor=Monitor(keep_path=True),
    )
    assert fit.path[:, 100:, 0].var() == pytest.approx(0.5 / 4, rel=0.03)


def test_annealing_returns_its_best_point_and_only_descends_when_cold(sine, rng):
    hot = anneal(sine, temperatures=[1.0] * 300, rng=rng)
    assert hot.error == pytest.approx(hot.history.min())
    assert (np.diff(hot.history) > 0).any()
    assert (np.diff(anneal(sine, temperatures=[0] * 300, rng=rng).history) <= 0).all()


@using(["descent", "lm"])
def test_restarts_never_do_worse_than_the_given_start(train, sine, rng):
    best = restarts(sine, lambda start: train(start, 10), count=8, rng=rng)
    assert not best.network.stack
    assert best.error <= train(sine, 10).error + 1e-12


def test_nguyen_widrow_lengths(rng):
    (W, b), (V, _) = nguyen_widrow([2, 16, 1], rng, stack=3).layers
    assert_allclose(np.linalg.norm(W, axis=1), 0.7 * 4)
    assert 2 < abs(b).max() <= 2.8
    assert abs(V).max() <= 0.5


def test_a_single_precision_jacobian_is_the_double_one_rounded(rng):
    X = rng.normal(size=(40, 3))
    objective = Objective(Network.random([3, 5, 2], rng), X, X[:, :2])
    single = Evaluator(objective).linearised(np.float32)[1]
    assert single.dtype == np.float32
    assert_allclose(single, objective.jacobian(), rtol=1e-6)


@pytest.mark.parametrize("trainer", [lbfgs, levenberg_marquardt])
def test_the_users_threads_and_numpy_settings_are_back_after_training(trainer, sine):
    scipy.linalg.norm(1)  # loads its BLAS
    with threadpool_limits(2):
        before = threadpool_info(), np.getbufsize(), np.geterr()
        trainer(sine, iterations=2)
        assert (threadpool_info(), np.getbufsize(), np.geterr()) == before
