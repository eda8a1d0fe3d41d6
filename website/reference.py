"""Write the API reference: a page for each part of the library, a section for each module.

A name is public if its part exports it, or if the course or the manual uses its module.
Signatures are read from the source, where `ArrayLike` is still one word.
"""

import ast
import inspect
import pkgutil
import re
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from textwrap import indent
from types import ModuleType
from typing import Any

import lecture_lib
from website import ROOT
from website.docstrings import as_rst
from website.pages import toctree

_METHODS: dict[type, str] = {classmethod: "classmethod", staticmethod: "staticmethod"}

_INDEX = """# API reference

In a notebook, `name?` shows the same text, and `name??` the code.

| Part | What it holds |
|---|---|
"""


def write_reference(folder: Path) -> None:
    folder.mkdir()
    names = [name for _, name, _ in pkgutil.iter_modules(lecture_lib.__path__)]
    parts = {name: import_module(f"lecture_lib.{name}") for name in names if name[0] != "_"}
    index = _INDEX
    for name, part in parts.items():
        (folder / f"{name}.rst").write_text("\n\n".join(_page(part)) + "\n", "utf-8")
        summary = " ".join(_text(part).split("\n\n")[0].split())
        index += f"| [`{name}`]({name}.rst) | {summary} |\n"
    (folder / "index.md").write_text(index + toctree(parts, ":hidden:"), "utf-8")


def _page(part: ModuleType) -> Iterator[str]:
    yield _heading(part.__name__, "=")
    yield f".. py:module:: {part.__name__}"
    yield as_rst(_text(part))
    if not hasattr(part, "__path__"):
        exported = getattr(part, "__all__", _own_names(part))
        yield from (_entry(part, name, part) for name in exported)
        return
    for _, path, is_package in pkgutil.walk_packages(part.__path__, f"{part.__name__}."):
        if is_package:
            continue
        module = import_module(path)
        homes = {name: _home(name, module, part) for name in _own_names(module)}
        entries = [_entry(home, name, module) for name, home in homes.items() if home]
        if entries:
            yield _heading(path.split(".", 2)[2].replace(".", "/") + ".py", "-")
            yield as_rst(_text(module))
            yield from entries


def _home(name: str, module: ModuleType, part: ModuleType) -> ModuleType | None:
    """Where users import this name from, if they do."""
    if name in part.__all__ and getattr(part, name) is getattr(module, name):
        return part
    return module if module.__name__ in _imported() else None


@cache
def _imported() -> set[str]:
    """The modules that a lesson, a sheet or the manual takes a name from."""
    patterns = ("notebooks/*.ipynb", "exercises/*/*.ipynb", "docs/*.md")
    text = "".join(path.read_text("utf-8") for each in patterns for path in ROOT.glob(each))
    imports = re.findall(r"from lecture_lib\.([\w.]+) import", text)
    mentions = re.findall(r"`(?:lecture_lib\.)?(\w+\.\w+)\.\w+", text)
    return {f"lecture_lib.{name}" for name in imports + mentions}


def _own_names(module: ModuleType) -> list[str]:
    """The functions, classes and constants that a module defines, in order."""
    names = []
    for node in _tree(module.__name__).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.append(node.name)
        names += _assigned(node)
    return [name for name in dict.fromkeys(names) if name[0] != "_"]


def _assigned(node: ast.stmt) -> list[str]:
    if not isinstance(node, ast.Assign | ast.AnnAssign):
        return []
    target = node.targets[0] if isinstance(node, ast.Assign) else node.target
    return [each.id for each in ast.walk(target) if isinstance(each, ast.Name)]


def _notes(scope: ast.Module | ast.ClassDef) -> dict[str, str]:
    """The docstrings that stand under constants or fields."""
    notes: dict[str, str] = {}
    for node, following in pairwise(scope.body):
        match following:
            case ast.Expr(ast.Constant(str(text))):
                notes |= dict.fromkeys(_assigned(node), as_rst(inspect.cleandoc(text)))
    return notes


def _entry(home: ModuleType, name: str, source: ModuleType) -> str:
    thing, place = getattr(home, name), f":module: {home.__name__}"
    if not (_is_ours(thing) and (inspect.isclass(thing) or inspect.isroutine(thing))):
        note = _notes(_tree(source.__name__)).get(name)
        return _directive("data", f"{name}\n   {place}", note or _describe(thing))
    if inspect.isclass(thing):
        head = f"{name}({_constructor(thing)})\n   {place}"
        return _directive("class", head, as_rst(_text(thing)), *_members(thing))
    return _directive("function", f"{_signature(thing)}\n   {place}", as_rst(_text(thing)))


def _members(kind: type) -> Iterator[str]:
    members: dict[str, Any] = {}
    notes: dict[str, str] = {}
    for base in filter(_is_ours, kind.__mro__):
        members |= {name: each for name, each in vars(base).items() if name not in members}
        notes = _notes(_definition(base)) | notes
    for name, note in notes.items():
        if name[0] != "_":
            yield _directive("attribute", name, note)
    for name, member in members.items():
        if name[0] == "_" and name not in ("__call__", "__getitem__"):
            continue
        if isinstance(member, property | cached_property):
            getter = member.fget if isinstance(member, property) else member.func
            yield _directive("property", name, as_rst(_text(getter)))
        elif inspect.isroutine(member) and _is_ours(member) and member.__name__ == name:
            sort = _METHODS.get(type(member), "method")
            yield _directive(sort, _signature(member), as_rst(_inherited_text(kind, name)))


def _signature(function: Any) -> str:
    node = _definition(function)
    returns = f" -> {ast.unparse(node.returns)}" if node.returns else ""
    return f"{node.name}({_arguments(node)}){returns}"


def _arguments(node: ast.FunctionDef) -> str:
    return re.sub(r"^(self|cls)\b(, /)?(, )?", "", ast.unparse(node.args))


def _constructor(kind: type) -> str:
    """The arguments of the nearest written __init__, or else the fields of a record."""
    fields: dict[str, str] = {}
    for base in filter(_is_ours, kind.__mro__):
        for node in _definition(base).body:
            if isinstance(node, ast.AnnAssign):
                fields.setdefault(ast.unparse(node.target), _field(node))
            elif isinstance(node, ast.FunctionDef) and node.name == "__init__":
                return _arguments(node)
    if not hasattr(kind, "__match_args__"):
        return ""
    parameters = inspect.signature(kind).parameters.values()
    named = [fields[each.name] for each in parameters if each.kind is each.KEYWORD_ONLY]
    placed = [fields[each.name] for each in parameters if each.kind is not each.KEYWORD_ONLY]
    return ", ".join([*placed, *(["*", *named] if named else [])])


def _field(node: ast.AnnAssign) -> str:
    """A field as an argument: `field(default=0, repr=False)` becomes its default."""
    default = node.value
    if isinstance(default, ast.Call) and ast.unparse(default.func) == "field":
        given = {each.arg: each.value for each in default.keywords}
        factory = given.get("default_factory")
        default = ast.Call(factory, [], []) if factory else given.get("default")
    return ast.unparse(ast.AnnAssign(node.target, node.annotation, default, simple=1))


def _describe(value: Any) -> str:
    if isinstance(value, Mapping):
        return "Its keys are " + ", ".join(f"``{key!r}``" for key in value) + "."
    if _is_ours(type(value)):
        return as_rst(_text(type(value)))
    if isinstance(value, str | int | float | tuple | list):
        return f"``{value!r}``"
    shape = f" of shape {value.shape}" if hasattr(value, "shape") else ""
    return f"``{type(value).__name__}``{shape}"


def _definition(thing: Any) -> Any:
    node: Any = _tree(thing.__module__)
    for name in thing.__qualname__.split("."):
        node = [each for each in node.body if getattr(each, "name", None) == name][-1]
    return node


@cache
def _tree(module: str) -> ast.Module:
    return ast.parse(inspect.getsource(import_module(module)))


def _is_ours(thing: Any) -> bool:
    return str(getattr(thing, "__module__", "")).startswith("lecture_lib")


def _text(thing: Any) -> str:
    """The docstring that was written for this, and not one inherited or generated."""
    if inspect.isclass(thing):
        return ast.get_docstring(_definition(thing)) or ""
    return inspect.cleandoc(thing.__doc__ or "")


def _inherited_text(kind: type, method: str) -> str:
    versions = (vars(base).get(method) for base in filter(_is_ours, kind.__mro__))
    return next(filter(None, map(_text, filter(None, versions))), "")


def _directive(sort: str, head: str, *body: str) -> str:
    return "\n\n".join(
        [f".. py:{sort}:: {head}", *(indent(each, "   ") for each in body if each)]
    )


def _heading(title: str, line: str) -> str:
    return f"{title}\n{line * len(title)}"
