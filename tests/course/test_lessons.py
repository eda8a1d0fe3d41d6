"""What must hold for the notebooks as they are stored."""

import ast
import json
import os
import re
from pathlib import Path

import nbformat
import pytest

from lecture_tools.outputs import is_stale, run, store_outputs
from tests import ROOT

NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))
LESSONS = [path for path in NOTEBOOKS if path.name[0].isdigit()]
SHEETS = sorted(ROOT.glob("exercises/*/*.ipynb"))
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("data/*.md")])


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda p: p.relative_to(ROOT).as_posix())


def sources(path, kind):
    return [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


@each(NOTEBOOKS)
def test_stored_outputs_are_fresh_and_clean(path):
    assert not is_stale(path), "run: lecture-lib build"
    assert path.stat().st_size < 1_200_000
    lesson = nbformat.read(path, 4)
    outputs = [output for cell in lesson.cells for output in cell.get("outputs", [])]
    text = json.dumps([{**o, "data": o.get("data", {}) | {"image/png": ""}} for o in outputs])
    assert "Run this cell to get the controls" in text, "every lesson has a widget"
    for debris in (
        "stderr",
        "widget-view",
        " at 0x",
        "Text(",
        str(ROOT),
        "site-packages",
        "not installed",
    ):
        assert debris not in text


def test_storing_outputs_twice_gives_the_same_file_and_an_edit_makes_it_stale(tmp_path):
    lesson = nbformat.read(LESSONS[0], 4)
    lesson.cells = [nbformat.v4.new_code_cell("print(1)")]
    path = tmp_path / "lesson.ipynb"
    nbformat.write(lesson, path)
    assert is_stale(path)
    store_outputs(path)
    first = path.read_bytes()
    store_outputs(path)
    assert path.read_bytes() == first
    assert not is_stale(path)


@each(NOTEBOOKS + SHEETS)
def test_displayed_text_can_be_translated(path):
    for node in ast.walk(ast.parse("\n".join(sources(path, "code")))):
        if isinstance(node, ast.JoinedStr):
            words = "".join(p.value for p in node.values if isinstance(p, ast.Constant))
            assert not re.search(r"(?<!\\)\b[A-Za-z]{3}", words), ast.unparse(node)
            assert not re.search(r"\btr\(", ast.unparse(node)), (
                "a translation's quotes would end the f-string"
            )
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "tr":
            assert isinstance(node.args[0], ast.Constant), ast.unparse(node)


@each(NOTEBOOKS + SHEETS + PAGES)
def test_links_lead_somewhere(path):
    text = path.read_text("utf-8") if path in PAGES else "\n".join(sources(path, "markdown"))
    targets = re.findall(r"\]\((?!https?:|#)([\w./-]+\.\w+)(?:#[^)]*)?\)", text)
    assert not [target for target in targets if not (path.parent / target).exists()]


@each(LESSONS[1:])
def test_a_lesson_ends_with_terms_from_the_glossary_a_quiz_and_links(path):
    text = "\n".join(sources(path, "markdown"))
    table = text.split("| English | Polski | Italiano | Español |\n")[1].split("\n\n")[0]
    terms = [row for row in table.splitlines()[1:] if row.startswith("|")]
    glossary = (ROOT / "docs/glossary.md").read_text("utf-8").splitlines()
    assert terms
    assert not [row for row in terms if row not in glossary]
    assert "<details>" in text
    assert f"../exercises/{path.stem}/{path.name}" in text
    assert path.name in "\n".join(sources(LESSONS[LESSONS.index(path) - 1], "markdown"))
    assert path.name in "\n".join(sources(LESSONS[0], "markdown"))
    assert path.name in (ROOT / "README.md").read_text("utf-8")


@each(NOTEBOOKS + SHEETS)
def test_no_code_reads_a_folder_that_a_workspace_lacks(path):
    assert not re.search(r"""["']\.\./""", "\n".join(sources(path, "code")))


@pytest.mark.skipif(os.name == "nt", reason="Windows has no socket files.")
def test_each_kernel_has_socket_files_of_its_own_and_leaves_none(tmp_path):
    source = "import ipykernel\nprint(ipykernel.get_connection_info())"
    lesson = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    places = set()
    for _ in range(2):
        run(lesson, tmp_path / "lesson.ipynb")
        channels = json.loads(lesson.cells[0].outputs[0].text)
        assert channels["transport"] == "ipc"
        places.add(Path(channels["ip"]))
    assert len(places) == 2
    assert not [file for place in places for file in place.parent.glob(f"{place.name}*")]
