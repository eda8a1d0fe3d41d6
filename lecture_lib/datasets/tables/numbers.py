"""Numbers as people write them: 1,204.5 or 1.204,5 or 1 204,5, and (12.50) or -€ 3."""

import re
from collections.abc import Callable, Sequence, Set
from functools import lru_cache
from itertools import compress

import numpy as np
from fastnumbers import try_array

from lecture_lib._arrays import Array

STORED_POINT = "⎖"
"""The point of a number that a workbook stored as one. It is never in doubt."""
FORMULA_ERROR = re.compile(r"#\S+[!?]")

_SPACES = " \u00a0\u202f\u2009'’"
_UNIT = re.compile(r"(?<![\d\s])([€$£])\s*|\s*([%€$£]|zł)(?!\s*\d)")
_NEGATIVE = re.compile(r"^\((.+)\)$|^([\d.,\s]+\d)-$|^[−–](.+)")
_CLOCK = re.compile(r"[0-3]?\d\.[0-5]\d")  # 8.30 may be a time, and 24.12 a date
_SHAPE = str.maketrans("23456789", "11111111")
_GRAMMAR = {
    mark: re.compile(
        rf"[-+]?(?=[.,]?\d)(?:[1-9]\d?\d?(?:[{thousands}{_SPACES}]\d{{3}})+|\d*)"
        rf"(?:[{mark}{STORED_POINT}]\d*)?(?:[eE][-+−]?\d+)?",
        re.ASCII,
    )
    for mark, thousands in (".,", ",.")
}


class UnsettledError(ValueError):
    """The file can be read in two ways, and this option of `read_table` would decide."""

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.option = option


def _bare(text: str) -> str:
    """Without a sign such as % or €, and with any minus in front."""
    return _NEGATIVE.sub(r"-\1\2\3", _UNIT.sub("", text, count=1)).strip()


def marks_of(text: str) -> frozenset[str]:
    """The decimal marks under which the text is a number."""
    return _marks_of_shape(_shape(text))


@lru_cache(maxsize=4096)
def _marks_of_shape(shape: str) -> frozenset[str]:
    bare = _bare(shape)
    return frozenset(mark for mark, grammar in _GRAMMAR.items() if grammar.fullmatch(bare))


def is_number(text: str) -> bool:
    return bool(marks_of(text))


def _shape(text: str) -> str:
    """23.5 and 80.2 both have the shape 11.1, so a long column has few shapes to check."""
    return text.translate(_SHAPE).replace("10", "11")


def _shapes(joined: str) -> set[str]:
    return set(_shape(joined).split("\0"))


class Written:
    """The filled cells of one column, and the rows that they are in."""

    def __init__(
        self, cells: Sequence[str], gaps: Set[str], name: str = "", rows: Array | None = None
    ) -> None:
        self.name, self.texts, self.present = name, cells, np.ones(len(cells), bool)
        self._joined = "\0".join(cells)
        self.shapes = _shapes(self._joined)
        if self.shapes & _shapes("\0".join(gaps)):
            self.present = ~np.fromiter(map(gaps.__contains__, cells), bool)
            self.texts = [*compress(cells, self.present.tolist())]
            self._joined = "\0".join(self.texts)
            self.shapes = _shapes(self._joined) - {""}
        self.rows = np.flatnonzero(self.present) if rows is None else rows[self.present]

    def first(self, test: Callable[[str], object]) -> str:
        """The first cell that passes the test, and its place."""
        i = next(i for i, text in enumerate(self.texts) if test(text))
        return f"{self.texts[i][:40]!r} in row {self.rows[i]}, column {self.name!r}"

    def marks(self) -> set[str]:
        return {".", ","}.intersection(*map(marks_of, self.shapes))

    def has(self, mark: str) -> bool:
        return any(mark in shape for shape in self.shapes)

    def unit(self) -> str:
        """The column's sign, such as % or €. A currency need not stand in every cell."""
        units = {found[0].strip() if (found := _UNIT.search(s)) else "" for s in self.shapes}
        if len(units - {""}) > 1 or units > {"%"}:
            other = self.first(lambda text: min(units - {""}) not in text)
            raise ValueError(f"Is {other} in {min(units - {''})}? Use one unit in a column.")
        return max(units, default="")

    def values(self, mark: str) -> Array:
        is_bare = all(shape == _bare(shape) for shape in self.shapes)
        joined = self._joined if is_bare else "\0".join(map(_bare, self.texts))
        changes = dict.fromkeys(".," + _SPACES) | {mark: ".", STORED_POINT: ".", "−": "-"}
        plain = joined.translate(str.maketrans(changes))
        return try_array(self.texts if plain == self._joined else plain.split("\0"))


def decimal_marks(
    columns: list[Written], given: str | None, separator: str | None
) -> list[str]:
    """The decimal mark of each column. One that could have either follows the rest of the file."""
    possible, proven = [], set()
    for column in columns:
        clock = all(map(_CLOCK.fullmatch, column.texts))
        possible.append(marks := column.marks() & set(given if given and not clock else ".,"))
        if not marks:
            raise ValueError(_why_not_numbers(column, given))
        if len(marks) == 1 and (separator == "," or not clock):
            proven |= marks
    for column, marks in zip(columns, possible, strict=True):
        doubted = "," if separator == "," and not proven else ",."
        if len(marks) == 2 and len(proven) != 1 and any(map(column.has, doubted)):
            raise UnsettledError(
                f"Has {column.first(set(doubted).intersection)} a decimal mark or a thousands "
                "separator? Nothing else in the file settles it. Pass decimal='.' or decimal=','.",
                "decimal",
            )
    return [max(marks & proven or marks) for marks in possible]


def _why_not_numbers(column: Written, given: str | None) -> str:
    if not all(map(is_number, column.shapes)):
        odd = next(text for text in column.texts if not is_number(text))
        return (
            f"{column.first(odd.__eq__)} is not a plain number, unlike most of that column. What "
            f"is it? Mend it, or pass missing=[{odd[:40]!r}] for a gap, text=[{column.name!r}] "
            "for a label, or footer= for a note below the data."
        )
    if given:
        return f"{column.first(lambda x: given not in marks_of(x))} does not fit decimal={given!r}."
    comma = column.first(lambda text: marks_of(text) == {","})
    point = column.first(lambda text: marks_of(text) == {"."})
    return f"{comma} has a decimal comma, but {point} has a point. Use one mark in a column."
