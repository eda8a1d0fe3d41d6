"""Cut a cell into statements, so that one that fails need not take the others with it."""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

MOST_SYNTAX_ERRORS = 100  # a cell with more is not code

_OPENS_A_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_ONLY_WATCHES = re.compile(r"%%(time|timeit|capture)\b")


@dataclass(frozen=True)
class Statement:
    """`code` is the syntax error, if the statement has one. `text` is the line to show."""

    line: int
    text: str
    code: ast.stmt | SyntaxError


def statements(source: str, as_python: Callable[[str], str]) -> list[Statement]:
    """The cell's top-level statements. `as_python` translates IPython's own syntax."""
    lines = re.split(r"\r\n?|\n", re.sub(r"^\s*\n", "", source))
    shown, errors = [line.strip() for line in lines], []
    if _ONLY_WATCHES.match(lines[0]):
        lines[0] = "pass"
    for _ in range(MOST_SYNTAX_ERRORS):
        try:
            body = _parse("\n".join(lines), as_python)
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            errors.append(Statement(at + 1, shown[at], error))
            if not _remove_statement(lines, at, isinstance(error, IndentationError)):
                break
        else:
            parts = (part for node in body for part in _one_import_each(node))
            found = [
                Statement(p.lineno, shown[min(p.lineno, len(shown)) - 1], p) for p in parts
            ]
            return sorted(found + errors[:3], key=lambda each: each.line)
    return errors[:3]


def outline(node: ast.stmt) -> str:
    """What a statement does, whatever its layout and the language of its docstring."""
    if isinstance(node, ast.FunctionDef):
        body = node.body[ast.get_docstring(node) is not None :]
        return " ".join([node.name, *map(ast.dump, body)])
    return ast.dump(node)


def _parse(source: str, as_python: Callable[[str], str]) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except SyntaxError:
        return ast.parse(as_python(source)).body


def _remove_statement(lines: list[str], at: int, badly_indented: bool) -> bool:
    """Blank out the statement that has an error in this line. Did that change anything?"""
    starts = [i for i, line in enumerate(lines) if _OPENS_A_STATEMENT.match(line)]
    if badly_indented and at in starts:
        at -= 1  # the statement before this one lacks its body
    first = max((i for i in starts if i <= at), default=0)
    end = min((i for i in starts if i > at), default=len(lines))
    if badly_indented and not lines[first].partition("#")[0].rstrip().endswith(":"):
        first, end = at, at + 1  # a stray space: the statement above is whole
    before, lines[first:end] = lines[first:end], ["pass"] + [""] * (end - first - 1)
    return before != lines[first:end]


def _one_import_each(node: ast.stmt) -> Iterator[ast.stmt]:
    match node:
        case ast.Import(names):
            yield from (ast.copy_location(ast.Import([name]), node) for name in names)
        case ast.ImportFrom(module, names, level):
            parts = (ast.ImportFrom(module, [name], level) for name in names)
            yield from (ast.copy_location(part, node) for part in parts)
        case _:
            yield node
