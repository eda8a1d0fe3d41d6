"""Filling in Moodle's worksheet. Those in worksheets/ are its own exports, for invented students."""

import csv
import io
import os
import zipfile
from pathlib import Path

import pytest

from tests.grading.conftest import grade, hand_in, moodle, override, worth

WORKSHEETS = Path(__file__).with_name("worksheets")
CLASS = {
    "Żółć Núñez_8": worth(6),
    "Nicolò DAngelo_9": worth(4),
    "Jan Lis_7": worth(2),
    "Jan Lis_6": worth(0),
}
CASES = {  # the archive, the column of grades, and the grades in the worksheet's order
    "plain": (CLASS, 4, ["54.55", "36.36", "18.18", "0.00", ""]),
    "partly-polish": (CLASS, 4, ["54,55", "36,36", "18,18", "0,00", ""]),
    "out-of-30": (
        {"Żółć Núñez_17": worth(6), "Jan Lis_20": worth(2)},
        4,
        ["16.36", "", "5.45", "", ""],
    ),
    "groups": (
        {"Team A_1": worth(6), "Team B_2": worth(2)},
        5,
        [*["18.18"] * 2, *["54.55"] * 2, ""],
    ),
    "anonymous": (
        {"Participant_13": worth(6), "Participant_15": worth(2)},
        2,
        ["18.18", "54.55", "", "", ""],
    ),
}


def table(path):
    return list(csv.reader(io.StringIO(path.read_text("utf-8-sig"))))


def export(name="plain"):
    return table(WORKSHEETS / f"{name}.csv")


class Course:
    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"

    def grade(self, students, worksheet, encoding="utf-8-sig", **dialect):
        """Returns the filled-in worksheet's rows."""
        if isinstance(worksheet, list):
            with (self.folder / "w.csv").open("w", encoding=encoding, newline="") as file:
                csv.writer(file, **dialect).writerows(worksheet)
            worksheet = self.folder / "w.csv"
        source = (
            students if isinstance(students, Path) else moodle(self.folder / "in.zip", students)
        )
        self.marks = grade(source, self.out, "--worksheet", worksheet)
        self.heading, *rows = table(self.out / "moodle-hidden_units.csv")
        return rows

    @property
    def feedback(self):
        with zipfile.ZipFile(self.out / "moodle-feedback.zip") as archive:
            return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.mark.parametrize("name", CASES)
def test_each_export_is_filled_in(course, name):
    students, column, expected = CASES[name]
    heading, *before = export(name)
    after = course.grade(students, WORKSHEETS / f"{name}.csv")
    assert course.heading == heading
    assert [row[column] for row in after] == expected
    for old, new in zip(before, after, strict=True):
        kept = [i for i in range(len(old) - 1) if i != column]
        assert [old[i].strip() for i in kept] == [new[i] for i in kept]
        assert ("of 11 points" in new[-1]) == bool(new[column])
        assert old[-1] in new[-1]
    assert set(course.feedback) == {
        f"{s}_assignsubmission_file/feedback.html" for s in students
    }
    assert (
        "6 of 11"
        in course.feedback[f"{next(iter(students))}_assignsubmission_file/feedback.html"]
    )


def test_every_export_has_a_case():
    assert {path.stem for path in WORKSHEETS.iterdir()} == set(CASES)


def test_drafts_and_missing_students_are_flagged(course):
    course.grade({k: v for k, v in CLASS.items() if k != "Jan Lis_7"}, export())
    notes = {
        name: row["status"] + row["notes"]
        for name, row in course.marks.items()
        if row["look_at"]
    }
    assert [name for name in notes if "may be a draft" in notes[name]] == ["Jan Lis (6)"]
    assert "not handed in" in notes["Ewa Nie_oddała"]
    assert "its file is not here" in notes["Jan Lis (7)"]


def test_a_wholly_translated_export_with_other_columns(course):
    date = "Samstag, 2. Januar 2027, 13:12"
    rows = [
        [
            "ID",
            "Name",
            "Nr.",
            "Stand",
            "Ab",
            "Bis",
            "Ende",
            "Note",
            "Max",
            "Lauf",
            "Frei",
            "Am",
            "Um",
        ],
        *(
            [
                f"Teilnehmer/in{n}",
                f"Ann {n}",
                "7",
                f"{state} -  - ",
                "",
                date,
                "",
                "",
                "20",
                "x",
                free,
                date,
                date,
            ]
            for n, state, free in [
                (1, "Abgegeben", "Ja"),
                (2, "Abgegeben", "Nein"),
                (3, "Entwurf", "Ja"),
            ]
        ),
    ]
    filled = course.grade({f"Ann {n}_{n}": worth(2 * n) for n in (1, 2, 3)}, rows)
    assert [row[7] for row in filled] == ["3.64", "7.27", "10.91"]
    notes = [row["notes"] for row in course.marks.values()]
    assert [("locked" in note, "draft" in note) for note in notes] == [(0, 0), (1, 0), (0, 1)]
    os.utime(course.folder / "w.csv", (1e9, 1e9))
    filled = course.grade({"Ann 1_1": worth(2)}, course.folder / "w.csv")
    assert {row[-1] for row in filled} == {"2001-09-09T01:46:40+00:00"}


@pytest.mark.parametrize(
    "saved", [{"delimiter": ";"}, {"delimiter": "\t", "encoding": "utf-16"}]
)
def test_an_export_that_excel_has_saved(course, saved):
    rows = [["Sheet 1"], [], *export(), [""] * 11]
    rows[3][8] = "=1+1; a; b\n" * 20_000
    filled = course.grade(CLASS, rows, **saved)
    assert [row[4] for row in filled] == CASES["plain"][2]
    assert filled[0][8].startswith("'=")


def test_the_second_upload_keeps_what_the_instructor_did_in_moodle(course, capsys):
    rows = export()
    for row in rows[1:]:
        row[4] = ""
    for row, sent in zip(rows[1:], course.grade(CLASS, rows), strict=True):
        row[4], row[-1] = sent[4], sent[-1].replace("<p>", "").replace("</p>", "   ")
    rows[1][-1] += "See me: a < b"
    rows[2][4] = "40.00"
    override(
        course.out,
        *(f"{who},hidden_units.written,3," for who in ("Żółć Núñez", "Nicolò DAngelo")),
    )
    filled = course.grade(CLASS, rows)
    assert [row[4] for row in filled] == ["64.29", "", "", "", ""]
    assert filled[0][-1].startswith("<p>See me: a &lt; b</p><p>Total: 9 of 14 points.")
    assert "40.00 in Moodle, which stays" in course.marks["Nicolò DAngelo"]["notes"]
    assert "Moodle keeps its 18.18" in course.marks["Jan Lis (7)"]["notes"]
    assert "Download it again" not in capsys.readouterr().out

    rows[1][-1] = filled[0][
        -1
    ]  # that was uploaded, and then an appeal restored the first grade
    assert course.grade(CLASS, rows)[0][4] == ""
    assert "54.55 in Moodle, which stays" in course.marks["Żółć Núñez"]["notes"]


def test_an_export_that_may_have_served_already_is_pointed_out(course, capsys):
    course.grade(CLASS, export())
    course.grade(CLASS, export())
    assert "Download it again" not in capsys.readouterr().out
    course.grade(CLASS | {"Jan Lis_7": worth(6)}, export())
    assert "Download it again" in capsys.readouterr().out


def test_a_missing_student_can_hand_in_by_email_or_be_marked_by_hand(course):
    course.grade(CLASS, export())
    tasks = "forward collapse xor_weights nudge_bug wedge"
    override(course.out, *(f"Ewa Nie_oddała,hidden_units.{t},1,Oral" for t in tasks.split()))
    assert course.grade(CLASS, export())[4][4] == "45.45"
    folder = hand_in(course.folder / "mail", {"Ewa Nie oddała/s.ipynb": worth(2)})
    assert [row[4] for row in course.grade(folder, export())] == [
        *CASES["plain"][2][:4],
        "18.18",
    ]
    assert course.grade(CLASS, export())[4][4] == "18.18"
    assert "Ewa Nie oddała_10_assignsubmission_file/feedback.html" in course.feedback


def test_groups_with_odd_names_late_work_and_no_group(course):
    rows = export("groups")
    for row in rows[1:3]:
        row[4] = "R&D_1: 'x'"
    assert [row[5] for row in course.grade({"Team A_1": worth(6)}, rows)][:3] == [
        "",
        "",
        "54.55",
    ]
    filled = course.grade({"Ramp;D 1 x_2": worth(2), "Default group": worth(4)}, rows)
    assert [row[5] for row in filled] == [*CASES["groups"][2][:4], "36.36"]
    assert len(course.marks) == 3
    assert "in no group" in course.marks["Default group"]["notes"]


def test_groups_that_cannot_be_told_apart_get_no_grade(course):
    rows = export("groups")
    rows[1][4] = "Team_A"
    filled = course.grade({"Team A_1": worth(6), "Team B_2": worth(2)}, rows)
    assert [row[5] for row in filled] == ["", "18.18", "", "", ""]
    assert "Not matched" in course.marks["Team A"]["notes"]


@pytest.mark.parametrize(
    ("students", "worksheet", "cause"),
    [
        (CLASS, export("out-of-30"), "lists none of these submissions"),
        ({"Team A_8": worth(2)}, export(), "lists none of these submissions"),
        ({"Jan Lis_4": worth(2)}, export("groups"), "lists none of these submissions"),
        (CLASS, [[*row[:5], "Fail   Pass", *row[6:]] for row in export()], "not a scale"),
        (CLASS, [["student", "points"], ["Ann", "3"]], "has no rows that begin like"),
        (CLASS, export() + export()[1:2], "lists a participant twice"),
    ],
)
def test_the_wrong_worksheet_is_refused(course, students, worksheet, cause):
    with pytest.raises(SystemExit, match=cause):
        course.grade(students, worksheet)
    assert not course.out.exists()


def test_our_own_output_is_refused_and_none_is_written_unasked(course):
    course.grade(CLASS, export())
    with pytest.raises(SystemExit, match="is the file that grading writes"):
        course.grade(CLASS, course.out / "moodle-hidden_units.csv")
    grade(course.folder / "in.zip", course.out)
    assert not list(course.out.glob("moodle*"))
