"""A column of text: which cells are gaps, and which spellings are one label."""

import re
from collections.abc import Set
from unicodedata import normalize

from lecture_lib.datasets.tables.numbers import STORED_POINT
from lecture_lib.datasets.tables.table import folded

GAPS = {"-", "--", "–", "—", "?", ".", "na", "n/a", "n.a.", "nan", "NaN", "null", "#n/a"}
GAPS |= {"#n/d", "#n/d!", "n/d", "n.d.", "b.d.", "b/d", "s/d"}


def as_text(cell: str) -> str:
    return normalize("NFC", cell.strip().replace(STORED_POINT, "."))


def lookalikes(cells: Set[str], gaps: Set[str]) -> set[str]:
    """The marks for a gap that are labels here: - beside +, or NA beside MI and TO."""
    kinds = map(re.compile, [r"[-+–—±/]+", "[A-Z]{2}", "[A-Z][a-z]"])
    alike = [kind for kind in kinds if any(map(kind.fullmatch, cells - gaps))]
    return {mark for kind in alike for mark in cells & gaps if kind.fullmatch(mark)}


def one_spelling(labels: list[str]) -> list[str]:
    """Rock and rock both get the first spelling. In A and a, or AA and Aa, case is the point."""
    keys = [*map(folded, labels)]
    if len(set(keys)) == 1 and len(keys[0]) <= 2:
        return labels
    first: dict[str, str] = {}
    return [
        label if re.fullmatch(r"((\w)/?\2)+", key) else first.setdefault(key, label)
        for key, label in zip(keys, labels, strict=True)
    ]
