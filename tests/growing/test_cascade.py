import pickle

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_diabetes, load_digits, load_wine
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lecture_lib import datasets
from lecture_lib._arrays import with_ones
from lecture_lib.growing import cascade_classifier, cascade_regressor, covariance_score, outputs
from lecture_lib.growing.candidates import UNITS, covariance, gain
from lecture_lib.validation import three_way_split

SPIRALS = datasets.two_spirals()


def slopes(function, W):
    nudges = 1e-6 * np.eye(W.size).reshape(-1, *W.shape)
    return np.array([function(W + each) - function(W - each) for each in nudges]) / 2e-6


def test_the_spirals_are_solved_with_fewer_units_than_published():
    X, d = SPIRALS
    runs = [cascade_classifier(X, d, seed) for seed in range(5)]
    assert all(np.min(d * np.tanh(run.network.outputs(X))) > 0.2 for run in runs)
    assert {run.reason for run in runs} == {"solved"}
    assert np.mean([run.n_units for run in runs]) <= 13
    larger = [cascade_classifier(X, d, seed, pool=32, steps=300).n_units for seed in range(5)]
    assert np.mean(larger) <= 10.6


@pytest.mark.parametrize(
    ("bits", "published"), [(2, 1), (3, 1), (4, 2), (5, 3), (6, 3), (7, 5)]
)
def test_gaussian_units_match_the_published_sizes_on_parity(bits, published):
    X, d = datasets.parity(bits)
    sizes = [cascade_classifier(X, d, seed, unit="gaussian").n_units for seed in range(3)]
    assert np.median(sizes) <= published


@pytest.mark.parametrize(("seen", "published"), [(512, 0.96), (256, 0.9)])
def test_ten_bit_parity_is_learnt_from_some_of_its_patterns(seen, published, rng):
    X, d = datasets.parity(10)
    right = []
    for _ in range(5):
        a, b = np.split(rng.permutation(1024), [seen])
        network = cascade_classifier(X[a], d[a], rng, unit="gaussian").network
        right.append(np.mean(network(X[b]) == d[b]))
    assert np.median(right) > published - 0.03


def test_the_score_is_a_covariance_with_the_sign_dropped_for_each_output(rng):
    v, e = rng.normal(2, size=20), rng.normal(1, size=(20, 3))
    expected = sum(abs(19 * np.cov(v, column)[0, 1]) for column in e.T)
    assert covariance_score(v, e) == pytest.approx(expected)
    assert covariance_score(-2 * v, e) == pytest.approx(2 * expected)


@pytest.mark.parametrize("unit", UNITS)
def test_both_scores_have_the_right_gradient(unit, rng):
    F, e = with_ones(rng.normal(size=(15, 2)), first=True), rng.normal(size=(15, 2))
    W = rng.normal(size=(3, 4))
    V, slope = UNITS[unit](F @ W)
    for score in covariance(e), gain(e, F):
        numeric = slopes(lambda W, score=score: score(UNITS[unit](F @ W)[0])[0].sum(), W)
        assert np.allclose((F.T @ (score(V)[1] * slope)).ravel(), numeric, atol=1e-6)


def test_the_gain_is_the_fall_in_squared_error(rng):
    F, (v, d) = with_ones(rng.normal(size=(30, 2)), first=True), rng.normal(size=(2, 30, 1))
    before, after = (np.linalg.lstsq(each, d, rcond=None)[1] for each in (F, np.hstack([F, v])))
    assert gain(d, F)(v)[0] == pytest.approx(before - after, rel=1e-4)


@pytest.mark.parametrize("classes", [2, 4])
def test_the_output_weights_reach_the_minimum_by_either_method(classes, rng, monkeypatch):
    F = with_ones(rng.normal(size=(40, 3)), first=True)
    targets = outputs.Likelihood(datasets.one_hot(np.arange(40) % classes))
    W = rng.normal(size=(4, targets.n_outputs))

    def gradient(W):
        return (F.T @ targets.errors(F @ W)).ravel()

    assert np.allclose(gradient(W), slopes(lambda W: targets.loss(F @ W), W), atol=1e-5)
    assert np.allclose(targets.curvature(F, F @ W), slopes(gradient, W), atol=1e-5)
    newton = targets.fit(F, 0.5, 10 * W)
    assert np.allclose(gradient(newton).reshape(W.shape)[1:], -0.5 * newton[1:], atol=1e-3)
    monkeypatch.setattr(outputs, "NEWTON_LIMIT", 0)
    assert np.allclose(targets.fit(F, 0.5, W)[1:], newton[1:], atol=0.01)


def test_a_truncated_network_is_the_one_that_a_lower_cap_gives():
    X, d = SPIRALS
    long, short = (cascade_classifier(X, d, 0, max_units=cap) for cap in (5, 3))
    assert (short.reason, short.n_units, short.network.n_weights) == ("max_units", 3, 18)
    assert np.allclose(long.truncated(3).outputs(X), short.network.outputs(X))
    assert np.allclose(long.network.activities(X)[:, :3], short.network.activities(X))
    assert np.all(np.diff(long.training) < 0)
    for H, error in enumerate(long.training):
        assert log_loss(d, long.truncated(H).probabilities(X)) == pytest.approx(error)
    with pytest.raises(ValueError, match="Only 3 units"):
        short.truncated(4)


def test_three_rings_with_any_class_numbers_and_units(rng):
    X = rng.uniform(-1, 1, (600, 2))
    labels = np.array([7, -2, 30])[np.digitize(np.hypot(*X.T), [0.6, 0.95])]
    X = np.column_stack([X * [1e-8, 1e8] + [0, 1e9], np.ones(600)])
    network = pickle.loads(pickle.dumps(cascade_classifier(X[:400], labels[:400], rng))).network
    assert np.array_equal(network(X[:400]), labels[:400])
    assert np.mean(network(X[400:]) == labels[400:]) > 0.8
    assert np.allclose(network.probabilities(X).sum(axis=1), 1)
    assert network(X).dtype == labels.dtype


@pytest.mark.parametrize("load", [load_breast_cancer, load_wine, load_digits])
@pytest.mark.parametrize("noise", [0, 0.2])
def test_validation_keeps_real_tables_near_logistic_regression(load, noise, rng):
    X, truth = (part[:600] for part in load(return_X_y=True))
    labels = np.where(rng.random(len(X)) < noise, rng.permutation(truth), truth)
    a, b, c = three_way_split(len(X), rng, test=0.3, stratify=labels)
    run = cascade_classifier(X[a], labels[a], rng, validation=(X[b], labels[b]), patience=2)
    peer = make_pipeline(StandardScaler(), LogisticRegression()).fit(X[a], labels[a])
    assert np.mean(run.network(X[c]) == truth[c]) > peer.score(X[c], truth[c]) - 0.04
    ours, theirs = run.network.probabilities(X[c]), peer.predict_proba(X[c])
    assert log_loss(labels[c], ours) < log_loss(labels[c], theirs) + 0.1


def test_validation_ends_growth_on_overlapping_classes(rng):
    (X, d), (X_test, d_test) = datasets.ripley(), datasets.ripley(test=True)
    run = cascade_classifier(X, d, rng, validation=(X_test[::4], d_test[::4]), patience=3)
    assert run.reason == "validation"
    assert len(run.validation) == run.n_units + 4
    assert np.mean(run.network(X_test) != d_test) < 0.125


def test_contradictory_labels_give_their_frequencies(rng):
    run = cascade_classifier([0, 0, 0, 0, 1, 1], [0, 0, 0, 1, 0, 1], rng)
    assert run.reason == "stalled"
    assert np.allclose(run.network.probabilities([0, 1])[:, 1], [0.25, 0.5], atol=1e-3)


def test_regression_starts_from_least_squares_and_is_safe_on_a_noisy_table(rng):
    X, d = load_diabetes(return_X_y=True)
    a, b, c = three_way_split(len(X), rng)
    peer = LinearRegression().fit(X[a], d[a])
    assert np.allclose(
        cascade_regressor(X[a], d[a], rng, max_units=0).network(X), peer.predict(X), atol=0.01
    )
    run = cascade_regressor(X[a], d[a], rng, validation=(X[b], d[b]))
    errors = [np.mean((model(X[c]) - d[c]) ** 2) for model in (run.network, peer.predict)]
    assert errors[0] < 1.15 * errors[1]
    assert run.validation.min() == pytest.approx(np.mean((run.network(X[b]) - d[b]) ** 2) / 2)


def test_the_gain_fits_a_smooth_function_better_than_the_covariance(rng):
    X, d = datasets.PROBLEMS["surface"].sample(rng)
    ours, paper = (
        cascade_regressor(X, d, rng, max_units=6, score=score)
        for score in ("gain", "covariance")
    )
    assert np.all(np.diff(ours.training) < 0)
    assert ours.training[-1] < paper.training[-1] / 2


def test_regression_keeps_the_shape_of_its_targets(rng):
    x = np.linspace(-1, 1, 50)
    for D in (np.full(50, 0.1), x[:, None], np.column_stack([1e6 + x**2, np.sin(3 * x)])):
        run = cascade_regressor(x, D, rng)
        assert run.reason == "solved"
        assert run.network(x).shape == D.shape
        assert np.allclose(run.network(x), D, rtol=0, atol=0.03)
    with pytest.raises(ValueError, match="no probabilities"):
        run.network.probabilities(x)


@pytest.mark.parametrize("grow", [cascade_classifier, cascade_regressor])
@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"max_units": None}, "max_units"),
        ({"max_units": 10**6}, "GiB"),
        ({"pool": 0}, "pool"),
        ({"unit": "relu"}, "Unknown unit"),
        ({"score": "r"}, "Unknown score"),
        ({"ridge": 0}, "ridge"),
        ({"rng": None}, "random numbers"),
        ({"validation": ([[0, 0, 0]], [1])}, "2 input"),
        ({"validation": ([[0, 0]], [1, 0])}, "rows"),
        ({"validation": ([[0, 0]], [np.nan])}, "NaN"),
    ],
)
def test_bad_options_are_named(grow, options, words):
    with pytest.raises(ValueError, match=words):
        grow(*datasets.xor(), **{"rng": 0} | options)


def test_bad_labels_are_named(rng):
    X, d = datasets.xor()
    with pytest.raises(ValueError, match="one class"):
        cascade_classifier(X, np.ones(4), rng)
    with pytest.raises(ValueError, match="not among the classes"):
        cascade_classifier(X, d, rng, validation=(X, d + 1))
    with pytest.raises(ValueError, match="one label for each row"):
        cascade_classifier(X, X, rng)
