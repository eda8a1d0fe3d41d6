import pickle
import tracemalloc
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge

from lecture_lib import datasets
from lecture_lib.datasets import PROBLEMS
from lecture_lib.lssvm import (
    RBF,
    Linear,
    Polynomial,
    fit,
    fit_classifier,
    fit_fixed_size,
    fixed_size,
    leave_one_out,
    tune,
    tune_fixed_size,
)

fixed = partial(fit_fixed_size, rng=0)
tune_fixed = partial(tune_fixed_size, rng=0)

every_kernel = pytest.mark.parametrize("kernel", [RBF(0.8), Linear(), Polynomial(3)], ids=str)
both_fits = pytest.mark.parametrize("method", [fit, fixed], ids=["exact", "fixed"])
both_tunings = pytest.mark.parametrize("method", [tune, tune_fixed], ids=["exact", "fixed"])


@pytest.fixture
def X(rng):
    return rng.uniform(-1, 1, (40, 2))


@pytest.fixture
def D(X, rng):
    return np.sin(3 * X) + 0.1 * rng.normal(size=X.shape) + [5, -2]


def refitted(method, X, D, groups=None):
    groups, Y = np.arange(len(X)) if groups is None else np.array(groups), np.zeros(D.shape)
    for held in groups == np.unique(groups)[:, None]:
        Y[held] = method(X[~held], D[~held])(X[held])
    return Y


def mse(y, d):
    return np.mean((y - d) ** 2)


# The mathematics


@pytest.mark.parametrize(
    ("kernel", "b", "alpha", "missed_by"),
    [
        (Linear(), 1 / 3, [-1 / 3, -2 / 3, 1], [-1, -1, 3]),
        (RBF(1), 1.717921, [-0.789307, -0.439870, 1.229177], [-2.178733, -1, 3.392911]),
    ],
)
def test_three_points(kernel, b, alpha, missed_by):
    x, d = [0, 1, 2], [0, 1, 4]
    model = fit(x, d, kernel, 1)
    assert_allclose([model.b, *model.alpha], [b, *alpha], atol=1e-6)
    assert_allclose(d - leave_one_out(x, d, kernel, 1), missed_by, atol=1e-6)


@pytest.mark.parametrize("sigma", [0.01, 0.1, 3])
def test_kernels_follow_their_formulas(X, sigma):
    Z = X[:7] + 0.01
    assert_allclose(RBF(sigma)(X, Z), np.exp(-((X[:, None] - Z) ** 2).sum(-1) / sigma**2))
    assert_allclose(Polynomial(3, sigma)(X, Z), (X @ Z.T + sigma) ** 3)
    for kernel in (RBF(sigma), Linear(), Polynomial(3, sigma)):
        assert_allclose(kernel.diagonal(X), kernel(X, X).diagonal())


@every_kernel
def test_the_optimality_conditions_hold_for_each_output(X, D, kernel):
    model = fit(X, D, kernel, 30)
    assert_allclose(model.alpha.sum(axis=0), 0, atol=1e-10)
    assert_allclose(model.alpha, 30 * (D - model(X)), atol=1e-9)
    assert_allclose(model(X)[:, 1], fit(X, D[:, 1], kernel, 30)(X))


def test_the_linear_kernel_is_ridge_regression(X, D):
    assert_allclose(fit(X, D, Linear(), 0.2)(2 * X), Ridge(5).fit(X, D).predict(2 * X))


def test_regression_on_labels_solves_the_classifier_system(X):
    d = np.sign(X[:, 0] * X[:, 1])
    A = np.block([[0, d], [d[:, None], np.outer(d, d) * RBF(1)(X, X) + np.eye(40) / 5]])
    model = fit(X, d, RBF(1), 5)
    assert_allclose(np.linalg.solve(A, np.r_[0, np.ones(40)]), np.r_[model.b, d * model.alpha])


@every_kernel
@pytest.mark.parametrize("gamma", [0.01, 1, 1000])
def test_leave_one_out_equals_refitting(X, D, kernel, gamma):
    X[1] = X[0]
    Y = refitted(partial(fit, kernel=kernel, gamma=gamma), X, D)
    assert_allclose(leave_one_out(X, D, kernel, gamma), Y, rtol=0, atol=1e-9)
    assert_allclose(tune(X, D, kernel, gamma).errors, [[mse(Y, D)]])


@every_kernel
def test_fixed_size_leave_one_out_equals_refitting(X, D, kernel):
    tuning = tune_fixed(X, D, kernel, [0.1, 100], prototypes=8)
    for gamma, error in zip([0.1, 100], tuning.errors[0], strict=True):
        options = {"kernel": kernel, "gamma": gamma, "centres": tuning.model.centres}
        Y = refitted(partial(fixed_size.fit_on_centres, **options), X, D)
        assert_allclose(error, mse(Y, D), rtol=1e-9)


@every_kernel
@pytest.mark.parametrize("prototypes", [None, 6])
def test_holding_out_groups_equals_refitting(X, D, rng, kernel, prototypes):
    groups = rng.permutation([*"abcccddeefff", *"g" * 20, *"hi" * 4])
    X[:8], D[:8] = X[0], D[0]  # copies, both within groups and across them
    method = tune if prototypes is None else partial(tune_fixed, prototypes=prototypes)
    tuning = method(X, D, kernel, [0.1, 100], groups=groups)
    refit = (
        partial(fixed_size.fit_on_centres, centres=tuning.model.centres) if prototypes else fit
    )
    for gamma, error in zip([0.1, 100], tuning.errors[0], strict=True):
        Y = refitted(partial(refit, kernel=kernel, gamma=gamma), X, D, groups)
        assert_allclose(error, mse(Y, D), rtol=1e-8)


@both_tunings
def test_by_default_equal_rows_are_held_out_together_and_all_count(X, D, method):
    rows = np.r_[0:40, 0:10, 0:3]
    default, told = (method(X[rows], D[rows], RBF(1), 5, groups=g) for g in (None, rows))
    assert_allclose(default.errors, told.errors)
    assert_array_equal(default.groups, default.groups[rows])
    assert "53 rows in 40 groups" in repr(default)


@both_tunings
def test_groups_keep_related_rows_from_fooling_tuning(rng, method):
    patient = np.repeat(np.arange(30), 4)
    X, d = rng.normal(size=(30, 3))[patient], rng.normal(size=30)[patient]
    X += 0.01 * rng.normal(size=X.shape)
    assert method(X, d).errors.min() < 0.1 * d.var()
    assert method(X, d, groups=patient).errors.min() > 0.6 * d.var()


@every_kernel
@pytest.mark.parametrize("gamma", [1, 1e4])
def test_every_row_as_a_prototype_gives_the_exact_model(X, D, kernel, gamma):
    assert_allclose(
        fixed(X, D, kernel, gamma)(0.9 * X), fit(X, D, kernel, gamma)(0.9 * X), atol=1e-6
    )


@pytest.mark.parametrize(("sigma", "gamma"), [(0.5, 10), (2, 10), (8, 1e5), (30, 1e6)])
def test_fixed_size_equals_nystroem_and_ridge_at_any_width(rng, sigma, gamma):
    X, d = PROBLEMS["eight_inputs"].sample(rng, 10_000)
    model = fixed(X, d, RBF(sigma), gamma, prototypes=60)
    phi = Nystroem(gamma=sigma**-2, n_components=60).fit(model.centres).transform(X)
    assert_allclose(model(X), Ridge(1 / gamma).fit(phi, d).predict(phi), atol=1e-5)


# Accuracy


@pytest.mark.parametrize("inputs", [2, 10])
def test_prototypes_reach_a_rare_remote_class(inputs, rng):
    for _ in range(5):
        X = rng.normal(size=(10_000, inputs))
        X[:4] = X[:4] / 5 + 6 * np.eye(inputs)[:2].sum(axis=0)
        labels = np.r_[["rare"] * 4, np.where(X[4:, 0] > 0, "right", "left")]
        model = fit_classifier(
            X, labels, fixed, kernel=RBF(2), gamma=10, prototypes=300, rng=rng
        )
        assert_array_equal(model(X[:4]), labels[:4])
        assert len(np.unique(model.model.centres, axis=0)) == 300


def test_all_194_spiral_points_and_those_between_them():
    X, d = datasets.two_spirals()
    classifier = fit_classifier(X, d)
    assert_array_equal(classifier(X), d)
    X, d = datasets.two_spirals(midpoints=True)
    assert_array_equal(classifier(X), d)


@pytest.mark.parametrize("method", [tune, partial(tune_fixed, prototypes=50)])
def test_tuned_error_on_ripleys_data(method):
    X, d = datasets.ripley(test=True)
    assert np.mean(fit_classifier(*datasets.ripley(), method)(X) != d) <= 0.10


def test_thirty_rows_are_never_much_worse_than_a_straight_line(rng):
    for problem in PROBLEMS.values():
        X_test, d_test = problem.sample(rng, 300)
        for _ in range(10):
            X, d = problem.sample(rng, 30)
            tuning = tune(X, d)
            assert tuning.model.gamma <= 100
            line = fit(X, d, Linear(), 1e6)
            assert mse(tuning.model(X_test), d_test) < 2.5 * mse(line(X_test), d_test)


@both_tunings
@pytest.mark.parametrize("kernels", [None, Linear()], ids=str)
@pytest.mark.parametrize(("x_unit", "d_unit"), [(1e-9, 1e6), (1e9, 1e-200)])
def test_default_grids_follow_the_units(X, D, method, kernels, x_unit, d_unit):
    model = method(X * x_unit, D * d_unit, kernels).model
    assert_allclose(model(X * x_unit) / d_unit, method(X, D, kernels).model(X), atol=1e-7)


# Classes and results


@pytest.mark.parametrize(
    "names", [["no", "yes"], [False, True], [7, -3, 100], ["ż", "b", "a", "c"], [0.5, 1.5]]
)
@pytest.mark.parametrize(
    ("method", "options"),
    [(tune, {}), (tune_fixed, {"prototypes": 20}), (fit, {"kernel": RBF(2), "gamma": 10})],
)
def test_any_labels(rng, names, method, options):
    numbers = np.arange(60) % len(names)
    X, labels = rng.normal(size=(60, 2)) + 12 * numbers[:, None], np.array(names)[numbers]
    classifier = fit_classifier(X, list(labels), method, **options)
    assert_array_equal(classifier(X), labels, strict=True)
    column = labels[:, None]
    assert_array_equal(fit_classifier(X, column, method, **options)(X), column, strict=True)
    assert classifier.model(X).shape == ((60,) if len(names) == 2 else (60, len(names)))


@every_kernel
@both_tunings
def test_results_pickle(X, method, kernel):
    classifier = fit_classifier(X, X[:, 0] > 0, method, kernels=kernel)
    copy = pickle.loads(pickle.dumps(classifier))
    assert_array_equal(copy.model(X), classifier.model(X))
    assert_array_equal(copy.tuning.errors, classifier.tuning.errors)


@both_fits
@pytest.mark.parametrize("shape", [(40,), (40, 1), (40, 3)])
def test_outputs_are_shaped_like_targets_and_arguments_are_left_alone(X, rng, method, shape):
    D = rng.normal(size=shape)
    X.flags.writeable = D.flags.writeable = False
    model = method(X, D, RBF(1), 1)
    assert model(X).shape == leave_one_out(X, D, RBF(1), 1).shape == shape
    assert not np.shares_memory(model.centres, X)
    assert_allclose(model(np.tile(X, (100, 1)))[-40:], model(X), atol=1e-12)


@both_tunings
@pytest.mark.parametrize("shape", [(40,), (40, 1), (40, 3)])
def test_a_tuning_is_called_like_its_model(X, rng, method, shape):
    tuning = method(X, rng.normal(size=shape).tolist())
    assert tuning(X).shape == shape
    assert_array_equal(tuning(X), tuning.model(X))


# Size


def peak_bytes(job):
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("N", "job"),
    [
        (17_000, partial(fit, kernel=RBF(1), gamma=1)),
        (8000, partial(leave_one_out, kernel=RBF(1), gamma=1)),
        (8000, tune),
        (8000, fit_classifier),
    ],
)
def test_too_large_a_job_is_refused_before_it_starts(N, job):
    def attempt():
        with pytest.raises(ValueError, match="fixed-size method"):
            job(np.arange(N), np.arange(N) % 2)

    assert peak_bytes(attempt) < 5e6


def test_fixed_size_never_holds_all_the_features(rng):
    X, d = PROBLEMS["eight_inputs"].sample(rng, 100_000)
    assert peak_bytes(lambda: fixed(X, d, RBF(2), 10, prototypes=100)) < 30e6  # of 80e6


# Awkward data


@both_fits
@every_kernel
def test_doubling_every_row_doubles_gamma(X, D, method, kernel):
    twice = method(np.tile(X, (2, 1)), np.tile(D, (2, 1)), kernel, 50)
    assert_allclose(twice(X), fit(X, D, kernel, 100)(X), atol=1e-7)


@both_tunings
def test_copied_rows_do_not_fool_tuning(X, D, method):
    twice = method(np.tile(X, (2, 1)), np.tile(D, (2, 1))).model
    assert_allclose(twice(0.9 * X), method(X, D).model(0.9 * X), atol=1e-7)


def test_rows_that_coincide_by_chance_count_in_tuning(rng):
    X, d = datasets.parity(5)
    rows = rng.integers(32, size=200)
    assert tune(X[rows], d[rows]).errors.min() < 0.02


def test_noisy_labels_of_categories_are_learnt(rng):
    level = rng.integers(12, size=300)
    tuning = tune(np.eye(12)[level], (level % 2) ^ (rng.random(300) < 0.1))
    assert mse(tuning(np.eye(12)), 0.1 + 0.8 * (np.arange(12) % 2)) < 0.02  # the mean has 0.16


@both_tunings
@pytest.mark.parametrize("kernels", [None, Linear()], ids=str)
def test_a_constant_column_changes_nothing(X, D, method, kernels):
    wider = np.column_stack([X, np.full(40, 7)])
    expected = method(X, D, kernels).model(X)
    assert_allclose(method(wider, D, kernels).model(wider), expected, atol=1e-7)


@both_tunings
@pytest.mark.parametrize("kernels", [None, Linear()], ids=str)
def test_nothing_to_learn_gives_the_mean(X, D, method, kernels):
    for value in (0, 3):
        model = method(np.full(40, value), D, kernels).model
        assert_allclose(model([value, 9]), [D.mean(axis=0)] * 2)
    assert_allclose(method(X, np.full(40, 0.1), kernels).model(X), 0.1)


@both_tunings
def test_rbf_does_not_mind_inputs_and_targets_far_from_zero(X, D, method):
    far = X + 1e12
    expected = method(far - 1e12, D).model(far - 1e12)
    assert_allclose(method(far, D + 1e9).model(far) - 1e9, expected, atol=1e-5)


@both_tunings
def test_one_wild_row_does_not_spoil_the_rest(X, D, method):
    X[0] = 1e12
    model = method(X, D).model
    assert mse(model(X[1:]), D[1:]) < 0.02
    assert_allclose(model([[1e300, -1e300]]), [model.b])


@pytest.mark.parametrize("offset", 10.0 ** np.arange(0, 16))
@pytest.mark.parametrize(
    "method",
    [partial(fit, gamma=5), partial(fixed, gamma=5), lambda *a: tune(*a).model],
    ids=["exact", "fixed", "tuned"],
)
def test_the_linear_kernel_far_from_zero_is_right_or_refuses(X, D, method, offset):
    try:
        y = method(X + offset, D, Linear())(X + offset)
    except ValueError as error:
        assert offset > 1e4 and "standardise" in str(error)
    else:
        assert_allclose(y, method(X, D, Linear())(X), atol=1e-3)


@both_fits
def test_extreme_gamma(X, D, method):
    assert_allclose(method(X, D, RBF(1), 1e-140)(X), [D.mean(axis=0)] * 40)
    assert_allclose(method(X, D, RBF(0.3), 1e10)(X), D, atol=1e-6)
    clash = method([0, 0, 1], [1, 3, 7], RBF(1), 3e11)
    assert_allclose(clash([0, 1]), [2, 7], atol=1e-3)
    for gamma in (1e-320, 1e13, 1e300, 0, -1, np.inf, np.nan, [1, 2]):
        with pytest.raises(ValueError, match="gamma"):
            method(X, D, RBF(1), gamma)


@both_tunings
def test_tuning_passes_over_an_unusable_gamma_unless_it_might_have_won(X, D, method):
    tuning = method(X, D, RBF(1), [1e20, 1e9, 10])
    assert tuning.model.gamma == 10
    assert np.isinf(tuning.errors).tolist() == [[False, False, True]]
    with pytest.raises(ValueError, match="Keep gamma below"):
        method(X, D, RBF(1), [0.01, 1e20])


@pytest.mark.parametrize(
    ("job", "message"),
    [
        (lambda: RBF(0), "sigma must be above zero"),
        (lambda: RBF(1e-200), "sigma must be between"),
        (lambda: Polynomial(1.5), "degree"),
        (lambda: Polynomial(2, -1), "offset"),
        (lambda: RBF(1)([[1, 2]], [1]), "columns"),
        (lambda: fit([0, 1], [0, 1], "rbf", 1), "A kernel is"),
        (lambda: tune([0, 1], [0, 1], "rbf"), "A kernel is"),
        (lambda: fit([0, np.nan], [0, 1], RBF(1), 1), "NaN"),
        (lambda: fit([0, 1], [0, 1, 2], RBF(1), 1), "one row per sample"),
        (lambda: fit([0, 1], [0, 1e200], RBF(1), 1), "Standardise the targets"),
        (lambda: fit([0, 1e200], [0, 1], Polynomial(3), 1), "Standardise the inputs"),
        (lambda: fit([0, 1], [0, 1], RBF(1), 1)([[0, 1]]), "2 column"),
        (lambda: fit([0, 1], [0, 1], Polynomial(3), 1)([1e200]), "overflow"),
        (lambda: tune([0], [0]), "1 sample"),
        (lambda: tune([0, 1], [0, 1], []), "empty"),
        (lambda: tune([0, 1], [0, 1], groups="aa"), "groups has shape"),
        (lambda: tune([0, 1], [0, 1], groups=[7, 7]), "one group"),
        (lambda: tune([0, 1], [0, 1], groups=[1, 2, 3]), "groups has 3 rows"),
        (lambda: tune([0, 1], [0, 1], groups=[1, np.nan]), "groups"),
        (lambda: tune([0, 1e-200], [0, 1]), "Standardise the inputs"),
        (lambda: fixed([0, 1], [0, 1], RBF(1), 1, prototypes=0), "prototypes"),
        (lambda: fixed(range(9000), range(9000), RBF(1), 1, prototypes=9000), "Use fewer"),
        (lambda: fixed([0, 1], [0, 1], RBF(1), 1, rng=None), "random numbers"),
        (lambda: fit_classifier([0, 1], ["a", "a"]), "one class"),
        (lambda: fit_classifier([0, 1], ["a", None]), "none missing"),
        (lambda: fit_classifier([0, 1], ["a", np.nan]), "none missing"),
        (lambda: fit_classifier([0, 1], [1, np.nan]), "NaN"),
        (lambda: fit_classifier([0, 1], np.eye(2)), "one label for each row"),
        (lambda: fit_classifier(range(9000), range(9000)), "use regression"),
    ],
)
def test_bad_input_is_explained(job, message):
    with pytest.raises(ValueError, match=message):
        job()


@pytest.mark.parametrize("kernel", [RBF(0.7), Polynomial(2)])
def test_a_fit_on_many_rows_meets_the_optimality_conditions(kernel, rng):
    X, d = rng.normal(size=(600, 3)), rng.normal(size=600)
    model = fit(X, d, kernel, 5)
    np.testing.assert_allclose(model.alpha, 5 * (d - model(X)), atol=1e-7)


def test_a_function_that_is_no_kernel_is_refused():
    class Negative(Linear):
        def _activity(self, a):
            a *= -1

    with pytest.raises(ValueError, match="not positive definite"):
        fit([1, 2, 3], [0, 1, 0], Negative(), 10)
