"""Committees and bagging."""

from functools import partial

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from lecture_lib import lssvm
from lecture_lib.backprop import Network, Objective, gradient_descent, rprop
from lecture_lib.datasets import PROBLEMS, one_hot, ripley
from lecture_lib.ensembles import Committee, ambiguity, bag, bootstrap, fit_stump
from lecture_lib.growing import cascade_classifier
from lecture_lib.polynomial import fit_polynomial


def line(x, d):
    return fit_polynomial(x, d, 1)


@pytest.mark.parametrize("weights", [None, [3, 0, 1, 2]])
@pytest.mark.parametrize("outputs", [1, 3])
def test_the_ambiguity_identity(weights, outputs, rng):
    X = rng.normal(size=(9, 2))
    committee = Committee(Network.random([2, 3, outputs], rng, stack=4), weights)
    D = rng.normal(size=committee(X).shape)
    together, alone, spread = ambiguity(committee.outputs(X), D, weights)
    assert together == pytest.approx(alone - spread, rel=1e-13)
    assert together == pytest.approx(np.mean((committee(X) - D) ** 2))


def test_a_committee_can_lose_to_its_best_member():
    assert ambiguity([[0], [2]], [0]) == (1, 2, 1)


def test_a_stack_and_a_list_agree_and_probabilities_stay_probabilities(rng):
    stack, X = Network.random([2, 3], rng, output="softmax", stack=5), rng.normal(size=(5, 2))
    np.testing.assert_allclose(Committee(stack)(X), Committee([*stack])(X))
    np.testing.assert_allclose(Committee(stack)(X).sum(axis=1), 1)


def test_a_diverged_member_is_refused_and_the_cure_works(rng):
    x, d = PROBLEMS["noisy_sine"].sample(rng)
    objective = Objective(Network.random([1, 3, 1], rng, stack=2), x, d)
    fit = gradient_descent(objective, rate=[0.1, 50], epochs=50)
    with pytest.raises(ValueError, match="1 of the 2 members diverged"):
        Committee(fit.network)
    np.testing.assert_allclose(Committee(fit.network[~fit.diverged])(x), fit[0].network(x))


def test_a_bootstrap_sample_misses_the_expected_share(rng):
    missed = [1 - len(set(rows)) / 20 for rows in bootstrap(20, 4000, rng)]
    assert np.mean(missed) == pytest.approx(0.95**20, abs=0.005)


@pytest.mark.parametrize("shape", [(12,), (12, 1), (12, 2)])
@pytest.mark.parametrize("members", [2, 30])  # with 2, some samples are in every bag
def test_out_of_bag_equals_brute_force(shape, members, rng):
    x, D = rng.normal(size=12), rng.normal(size=shape)
    bagged = bag(line, x, D, rng, members=members)
    errors = []
    for n in range(12):
        outputs = [line(x[rows], D[rows])(x[n]) for rows in bagged.rows if n not in rows]
        if outputs:
            np.testing.assert_allclose(bagged.out_of_bag[n], np.mean(outputs, axis=0))
            errors.append((np.mean(outputs, axis=0) - D[n]) ** 2)
        else:
            assert np.isnan(bagged.out_of_bag[n]).all()
    assert bagged.out_of_bag_error == pytest.approx(np.mean(errors))


@pytest.mark.parametrize("N", [5, 20])
@pytest.mark.parametrize("column", [(), (1,)])
def test_a_stacked_bag_equals_a_looped_one(N, column, rng):
    x, d = rng.normal(size=(2, N, *column))
    starts = Network.random([1, 3, 1], rng, stack=5)

    def run(waiting, stacked):
        def fit(X, D):
            return gradient_descent(Objective(next(waiting), X, D), rate=0.1, epochs=20).network

        return bag(fit, x, d, 1, members=5, stacked=stacked)

    together, apart = run(iter([starts]), True), run(iter(starts), False)
    np.testing.assert_allclose(together(x), apart(x))
    np.testing.assert_allclose(together.out_of_bag, apart.out_of_bag)


@pytest.mark.parametrize("outputs", [1, 2])
def test_out_of_bag_accuracy_is_near_the_test_accuracy(outputs, rng):
    (X, d), (X_test, d_test) = ripley(), ripley(test=True)
    output, D = ("tanh", d) if outputs == 1 else ("softmax", one_hot(d > 0))
    start = Network.random([2, 4, outputs], rng, output=output, stack=20)

    def fit(X, D):
        return rprop(Objective(start, X, D), epochs=100).network

    bagged = bag(fit, X, D, rng, members=20, stacked=True)
    said = bagged(X_test) > 0 if outputs == 1 else bagged(X_test).argmax(axis=1)
    accuracy = np.mean(said == (d_test > 0))
    assert accuracy > 0.88
    assert bagged.out_of_bag_accuracy == pytest.approx(accuracy, abs=0.05)


LABELLERS = {
    "stump": lambda X, d: fit_stump(X, d, np.ones(len(d))),
    "LS-SVM": partial(lssvm.fit_classifier, method=lssvm.fit, kernel=lssvm.RBF(1), gamma=10),
    "cascade": lambda X, d: cascade_classifier(X, d, 0, max_units=1),
    "estimator": lambda X, d: KNeighborsClassifier(1).fit(X, d).predict,
}


@pytest.mark.parametrize("fit", LABELLERS.values(), ids=LABELLERS)
def test_numbered_classes_are_voted_on_like_named_ones(fit, rng):
    X, names = rng.normal(size=(90, 2)), np.array(["a", "b", "c"])
    d = (X @ [[1, -1, 0], [0, 0, 1]] + rng.normal(size=(90, 3)) / 2).argmax(axis=1)
    numbered, named = (bag(fit, X, each, 0, members=9) for each in (d, names[d]))
    np.testing.assert_array_equal(np.searchsorted(names, named(X)), numbered(X))
    assert numbered.out_of_bag_accuracy == named.out_of_bag_accuracy


def test_a_committee_split_between_classes_0_and_2_does_not_answer_1():
    X = np.array([[0.0], [1], [2]])
    members = [LABELLERS["LS-SVM"](X, d) for d in ([0, 1, 2], [2, 1, 0])]
    np.testing.assert_array_equal(Committee(members, [3, 2])(X), [0, 1, 2])


def test_whole_numbers_from_a_regressor_are_averaged(rng):
    X, ratings = rng.normal(size=(60, 2)), rng.integers(1, 6, 60)
    bagged = bag(
        lambda X, d: KNeighborsRegressor(1).fit(X, d).predict, X, ratings, 0, members=9
    )
    np.testing.assert_allclose(bagged(X), bagged.outputs(X).mean(axis=0))


@pytest.mark.parametrize("copies", [1, 3])
def test_copies_of_a_row_do_not_give_it_away_out_of_bag(copies, rng):
    X, d = rng.normal(size=(200, 2)), rng.choice(["heads", "tails"], 200)
    bagged = bag(LABELLERS["estimator"], np.tile(X, (copies, 1)), np.tile(d, copies), rng)
    assert bagged.out_of_bag_accuracy == pytest.approx(0.5, abs=0.15)


x, STACK = np.arange(20.0), Network.random([1, 1], 0, stack=3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Committee([]), "members must be"),
        (lambda: Committee(STACK[0]), "members must be"),
        (lambda: Committee([STACK]), "Unpack"),
        (lambda: Committee(STACK, [1, 2]), "3 numbers"),
        (lambda: Committee(STACK, [0, 0, 0]), "not all 0"),
        (lambda: Committee(STACK, [1, -1, 1]), "zero or more"),
        (lambda: Committee([np.sin, np.diag])(x), "must agree"),
        (lambda: ambiguity(np.ones((2, 3)), np.ones(2)), "one row"),
        (lambda: bootstrap(10**6, 10**6, 0), "fewer members"),
        (lambda: bag(line, x, x[1:], 0), "one row per sample"),
        (lambda: bag(line, x, x, None), "rng"),
        (lambda: bag(lambda *_: STACK, x, x, 0, stacked=True), "must have 50"),
        (lambda: bag(lambda *_: np.diag, x, x, 0), "must agree"),
        (lambda: bag(line, x, x, 0).out_of_bag_accuracy, "not classes"),
        (lambda: bag(lambda *_: np.sin, [1], [1], 0).out_of_bag_error, "saw every sample"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
