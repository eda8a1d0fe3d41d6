"""The parts of the site that could go wrong without failing its build."""

import pytest

from website.docstrings import as_rst
from website.links import broken_links
from website.pages import gather_pages


@pytest.mark.parametrize(
    ("docstring", "shown"),
    [
        ("|y − d| and h* = a* w_", "<p>|y − d| and h* = a* w_</p>"),
        (
            "A *field* of `Fit`s.",
            '<em>field</em> of <span class="docutils literal">Fit</span>s.',
        ),
        ("So:\n\n    [0  1ᵀ] [b]\n    [1  M ] [α]", "[0  1ᵀ] [b]\n[1  M ] [α]"),
        ("It is 1 where:\n    case 1:  a = b", "case 1:  a = b"),
        ("Use.\n\nfit = train(X)\ny = fit(X)", 'class="code python literal-block"'),
        ("1. Take h*,\n   then stop.\n2. Go on.", "<li><p>Take h*, then stop.</p></li>"),
    ],
)
def test_a_docstring_keeps_its_characters_and_layout(docstring, shown):
    core = pytest.importorskip("docutils.core", reason="it needs the docs group")
    strict = {"halt_level": 2, "syntax_highlight": "none"}
    parts = core.publish_parts(as_rst(docstring), writer="html5", settings_overrides=strict)
    assert shown in parts["body"]


def test_every_kind_of_broken_link_is_found(tmp_path):
    (tmp_path / "b c.html").write_bytes(b'<h1 id="top"></h1><a href="#top"></a>')
    (tmp_path / "a.html").write_bytes(
        b'<a href="b%20c.html#top"></a><a href="https://example.org"></a><a href="#"></a>'
        b'<a href="b%20c.html#end"></a><a href="gone.html"></a><img src="gone.png">'
        b'<script src="https://example.org/x.js"></script>'
    )
    assert broken_links(tmp_path) == [
        "a.html: b%20c.html#end has no such anchor",
        "a.html: gone.html is missing",
        "a.html: gone.png is missing",
        "a.html: https://example.org/x.js is loaded from the network",
    ]


def test_the_contents_list_every_page_and_no_sheet_has_its_answers(tmp_path):
    gather_pages(tmp_path)
    contents = (tmp_path / "index.md").read_text("utf-8").splitlines()
    for path in (*tmp_path.glob("docs/*.md"), *tmp_path.glob("notebooks/*.ipynb")):
        assert contents.count(f"{path.parent.name}/{path.stem}") == 1
    assert not (tmp_path / "solutions").exists()
    sheets = [path.read_bytes() for path in tmp_path.glob("exercises/*/*.ipynb")]
    assert sheets
    assert not any(b"SOLUTION" in sheet for sheet in sheets)
