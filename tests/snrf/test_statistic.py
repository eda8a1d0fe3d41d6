"""Test vectors, identities and exact distributions."""

import itertools

import numpy as np
import pytest
import scipy.integrate
import scipy.linalg
import scipy.spatial
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from lecture_lib import snrf
from lecture_lib.snrf import neighbours
from lecture_lib.snrf.null import Null, sign_flip_null

POINTS = [[0, 0], [1, 0], [0, 2], [3, 1], [4, 4]]


@pytest.mark.parametrize(
    ("e", "r", "figure"), [([1, 2, 3, 4], 0.8, 4), ([1, -1, 1, -1], -1, -0.5)]
)
def test_chain_vectors(e, r, figure):
    test = snrf.snrf_test([0, 1, 2, 3], e, rule="lecture")
    assert (test.r, test.snrf) == pytest.approx((r, figure))
    assert snrf.as_snrf(test.threshold) == pytest.approx(1.7 / 2)


@pytest.mark.parametrize(
    ("q", "expected", "with_constant"),
    [
        (0, (-0.024390, -0.023810, 0.338062, 0.677884, 0.613227), (-0.25, 0.204124, 0.551135)),
        (2, (0.174526, 0.211425, 0.367354, 0.370407, 0.640383), (-0.25, 0.274203, 0.113926)),
    ],
)
def test_neighbour_vectors(q, expected, with_constant):
    graph = snrf.nearest(POINTS, 2, q, standardise=False)
    test = snrf.snrf_test(graph, [1, 2, -1, 0.5, -2], rule="gaussian")
    null, fitted = snrf.gaussian_null(graph), snrf.gaussian_null(graph, np.ones(5))
    assert_allclose(
        (test.r, test.snrf, null.sd, null.skewness, test.threshold), expected, atol=1e-6
    )
    assert_allclose((fitted.mean, fitted.sd, fitted.skewness), with_constant, atol=1e-6)


@given(st.integers(4, 200))
def test_on_the_chain_noise_energy_is_half_the_squared_differences(N):
    e = np.random.default_rng(N).normal(size=N)
    graph = snrf.chain(np.arange(N))
    assert (1 - graph.r(e)) * (e @ e) == pytest.approx(np.sum((e - np.roll(e, 1)) ** 2) / 2)
    assert snrf.gaussian_null(graph).sd == pytest.approx((N + 2) ** -0.5)


@pytest.mark.parametrize("skewness", [-0.7, 0, 1e-3, 1.5])
def test_the_tail_is_pearsons(skewness):
    null, peer = Null(0.1, 0.2, skewness), scipy.stats.pearson3(skewness, 0.1, 0.2)
    assert_allclose(
        [null.p_value(r) for r in (-9, 0, 0.5, 9)], peer.sf([-9, 0, 0.5, 9]), atol=1e-9
    )
    assert null.threshold(0.05) == pytest.approx(peer.isf(0.05))


@pytest.mark.parametrize("p", [0, 6])
def test_the_gaussian_threshold_has_its_level_by_imhofs_exact_formula(p, rng):
    graph, fitted = snrf.nearest(rng.normal(size=(100, 2))), rng.normal(size=(100, p))
    rest = scipy.linalg.null_space(fitted.T) if p else np.eye(100)
    shifted = np.linalg.eigvalsh(rest.T @ graph.A @ rest)
    shifted -= snrf.gaussian_null(graph, fitted).threshold(0.05)
    shifted /= np.linalg.norm(shifted)

    def integrand(u):
        return (
            np.sin(np.arctan(shifted * u).sum() / 2)
            / u
            / np.prod((1 + (shifted * u) ** 2) ** 0.25)
        )

    assert 0.5 + scipy.integrate.quad(integrand, 0, 100)[0] / np.pi == pytest.approx(
        0.05, abs=5e-4
    )


def test_the_sign_flip_moments_are_those_of_all_the_sign_patterns(rng):
    graph, e = snrf.multiscale(rng.normal(size=(12, 2))), rng.normal(size=(12, 1))
    r = graph.r(e * np.array(list(itertools.product([-1, 1], repeat=12))).T)
    null = sign_flip_null(graph, e[:, 0])
    assert_allclose((null.mean, null.sd, null.skewness), (0, r.std(), scipy.stats.skew(r)))


def test_traces_agree_with_whole_matrices_past_one_block(rng):
    graph = snrf.nearest(rng.normal(size=(5000, 2)), 4)
    assert_allclose(
        graph.own_traces, [(graph.A @ graph.A).trace(), (graph.A @ graph.A @ graph.A).trace()]
    )


def test_monte_carlo_gives_the_lectures_levels(rng):
    graph = snrf.chain(np.arange(1000))
    r = snrf.monte_carlo(graph, 10_000, rng)
    figure = snrf.as_snrf(r)
    assert np.mean(figure > figure.mean() + 1.7 * figure.std()) == pytest.approx(
        0.049, abs=0.006
    )
    assert np.mean(figure > figure.mean() + 1.2 * figure.std()) == pytest.approx(
        0.115, abs=0.01
    )
    assert snrf.as_snrf(snrf.gaussian_null(graph).threshold(0.05)) == pytest.approx(
        0.0548, abs=1e-4
    )


def test_units_and_row_order_change_nothing(rng):
    X, e, order = rng.normal(size=(80, 3)), rng.normal(size=80), rng.permutation(80)
    moved = snrf.snrf_test(X[order] * [1e-9, 1, 1e9] + [0, 1e4, 0], 1e200 * e[order])
    assert moved.p_value == pytest.approx(snrf.snrf_test(X, e).p_value)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"residuals": [np.nan] * 9}, "residuals contains NaN"),
        ({"residuals": [1, 2]}, "9 rows but residuals has 2"),
        ({"x": [1, 2, 3], "residuals": [1, 2, 3]}, "6 or more"),
        ({"alpha": 5}, "between 0 and 1"),
        ({"rule": "paper"}, "Unknown rule"),
        ({"fitted": np.eye(9)[:, :8]}, "too few to test"),
        ({"fitted": np.eye(3)}, "fitted has 3"),
        ({"residuals": np.ones(9) - np.ones((9, 1))}, "a vector and a column"),
        ({"residuals": np.eye(9), "targets": np.ones(9)}, "a vector and a column"),
    ],
)
def test_bad_input_names_its_cause(settings, message):
    with pytest.raises(ValueError, match=message):
        snrf.snrf_test(**{"x": np.arange(9), "residuals": np.sin(np.arange(9))} | settings)


def test_more_neighbours_than_samples_are_refused():
    with pytest.raises(ValueError, match="cannot each have 5"):
        snrf.nearest(POINTS, 5)


TABLES = {
    "normal": lambda rng: rng.normal(size=(1200, 20)),
    "huge and far from zero": lambda rng: 1e100 * (1e6 + rng.normal(size=(1200, 20))),
    "heavy tails": lambda rng: rng.standard_t(1, (1200, 20)),
    "binary": lambda rng: 1.0 * rng.integers(2, size=(1200, 12)),
    "tight clusters": lambda rng: (
        rng.normal(size=(12, 20)).repeat(100, axis=0) + 1e-7 * rng.normal(size=(1200, 20))
    ),
}


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("all_pairs", [False, True])
def test_either_search_finds_the_exact_neighbours(table, all_pairs, rng, monkeypatch):
    monkeypatch.setattr(neighbours, "_nobody_is_near", lambda tree, M: all_pairs)
    X = TABLES[table](rng)
    distance = scipy.spatial.distance.cdist(X, X) + np.diag(np.full(len(X), np.inf))
    found = np.take_along_axis(distance, neighbours.nearest_rows(X, 32), axis=1)
    assert_allclose(found, np.sort(distance)[:, :32], rtol=1e-12)
