"""What a Markdown cell puts on slides."""

import re
from collections.abc import Iterator
from itertools import accumulate, groupby
from math import ceil

from markupsafe import Markup

from lecture_tools.exam.quizzes import FOLDED
from lecture_tools.slides import sizes
from lecture_tools.slides.blocks import Block
from lecture_tools.slides.layout import APART, CLOSE, LOOSE, TIED, Part
from lecture_tools.slides.markup import html, inline
from lecture_tools.slides.sentences import abridged, sentences

ALL = 10_000
# Characters kept from the start of a paragraph, by what it follows; and from its end, by what
# it leads to.
_OPENING = {
    "title": ALL,
    "widget": 520,
    "figure": 250,
    "printed": 200,
    "answer": 200,
    "question": 250,
    "table": 170,
    "heading": 150,
}
_CLOSING = {
    "details": ALL,
    "question": 380,
    "table": 260,
    "figure": 130,
    "formula": 260,
    "list": 160,
    "quote": 100,
    "code": 100,
    "printed": 160,
}


def paragraph(block: Block, follows: str, leads_to: str) -> Part:
    """Prose goes to the notes, and its key sentences stay on the slide."""
    opening, closing = _OPENING.get(follows, 0), _CLOSING.get(leads_to, 0)
    if block.english.startswith("**Your turn"):
        return whole(block, "turn", LOOSE, TIED if leads_to == "details" else LOOSE)
    if follows == "figure" and leads_to == "prose" and is_legend(block):
        opening = 90
    if leads_to in ("figure", "code", "printed") and not _announces(block.english):
        closing = 0
    elif closing and sizes.length(block.english) < 1.6 * closing:
        closing = ALL  # a short paragraph loses more by a cut than the slide gains
    if block.english[0].islower():  # it finishes a formula's sentence
        opening = max(opening, 100)
    kept = abridged(block, opening, closing)
    part = whole(kept, "prose") if kept.english else Part("prose")
    part.notes = block.text
    if kept.english and sizes.length(block.english) < 480:
        part.fuller = whole(abridged(block, ALL, closing), "prose")
    if follows in ("figure", "printed"):
        part.before = TIED / 2
    elif follows in ("table", "formula"):
        part.before = TIED / 2 if re.match("This|That|So|Here|[a-z]", kept.english) else CLOSE
    if closing:
        part.after = CLOSE if leads_to in ("figure", "code") else TIED
    if follows == "title" and leads_to != "prose":  # a puzzle is posed beside its figure
        part.after = TIED * 3
    if follows == "figure" and block.english.endswith("."):
        part.before, part.after = TIED, min(part.after, CLOSE)
    if closing and re.search(r"\b(next|this) (picture|figure|diagram)", kept.english):
        part.after = TIED / 2
    return part


def _announces(paragraph: str) -> bool:
    """Whether its end introduces an experiment or a picture, and not the details of code."""
    words = r"\b([Hh]ere|[Bb]elow|[Ww]e|[Ll]et us|Suppose|Take|figure|picture|diagram)\b|[?:]$"
    return "`" not in paragraph and bool(re.search(words, " ".join(sentences(paragraph)[-2:])))


def is_legend(block: Block | Part) -> bool:
    """Whether a paragraph says how to read a figure, and leaves the finding to the next one."""
    legend = r"[^.]*\b(shows?|axis|axes|(is|are) one|marks?|stands? for)\b(?! that)"
    return isinstance(block, Block) and bool(re.match(legend, block.english))


def whole(block: Block, kind: str, before: float = LOOSE, after: float = LOOSE) -> Part:
    measure = sizes.of_formula if kind == "formula" else sizes.of_text
    padding = 24 if kind in ("question", "turn", "answer", "quote") else 0
    return Part(kind, html(block.text), measure(block.english) + padding, "", before, after)


def items(block: Block) -> Iterator[Part]:
    """A list, an item to a click."""
    for item in block.pieces(r"\n(?=[-*] |\d+\. )"):
        yield whole(item, "item", before=TIED * 0.6)


def table(block: Block) -> Iterator[Part]:
    """A derivation comes a row to a click. A long table is cut, and its head repeated."""
    head, rule, *rows = block.pieces(r"\n")
    top, *heights = sizes.of_rows([row.english for row in (head, *rows)])
    share = sum(heights) / ceil(sum(heights) / (sizes.ROOM - top - 2 * sizes.LINE))
    placed = zip(rows, heights, accumulate(heights), strict=True)
    for _, group in groupby(placed, lambda row: (row[2] - row[1] / 2) // share):
        own, own_heights, _ = zip(*group, strict=True)
        page = str(html("\n".join(row.text for row in (head, rule, *own))))
        is_derivation = bool(re.search(r"\| (Step|Why) \|", head.english))
        if is_derivation:
            first, end, rest = page.partition("</td>\n</tr>")
            page = first + end + rest.replace("<tr>", '<tr class="fragment">')
        height = top + sum(own_heights) + sizes.GAP
        yield Part("steps" if is_derivation else "table", Markup(page), height)


def answer(block: Block) -> Part:
    english, own = (FOLDED.findall(text)[0][1].strip() for text in (block.english, block.text))
    return whole(Block("answer", english, own), "answer", before=TIED * 2)


def options(block: Block) -> Part:
    """A quiz's options. Each click explains one."""
    option = Markup('<li class="{}"><p>{}</p><p class="fragment why">{}</p></li>')
    pairs = zip(FOLDED.findall(block.english), FOLDED.findall(block.text), strict=True)
    listed = Markup().join(
        option.format("right" if verdict.startswith("Yes") else "wrong", *map(inline, own))
        for (_, verdict), own in pairs
    )
    return Part("options", Markup("<ol>{}</ol>").format(listed), before=TIED, after=APART)
