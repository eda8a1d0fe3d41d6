import pickle
import subprocess
import sys

import joblib
import numpy as np
import pytest
from sklearn.base import clone, is_classifier
from sklearn.datasets import load_diabetes, load_wine
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from lecture_lib import datasets, lssvm
from lecture_lib._repeats import copy_groups
from lecture_lib.estimators import (
    CascadeClassifier,
    LSSVMClassifier,
    LSSVMRegressor,
    NetworkClassifier,
    NetworkRegressor,
    SNRFRegressor,
    _rows,
)
from lecture_lib.validation import Scaler
from tests import ROOT

REGRESSORS = [NetworkRegressor, LSSVMRegressor, SNRFRegressor]
CLASSIFIERS = [NetworkClassifier, LSSVMClassifier, CascadeClassifier]

QUICK = [  # small enough to be fitted a hundred times, each with a parameter to search
    (NetworkRegressor(4, max_iter=8, validation_fraction=0.3), {"alpha": [0.1, 10]}),
    (NetworkClassifier(4, max_iter=8, alpha=0.1), {"hidden_layer_sizes": [(2,), (3, 3)]}),
    (LSSVMRegressor(), {"C": [1, None]}),
    (LSSVMClassifier(), {"sigma": [3, None]}),
    (SNRFRegressor([1, 2]), {"significance": [0.05, 0.5]}),
    (CascadeClassifier(1, pool=2, steps=5), {"unit": ["tanh", "gaussian"]}),
]
quick = pytest.mark.parametrize(
    ("model", "grid"), QUICK, ids=[type(model).__name__ for model, _ in QUICK]
)


def table_for(model):
    """Raw inputs, with text labels for a classifier."""
    if not is_classifier(model):
        return load_diabetes(return_X_y=True, scaled=False)
    X, y = load_wine(return_X_y=True)
    return X, np.array(["red", "rosé", "white"])[y]


def wave(rng, N, noise=0.1):
    X = rng.uniform(-1, 1, (N, 2))
    return X, np.sin(3 * X[:, 0]) + X[:, 1] + noise * rng.normal(size=N)


@quick
@pytest.mark.filterwarnings("ignore:There are too few", "ignore:Skipping check")
def test_scikit_learns_own_checks_pass_with_no_exception(model, grid):
    check_estimator(model)


@quick
def test_a_searched_pipeline_takes_gaps_and_survives_pickling(model, grid):
    X, y = table_for(model)
    X[::9, 0] = np.nan
    pipeline = make_pipeline(SimpleImputer(), clone(model).set_params(random_state=0))
    grid = {f"{pipeline.steps[-1][0]}__{name}": values for name, values in grid.items()}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(X[::2], y[::2])
    assert search.score(X[1::2], y[1::2]) > (0.85 if is_classifier(model) else 0.3)
    assert np.array_equal(pickle.loads(pickle.dumps(search)).predict(X), search.predict(X))


def test_a_search_on_a_dask_cluster_equals_one_here(rng):
    distributed = pytest.importorskip("distributed")
    X, y = wave(rng, 60)
    search = GridSearchCV(LSSVMRegressor(), {"sigma": [0.5, 2, 8]}, cv=2, n_jobs=-1)
    with (
        distributed.LocalCluster(
            n_workers=1,
            threads_per_worker=2,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        there = clone(search).fit(X, y).cv_results_["mean_test_score"]
        done = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert sum(done.values()) > 0
    assert np.allclose(
        there, search.set_params(n_jobs=1).fit(X, y).cv_results_["mean_test_score"]
    )


def test_importing_without_scikit_learn_says_what_to_install():
    code = "import sys; sys.modules['sklearn'] = None; import lecture_lib.estimators"
    result = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT
    )
    assert 'pip install "scikit-learn>=1.6"' in result.stderr.splitlines()[-1]


@pytest.mark.parametrize("kind", REGRESSORS)
def test_defaults_need_no_scaling(kind, rng):
    X, y = wave(rng, 600)
    X, y = np.column_stack([X * [1e-6, 1e5] + [0, 1e7], np.full(600, 7)]), 1e4 * y - 1e6
    assert kind(random_state=0).fit(X[:100], y[:100]).score(X[100:], y[100:]) > 0.95


@quick
def test_a_column_that_was_constant_in_training_is_ignored_later(model, grid, rng):
    X, y = wave(rng, 60)
    model = clone(model).fit(np.c_[X, np.full(60, 1013)], y > 0 if is_classifier(model) else y)
    same, moved = (model._outputs(np.c_[X, np.full(60, later)]) for later in (1013, 1020))
    assert np.array_equal(same, moved)


@quick
def test_no_result_depends_on_a_columns_units(model, grid, rng):
    X, y = wave(rng, 60)
    y, model = y > 0 if is_classifier(model) else y, clone(model).set_params(random_state=0)
    other = X * [1e-9, 1e7] + [0, 3e7]
    assert np.allclose(
        model.fit(X, y)._outputs(X), model.fit(other, y)._outputs(other), atol=1e-3
    )


@pytest.mark.parametrize("kind", REGRESSORS)
def test_a_constant_target_is_predicted_in_any_units(kind, rng):
    X = rng.normal(size=(30, 2))
    assert np.all(kind(random_state=0).fit(X, np.full(30, 3e-9)).predict(2 * X) == 3e-9)


@pytest.mark.parametrize("kind", REGRESSORS)
def test_thirty_rows_are_never_far_worse_than_a_linear_fit(kind):
    X, y = load_diabetes(return_X_y=True, scaled=False)
    for rows in (slice(0, 30), slice(30, 60)):
        ours, linear = (
            np.mean((model.fit(X[rows], y[rows]).predict(X[60:]) - y[60:]) ** 2)
            for model in (kind(random_state=0), LinearRegression())
        )
        assert ours < 1.5 * linear


@pytest.mark.parametrize("kind", REGRESSORS + CLASSIFIERS)
def test_repeated_rows_do_not_make_noise_look_learnable(kind, rng):
    X, y = rng.integers(4, size=(80, 10)), rng.integers(2, size=80)  # coarse, like a survey
    model = kind(random_state=0).fit(np.tile(X, (4, 1)), np.tile(y, 4))
    assert model.score(X, y) < (0.85 if is_classifier(model) else 0.5)


def test_no_copy_is_on_both_sides_of_a_split_and_every_class_is_trained_on(rng):
    X, labels = np.tile(rng.normal(size=(20, 2)), (3, 1)), np.tile(np.r_[[0] * 12, 1:9], 3)
    folds = _rows.hold_out(copy_groups(X, labels), 0.25, rng, labels, times=9)
    for training, held in folds:
        assert not set(X[training, 0]) & set(X[held, 0])
        assert set(labels[training]) == set(labels)
    judged = np.concatenate([held for _, held in folds])
    assert sorted(judged) == np.flatnonzero(labels == 0).tolist()


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_categories_that_recur_by_chance_are_learnt(kind, rng):
    level = rng.integers(12, size=150)
    X, y = np.eye(12)[level], level % 2
    assert kind(random_state=0).fit(X, y).score(X, y) == 1


@pytest.mark.parametrize(
    "model",
    [
        NetworkRegressor(8, max_iter=15, learning_rate_init=0.03),
        LSSVMRegressor(prototypes=40),
        SNRFRegressor(search_rows=300),
    ],
    ids=lambda model: type(model).__name__,
)
def test_large_tables_take_the_cheaper_route(model, rng):
    X, y = wave(rng, 7000)
    model = clone(model).set_params(random_state=0).fit(X[:6000], y[:6000])
    assert model.score(X[6000:], y[6000:]) > 0.96
    if isinstance(model, NetworkRegressor):
        assert model.solver_ == "adam"
        assert len(model.validation_curve_) == model.n_iter_ + 1
    elif isinstance(model, LSSVMRegressor):
        assert len(model.model_.centres) == 40
    else:
        assert model.network_ is not model.selection_.model


def test_lssvm_with_given_settings_is_the_librarys_and_copies_change_no_tuned_model(rng):
    X, y = wave(rng, 50)
    model = LSSVMRegressor(C=5, sigma=0.7, standardise=False).fit(X, y)
    assert model.tuning_ is None
    assert np.allclose(model.predict(X), lssvm.fit(X, y, lssvm.RBF(0.7), 5)(X))
    tripled = LSSVMRegressor().fit(np.tile(X, (3, 1)), np.tile(y, 3))
    assert np.allclose(tripled.predict(X), LSSVMRegressor().fit(X, y).predict(X))
    assert LSSVMRegressor(C=5).fit(X, y).C_ == 5
    assert LSSVMRegressor(sigma=0.7).fit(X, y).sigma_ == 0.7


def test_lssvm_is_exact_past_a_thousand_rows_unless_given_prototypes(rng):
    X, y = wave(rng, 1100)
    assert len(LSSVMRegressor(10, 1).fit(X, y).model_.centres) == 1100
    assert len(LSSVMRegressor(sigma=1).fit(X, y).model_.centres) == 1100
    assert len(LSSVMRegressor(10, 1, prototypes=400).fit(X, y).model_.centres) == 400


@pytest.mark.parametrize("shape", [(30,), (30, 1), (30, 2)])
def test_lssvm_predictions_are_shaped_like_the_targets(shape, rng):
    X = rng.normal(size=(30, 2))
    assert LSSVMRegressor().fit(X, rng.normal(size=shape)).predict(X).shape == shape


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_alpha_means_what_it_does_in_scikit_learn(rng):
    X, y = (Scaler.fit(each)(each) for each in wave(rng, 40))
    settings = {"activation": "identity", "solver": "lbfgs", "alpha": 10, "random_state": 0}
    ours, peer = NetworkRegressor(2, **settings), MLPRegressor(hidden_layer_sizes=2, **settings)
    assert np.allclose(ours.fit(X, y).predict(X), peer.fit(X, y).predict(X), atol=0.005)


def test_the_snrf_trace_ends_at_the_first_size_that_leaves_no_signal(rng):
    model = SNRFRegressor(random_state=0).fit(*wave(rng, 200))
    *earlier, last = model.trace_
    assert earlier
    assert all(step.test.signal_left for step in earlier)
    assert model.stopped_
    assert (last.size, last.model) == (model.n_hidden_, model.network_)


def test_snrf_says_when_it_cannot_test():
    with pytest.warns(UserWarning, match="too few different rows"):
        model = SNRFRegressor(random_state=0).fit([[0], [1], [2], [3]], [0, 1, 2, 3])
    assert (model.trace_, model.n_hidden_, model.stopped_) == ((), 1, False)


def test_a_cascade_that_holds_nothing_out_learns_the_spirals():
    X, y = datasets.two_spirals()
    model = CascadeClassifier(validation_fraction=0, random_state=0).fit(X, y)
    assert model.growth_.validation is None
    assert model.score(X, y) == 1


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        (NetworkRegressor, "solver", "newton"),
        (NetworkRegressor, "alpha", -1),
        (NetworkRegressor, "max_iter", 0),
        (NetworkRegressor, "early_stopping", "yes"),
        (NetworkClassifier, "validation_fraction", 1),
        (LSSVMRegressor, "C", 0),
        (LSSVMRegressor, "sigma", -1),
        (LSSVMClassifier, "prototypes", 0.5),
        (SNRFRegressor, "sizes", []),
        (SNRFRegressor, "significance", 5),
        (CascadeClassifier, "validation_fraction", -0.1),
        (CascadeClassifier, "ridge", 0),
    ],
)
def test_a_bad_parameter_is_named(kind, name, value, rng):
    with pytest.raises(ValueError, match=name):
        kind(**{name: value}).fit(rng.normal(size=(20, 2)), np.arange(20) % 2)
