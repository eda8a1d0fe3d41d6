"""A task's texts may be plain strings or messages, to the same effect."""

import ast

import pytest

from lecture_lib.course.tasks import ByHand, Mistake
from lecture_lib.language import Message, speaking
from lecture_tools.editions.code import task_texts


def doubling(feedback, hints):
    return ByHand(
        id="test.doubling",
        points=1,
        numbers=lambda rng: {"n": 3},
        reference=lambda n: 2 * n,
        mistakes=(Mistake(lambda n: n, feedback),),
        hints=hints,
    )


@pytest.mark.parametrize("text", [str, Message])
def test_texts_are_translated_when_shown(text, rng):
    verdict = doubling(text("Not yet"), (text("Correct"),)).check(3, rng, "a")
    with speaking("it"):
        assert str(verdict.message) == str(Message("Not yet")) != "Not yet"
        assert str(verdict.hints[0]) == str(Message("Correct")) != "Correct"


def test_a_lone_hint_without_its_comma_is_refused():
    with pytest.raises(ValueError, match="comma"):
        doubling("Double it.", "Multiply.")


def test_only_what_a_student_reads_is_collected():
    source = """Goal(
        id="sheet.task",
        controls={"x": viz.Slider("a", 0, 1, 0), "y": Choice(label="b", options={"z": "tanh"})},
        shortfalls=(Shortfall(f, "c", {"y": "z"}), Shortfall(f, Message("d {n}", n=1), {})),
        mistakes=(Mistake(partial(f, slip="sign"), message="e"),),
        hints=("f", Message("g")),
    )"""
    found = sorted(text.value for text in task_texts(ast.parse(source)))
    assert found == ["a", "b", "c", "d {n}", "e", "f", "g"]
