from itertools import product

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from lecture_lib.backprop import Network, Objective, finite_differences
from lecture_lib.datasets import one_hot
from lecture_lib.ensembles import adaboost, boost_residuals, fit_stump, network_learner
from lecture_lib.ensembles.learners import WeightedCrossEntropy
from lecture_lib.polynomial import fit_polynomial


def rings(rng, K, N=150):
    X = rng.normal(size=(N, 2))
    radius = np.hypot(*X.T)
    return X, 2 * np.digitize(radius, np.quantile(radius, np.arange(1, K) / K)) - 1


@pytest.mark.parametrize("K", [2, 3])
def test_the_new_weights_make_the_last_member_a_guesser(K, rng):
    X, d = rings(rng, K)
    vote = adaboost(fit_stump, X, d, rounds=20)
    np.testing.assert_allclose(vote.sample_weights.sum(axis=1), 1)
    for member, p in zip(vote.members[:-1], vote.sample_weights[1:], strict=True):
        assert p @ (member(X) != d) == pytest.approx(1 - 1 / K)


def test_weights_and_bound_are_the_exponential_loss(rng):
    X, d = rings(rng, 2)
    vote = adaboost(fit_stump, X, d, rounds=150)
    sums = np.cumsum(vote.alphas[:, None] * [member(X) for member in vote.members], axis=0)
    loss = np.exp(-d * sums)
    np.testing.assert_allclose(vote.sample_weights[1:], (loss / loss.sum(1)[:, None])[:-1])
    np.testing.assert_allclose(vote.bound, loss.mean(axis=1))
    np.testing.assert_allclose(
        vote.bound, np.cumprod(2 * np.sqrt(vote.errors * (1 - vote.errors)))
    )
    np.testing.assert_array_equal(vote.stages(X), np.sign(sums))
    assert np.all(vote(X) == d)


@pytest.mark.parametrize("K", [2, 3])
def test_the_training_error_stays_under_the_bound(K, rng):
    X, d = rings(rng, K)
    vote = adaboost(network_learner([2], rng), X, d, rounds=12)
    wrong = np.mean(vote.stages(X) != d, axis=1)
    assert np.all(wrong <= vote.bound)
    assert wrong[-1] < wrong[0]
    np.testing.assert_array_equal(vote.truncated(5)(X), vote.stages(X)[4])
    np.testing.assert_allclose(vote.votes(X).sum(axis=1), 1)


@pytest.mark.parametrize("K", [2, 4])
def test_with_the_same_learner_it_equals_scikit_learn(K, rng):
    X, d = rings(rng, K)
    tree = DecisionTreeClassifier(max_depth=1)
    peer = AdaBoostClassifier(tree, n_estimators=15).fit(X, d)
    vote = adaboost(
        lambda X, d, p: DecisionTreeClassifier(max_depth=1).fit(X, d, p).predict,
        X,
        d,
        rounds=15,
    )
    np.testing.assert_allclose(2 * vote.alphas, peer.estimator_weights_)
    np.testing.assert_array_equal(vote(X), peer.predict(X))


def test_a_perfect_member_ends_boosting_and_decides_the_vote():
    x, d = np.arange(6.0), np.array([0, 0, 0, 1, 1, 1])
    members = iter([lambda x: x > 1.5, lambda x: x > 2.5])
    vote = adaboost(lambda *_: next(members), x, d, rounds=9)
    assert (len(vote.members), vote.errors[-1]) == (2, 0)
    np.testing.assert_array_equal(vote(x), d)


def test_a_stump_is_the_best_of_all_cuts_even_with_tied_inputs(rng):
    for _ in range(20):
        X, d, p = rng.integers(4, size=(12, 2)), rng.integers(3, size=12), rng.random(12)
        everything = product(X.T, range(4), range(3), range(3))
        least = min(p @ (np.where(x > cut, a, b) != d) for x, cut, a, b in everything)
        assert p @ (fit_stump(X, d, p)(X) != d) == pytest.approx(least)


def test_a_sample_weight_acts_like_repeating_the_sample(rng):
    network, X = Network.random([2, 3, 3], rng, output="softmax"), rng.normal(size=(4, 2))
    D, counts = one_hot([0, 1, 2, 1]), np.array([3, 0, 1, 2])
    weighted = Objective(
        network, X, D * counts[:, None] / counts.mean(), loss=WeightedCrossEntropy()
    )
    repeated = Objective(network, X.repeat(counts, axis=0), D.repeat(counts, axis=0))
    assert weighted.value() == pytest.approx(repeated.value())
    np.testing.assert_allclose(weighted.gradient(), repeated.gradient())
    slopes = finite_differences(weighted.value, network.weights)
    np.testing.assert_allclose(weighted.gradient(), slopes, atol=1e-8)


@pytest.mark.parametrize("shape", [(20,), (20, 1), (20, 2)])
def test_boosted_lines_approach_the_least_squares_line_geometrically(shape, rng):
    x, D = rng.normal(size=20), rng.normal(size=shape)
    boosted = boost_residuals(lambda x, D: fit_polynomial(x, D, 1), x, D, rounds=4, rate=0.3)
    best = fit_polynomial(x, D, 1)(x)
    for t, Y in enumerate(boosted.stages(x), start=1):
        np.testing.assert_allclose(best - Y, 0.7**t * (best - D.mean(axis=0)))
        np.testing.assert_allclose(boosted.truncated(t)(x), Y)


def test_boosting_residuals_equals_scikit_learn(rng):
    X, d = rng.normal(size=(50, 2)), rng.normal(size=50)
    peer = GradientBoostingRegressor(n_estimators=10, learning_rate=0.5, max_depth=1).fit(X, d)
    boosted = boost_residuals(
        lambda X, d: DecisionTreeRegressor(max_depth=1).fit(X, d).predict, X, d, rounds=10
    )
    np.testing.assert_allclose(boosted(X), peer.predict(X))


x, d = np.arange(4.0), np.array([0, 1, 1, 0])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: adaboost(fit_stump, x, 0 * d, rounds=3), "two or more classes"),
        (lambda: adaboost(fit_stump, x, x / 3, rounds=3), "boost_residuals"),
        (lambda: adaboost(fit_stump, x, one_hot(d), rounds=3), "one label for each row"),
        (lambda: adaboost(fit_stump, x, d, rounds=0), "rounds"),
        (lambda: adaboost(fit_stump, 0 * x, d, rounds=3), "no better than guessing"),
        (lambda: adaboost(lambda *_: np.sin, x, d, rounds=3), "labels, not scores"),
        (lambda: fit_stump(x, d, 0 * x), "not all weights 0"),
        (lambda: fit_stump(x, d, x[1:]), "one row per sample"),
        (lambda: fit_stump(x, d, x)(np.eye(2)), "has 1 input"),
        (lambda: boost_residuals(lambda *_: np.sin, x, d, rounds=3, rate=2), "at most 1"),
        (lambda: boost_residuals(lambda *_: np.diag, x, d, rounds=3), "must agree"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
