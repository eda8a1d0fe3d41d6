"""What all grown and combined models share: the targets' shape, their labels, and plain data."""

import numpy as np
import pytest
from matplotlib import pyplot as plt

from lecture_lib import bias_variance, datasets, ensembles, growing, validation, viz
from lecture_lib.backprop import Network, Objective, lbfgs
from lecture_lib.estimators import NetworkRegressor
from lecture_lib.viz import comparison, curves, residuals, votes

X = np.random.default_rng(0).uniform(-1, 1, (40, 2))
ON = X[:, 0] + 0.3 * X[:, 1] > 0
D = np.sin(X[:, 0]) + X[:, 1]
TEXT = np.where(ON, "yes", "no")


def train(X, D, stack=None):
    return lbfgs(Objective(Network.random([2, 3, 1], 0, stack=stack), X, D), iterations=30)


def stump(X, d):
    return ensembles.fit_stump(X, d, np.ones(len(X)))


def plane(X, D):
    """A user's own model, which gives a vector whatever it was trained on."""
    w = np.linalg.lstsq(X, np.ravel(D))[0]
    return lambda X: X @ w


def mixture(X, D):
    start = ensembles.Mixture.random([2, 1], 0, experts=2)
    return lbfgs(Objective(start, X, D), iterations=30).network


REGRESSORS = {
    "cascade": lambda X, D: growing.cascade_regressor(X, D, 0, max_units=2),
    "committee of fits": lambda X, D: ensembles.Committee([train(X, D), train(X, D)]),
    "committee of a stack": lambda X, D: ensembles.Committee(train(X, D, stack=3)),
    "bag": lambda X, D: ensembles.bag(train, X, D, 0, members=3),
    "stacked bag": lambda X, D: ensembles.bag(
        lambda X, D: train(X, D, stack=3), X, D, 0, members=3, stacked=True
    ),
    "bag of functions": lambda X, D: ensembles.bag(plane, X, D, 0, members=3),
    "boosted sum": lambda X, D: ensembles.boost_residuals(train, X, D, rounds=4),
    "mixture": mixture,
    "estimator's network": lambda X, D: (
        NetworkRegressor(3, alpha=0.01, random_state=0).fit(X, D).network_
    ),
}
CLASSIFIERS = {
    "cascade classifier": lambda X, d: growing.cascade_classifier(X, d, 0, validation=(X, d)),
    "pocket": lambda X, d: growing.pocket(X, d, 0),
    "upstart": lambda X, d: growing.upstart(X, d, 0),
    "two layers": lambda X, d: growing.upstart(X, d, 0).two_layer(),
    "tiling": lambda X, d: growing.tiling(X, d, 0),
    "stump": stump,
    "network learner": lambda X, d: ensembles.network_learner([2], 0)(X, d, np.ones(len(X))),
    "boosted stumps": lambda X, d: ensembles.adaboost(ensembles.fit_stump, X, d, rounds=5),
    "boosted networks": lambda X, d: ensembles.adaboost(
        ensembles.network_learner([2], 0), X, d, rounds=2
    ),
}
VOTERS = {
    "voting committee": lambda X, d: ensembles.Committee(
        [stump(X, d), growing.pocket(X, d, 0)]
    ),
    "voting bag": lambda X, d: ensembles.bag(stump, X, d, 0, members=5),
}
MODELS = REGRESSORS | CLASSIFIERS | VOTERS


def targets(name):
    return D if name in REGRESSORS else TEXT


@pytest.mark.parametrize("name", MODELS)
def test_predictions_have_the_shape_of_the_targets(name):
    d = targets(name)
    vector, column = MODELS[name](X, d), MODELS[name](X, d[:, None].tolist())
    assert (vector(X).shape, column(X).shape) == ((40,), (40, 1))
    assert (vector(X[:1]).shape, column(X[:1]).shape) == ((1,), (1, 1))
    if name in REGRESSORS:
        np.testing.assert_allclose(column(X)[:, 0], vector(X))
        assert np.mean((vector(X) - d) ** 2) < 0.05 * d.var()
    else:
        assert np.array_equal(column(X)[:, 0], vector(X))
        assert np.mean(vector(X) == d) > 0.8


@pytest.mark.parametrize("name", CLASSIFIERS)
@pytest.mark.parametrize("pair", [("no", "yes"), (False, True), (-1, 1), (3, 7)])
def test_the_names_of_the_classes_change_nothing_else(name, pair):
    classes, fit = np.array(pair), CLASSIFIERS[name]
    predicted = fit(X, classes.take(ON).astype(object))(X)
    assert np.array_equal(predicted, classes[fit(X, 1.0 * ON)(X).astype(int)])
    assert (predicted.dtype == bool) == (classes.dtype == bool)


def leaves(value):
    if isinstance(value, tuple | list):
        return [leaf for each in value for leaf in leaves(each)]
    if type(value).__module__.startswith("lecture_lib"):
        return leaves(list(vars(value).values()))
    return [value]


@pytest.mark.parametrize("name", [name for name in MODELS if "functions" not in name])
def test_models_hold_only_plain_data(name):
    for leaf in leaves(MODELS[name](X, targets(name).astype(object))):
        assert leaf is None or np.asarray(leaf).dtype != object, leaf


def test_the_parts_of_an_ensemble_give_columns_too():
    vote = CLASSIFIERS["boosted stumps"](X, TEXT[:, None])
    assert np.array_equal(vote.stages(X)[-1], vote(X))
    assert np.array_equal(vote.stages(X)[0], vote.truncated(1)(X))
    assert mixture(X, D[:, None]).experts(X).shape == (2, 40, 1)
    bagged = REGRESSORS["bag"](X, D[:, None])
    assert bagged.out_of_bag.shape == (40, 1)
    assert bagged.out_of_bag_error == pytest.approx(REGRESSORS["bag"](X, D).out_of_bag_error)
    Y = bagged.outputs(X)
    assert ensembles.ambiguity(Y, D) == ensembles.ambiguity(Y[..., 0], D[:, None])


def test_a_committee_of_text_takes_a_weighted_vote():
    members = [lambda _, said=said: list(said) for said in ("abc", "bbb", "bca")]
    assert ensembles.Committee(members)(X).tolist() == list("bba")
    assert ensembles.Committee(members, [3, 1, 1])(X).tolist() == list("abc")
    with pytest.raises(ValueError, match="text, and some numbers"):
        ensembles.Committee([*members, lambda _: [1, 2, 3]])(X)


def test_out_of_bag_labels_are_voted_by_the_members_that_missed_the_sample():
    bagged = VOTERS["voting bag"](X, TEXT)
    for n, label in enumerate(bagged.out_of_bag):
        said = [
            y[n]
            for y, rows in zip(bagged.outputs(X), bagged.rows, strict=True)
            if n not in rows
        ]
        assert label == max(sorted(said), key=said.count, default="")
    judged = bagged.out_of_bag != ""
    assert bagged.out_of_bag_accuracy == pytest.approx(
        np.mean((bagged.out_of_bag == TEXT)[judged])
    )


@pytest.mark.parametrize("name", MODELS)
def test_any_result_can_be_cross_validated(name):
    fit, d, (fold, _) = MODELS[name], targets(name), validation.k_fold(40, 2, 0)
    y, held = fit(X[fold.training], d[fold.training])(X[fold.validation]), d[fold.validation]
    expected = np.mean((y - held) ** 2 if name in REGRESSORS else y != held)
    assert validation.cross_validate(fit, X, d[:, None], [fold]) == pytest.approx([expected])


def test_bias_and_variance_do_not_depend_on_columns():
    teacher = train(X, D[:, None])
    column = datasets.Problem(teacher, 2, 30, 0.1)
    vector = datasets.Problem(lambda X: teacher(X)[:, 0], 2, 30, 0.1)
    errors = [
        bias_variance.measure(fit, problem, X, 0, sets=3).error
        for problem in (vector, column)
        for fit in (
            train,
            lambda X, D: train(X, D.reshape(-1, 1)),
            lambda X, D: train(X, D.ravel()),
        )
    ]
    assert errors == pytest.approx([errors[0]] * 6)


def test_drawings_take_columns_and_text():
    comparison.draw_predictions(D, {"method": D[:, None] + 2}, "d")
    assert plt.gcf().axes[0].get_title().endswith("RMSE 2")
    _, (left, right) = plt.subplots(1, 2)
    for d in (TEXT[:, None], 1.0 * ON[:, None]):
        assert np.array_equal(viz.draw_classes(left, X, d)[1].get_xydata(), X[ON])
        vote = CLASSIFIERS["boosted stumps"](X, d)
        shading = votes.VotePlot(left, right, X, d).show(vote)[1].get_array()
        assert (shading[30, 0], shading[30, -1]) == (-1, 1)
    plot = curves.CurvePlot(left)
    assert len(plot.show_many(plot.x[:, None]).get_segments()) == 1
    with pytest.raises(ValueError, match=r"\(40, 40\)"):
        residuals.ResidualPlot(left, X[:, 0]).show(D[:, None] - D)
    plt.close("all")


def test_what_cannot_be_called_is_refused_with_the_cure():
    with pytest.raises(ValueError, match="predict method"):
        validation.cross_validate(
            lambda *_: NetworkRegressor(), X, D, validation.k_fold(40, 2, 0)
        )
