"""Cut a Markdown cell into blocks, and pair each English block with its translation."""

import re
from dataclasses import dataclass

_BLOCK = re.compile(r"(?s)(?:<details>.*?</details>\n?)+|```.*?```|\S.*?(?=\n\s*\n|\Z)")
_KINDS = {
    "heading": r"#+ ",
    "formula": r"\$\$",
    "table": r"\|",
    "quote": r">",
    "list": r"([-*]|\d+\.) ",
    "details": r"<details>",
    "listing": r"```",
    "prose": r"",
}


@dataclass(frozen=True)
class Block:
    """Every decision is taken on `english`, and `text` is what the room sees."""

    kind: str
    english: str
    text: str

    def pieces(self, separator: str) -> list["Block"]:
        """Its rows, items or paragraphs."""
        english, own = re.split(separator, self.english), re.split(separator, self.text)
        if len(english) != len(own):
            own = english
        return [Block(self.kind, *pair) for pair in zip(english, own, strict=True)]


def blocks(english: str, translation: str) -> list[Block]:
    """A translation that has lost the cell's form gives way to the English."""
    original, own = _cut(english), _cut(translation)
    if [*map(_kind, original)] != [*map(_kind, own)]:
        own = original
    return [Block(_kind(one), one, other) for one, other in zip(original, own, strict=True)]


def _cut(source: str) -> list[str]:
    return [block.strip() for block in _BLOCK.findall(source)]


def _kind(block: str) -> str:
    return next(kind for kind, start in _KINDS.items() if re.match(start, block))
