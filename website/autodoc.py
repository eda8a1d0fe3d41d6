"""A Sphinx extension that fits autodoc to the library, whose docstrings are close to Markdown."""

import ast
import re
from textwrap import dedent, indent
from typing import Any

from markdown_it import MarkdownIt
from numpy.typing import ArrayLike, NDArray
from sphinx.application import Sphinx
from sphinx.util.typing import stringify_annotation

_MARKDOWN = MarkdownIt("zero").enable(["backticks", "code", "emphasis", "list"])
_PYTHONS_OWN = re.compile(r"^(Call self as a function\.|Alias for field number \d+)")
_ALIASES = {"ArrayLike": ArrayLike, "Array": NDArray[Any]}


def as_rst(paragraph: str) -> str:
    """Examples, aligned columns and indented formulas keep their layout."""
    if _is_example(paragraph):
        return ".. code-block:: python\n\n" + indent(dedent(paragraph), "   ")
    if all(re.match(r"\S+  +\S", line) for line in paragraph.splitlines()):
        paragraph = indent(paragraph, "    ")
    html = _MARKDOWN.render(re.sub(r"(?m)^(\S.*\n)(?=    )", r"\1\n", paragraph))
    raw = ".. raw:: html\n\n" + indent(html, "   ")
    return ".. container::\n\n" + indent(raw, "   ")  # raw HTML cannot carry a module's anchor


def _is_example(text: str) -> bool:
    """Whether this is Python that calls something. A few formulas are, so it must be ASCII."""
    try:
        tree = ast.parse(dedent(text))
    except SyntaxError:
        return False
    calls = any(isinstance(node, ast.Call) for node in ast.walk(tree))
    return calls and ast.unparse(tree).isascii()


def _docstring(
    _app: Sphinx, _kind: str, _name: str, thing: Any, _: Any, lines: list[str]
) -> None:
    if lines and not _is_ours(thing) and str(type(thing).__doc__).strip().startswith(lines[0]):
        lines.clear()  # a constant with no text of its own would get that of its type
    text = _PYTHONS_OWN.sub("", "\n".join(lines))
    paragraphs = filter(None, text.strip("\n").split("\n\n"))
    lines[:] = "".join(as_rst(each) + "\n\n" for each in paragraphs).splitlines()


def _signature(*event: Any) -> tuple[str, ...]:
    """Give the array types their names back. Python has expanded them."""
    texts = event[-2:]
    for name, alias in _ALIASES.items():
        texts = tuple(
            t and t.replace(stringify_annotation(alias, "smart"), name) for t in texts
        )
    return texts


def _skip(_app: Sphinx, _scope: str, name: str, thing: Any, *_: Any) -> bool | None:
    """Show each method of ours, described or not, and none that another package supplies."""
    thing = getattr(thing, "fget", thing)
    if callable(thing) and (name[0] != "_" or name in ("__call__", "__getitem__")):
        return not _is_ours(thing)
    return None


def _drop_links_back(_app: Sphinx, page: str, _template: str, context: Any, _tree: Any) -> None:
    """viewcode's [docs] links go astray when one module uses the names of another."""
    if page.startswith("_modules/"):
        context["body"] = re.sub(r'<a class="viewcode-back".*?</a>\n?', "", context["body"])


def _is_ours(thing: Any) -> bool:
    return str(getattr(thing, "__module__", "")).startswith("lecture_lib")


def setup(app: Sphinx) -> None:
    app.setup_extension("sphinx.ext.autodoc")
    app.connect("autodoc-process-docstring", _docstring)
    app.connect("autodoc-process-signature", _signature)
    app.connect("autodoc-skip-member", _skip)
    app.connect("html-page-context", _drop_links_back)
