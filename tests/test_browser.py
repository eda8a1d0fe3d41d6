"""A student's first five minutes, in real JupyterLab."""

import pytest
from playwright.sync_api import expect

from tests import lab


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    lab.require_chromium()
    with lab.started_course(tmp_path_factory.mktemp("home") / "mój kurs (año 1)") as page:
        expect(page.get_by_role("heading", name="00 · Start here")).to_be_visible()
        lab.run_all(page)
        yield page


def test_the_lesson_runs_and_a_slider_changes_the_picture(page):
    expect(lab.cell(page, "train").locator(".jp-OutputArea")).to_contain_text("All is working")
    widget = lab.cell(page, "unit-widget")
    picture = widget.locator("img.widget-image")
    before, address = picture.screenshot(), picture.get_attribute("src")
    widget.locator(".noUi-handle").first.press("Home")
    expect(picture).not_to_have_attribute("src", address)
    assert picture.screenshot() != before


def test_filling_in_a_task_makes_it_pass(page):
    expect(lab.cell(page, "task-check")).to_contain_text("Not attempted")
    lab.cell(page, "task-answer").locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text("def net_input(x, w, b): return x @ w + b")
    page.keyboard.press("Shift+Enter")
    page.keyboard.press("Shift+Enter")
    expect(lab.cell(page, "task-check")).to_contain_text("Correct. Points: 1 of 1")


def test_positions_passed_during_a_slow_drawing_are_dropped(page):
    slow = "lambda a, f=logistic: (biases.append(a.mean()), time.sleep(1), f(a))[-1]"
    lab.evaluate(page, f"import time; biases = [0]; logistic = {slow}")
    handle = lab.cell(page, "unit-widget").locator(".noUi-handle").last
    handle.hover()
    corner = handle.bounding_box()
    page.mouse.down()
    page.mouse.move(corner["x"] + 200, corner["y"], steps=100)  # through 50 positions
    page.mouse.up()
    for _ in range(300):
        if lab.evaluate(page, "", "round(biases[-1] * 10)") == "50":
            break
        page.wait_for_timeout(200)
    assert lab.evaluate(page, "", "round(biases[-1] * 10)") == "50"
    assert int(lab.evaluate(page, "", "len(biases)")) < 25
