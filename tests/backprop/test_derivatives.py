import numpy as np
import pytest
import scipy.special
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from lecture_lib.backprop import (
    Network,
    Objective,
    backward,
    finite_differences,
    forward,
    gradient_descent,
    logistic,
    softmax,
    tanh,
)

ACTIVATIONS = ["logistic", "tanh", "relu", "linear", "softmax"]
ENDINGS = [(output, "squared") for output in ACTIVATIONS] + [
    ("logistic", "cross_entropy"),
    ("softmax", "cross_entropy"),
]


def test_finite_differences_on_a_known_function():
    w = np.array([0.3, -1.2])
    assert_allclose(finite_differences(lambda w: np.sin(w).sum(), w), np.cos(w), atol=1e-9)


@pytest.mark.parametrize("hidden", ACTIVATIONS)
@pytest.mark.parametrize(("output", "loss"), ENDINGS)
def test_gradient_of_every_activation_and_loss(hidden, output, loss, rng):
    network = Network.random([3, 5, 4, 3], rng, hidden=hidden, output=output)
    objective = Objective(
        network, rng.normal(size=(9, 3)), rng.dirichlet([1] * 3, 9), loss=loss
    )
    measured = finite_differences(objective.value, network.weights)
    assert abs(measured).max() > 1e-3
    assert_allclose(objective.gradient(), measured, rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize("hidden", ACTIVATIONS)
@pytest.mark.parametrize("output", ACTIVATIONS)
def test_jacobian(hidden, output, rng):
    network = Network.random([2, 4, 3, 2], rng, hidden=hidden, output=output)
    X = rng.normal(size=(6, 2))
    measured = finite_differences(lambda w: network.with_weights(w)(X), network.weights)
    assert_allclose(network.jacobian(X), measured, rtol=1e-6, atol=1e-9)


@given(
    sizes=st.lists(st.integers(1, 4), min_size=2, max_size=5),
    N=st.integers(1, 5),
    stack=st.sampled_from([None, 1, 3]),
)
def test_any_shape_and_stack(sizes, N, stack):
    rng = np.random.default_rng(N)
    network = Network.random(sizes, rng, stack=stack)
    objective = Objective(
        network, rng.normal(size=(N, sizes[0])), rng.normal(size=(N, sizes[-1]))
    )
    gradient, e, J = objective.gradient(), objective.residuals(), objective.jacobian()
    assert_allclose(gradient, finite_differences(objective.value, network.weights), atol=1e-7)
    assert_allclose(J, finite_differences(objective.residuals, network.weights), atol=1e-7)
    assert_allclose(np.einsum("...np,...n->...p", J, e) / N, gradient, atol=1e-12)
    assert_allclose((e**2).sum(axis=-1) / (2 * N), objective.value())


def test_many_samples_are_worked_in_chunks_with_the_same_result(rng):
    network = Network.random([2, 60, 1], rng)
    X, d = rng.normal(size=(7001, 2)), rng.normal(size=7001)
    (W1, b1), (W2, b2) = network.layers
    y = (np.tanh(X @ W1 + b1) @ W2 + b2)[:, 0]
    objective = Objective(network, X, d)
    assert_allclose(network(X), y, atol=1e-12)
    assert_allclose(objective.value(), np.mean((y - d) ** 2) / 2)
    assert_allclose(objective.gradient(), (y - d) @ network.jacobian(X) / 7001, atol=1e-12)
    assert_allclose(objective.jacobian(), network.jacobian(X))


def test_the_two_passes_are_what_training_runs(rng):
    X, D = rng.normal(size=(6, 2)), rng.uniform(size=(6, 2))
    network = Network.random([2, 4, 3, 2], rng, hidden="logistic", output="logistic")
    activities, a = forward(network.layers, X, logistic)
    Y = logistic(a)
    slopes, deltas = backward(network.layers, activities, (Y - D) * Y * (1 - Y) / 6, logistic)
    trained = gradient_descent(Objective(network, X, D), rate=1, epochs=1).network
    step = network.split(network.weights - trained.weights)
    for (dW, db), (step_W, step_b), delta in zip(slopes, step, deltas, strict=True):
        assert_allclose(dW, step_W, atol=1e-15)
        assert_allclose([db, delta.sum(axis=0)], [step_b, step_b], atol=1e-15)


@pytest.mark.parametrize("scale", [1e-300, 1e-9, 1, 1e3, 1e307])
def test_tanh_of_many_numbers_is_numpys(scale, rng):
    a = scale * rng.uniform(-1, 1, (100, 30))
    assert_allclose(tanh(a), np.tanh(a), rtol=0, atol=1e-15 * min(scale, 1))


@pytest.mark.parametrize("own_data", [False, True])
def test_blocks_of_members_and_rows_add_up_to_the_whole(own_data, rng):
    stack, X = Network.random([2, 300, 2], rng, stack=3), rng.normal(size=(3, 700, 2))
    X = X if own_data else X[0]
    activities, Y = forward(stack.layers, X, tanh)
    slopes, _ = backward(stack.layers, activities, (Y - X) / 700, tanh)
    objective = Objective(stack, X, X)
    assert_allclose(stack(X), Y, atol=1e-12)
    assert_allclose(objective.value(), np.sum((Y - X) ** 2, axis=(1, 2)) / 1400)
    for (dW, _), (ours, _) in zip(slopes, stack.split(objective.gradient()), strict=True):
        assert_allclose(ours, dW, atol=1e-12)


def test_activations_agree_with_scipy_even_at_extremes():
    a = np.array([[-1e4, -3, 0, 2, 1e4], [1000, 1001, 999, 0, 5]])
    assert_allclose(logistic(a), scipy.special.expit(a), atol=1e-15)
    assert_allclose(softmax(a), scipy.special.softmax(a, axis=1))
    assert logistic(0) == 0.5


@pytest.mark.parametrize(("output", "error"), [("softmax", 2000), ("logistic", 2000)])
def test_cross_entropy_stays_exact_when_the_output_rounds_to_zero(output, error):
    network = Network.from_layers([([[1000, -1000]], [0, 0])], output=output)
    objective = Objective(network, [1], [[0, 1]], loss="cross_entropy")
    assert objective.value() == error
    assert objective.gradient().tolist() == [1, -1, 1, -1]
