"""List what autodoc is to describe: a page for each part of the library, a section for each file.

A name is public if its part exports it, or if the course or the manual uses its module.
"""

import inspect
import pkgutil
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from symtable import symtable
from types import ModuleType

import lecture_lib
from website import ROOT
from website.pages import toctree

_INDEX = """# API reference

In a notebook, `name?` shows the same text, and `name??` the code.

| Part | What it holds |
|---|---|
"""


def write_reference(folder: Path) -> None:
    folder.mkdir()
    names = [
        name for _, name, _ in pkgutil.iter_modules(lecture_lib.__path__) if name[0] != "_"
    ]
    index, used = _INDEX, _modules_in_use()
    for name in names:
        part = import_module(f"lecture_lib.{name}")
        (folder / f"{name}.rst").write_text("\n\n".join(_page(part, used)) + "\n", "utf-8")
        summary = " ".join(str(part.__doc__).split("\n\n")[0].split())
        index += f"| [`{name}`]({name}.rst) | {summary} |\n"
    (folder / "index.md").write_text(index + toctree(names, ":hidden:"), "utf-8")


def _page(part: ModuleType, used: set[str]) -> Iterator[str]:
    yield f"{part.__name__}\n{'=' * len(part.__name__)}"
    if not hasattr(part, "__path__"):
        yield from _directives(
            part.__name__, getattr(part, "__all__", _defined_in(part.__name__))
        )
        return
    yield from _directives(part.__name__, [])
    for _, module, _ in pkgutil.walk_packages(part.__path__, f"{part.__name__}."):
        names = _defined_in(module)
        exported = [
            name
            for name in names
            if name in part.__all__
            and getattr(part, name) is getattr(import_module(module), name)
        ]
        if public := names if module in used else exported:
            file = module.split(".", 2)[2].replace(".", "/") + ".py"
            home = part.__name__ if public == exported else module
            yield f"{file}\n{'-' * len(file)}"
            yield f".. rst-class:: import-from\n\nImport from ``{home}``."
            yield from _directives(module, public)


def _directives(module: str, names: list[str]) -> Iterator[str]:
    yield f".. automodule:: {module}"
    for name in names:
        thing = getattr(import_module(module), name)
        if inspect.isclass(thing):
            yield f".. autoclass:: {name}\n   :members:\n   :inherited-members:"
        elif inspect.isroutine(thing):
            yield f".. autofunction:: {name}"
        else:
            is_short = isinstance(thing, str | int | float | tuple) and len(repr(thing)) < 80
            yield f".. autodata:: {name}" + ("" if is_short else "\n   :no-value:")


def _defined_in(module: str) -> list[str]:
    source = Path(inspect.getfile(import_module(module))).read_text("utf-8")
    names = (
        s.get_name() for s in symtable(source, module, "exec").get_symbols() if s.is_assigned()
    )
    return [name for name in names if name[0] != "_"]


def _modules_in_use() -> set[str]:
    """The modules that a lesson, a sheet or the manual takes a name from."""
    patterns = ("notebooks/*.ipynb", "exercises/*/*.ipynb", "docs/*.md")
    text = "".join(path.read_text("utf-8") for each in patterns for path in ROOT.glob(each))
    imports = re.findall(r"from lecture_lib\.([\w.]+) import", text)
    mentions = re.findall(r"`(?:lecture_lib\.)?(\w+\.\w+)\.\w+", text)
    return {f"lecture_lib.{name}" for name in imports + mentions}
