"""A solution with one slip in it loses points, whichever inputs are drawn."""

import ast
import warnings
from dataclasses import replace

import numpy as np
import pytest

from lecture_lib.course.checks import find_task
from lecture_lib.course.tasks.implement import Implement
from tests.course.mutants import mutants, runnable
from tests.course.test_every_task import TASKS, answer_in, sources

SEEDS = range(5)

# The mutants that must keep full marks. Each equals the solution on every input that the sheet
# allows or, where the reason begins with "Open", on every input whose result the sheet settles.
EQUIVALENT = {
    "gradient_descent.epoch_bug": {
        "lengths * np.sign(g) → lengths / np.sign(g)": "Open: which way is downhill if g is 0.",
    },
    "growing_networks.daughters": dict.fromkeys(
        ["d < 0 → d <= 0", "d < 0 → d < 1", "d > 0 → d >= 0", "d > 0 → d > -1"],
        "The targets are ±1.",
    ),
    "growing_networks.faithful_bug": {
        "len(set(targets)) == 2 → len(set(targets)) >= 2": "There are only two targets.",
    },
    "growing_networks.pool_scores": dict.fromkeys(
        [
            "V - V.mean(axis=0) → V + V.mean(axis=0)",
            "V - V.mean(axis=0) → V",
            "V.mean(axis=0) → V.sum(axis=0)",
            "V.mean(axis=0) → V.mean()",
            "errors - errors.mean(axis=0) → errors + errors.mean(axis=0)",
            "errors - errors.mean(axis=0) → errors",
            "errors.mean(axis=0) → errors.sum(axis=0)",
            "errors.mean(axis=0) → errors.mean()",
        ],
        "The other factor is centred, so a shift of this one adds nothing to the sum.",
    ),
    "hidden_units.nudge_bug": {
        "E(trial) < lowest → E(trial) <= lowest": "Open: whether a tie is the lowest so far.",
    },
    "invariance.second_layer": {"kernels.shape[1] → kernels.shape[2]": "Kernels are square."},
    "invariance.pooling_bug": {
        "np.ndindex(2, 2) → islice(np.ndindex(2, 2), 4)": "A block has four units.",
        "np.ndindex(2, 2) → np.ndindex(3, 2)": "The winner ends the loop before a third row.",
        "block[i, j] == block.max() → block[i, j] >= block.max()": "None exceeds the largest.",
    },
    "pruning.damage_bug": {
        **dict.fromkeys(
            ["w = w.copy() → pass", "w.copy() → w"], "Open: whether the argument may change."
        ),
        **dict.fromkeys(
            [
                "diagonal * w ** 2 / 2 → diagonal * w ** 2 * 2",
                "diagonal * w ** 2 / 2 → diagonal * w ** 2",
                "diagonal * w ** 2 / 2 → diagonal * w ** 2 / 3",
                "diagonal * w ** 2 / 2 → diagonal * w ** 2 / 1",
            ],
            "Only the order of the saliencies counts.",
        ),
    },
    "regularisation.bend_bug": {"-2 → 2": "The bends are squared."},
    "snrf.choice_bug": {
        "range(len(r)) → range(len(r) - 1)": "The highest order is returned, pass or fail.",
        "r[order] / (1 - r[order]) < 1.7 / np.sqrt(N) → "
        "r[order] / (1 - r[order]) <= 1.7 / np.sqrt(N)": "Open: rounding would decide a tie.",
    },
    "snrf_many_dimensions.neighbour_weights": {
        "row == 0 → row <= 0": "No distance is negative.",
        "row == 0 → row <= 0 (2)": "No distance is negative.",
        "1 / row ** q → 2 / row ** q": "The row is then divided by its sum.",
        "np.array(weights) → weights": "A list of rows holds the same numbers.",
    },
    "snrf_many_dimensions.neighbour_bug": dict.fromkeys(
        [
            "X - X.mean(axis=0) → X + X.mean(axis=0)",
            "X - X.mean(axis=0) → X",
            "X.mean(axis=0) → X.sum(axis=0)",
            "X.mean(axis=0) → X.mean()",
        ],
        "Shifting all the samples alike changes no distance.",
    ),
    "stopping_and_annealing.patience": {
        "range(1, len(errors)) → range(1, len(errors) - 1)": "The last epoch is the default.",
        "waited == patience → waited >= patience": "The count rises in steps of one.",
    },
    "stopping_and_annealing.metropolis": {
        "E(trial) - E(w) <= -T * np.log(u) → E(trial) - E(w) < -T * np.log(u)": (
            "Open: a level move at T = 0. Rounding would decide any other tie."
        ),
    },
    "stopping_and_annealing.knockout_bug": {
        "while len(w) > 1: → for _ in range(4):": "There are at most 16 runs.",
        "train(w)[0] → train(w)[-1]": "One run is left.",
    },
    "vc_dimension.dimension": {
        "range(1, len(points) + 1) → range(0, len(points) + 1)": "The empty set is shattered.",
    },
    "weight_penalties.shrink_rows": {
        "length > amount → length >= amount": "A row of that length becomes zero either way.",
    },
    "wlsq.softplus_bug": {
        "1 / (1 + np.exp(-a)) → 2 / (1 + np.exp(-a))": "Both sides are doubled.",
    },
    "your_own_data.linked_groups": {
        "range(len(group)) → range(1, len(group))": "N rows are joined by N − 1 links.",
        "range(len(group)) → range(len(group) - 1)": "N rows are joined by N − 1 links.",
        "range(len(group)) → range(len(group) + 1)": "One more pass changes nothing.",
        "range(len(group)) → range(1, len(group)) (2)": "Row 0 is always in group 0.",
    },
}

IMPLEMENT = [task for task in TASKS if isinstance(task, Implement)]


def solution_of(task):
    """The source of the solution, and the names that it may use."""
    function = answer_in("solutions", task, "example")
    cells = sources("solutions", task.id.partition(".")[0])
    *_, mended = (
        node
        for cell in cells
        for node in ast.parse(cell).body
        if isinstance(node, ast.FunctionDef) and node.name == function.__name__
    )
    return ast.unparse(mended), function.__globals__


def verdicts_on(task_id, old, new):
    """The verdicts on a task's solution, with one piece of its source replaced by another."""
    task = find_task(task_id)
    source, namespace = solution_of(task)
    assert source.count(old) == 1
    answer = runnable(source.replace(old, new), namespace)
    return [task.check(answer, np.random.default_rng(seed)) for seed in SEEDS]


def earns_full_marks(task, answer, cases):
    """Stops at the first wrong case: on the large ones, a mutant can take very long."""
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        return all(
            Implement.judge(task, [case], task.call(answer, [case])).points == task.points
            for case in cases
        )


@pytest.mark.parametrize("task", IMPLEMENT, ids=lambda task: task.id)
def test_only_equivalent_mutants_keep_full_marks(task):
    source, namespace = solution_of(task)
    task = replace(task, mistakes=(), faulty=None)  # they only explain a loss, and take time
    draws = [task.draw(np.random.default_rng(seed), "") for seed in SEEDS]

    def draws_passed(source):
        answer = runnable(source, namespace)
        return sum(earns_full_marks(task, answer, cases) for cases in draws)

    assert draws_passed(source) == len(draws)
    survivors = {name: n for name, text in mutants(source).items() if (n := draws_passed(text))}
    assert survivors == dict.fromkeys(EQUIVALENT.get(task.id, ()), len(draws))


def test_the_table_lists_only_tasks_that_exist():
    assert set(EQUIVALENT) <= {task.id for task in IMPLEMENT}


def test_an_endless_mutant_is_stopped():
    endless = mutants("def f(n):\n    while n > 0:\n        n -= 1")["n -= 1 → n += 1"]
    with pytest.raises(RuntimeError, match="does not end"):
        runnable(endless, {})(1)


@pytest.mark.parametrize(
    ("shift", "points"),
    [
        *((f"A[:, [{column}]]", 1) for column in (0, 1, 2, -2, -1)),
        ("A.min(axis=1, keepdims=True)", 1),
        ("A.mean(axis=1, keepdims=True)", 1),
        ("np.median(A, axis=1, keepdims=True)", 1),
        ("A.max(axis=0, keepdims=True)", 0),
    ],
)
def test_a_softmax_must_be_shifted_by_each_rows_largest_entry(shift, points):
    for verdict in verdicts_on("softmax.stable", "A.max(axis=1, keepdims=True)", shift):
        assert verdict.points == points


def test_a_fall_of_exactly_the_change_is_not_progress():
    for verdict in verdicts_on("stopping_and_annealing.patience", "< record", "<= record"):
        assert verdict.points == 2
        assert "exactly `change`" in str(verdict.message)


def test_a_derivative_of_zero_does_not_share_a_sign():
    for verdict in verdicts_on("gradient_descent.epoch_bug", "> 0", ">= 0"):
        assert verdict.points == 1.5
        assert "neither sign" in str(verdict.message)


@pytest.mark.parametrize("passes", [4, 10, 20])
def test_a_fixed_number_of_passes_does_not_link_a_long_chain(passes):
    change = "_ in range(len(group))", f"_ in range({passes})"
    for verdict in verdicts_on("your_own_data.linked_groups", *change):
        assert verdict.points == 0
