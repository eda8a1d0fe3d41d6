"""Turn the library's plain-text docstrings into reStructuredText that shows the same words.

`name` is code and *words* are stressed, as in Markdown. An indented block is a formula or an
example, and keeps its layout. Every other character stands for itself.
"""

import ast
import re
from itertools import groupby
from textwrap import dedent, indent

_MARKED = re.compile(r"(`[^`]+`|(?<![\w*])\*[^\W\d][^*`]*(?<=\w)\*(?![\w*]))")
_ITEM = re.compile(r"^(\d+\.|-) +", re.M)


def as_rst(docstring: str) -> str:
    """The docstring, already stripped of its common indentation, as reStructuredText."""
    paragraphs = re.split(r"\n\s*\n", docstring.strip())
    return "\n\n".join(_paragraph(text) for text in paragraphs if text)


def _paragraph(text: str) -> str:
    if _is_example(text):
        return _block(text, "python")
    if _ITEM.match(text):
        marks_and_items = _ITEM.split(text)[1:]
        pairs = zip(marks_and_items[::2], marks_and_items[1::2], strict=True)
        return "\n".join(f"{mark} {_prose(item)}" for mark, item in pairs)
    if all(re.match(r"\S+  +\S", line) for line in text.splitlines()):  # aligned columns
        return _block(text, "text")
    runs = groupby(text.splitlines(), key=lambda line: line.startswith(" "))
    return "\n\n".join(
        _block("\n".join(lines), "text") if indented else _prose(" ".join(lines))
        for indented, lines in runs
    )


def _is_example(text: str) -> bool:
    """Whether this is Python that calls something. A few formulas are, so it must be ASCII."""
    try:
        tree = ast.parse(dedent(text))
    except SyntaxError:
        return False
    calls = any(isinstance(node, ast.Call) for node in ast.walk(tree))
    return calls and ast.unparse(tree).isascii()


def _block(text: str, language: str) -> str:
    return f".. code-block:: {language}\n\n{indent(dedent(text), '   ')}"


def _prose(text: str) -> str:
    pieces = _MARKED.split(" ".join(text.split()))
    pieces[::2] = [re.sub(r"([^\w\s]|_)", r"\\\1", plain) for plain in pieces[::2]]
    # An escaped space is invisible, and lets markup touch a letter, as in `Fit`s.
    pieces[1::2] = [rf"\ {marked.replace('`', '``')}\ " for marked in pieces[1::2]]
    return "".join(pieces).removeprefix("\\ ").removesuffix("\\ ")
