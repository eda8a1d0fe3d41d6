"""What the last step of every lab promises."""

import pickle
from dataclasses import replace
from functools import partial

import cloudpickle
import numpy as np
import pytest
from sklearn.linear_model import Ridge

from lecture_lib import lssvm
from lecture_lib.backprop import Network, Objective, gradient_descent
from lecture_lib.course import check, take
from lecture_lib.course.checks import find_task
from lecture_lib.course.tasks import Problem, Step, Train
from lecture_lib.course.tasks.task import Status
from lecture_lib.language import Message
from tests.answers import ANSWERS
from tests.course.test_every_task import ALL_TASKS, answer_in

every_lab = pytest.mark.parametrize(
    "task", [task for task in ALL_TASKS if isinstance(task, Train)], ids=lambda task: task.id
)


def problem_of(task, cases):
    return task.problem(np.random.default_rng(cases[0]["seed"]))


def a_line(rng):
    slope, X = rng.uniform(1, 2), rng.normal(size=40)
    return Problem((X[:20], slope * X[:20]), X[20:], slope * X[20:])


def part_of_the_slope(share):
    return lambda X, d, rng: lambda new: share * d[0] / X[0] * new


LINE = Train(
    id="test.line",
    points=4,
    problem=a_line,
    baseline=part_of_the_slope(0),
    reference=part_of_the_slope(1),
    error=lambda y, problem: np.abs(y - problem.D).mean(),
    measure=Message("Error"),
    levels=(0.2, 0.4, 0.6, 0.8),
    hints=(),
)


@pytest.mark.parametrize(("share", "points"), [(-1, 0), (0.1, 0), (0.3, 1), (0.7, 3), (0.9, 4)])
def test_points_rise_in_steps_and_the_three_scores_are_shown(share, points, rng):
    task = replace(LINE, reference=lambda X, d, rng: lambda new: d[0] / X[0] * new)
    verdict = task.check(part_of_the_slope(share), rng)
    assert verdict.points == points
    assert all(word in str(verdict.message) for word in ("yours", "baseline", "reference"))


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (lambda X, d, rng: d, "Return a function"),
        (lambda X, d, rng: None, "Return a function"),
        (lambda X, d, rng: lambda new: d[:3], "shape (3,)"),
        (lambda X, d, rng: lambda new: new / 0, "diverged"),
        (lambda X, d, rng: lambda new: 0 * new, "same answer"),
        (lambda X, d, rng: lambda new: None, "returns nothing"),
        (lambda X, d, rng: lambda new: [[1], [1, 2]], "differ in length"),
        (lambda X, d, rng: Ridge().fit(X[:, None], d), "library's"),
        (lambda X, d, rng: lssvm.fit(X, d, 10, lssvm.RBF(1)), "library's"),
        (
            lambda X, d, rng: gradient_descent(
                Objective(Network([1, 1]), X, d), rate=0.5, epochs=9
            ),
            "library's `gradient_descent`",
        ),
    ],
)
def test_what_is_no_training_earns_nothing_and_is_named(answer, said, rng):
    verdict = LINE.check(answer, rng)
    assert verdict.points == 0
    assert said in str(verdict.message)


def test_a_slow_answer_is_warned_of_the_graders_limit(rng, monkeypatch):
    monkeypatch.setattr("lecture_lib.course.tasks.train.SECONDS", 0)
    verdict = LINE.check(lambda X, d, rng: lambda new: d[0] / X[0] * new, rng)
    assert verdict.points == 4
    assert "the grader may stop" in str(verdict.message)


def test_a_taken_step_works_and_earns_nothing():
    softmax = take("lab_1.softmax")
    assert softmax(np.zeros((1, 4))).tolist() == [[0.25] * 4]
    assert check("lab_1.softmax", softmax).points == 0
    with pytest.raises(ValueError, match="no working version"):
        take("softmax.stable")


@every_lab
def test_a_blank_lab_is_not_attempted(task, rng):
    assert task.check(answer_in("exercises", task, ""), rng).status is Status.BLANK


@every_lab
def test_the_students_code_is_sent_neither_the_targets_nor_the_seed(task, rng):
    cases = task.draw(rng, "")
    sent, hidden = cloudpickle.dumps(task.caller(cases)), problem_of(task, cases).D
    assert np.ascontiguousarray(hidden).tobytes()[:400] not in sent
    assert cases[0]["seed"] != pickle.loads(sent).keywords["cases"][0]["seed"]
    assert task.reference.__name__.encode() not in sent


@pytest.mark.slow
@every_lab
def test_over_fifty_draws_the_solution_and_another_always_get_full_marks(task):
    answers = answer_in("solutions", task, ""), ANSWERS[task.id]
    verdicts = (task.check(f, np.random.default_rng(n)) for n in range(50) for f in answers)
    assert not [str(verdict.message) for verdict in verdicts if verdict.points < task.points]


@pytest.mark.parametrize("seed", [2033, 2261, 2266, 2317, 2398])
def test_a_poor_start_on_the_most_precise_sensor_costs_lab_4_no_point(seed):
    """On these draws, a sensor with half the noise would spoil one of the two answers."""
    task = find_task("lab_4.train")
    for answer in answer_in("solutions", task, ""), ANSWERS[task.id]:
        assert task.check(answer, np.random.default_rng(seed)).points == task.points


def test_one_size_for_all_sensors_earns_nothing_in_lab_4(rng):
    task = find_task("lab_4.train")
    eight_units = partial(task.baseline.func, (8,))
    assert not any(task.check(eight_units, rng).points for _ in range(10))


@pytest.mark.slow
@every_lab
def test_the_last_step_can_be_done_with_every_other_step_taken(task, rng):
    answer, lab = answer_in("solutions", task, ""), task.id.split(".")[0]
    for step in ALL_TASKS:
        if isinstance(step, Step) and step.id.startswith(f"{lab}."):
            answer.__globals__[answer_in("solutions", step, "").__name__] = take(step.id)
    assert task.check(answer, rng).points == task.points


@pytest.mark.slow
@every_lab
def test_the_baseline_a_constant_and_a_remembered_model_earn_nothing(task, rng, monkeypatch):
    monkeypatch.setattr("sys.setprofile", lambda _: None)  # by their scores, not as borrowed
    old = task.problem(rng)
    remembered = task.reference(*old.given, rng)
    answers = [task.baseline, lambda *_: remembered]
    if not task.returns_weights:
        mean = np.median(remembered(old.X), axis=0)
        answers.append(lambda *_: lambda X: np.array([mean] * len(X)))
    for seed in range(5):
        for answer in answers:
            assert task.check(answer, np.random.default_rng(seed)).points == 0


@pytest.mark.slow
@every_lab
def test_each_symptom_gets_its_own_message(task):
    assert task.symptoms
    for seed in range(3):
        for symptom in task.symptoms:
            verdict = task.check(symptom.example, np.random.default_rng(seed))
            assert verdict.points < task.points
            assert str(symptom.message) in str(verdict.message)
