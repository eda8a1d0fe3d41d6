"""A lesson's Markdown and code as HTML: for the slide, and for the speaker's notes."""

import re
from html import escape

from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from lecture_tools.exam.quizzes import FOLDED
from lecture_tools.grading.typeset import typeset

_MARKDOWN = MarkdownIt("js-default").use(
    dollarmath_plugin,
    allow_labels=False,
    double_inline=True,
    renderer=lambda latex, mode: (r"\[{}\]" if mode["display_mode"] else r"\({}\)").format(
        escape(latex)
    ),
)
_PUNCTUATED = re.compile(r'\(?<span class="math inline">[^<]*</span>[.,:;?)]*')


def html(text: str) -> Markup:
    """The formulas are left for MathJax, each tied to the punctuation beside it."""
    page = _MARKDOWN.render(_unlinked(text))
    return Markup(_PUNCTUATED.sub(r'<span class="together">\g<0></span>', page))


def inline(text: str) -> Markup:
    return Markup(
        html(re.sub(r"^(\d+)\. ", r"\1\\. ", text)).strip()[len("<p>") : -len("</p>")]
    )


def code(source: str) -> Markup:
    source = source.replace("\n\n\n", "\n\n")
    coloured = highlight(source, PythonLexer(), HtmlFormatter(nowrap=True, noclasses=True))
    return Markup("<pre>{}</pre>").format(Markup(coloured.rstrip()))


def notes(text: str) -> Markup:
    """With MathML, because the speaker's window runs no MathJax."""
    text = FOLDED.sub(r"**\1**\n\n\2\n\n", text).replace("<details>", "")
    return Markup(typeset(_unlinked(text), {}))


def _unlinked(text: str) -> str:
    """A deck lies outside the workspace, where a lesson's links lead nowhere."""
    return re.sub(r"\[([^\[\]]+)\]\((?:\.\./|\w+\.ipynb|#|http)[^)]*\)", r"\1", text)
