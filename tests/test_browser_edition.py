"""The Polish edition in real JupyterLab, with its language pack."""

from playwright.sync_api import expect

from lecture_lib.language import speaking, tr
from lecture_tools.cli import main
from tests import lab


def test_the_lesson_its_feedback_and_the_menus_are_polish(tmp_path):
    lab.require_chromium()
    main(["start", str(tmp_path / "kurs"), "--lang", "pl", "--no-launch"])
    with speaking("pl"):
        untouched = tr("Not attempted")
    assert untouched != "Not attempted"
    with lab.started_course(tmp_path / "kurs") as page:
        expect(page.get_by_role("menuitem", name="Plik")).to_be_visible()
        lab.run_all(page)
        expect(lab.cell(page, "unit-widget")).to_contain_text("waga w")
        expect(lab.cell(page, "task-check")).to_contain_text(untouched)
