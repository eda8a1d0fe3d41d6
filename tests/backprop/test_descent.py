import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from lecture_lib.backprop import (
    DivergenceError,
    Monitor,
    Network,
    Objective,
    gradient_descent,
    input_noise,
)
from lecture_lib.backprop import monitor as monitor_module
from tests.peers import flat_weights, mlp


@pytest.fixture
def sine(rng):
    x = np.linspace(-1, 1, 30)
    return Objective(Network.random([1, 6, 1], rng), x, np.sin(3 * x))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("hidden", ["tanh", "logistic", "relu"])
@pytest.mark.parametrize("batch_size", [50, 16, 1])
@pytest.mark.parametrize("momentum", [0, 0.9])
def test_descent_matches_scikit_learn(hidden, batch_size, momentum, rng):
    X = rng.normal(size=(50, 3))
    d = np.sin(X.sum(axis=1))
    network = Network.random([3, 7, 4, 1], rng, hidden=hidden)
    settings = {"momentum": momentum, "batch_size": batch_size}
    fit = gradient_descent(
        Objective(network, X, d), rate=0.005, epochs=20, shuffle=False, **settings
    )
    peer = mlp(network, learning_rate_init=0.005, max_iter=20, **settings).fit(X, d)
    assert_allclose(fit.network.weights, flat_weights(peer), rtol=0, atol=1e-10)
    history = fit.history[:-1] if batch_size == 50 else fit.history[1:]
    assert_allclose(history, peer.loss_curve_, rtol=0, atol=1e-10)


@pytest.mark.parametrize("batch_size", [None, 7, 1])
@pytest.mark.parametrize("own_data", [False, True])
def test_a_stack_equals_its_members_trained_one_by_one(batch_size, own_data, rng):
    stack = Network.random([2, 5, 3], rng, output="softmax", stack=4)
    X, D = rng.normal(size=(4, 20, 2)), rng.dirichlet([1] * 3, (4, 20))
    rates, momenta = [0.01, 0.1, 0.02, 0.05], [0, 0.5, 0.9, 0.3]

    def train(network, s, data):
        return gradient_descent(
            Objective(network, X[data], D[data]),
            rate=np.array(rates)[s],
            momentum=np.array(momenta)[s],
            epochs=15,
            batch_size=batch_size,
            rng=np.random.default_rng(1),
        )

    together = train(stack, ..., ... if own_data else 0)
    for s in range(4):
        alone = train(stack[s], s, s if own_data else 0)
        assert_allclose(together[s].network.weights, alone.network.weights, atol=1e-12)
        assert_allclose(together[s].history, alone.history, atol=1e-12)


def test_history_watchers_and_path_describe_the_same_weights(sine):
    held_out = np.array([0.1, 0.2]), np.array([0.3, 0.5])
    watch = {"test": held_out, "size": lambda network: abs(network.weights).max()}
    fit = gradient_descent(
        sine, rate=0.1, epochs=5, monitor=Monitor(watch=watch, keep_path=True)
    )
    assert (fit.iterations, fit.reason, len(fit.path)) == (5, "limit", 6)
    assert_array_equal(fit.path[[0, -1]], [sine.network.weights, fit.network.weights])
    assert_allclose(fit.history, [sine.value(w) for w in fit.path])
    assert_allclose(fit.curves["test"], [sine.on(*held_out).value(w) for w in fit.path])
    assert_allclose(fit.curves["size"], abs(fit.path).max(axis=1))
    assert fit.error == pytest.approx(fit.history[-1])


def test_a_watcher_may_use_the_objective_that_is_being_trained(sine):
    watch = {"slope": lambda network: abs(sine.gradient(2 * network.weights)).max()}
    watched = gradient_descent(sine, rate=0.1, epochs=5, monitor=Monitor(watch=watch))
    plain = gradient_descent(sine, rate=0.1, epochs=5)
    assert_array_equal(watched.network.weights, plain.network.weights)


def test_shuffling_shows_each_sample_once_an_epoch_in_a_new_order(rng):
    seen = []
    objective = Objective(Network([1, 1]), np.arange(600) / 600, np.zeros(600))
    gradient_descent(
        objective,
        rate=0.1,
        epochs=2,
        batch_size=7,
        rng=rng,
        augment=lambda X, _: seen.extend(X[:, 0]) or X,
    )
    first, second = np.reshape(seen, (2, 600))
    assert_array_equal(np.sort(first), objective.X[:, 0])
    assert_array_equal(np.sort(second), objective.X[:, 0])
    assert (first != second).any()


def test_training_changes_none_of_its_arguments(rng):
    network, X, d = Network.random([2, 3, 1], rng), rng.normal(size=(9, 2)), rng.normal(size=9)
    before = network.weights.copy(), X.copy(), d.copy()
    objective = Objective(network, X, d)
    first, second = (gradient_descent(objective, rate=0.1, epochs=9) for _ in range(2))
    for now, then in zip((network.weights, X, d), before, strict=True):
        assert_array_equal(now, then)
    assert_array_equal(first.network.weights, second.network.weights)


def test_masked_weights_stay_zero(sine, rng):
    mask = rng.random(sine.network.n_weights) < 0.6
    objective = Objective(sine.network, sine.X, sine.D, mask=mask)
    fit = gradient_descent(objective, rate=0.05, momentum=0.9, epochs=30)
    assert_array_equal(fit.network.weights != 0, mask)


def test_float32_stays_float32_and_close(rng):
    x = np.linspace(-1, 1, 30)
    w = Network.random([1, 6, 1], rng).weights
    single, double = (
        gradient_descent(
            Objective(Network([1, 6, 1], w, dtype=t), x, x**2), rate=0.1, epochs=50
        )
        for t in (np.float32, np.float64)
    )
    assert single.network(x).dtype == np.float32
    assert_allclose(single.network.weights, double.network.weights, atol=1e-5)


@pytest.mark.parametrize(("rate", "epochs"), [(50, 500), (3, 3), (1e300, 5)])
@pytest.mark.parametrize("batch_size", [None, 5])
def test_a_diverging_rate_is_reported(sine, rate, epochs, batch_size, rng):
    with pytest.raises(DivergenceError, match=r"diverged.*Lower the learning rate") as caught:
        gradient_descent(sine, rate=rate, epochs=epochs, batch_size=batch_size, rng=rng)
    assert caught.value.fit.history[0] == pytest.approx(sine.value())
    assert "diverged" in str(pickle.loads(pickle.dumps(caught.value)))


def test_noise_around_a_perfect_fit_is_not_divergence(rng):
    network = Network.random([1, 3, 1], rng)
    x = np.linspace(-1, 1, 10)
    fit = gradient_descent(
        Objective(network, x, network(x)),
        rate=0.1,
        epochs=5,
        augment=lambda X, rng: X + 0.01 * rng.normal(size=X.shape),
        rng=rng,
    )
    assert 0 < fit.error < 1e-3


def test_a_member_diverges_alone(sine):
    stack = sine.starting_from([sine.network.weights] * 2)
    fit = gradient_descent(stack, rate=[0.1, 50], epochs=200)
    alone = gradient_descent(sine, rate=0.1, epochs=200)
    assert fit.diverged.tolist() == [False, True]
    assert np.isnan(fit.network.weights[1]).all()
    assert_allclose(fit.best().network.weights, alone.network.weights)
    with pytest.raises(DivergenceError):
        fit[1]


def test_only_a_long_run_reports_progress(sine, monkeypatch):
    told = []
    monitor = Monitor(progress=lambda done, total: told.append((done, total)))
    monkeypatch.setattr(monitor_module, "monotonic", lambda: 0)
    gradient_descent(sine, rate=0.1, epochs=4, monitor=monitor)
    assert told == []
    monkeypatch.setattr(monitor_module, "monotonic", iter(range(0, 1000, 10)).__next__)
    gradient_descent(sine, rate=0.1, epochs=4, monitor=monitor)
    assert told == [(done, 4) for done in range(5)]


def test_augmenting_unshuffled_batches_leaves_the_data_alone(sine, rng):
    before = sine.X.copy()
    options = {"batch_size": 7, "shuffle": False, "augment": input_noise(1), "rng": rng}
    gradient_descent(sine, rate=0.01, epochs=2, **options)
    assert np.array_equal(sine.X, before)
