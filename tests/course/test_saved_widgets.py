"""What is left of a widget in a saved notebook."""

import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from lecture_lib.course import goal_widget
from lecture_tools.contents import STATE, WIDGET, settle_widgets


def settled(bundle, models=None, memory=None):
    output = new_output("display_data", {WIDGET: {"model_id": "top"}, **bundle})
    notebook = new_notebook(cells=[new_code_cell(outputs=[output])])
    if models:
        notebook.metadata.widgets = {STATE: {"state": models}}
    settle_widgets(notebook, {} if memory is None else memory)
    once = json.dumps(notebook)
    settle_widgets(notebook, {})
    assert json.dumps(notebook) == once and "vnd.jupyter.widget" not in once
    nbformat.validate(nbformat.reads(once, 4))
    return notebook.cells[0].outputs


def test_a_notebook_saved_without_state_shows_the_first_picture():
    picture, advice = settled({"image/png": "Zmlyc3Q=", "text/plain": "…"})
    assert picture["data"] == {"image/png": "Zmlyc3Q="}
    assert "Run this cell" in advice["data"]["text/html"]


def test_a_save_after_a_restart_keeps_what_the_last_one_kept():
    caption = {"top": {"state": {"_dom_classes": ["lecture-caption"], "value": "moved"}}}
    bundle, memory = {"image/png": "Zmlyc3Q="}, {}
    before = settled(bundle, caption, memory)
    assert before[0]["data"] == {"text/html": "moved"}
    assert settled(bundle, None, memory) == before


def test_a_widget_with_nothing_to_show_says_how_to_get_it_back():
    (advice,) = settled({}, {"top": {"state": {"value": 3}}})
    assert "Run this cell" in advice["data"]["text/html"]


def test_a_closed_progress_bar_leaves_nothing():
    assert settled({"text/plain": "training: 0%"}, {"other": {"state": {}}}) == []


def test_what_a_students_own_widget_printed_is_kept():
    printed = new_output("stream", text="my result")
    models = {
        "top": {"state": {"children": ["IPY_MODEL_slider", "IPY_MODEL_out"]}},
        "slider": {"state": {"value": 3}},
        "out": {"state": {"outputs": [printed]}},
    }
    assert settled({}, models)[0] == printed


@pytest.mark.parametrize(
    ("answer", "rate"),
    [
        ("answer_5 = {'rate': 0.25, 'momentum': 0.7}", 0.25),
        ("answer_5 = {'rate': 25, 'speed': 1}", 0.1),
        ("answer_5 = {'rate': eta}", 0.1),
        ("answer_5 = {0.25, 0.7}", 0.1),
        ("answer_5 = {'rate' 0.25}", 0.1),
        ("my_answer_5 = {'rate': 0.25}", 0.1),
    ],
)
def test_a_goal_widget_starts_from_a_sound_saved_answer(answer, rate, tmp_path, monkeypatch):
    nbformat.write(new_notebook(cells=[new_code_cell(answer)]), tmp_path / "sheet.ipynb")
    monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / "sheet.ipynb"))
    assert goal_widget("gradient_descent.budget").values["rate"] == rate
    (tmp_path / "sheet.ipynb").rename(tmp_path / "renamed.ipynb")
    assert goal_widget("gradient_descent.budget").values["rate"] == rate
