"""Whose is each file? A layout is understood, or else refused with the cause."""

import pytest

from lecture_tools.grading.archives import listing
from lecture_tools.grading.submissions import by_student
from tests.grading.conftest import grade, hand_in, worth, zipped

MOODLE = ["Ann Lee_8_assignsubmission_file/s.ipynb", "Bo_9_assignsubmission_file/s.ipynb"]
CANVAS = ["leeann_8_5501_s.ipynb", "bo_LATE_9_5502_hw_1_final.ipynb"]
PLAIN = ["Ann Lee/s.ipynb", "Bo/work/s.ipynb"]
NUMBERED = {"Ann Lee (8)", "Bo (9)"}


def under(folder, names):
    return [f"{folder}/{name}" for name in names]


LAYOUTS = {
    "Moodle": (MOODLE, NUMBERED),
    "Moodle, flat": ([name.replace("/", "_") for name in MOODLE], NUMBERED),
    "Moodle, wrapped twice": (
        [*under("a/b", MOODLE), "a/grades.csv", "__MACOSX/x/y"],
        NUMBERED,
    ),
    "Moodle, wrapped, one student": (under("a", MOODLE[:1]), {"Ann Lee (8)"}),
    "Moodle, beside a plain folder": ([*under("a", MOODLE), "Cy/s.ipynb"], {*NUMBERED, "Cy"}),
    "Moodle, no group": (["Default group_assignsubmission_file/s.ipynb"], {"Default group"}),
    "a student's own names decide nothing": (
        [MOODLE[0], "Bo_9_assignsubmission_file/" + MOODLE[0]],
        NUMBERED,
    ),
    "Canvas": (CANVAS, {"leeann (8)", "bo (9)"}),
    "Canvas, wrapped": (under("submissions", CANVAS), {"leeann (8)", "bo (9)"}),
    "plain": (PLAIN, {"Ann Lee", "Bo"}),
    "plain, wrapped": (under("week 3/class", PLAIN), {"Ann Lee", "Bo"}),
    "one student, numbers in the name": (["Ann/sheet_01_2027_final.ipynb"], {"Ann"}),
    "one student, as nbgrader collects": (["Ann/01_a/s.ipynb", "Ann/02_b/s.ipynb"], {"Ann"}),
}


@pytest.mark.parametrize("as_zip", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_student_is_found(tmp_path, layout, as_zip):
    names, students = LAYOUTS[layout]
    files = dict.fromkeys(names, b"{}")
    hand_in(tmp_path, {"in": zipped(files)} if as_zip else {f"in/{n}": b"{}" for n in names})
    with listing(tmp_path / "in") as entries:
        found = by_student(entries, tmp_path / "in")
    assert {student.numbered for student in found} == students
    assert all(found.values())


@pytest.mark.parametrize(
    "files",
    [
        {
            "Ann.zip": zipped({"s.ipynb": worth(2)}),
            "Bo/hw.ZIP": zipped({"a/s.ipynb": worth(4)}),
        },
        {"ann_1_501_hw.zip": zipped({"s.ipynb": worth(2)}), "bo_LATE_2_502_s.ipynb": worth(4)},
        {"download.zip": zipped(dict(zip(MOODLE, [worth(2), worth(4)], strict=True)))},
        {MOODLE[0].replace("/s.ipynb", "_s.zip"): zipped({"s": worth(2)}), MOODLE[1]: worth(4)},
    ],
)
def test_zips_inside_are_graded(tmp_path, files):
    marks = grade(hand_in(tmp_path / "in", files), tmp_path / "out")
    assert [row["points"] for row in marks.values()] == ["2", "4"]


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["ann.ipynb", "bo.ipynb"], "in no student's folder"),
        (["ann_01_2027_s.ipynb", "bo_01_2027_s.ipynb"], "in no student's folder"),
        (["class/ann.ipynb", "class/bo.ipynb"], "'class' holds several answered copies"),
        (["A/ann/s.ipynb", "A/bo/s.ipynb", "B/cy/s.ipynb", "B/di/s.ipynb"], "not understood"),
        (["grades.csv"], "holds no submissions"),
    ],
)
def test_a_class_never_becomes_one_student(tmp_path, names, cause):
    hand_in(tmp_path / "in", {name: worth(2, written=name) for name in names})
    with pytest.raises(SystemExit, match=cause):
        grade(tmp_path / "in", tmp_path / "out")
    assert not (tmp_path / "out").exists()
