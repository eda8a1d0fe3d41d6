"""The papers' experiments: XOR, the MONK's problems and the sunspots."""

from functools import cache
from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose

from lecture_lib import datasets, pruning
from lecture_lib.backprop import Decay, Network, Objective, levenberg_marquardt
from lecture_lib.datasets.monks import VALUES
from tests import ROOT

ORIGINALS = ROOT.parent / "shared" / "data"
XOR = datasets.xor()
SETTINGS = {1: (3, 1e-5), 2: (2, 1e-5), 3: (2, 1e-3)}  # hidden units and decay
PUBLISHED = {1: (14, 1, 1), 2: (15, 1, 1), 3: (4, 0.934, 0.972)}  # size, training, test


def accuracy(network, X, d):
    return np.mean((network(X) > 0.5) == d, axis=-1)


def trained(X, d, hidden, nu, seed, scale):
    rng = np.random.default_rng(seed)
    network = Network.random([X.shape[1], hidden, 1], rng, output="logistic", scale=scale)
    objective = Objective(network, X, d, penalty=Decay(nu, biases=True))
    return levenberg_marquardt(objective, iterations=200).objective


def test_the_surgeons_outputs_on_a_fixed_xor_network():
    layers = [([[2.51, -2.57], [-2.57, 2.51]], [-1.23, -1.23]), ([[4.12], [4.12]], 3.67)]
    objective = Objective(Network.from_layers(layers, output="logistic"), *XOR)
    assert_allclose(objective.network(XOR[0]), [0.037, 0.956, 0.956, 0.032], atol=0.001)
    y = pruning.prune(objective, keep=8, retrain=0, alpha=1e-6)[-1].network(XOR[0])
    assert_allclose([y[0], *np.sort(y[1:3]), y[3]], [0.230, 0.921, 0.956, 0.133], atol=0.002)


@cache
def xor_solvers():
    objectives = (trained(*XOR, 2, 1e-4, seed, 1) for seed in range(12))
    return [each for each in objectives if np.abs(each.residuals()).max() < 0.2]


@pytest.mark.parametrize(
    ("method", "alpha", "at_once", "retrained"),
    [
        ("magnitude", 0, False, True),
        ("damage", 0, False, False),
        ("surgeon", 1e-8, True, True),
        ("surgeon", 1e-4, True, True),
    ],
)
def test_only_the_surgeon_keeps_xor_without_retraining(method, alpha, at_once, retrained):
    assert len(xor_solvers()) >= 6
    for objective in xor_solvers():
        for retrain, solved in ((0, at_once), (50, retrained)):
            path = pruning.prune(objective, method, keep=8, retrain=retrain, alpha=alpha)
            assert (accuracy(path[-1].network, *XOR) == 1) == solved


@pytest.mark.parametrize(
    ("problem", "positives", "drawn", "wrong"),
    [(1, 216, 124, 0), (2, 142, 169, 0), (3, 228, 122, 6)],
)
def test_the_monks_cases_and_our_samples(rng, problem, positives, drawn, wrong):
    X, d = datasets.monks(problem)
    assert (X.shape, d.sum(), set(X.sum(axis=1))) == ((432, 17), positives, {6})
    ones = [name for name, x in zip(datasets.MONKS_INPUTS, X[1], strict=True) if x]
    assert ones == ["a1=1", "a2=1", "a3=1", "a4=1", "a5=1", "a6=2"]
    sample, targets = datasets.monks_sample(problem, rng)
    cases = np.argmax(sample @ X.T, axis=1)
    assert (len(cases), len(set(cases)), np.sum(targets != d[cases])) == (drawn, drawn, wrong)
    with pytest.raises(ValueError, match="1, 2 or 3"):
        datasets.monks(4)


def original(problem):
    """The numbers of the original training cases, and their targets."""
    path = ORIGINALS / f"monks{problem}_train.csv"
    if not path.exists():
        pytest.skip(f"The original MONK's training sets are not bundled; {path} is absent.")
    table = np.loadtxt(path, delimiter=",", skiprows=1, dtype=int)
    return np.ravel_multi_index((table[:, :6] - 1).T, VALUES), table[:, 6]


@pytest.mark.parametrize(
    ("problem", "facts"),
    [(1, (124, 62, 26102, 0)), (2, (169, 64, 36023, 0)), (3, (122, 60, 24303, 6))],
)
def test_the_original_sets_follow_our_rules(problem, facts):
    cases, d = original(problem)
    wrong = np.sum(datasets.monks(problem)[1][cases] != d)
    assert (len(cases), d.sum(), cases.sum(), wrong) == facts


def test_one_clause_gives_the_published_accuracies_of_problem_3():
    X, d = datasets.monks(3)
    clause = X[:, np.isin(datasets.MONKS_INPUTS, ["a5=4", "a2=3"])].sum(axis=1) == 0
    assert np.sum(clause == d) == 420
    cases, targets = original(3)
    assert np.sum(clause[cases] == targets) == 114


def smallest_networks(problem, method, retrain, runs=5):
    """From each of the first starts that reach the published training accuracy."""
    cases, d = original(problem)
    X, goal = datasets.monks(problem)[0][cases], PUBLISHED[problem][1]
    objectives = (trained(X, d, *SETTINGS[problem], seed, 0.5) for seed in range(50))
    good = (each for each in objectives if accuracy(each.network, X, d) >= goal)
    paths = (pruning.prune(each, method, retrain=retrain) for each in islice(good, runs))
    return [path.smallest(accuracy(path.networks, X, d) >= goal) for path in paths]


@pytest.mark.parametrize("problem", PUBLISHED)
def test_the_surgeon_with_retraining_reaches_the_published_table(problem):
    size, _, test = PUBLISHED[problem]
    best = min(smallest_networks(problem, "surgeon", 15), key=lambda each: each.size)
    assert best.size <= size
    assert accuracy(best.network, *datasets.monks(problem)) >= test


def test_without_retraining_the_surgeon_is_far_ahead_on_problem_2():
    def best(method):
        return min(each.size for each in smallest_networks(2, method, 0))

    assert best("surgeon") <= 18
    assert min(best("magnitude"), best("damage")) >= 30


def sunspots():
    """Samples, and the rows for the years to 1920, 1921-55 and 1956-79."""
    years, spots = datasets.sunspots()
    ends = np.searchsorted(years[12:], [1921, 1956, 1980])
    return *datasets.windows(spots / 190.2, 12), np.split(np.arange(len(years) - 12), ends)[:3]


def arv(model, X, d):
    return np.mean((model(X) - d) ** 2) * 190.2**2 / 1535


def linear(X, d):
    return levenberg_marquardt(Objective(Network([12, 1]), X, d), iterations=5).network


def test_the_sunspot_series_and_its_linear_forecast():
    years, spots = datasets.sunspots()
    assert years.tolist() == list(range(1700, 2009))
    assert_allclose([spots.max(), spots[:280].var()], [190.2, 1495.6], atol=0.05)
    X, d, periods = sunspots()
    model = linear(X[periods[0]], d[periods[0]])
    assert [len(rows) for rows in periods] == [209, 35, 24]
    scores = [arv(model, X[rows], d[rows]) for rows in periods]
    assert_allclose(scores, [0.128, 0.126, 0.358], atol=0.001)


def eliminated(seed):
    """The unpenalised network, and the one that cross-validation on the years to 1920 picks."""
    X, d, (past, *_) = sunspots()
    start = Network.random([12, 8, 1], np.random.default_rng(seed))
    strengths, errors = np.r_[0, np.logspace(-4, -2.75, 6)], 0
    for block in np.array_split(past, 5):
        rest = np.setdiff1d(past, block)
        path = pruning.eliminate(Objective(start, X[rest], d[rest]), strengths)
        errors += path.errors_on(X[block], d[block])
    path = pruning.eliminate(Objective(start, X[past], d[past]), strengths)
    return path[0], path[errors.argmin()]


def test_weight_elimination_beats_no_penalty_and_the_linear_model_on_sunspots():
    X, d, (past, test, _) = sunspots()
    free, chosen = eliminated(seed=0)
    rivals = [
        arv(model, X[test], d[test]) for model in (free.network, linear(X[past], d[past]))
    ]
    assert arv(chosen.network, X[test], d[test]) < min(rivals)
    assert chosen.size < free.size / 2
