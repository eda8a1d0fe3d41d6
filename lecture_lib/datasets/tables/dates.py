"""Dates written in figures, with or without a time of day."""

import re
from datetime import UTC, datetime
from functools import cache

import numpy as np
from dateutil.parser import parse

from lecture_lib._arrays import Array
from lecture_lib.datasets.tables.numbers import UnsettledError, Written

DATE = re.compile(
    r"(\d{4}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./]\d{4}|\d\d?/\d\d?/\d\d|\d\d[-.]\d\d[-.]\d\d)"
    r"(?:[ T,]+(\d\d?:\d\d.*))?"
)


def dates(column: Written, day_first: bool | None) -> tuple[Array, bool | None]:
    """The column as datetime64, and `day_first`, which dots or a day past the 12th show."""
    parts = [found.groups() for found in map(DATE.fullmatch, column.texts) if found]
    fields = {day: [*map(int, re.split("[-./]", day))] for day in {day for day, _ in parts}}
    unsure = [(a, b) for a, b, _ in fields.values() if a < 100 and a != b]
    if day_first is None and unsure:
        if not column.has(".") and max(map(max, unsure)) <= 12:
            raise UnsettledError(
                f"Does the day or the month come first in {column.first(bool)}? Pass "
                "day_first=True or day_first=False.",
                "day_first",
            )
        day_first = max(b for _, b in unsure) <= 12

    @cache
    def midnight(day: str) -> float:
        a, b, c = fields[day]
        year = c if c > 99 else 1969 + (c - 69) % 100
        y, m, d = (a, b, c) if a > 99 else (year, b, a) if day_first else (year, a, b)
        return datetime(y, m, d, tzinfo=UTC).timestamp()

    @cache
    def since_midnight(time: str | None) -> float:
        return parse(time or "0:00", default=datetime.fromtimestamp(0, UTC)).timestamp()

    seconds: list[float] = []
    try:
        seconds.extend(midnight(day) + since_midnight(time) for day, time in parts)
    except ValueError as error:
        raise ValueError(
            f"Is {column.first(column.texts[len(seconds)].__eq__)} a date ({error})? Mend it, or "
            f"pass day_first= or text=[{column.name!r}]."
        ) from None
    milliseconds = np.round(1000 * np.array(seconds)).astype(np.int64)
    return milliseconds.astype("datetime64[ms]"), day_first
