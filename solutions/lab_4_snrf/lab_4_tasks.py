"""The steps of lab 4."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np

from lecture_lib._arrays import Array
from lecture_lib.course.tasks import Case, Mistake, Problem, Step, Symptom, Train
from lecture_lib.language import Message

Function = Callable[..., Any]
LIBRARY = ("lecture_lib.snrf", "sklearn")

SIZES = (1, 2, 3, 4, 6, 8, 11, 15, 20)
NOISES = np.geomspace(0.0006, 0.4, 6)  # with less, even 20 units fit well only by luck
UNIT_PRICE = 0.05


def _inputs_case(rng: np.random.Generator, size: int) -> Case:
    columns = np.array([rng.permutation(20)[: size + 1] for _ in range(max(2, size - 2))])
    return {"X": columns.T * 10.0 ** np.arange(len(columns))}


def _gaps(X: Array) -> Array:
    return X[:, None] - X


def _distances(X: Array) -> Array:
    return np.linalg.norm(_gaps(X / X.std(axis=0)), axis=2)


distances = Step(
    id="lab_4.distances",
    points=2,
    section="15_snrf_many_dimensions#scaling-text",
    inputs=_inputs_case,
    reference=_distances,
    library=(*LIBRARY, "scipy.spatial"),
    mistakes=(
        Mistake(
            lambda X: np.linalg.norm(_gaps(X), axis=2),
            "These distances are in the raw units. Scale each input first.",
            credit=0.5,
        ),
        Mistake(
            lambda X: np.linalg.norm(_gaps(X / X.std()), axis=2),
            "You use one standard deviation for the whole table. Each input needs its own.",
            credit=0.5,
        ),
        Mistake(
            lambda X: _distances(X) ** 2,
            "These are the squared distances. Take the root.",
            credit=0.5,
        ),
        Mistake(
            lambda X: np.abs(_gaps(X / X.std(axis=0))).sum(axis=2),
            "You add the gaps as they are. Add their squares, and take the root.",
        ),
        Mistake(
            lambda X: _distances(X) * np.sqrt(1 - 1 / len(X)),
            "Your variance divides by N − 1. Here it divides by N, as `np.std` does.",
            credit=0.5,
        ),
    ),
    hints=("Fill one row at a time. `Z - Z[n]` holds the gaps from sample n to all samples.",),
)


def _graph_case(rng: np.random.Generator, size: int) -> Case:
    N = size + 2
    upper = np.triu(rng.permutation(N * N).reshape(N, N) + 1, 1) / 10
    return {"distance": upper + upper.T, "M": max(2, size - 2), "q": (size - 1) % 4}


def _raw_weights(distance: Array, M: int, q: float, nearest: int = 1) -> Array:
    rank = distance.argsort(axis=1).argsort(axis=1)  # a sample itself has rank 0
    near = (nearest <= rank) & (rank < nearest + M)
    return near / np.where(near, distance, 1) ** q


def _weight_matrix(distance: Array, M: int, q: float, nearest: int = 1) -> Array:
    raw = _raw_weights(distance, M, q, nearest)
    return raw / raw.sum(axis=1, keepdims=True)


def _own_neighbour(distance: Array, M: int, q: float) -> Array:
    with np.errstate(all="ignore"):
        return _weight_matrix(distance, M, q, nearest=0)


weight_matrix = Step(
    id="lab_4.weight_matrix",
    points=3,
    section="15_snrf_many_dimensions#formula-text",
    inputs=_graph_case,
    reference=_weight_matrix,
    library=LIBRARY,
    mistakes=(
        Mistake(
            _own_neighbour,
            "Each sample is its own nearest neighbour, at distance 0. Leave it out.",
        ),
        Mistake(
            partial(_weight_matrix, nearest=2),
            "You skip the nearest neighbour. To leave out the sample itself, either make its "
            "distance infinite or drop the first of the sorted list, but not both.",
        ),
        Mistake(
            _raw_weights,
            "These are the raw weights. Divide each row by its sum.",
            credit=0.5,
        ),
        Mistake(
            lambda *case: _raw_weights(*case) / _raw_weights(*case).sum(axis=1),
            "You divide columns by the rows' sums. Use `keepdims=True` in the sum.",
            credit=0.5,
        ),
        Mistake(
            lambda distance, M, q: _weight_matrix(distance, M, -q),
            "Your far neighbours count for more. A raw weight is 1 over the distance's power.",
        ),
        Mistake(
            lambda distance, M, q: _weight_matrix(distance, M, 1),
            "The power `q` is missing.",
            credit=0.5,
        ),
        Mistake(
            lambda distance, M, q: _weight_matrix(distance, M - 1, q),
            "You have one neighbour too few. The sample itself does not count towards `M`.",
            credit=0.5,
        ),
        Mistake(
            lambda distance, M, q: _weight_matrix(distance, len(distance), q),
            "Every other sample has a weight. Only the `M` nearest should.",
        ),
    ),
    hints=(
        "`np.argsort(distance[n])` lists the samples from near to far. Who comes first?",
        "Start from a table of zeros, and fill `M` places in each row.",
    ),
)


def _some_graph(rng: np.random.Generator, size: int) -> Array:
    """The first sample points to the second, which does not return the arrow."""
    N = size + 1
    raw = rng.integers(1, 9, (N, N)) * (1 - np.eye(N))
    raw[1, 0] = 0
    return raw / raw.sum(axis=1, keepdims=True)


def _residual_case(rng: np.random.Generator, size: int) -> Case:
    e = rng.integers(1, 20, size + 1) / 10 * np.where(np.arange(size + 1) < 2, -1, 1)
    return {"A": _some_graph(rng, size), "e": e}


def _statistic(A: Array, e: Array) -> tuple[float, float, float]:
    S, energy = e @ A @ e, e @ e
    return S, S / energy, S / (energy - S)


statistic = Step(
    id="lab_4.statistic",
    points=2,
    section="15_snrf_many_dimensions#signal-text",
    inputs=_residual_case,
    reference=_statistic,
    parts=("S", "r", "SNRF"),
    library=LIBRARY,
    mistakes=(
        Mistake(
            lambda A, e: (S := np.sum(A @ e), S / (e @ e), S / (e @ e - S)),
            "You add up the neighbours' averages. First multiply each by its own residual.",
        ),
        Mistake(
            lambda A, e: _statistic(A / len(e), e),
            "S is a sum over the samples, not a mean.",
        ),
        Mistake(
            lambda A, e: (S := e @ A @ e, r := len(e) * S / (e @ e), r / (1 - r)),
            "You divide by the MSE. The total energy is the sum of the squares.",
        ),
        Mistake(
            lambda A, e: (S := e @ A @ e, r := S / (e @ e), r / (1 + r)),
            "SNRF divides by the noise's share, which is 1 − r.",
        ),
    ),
    hints=("`A @ e` holds, for each sample, the weighted average of its neighbours.",),
)


def _threshold(A: Array) -> float:
    return 1.645 * np.sqrt(np.sum((A + A.T) ** 2) / 2) / len(A)


threshold = Step(
    id="lab_4.threshold",
    points=2,
    section="15_snrf_many_dimensions#threshold-text",
    inputs=lambda rng, size: {"A": _some_graph(rng, size)},
    reference=_threshold,
    library=LIBRARY,
    mistakes=(
        Mistake(
            lambda A: _threshold(A) * np.sqrt(2),
            "You count each pair twice, once on each side of the diagonal.",
            credit=0.5,
        ),
        Mistake(
            lambda A: _threshold(A) / 1.645,
            "That is one standard deviation. The threshold lies at 1.645 of them.",
            credit=0.5,
        ),
        Mistake(
            lambda A: _threshold(A) * np.sqrt(len(A)),
            "The factor 1/N stands outside the root.",
        ),
        Mistake(
            lambda A: 1.645 * np.sqrt(np.sum(A**2)) / len(A),
            "Add the two weights of a pair before you square them.",
        ),
        Mistake(
            lambda A: 1.7 / np.sqrt(len(A)),
            "That is the lecture's fixed threshold. Work out the one for this graph.",
        ),
    ),
    hints=("`A + A.T` holds the sum for every pair. How often does each pair occur in it?",),
)

_SIGNAL_LEFT = {  # for each size of case, which networks leave signal
    2: (1, 0, 0),
    3: (0, 1, 0),
    4: (1, 1, 1, 1),
    5: (1, 1, 0, 1, 0),
    6: (1, 1, 1, 1, 1, 0, 0),
    7: (1, 1, 1, 0),
}


def _growth_case(rng: np.random.Generator, size: int) -> Case:
    """On a chain, a wave of k cycles has r = cos(2πk/N)."""
    left, N = _SIGNAL_LEFT[size], 40
    cycles = np.where(left, rng.integers(1, 9, len(left)), rng.integers(10, 20, len(left)))
    if size > 4:
        cycles[left.index(0)] = 9 if size > 5 else 17  # r is 0.16 or −0.89; the limit is 0.26
    waves = np.sin(2 * np.pi * np.outer(cycles, np.arange(N)) / N + rng.uniform(0.5, 1))
    return {
        "sizes": np.cumsum(rng.integers(1, 4, len(left))).tolist(),
        "residuals of each size": (waves * rng.uniform(0.5, 2, (len(left), 1))).round(2),
    }


def _on_a_chain(grow: Function, case: Case) -> Any:
    """A network is stood in for by one row, which differs from size to size."""
    sizes, residuals = case.values()
    chain = np.roll(np.eye(residuals.shape[1]), 1, axis=0)
    return grow(lambda H: (np.full((1, 4), H / 10), residuals[sizes.index(H)]), chain, sizes)


def _grow(attempt: Function, A: Array, sizes: Sequence[int]) -> tuple[list[float], Any]:
    shares = []
    for H in sizes:
        network, e = attempt(H)
        shares.append(_statistic(A, e)[1])
        if shares[-1] <= _threshold(A):
            break
    return shares, network


def _grow_wrongly(slip: str, attempt: Function, A: Array, sizes: Sequence[int]) -> Any:
    shares, networks = [], []
    for H in sizes:
        network, e = attempt(H)
        r = _statistic(A, e)[{"S": 0, "SNRF": 2}.get(slip, 1)]
        shares.append(r)
        networks.append(network)
        passes = (abs(r) if slip == "abs" else r) <= _threshold(A)
        if slip != "no stop" and passes != (slip == "reversed"):
            break
    return shares, {"before": networks[-2:][0], "size": H}.get(slip, network)


grow = Step(
    id="lab_4.grow",
    points=3,
    section="15_snrf_many_dimensions#grow-text",
    inputs=_growth_case,
    invoke=_on_a_chain,
    reference=_grow,
    parts=("shares", "network"),
    library=LIBRARY,
    mistakes=(
        Mistake(
            partial(_grow_wrongly, "no stop"),
            "You train every size. Leave the loop at the first one that passes.",
        ),
        Mistake(
            partial(_grow_wrongly, "reversed"),
            "You stop when signal is left. Stop when r is at or below the threshold.",
        ),
        Mistake(
            partial(_grow_wrongly, "abs"),
            "A negative r passes too. Compare r itself with the threshold, not its size.",
            credit=0.5,
        ),
        Mistake(
            partial(_grow_wrongly, "SNRF"),
            "You record and test SNRF. The threshold is for r, the second of your three values.",
            credit=0.5,
        ),
        Mistake(
            partial(_grow_wrongly, "S"),
            "You record and test S. The threshold is for r, the second of your three values.",
        ),
        Mistake(
            partial(_grow_wrongly, "before"),
            "You return the last network that failed. Return the first that passes.",
        ),
        Mistake(
            partial(_grow_wrongly, "size"),
            "You return the size. Return the network itself, which `attempt` gave you.",
        ),
    ),
    hints=(
        "`network, e = attempt(H)` trains one size. Your `statistic` and `threshold` judge it.",
        "`statistic` returns three numbers. Record and test only r.",
        "After a `for` loop, with or without `break`, its variables keep their last values.",
    ),
)


def _arm(rng: np.random.Generator) -> Problem:
    """Six sensors in new places and in a new order. D holds the truth, and the noise's size."""
    N = 250
    turns = np.vstack([rng.uniform(-1, 1, (N, 2)), rng.uniform(-0.9, 0.9, (1000, 2))])
    shoulder, elbow = 1.5 * turns[:, 0], 1.5 * (turns[:, 1] + 1)
    hand = 0.6 * np.exp(1j * shoulder) + 0.5 * np.exp(1j * (shoulder + elbow))
    truth = np.abs(hand[:, None] - 2.5 * np.exp(2j * np.pi * rng.random(len(NOISES))))
    X, sigma = np.column_stack([shoulder, 1000 * elbow]), rng.permutation(NOISES)
    readings = rng.normal(truth[:N], sigma)
    return Problem((X[:N], readings), X[N:], np.stack(np.broadcast_arrays(truth[N:], sigma)))


def _outputs(network: Array, X: Array) -> Array:
    """Row 0 ends with the output's bias. Each other row is a hidden unit: u₁, u₂, b, v."""
    return np.tanh(X @ network[1:, :2].T + network[1:, 2]) @ network[1:, 3] + network[0, 3]


def _fit(X: Array, d: Array, H: int, rng: np.random.Generator) -> Array:
    """Levenberg-Marquardt on standardised data. The network has room for the largest size."""
    Z = np.column_stack([(X - X.mean(axis=0)) / X.std(axis=0), np.ones(len(X))])
    targets = (d - d.mean()) / d.std()

    def forward(w: Array) -> tuple[Array, Array]:
        h = np.tanh(Z @ w[: 3 * H].reshape(3, H))
        return h, h @ w[3 * H : -1] + w[-1] - targets

    w, damping = np.append(rng.normal(0, 0.6, 3 * H), np.zeros(H + 1)), 1.0
    h, e = forward(w)
    for _ in range(30):
        slopes = (1 - h**2) * w[3 * H : -1]
        J = np.hstack([Z[:, :1] * slopes, Z[:, 1:2] * slopes, slopes, h, Z[:, 2:]])
        curvature, gradient = J.T @ J, J.T @ e
        for _ in range(10):
            trial = w - np.linalg.solve(curvature + damping * np.eye(len(w)), gradient)
            h_trial, e_trial = forward(trial)
            if e_trial @ e_trial < e @ e:
                w, h, e, damping = trial, h_trial, e_trial, damping / 3
                break
            damping *= 4
    network, units = np.zeros((SIZES[-1] + 1, 4)), w[:-1].reshape(4, H).T
    u = units[:, :2] / X.std(axis=0)
    network[0, 3] = d.mean() + d.std() * w[-1]
    network[1 : H + 1] = np.c_[u, units[:, 2] - u @ X.mean(axis=0), d.std() * units[:, 3]]
    return network


def _in_turn(sizes: Sequence[int], X: Array, D: Array, rng: np.random.Generator) -> Array:
    """The sizes are dealt out to the sensors, with no test."""
    return np.array([_fit(X, d, H, rng) for d, H in zip(D.T, cycle(sizes))])


def _sized_by_snrf(X: Array, D: Array, rng: np.random.Generator) -> Array:
    def attempt(d: Array, H: int) -> tuple[Array, Array]:
        network = _fit(X, d, H, rng)
        return network, _outputs(network, X) - d

    A = _weight_matrix(_distances(X), M=6, q=1)
    return np.array([_grow(partial(attempt, d), A, SIZES)[1] for d in D.T])


def _units(networks: Array) -> Array:
    return np.count_nonzero(networks[:, 1:, 3], axis=1)


def _excess_errors(networks: Array, problem: Problem) -> Array:
    truth, sigma = problem.D
    Y = np.column_stack([_outputs(network, problem.X) for network in networks])
    return np.mean(((Y - truth) / sigma) ** 2, axis=0)


def _cost(networks: Array, problem: Problem) -> float:
    costs = _excess_errors(networks, problem) + UNIT_PRICE * _units(networks)
    return float(np.exp(np.log(costs).mean()))


train = Train(
    id="lab_4.train",
    points=4,
    section="15_snrf_many_dimensions#grow-text",
    problem=_arm,
    returns_weights=True,
    baseline=partial(_in_turn, SIZES[-1:]),
    reference=_sized_by_snrf,
    error=_cost,
    measure=Message("Cost"),
    levels=(0.54, 0.6, 0.66, 0.72),
    symptoms=(
        Symptom(
            lambda networks, problem: (
                _excess_errors(networks, problem).max() > 1e5 and _units(networks).max() > 3
            ),
            "A network is far from its sensor's readings. Network k must be trained in this "
            "call, on column k of `D`.",
            example=lambda X, D, rng: _in_turn((4, 5), X, D[:, ::-1], rng),
        ),
        Symptom(
            lambda networks, _: np.ptp(_units(networks)) == 0,
            "All six networks have the same size. A precise sensor needs more units than a "
            "noisy one, so grow a network for each. If you do, is your graph made from the "
            "`X` that you are given, and not from `X_arm`?",
            example=partial(_in_turn, (11,)),
            forfeits=True,
        ),
        Symptom(
            lambda networks, problem: np.any(
                (_excess_errors(networks, problem) > 20) & (_units(networks) < 15)
            ),
            "A network stopped growing with much signal left. Do your sizes go up to 20? Are "
            "the neighbours really near?",
            example=partial(_in_turn, (3, 4)),
        ),
        Symptom(
            lambda networks, _: _units(networks).min() > 5,
            "Even your smallest network is large. Start from one or two units, and take the "
            "first size that passes.",
            example=partial(_in_turn, (19, 20)),
        ),
    ),
    hints=(
        "The graph depends only on `X`, so one graph serves all six sensors.",
        "Sensor k has the readings `D[:, k]`. Its network is the second result of `sized`.",
        "Take small steps between the small sizes, and larger ones up to 20.",
    ),
)

TASKS = [distances, weight_matrix, statistic, threshold, grow, train]
