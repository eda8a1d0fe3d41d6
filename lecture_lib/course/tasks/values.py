"""Answers as plain data, and how two of them are compared."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecture_lib._arrays import Array
from lecture_lib.course.tasks.task import Reply, Text

MOST_NUMBERS = 100_000  # no task's answer comes near


@dataclass(frozen=True)
class Mistake:
    """A known wrong answer: a function like the task's reference, and what to say about it."""

    function: Callable[..., Any]
    message: Text
    credit: float = 0.0


def reply(value: Any) -> Reply:
    """A student's value as nested lists of floats, or the reason why it is not one."""
    if value is ...:
        return {"blank": True}
    try:
        return {"value": _plain(value)}
    except Exception:  # converting a foreign object can raise anything
        return {"unreadable": type(value).__name__}


def settings_reply(answer: Any) -> Reply:
    """The values of a widget's controls, by name, or the reason why the answer is not that."""
    if answer is ...:
        return {"blank": True}
    if isinstance(answer, dict):
        values = {
            str(k): v.item() if isinstance(v, np.generic) else v for k, v in answer.items()
        }
        if all(isinstance(value, int | float | str) for value in values.values()):
            return {"value": values}
    return {"unreadable": type(answer).__name__}


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple) and len(value) <= MOST_NUMBERS:
        return [_plain(item) for item in value]
    array = np.asarray(value)
    if array.dtype.kind not in "biuf" or array.size > MOST_NUMBERS:
        raise TypeError
    return array.astype(float).tolist()


def as_array(value: Any) -> Array | None:
    """The value as an array of floats, or None if its rows differ in length."""
    try:
        return np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        return None


def agree(received: Any, expected: Any, *, rtol: float, atol: float) -> bool:
    """Same shape and close values. A lone number may come wrapped in brackets."""
    a, b = as_array(received), as_array(expected)
    if a is None or b is None or (a.shape != b.shape and not a.size == b.size == 1):
        return False
    return bool(np.allclose(a, b, rtol=rtol, atol=atol, equal_nan=True))


def shown(value: Any) -> str:
    """A value as it appears in feedback."""
    array = as_array(value)
    if array is None:
        items = (" ".join(shown(item).split()) for item in value[:10])
        return "[" + ",\n ".join(items) + "]"
    return np.array2string(
        array, separator=", ", threshold=60, formatter={"float_kind": "{:.6g}".format}
    )
