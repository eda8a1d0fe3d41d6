"""From a table to predictions in the user's own file."""

import csv
import io
import subprocess
import sys
from datetime import date, timedelta

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from lecture_lib.datasets import Encoding, one_hot, read_table
from lecture_lib.saving import save
from lecture_lib.tabular import Study, methods
from tests.tables.examples import NEW_FLATS, flats, flowers, price


@pytest.fixture(scope="module")
def pricing():
    return Study(read_table(flats().encode("cp1252")), "prezzo").fit(methods.linear, 0)


@pytest.fixture(scope="module")
def species():
    return Study(read_table(flowers().encode()), "species")


def table_of(heading, rows):
    return read_table("\n".join([heading, *(",".join(map(str, row)) for row in rows)]).encode())


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def as_bytes(book):
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_new_rows_go_back_as_they_came_with_the_right_predictions(pricing, encoding):
    made = pricing.predict(NEW_FLATS.encode(encoding))
    assert_allclose(made.values, [price("Forlì", 70.5), price("Cantù", 101.25)], rtol=0.02)
    lines = made.content().decode(encoding).split("\r\n")
    assert [line.rpartition(";")[0] for line in lines] == NEW_FLATS.split("\r\n")
    assert lines[1].endswith(";" + str(made.values[0]).replace(".", ","))
    assert made.content()[:4] == NEW_FLATS.encode(encoding)[:4]


@pytest.mark.parametrize(
    "new",
    [
        "Superficie,CAP,note,CITTÀ\n70.5,02116,,forlì\n",
        "Città;cap;superficie;prezzo\nForlì;2116;70,5;da fare\n",
        "Città;cap;superficie;altro\nForlì;02116;70,5;#DIV/0!\n",
        "Città;cap;superficie\nForlì;02116;70,500\n",
        "Elenco\n\nCittà\tcap\tsuperficie\nForlì\t02116\t70,5\n",
        "Città cap superficie\nForlì 02116 70.5\n",
        '"Città" "cap" "superficie"\n"1" "Forlì" "02116" 70.5\n',
    ],
)
def test_one_new_row_is_read_like_the_training_rows_however_it_was_saved(pricing, new):
    made = pricing.predict(new.encode())
    assert made.values[0] == pricing.predict(NEW_FLATS.encode()).values[0]
    assert not made.doubts
    back = read_table(made.content(), text=True)
    assert float(back["predicted prezzo"][0].replace(",", ".")) == made.values[0]
    assert back["superficie"][0].startswith("70")


def test_a_doubtful_number_in_a_file_of_another_form_is_not_guessed(pricing):
    new = "Città\tcap\tsuperficie\nForlì\t02116\t70,500\n".encode()
    with pytest.raises(ValueError, match="decimal="):
        pricing.predict(new)
    assert pricing.predict(new, decimal=",").table["superficie"] == 70.5


def test_what_training_never_showed_is_named_with_its_rows(pricing):
    rows = [
        "Roma;02116;70",
        "Forlì;02116;7000",
        "Roma;02116;",
        "n/a;02116;70",
        "Cantù;02116;70",
    ]
    new = "\n".join(["Città;cap;superficie", *rows]).encode()
    with pytest.warns(UserWarning, match=r"new label, “Roma”\. See rows 2, 4\."):
        made = pricing.predict(new)
    assert [doubt.rows.tolist() for doubt in made.doubts] == [[2, 4], [3], [4], [5]]
    notes = read_table(made.content(), text=True)["warning"]
    assert ["Roma" in note for note in notes] == [True, False, True, False, False]
    assert "far outside" in notes[1]
    assert notes[4] == ""
    for call in (pricing, pricing.encoding.inputs):
        with pytest.warns(UserWarning, match="Roma"):
            call(made.table)


@pytest.mark.parametrize(
    ("count", "said"),
    [
        (1, "See row 2."),
        (10, "See rows 2, 3, 4, 5, 6, 7, 8, 9, 10, 11."),
        (13, "See rows 2, 3, 4, 5, 6, 7, 8, 9, 10, 11 and 3 more."),
    ],
)
def test_a_warning_points_to_its_rows_in_words(pricing, count, said):
    new = "Città;cap;superficie\n" + "Roma;02116;70\n" * count
    assert repr(pricing.predict(new.encode(), warn=False)).endswith(f"“Roma”. {said}")


def test_plain_text_is_called_ascii_and_gets_excels_mark_only_for_an_accent():
    rows = [(x, "così" if x > 20 else "no") for x in range(40)]
    new = b"x\n1\n38\n"
    made = Study(table_of("x,y", rows), "y").fit(methods.linear, 0).predict(new)
    assert "Read as ASCII text" in repr(made)
    assert made.content().startswith(b"\xef\xbb\xbf")
    assert "38,così," in made.content().decode("utf-8-sig")
    numbers = Study(table_of("x,y", [(x, 2 * x) for x in range(40)]), "y")
    assert numbers.fit(methods.linear, 0).predict(new).content().isascii()


def test_every_missing_column_and_a_word_among_numbers_are_named(pricing):
    with pytest.raises(ValueError, match=r"needs the columns \['superficie', 'cap'\]"):
        pricing.predict("Città;mq\nForlì;70\n".encode())
    with pytest.raises(ValueError, match="'grande' in row 3"):
        pricing.predict("Città;cap;superficie\nForlì;02116;70\nForlì;02116;grande\n".encode())


def test_text_stays_text_in_a_text_file():
    rows = [(x, "=1+1" if x < 20 else "@łąka") for x in range(40)]
    model = Study(table_of("x,y", rows), "y").fit(methods.linear, 0)
    made = model.predict("x;=nota;più\n1;=A1;007\n38;+SUM(A1);-2,5\n".encode("cp1252"))
    lines = [*csv.reader(made.content().decode("utf-8-sig").splitlines(), delimiter=";")]
    assert [line[:4] for line in lines] == [
        ["x", "'=nota", "più", "predicted y"],
        ["1", "'=A1", "007", "'=1+1"],
        ["38", "'+SUM(A1)", "-2,5", "'@łąka"],
    ]


def test_a_workbook_keeps_its_cells_formats_and_sheets_and_gains_no_formula(tmp_path):
    rows = [(x, "=1+1" if x < 20 else "007") for x in range(40)]
    model = Study(table_of("x,y", [*rows, (41, "b")]), "y").fit(methods.linear, 0)
    book = workbook([["Title"], [], [None, "x", "code"], [None, 1, "=A1"], [None, 30.5, 7]])
    book.active["C4"].data_type, book.active["C5"].number_format = "s", "000"
    book.create_sheet("notes")["A1"] = "kept"
    made = model.predict(as_bytes(book))
    with pytest.raises(ValueError, match=r"end the name with \.xlsx"):
        made.save(tmp_path / "out.csv")
    made.save(tmp_path / "out.xlsx")
    back = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert [row[1:4] for row in back.active.values][2:] == [
        ("x", "code", "predicted y"),
        (1, "=A1", "=1+1"),
        (30.5, 7, "007"),
    ]
    assert {cell.data_type for row in back.active for cell in row} == {"s", "n"}
    assert (back.active["C5"].number_format, back["notes"]["A1"].value) == ("000", "kept")
    assert back.active["E5"].value == made.columns["P(007)"][1] > 0.5


def test_one_column_gains_a_separator_that_suits_its_decimal_mark():
    model = Study(table_of("x,y", [(x, 2 * x) for x in range(40)]), "y").fit(methods.linear, 0)
    for new in (b"x\n1,5\n20\n", b"x\n1.5\n20\n"):
        made = model.predict(new)
        back = read_table(made.content())
        assert (back["x"].tolist(), back["predicted y"].tolist()) == ([1.5, 20], [*made.values])


def test_saving_keeps_other_work_and_a_fresh_process_predicts_in_three_lines(pricing, tmp_path):
    save(pricing, tmp_path / "model.npz")
    (tmp_path / "new.csv").write_bytes(NEW_FLATS.encode("cp1252"))
    lines = """from lecture_lib.saving import load
predictor = load("model.npz")
predictor.predict("new.csv").save("out.csv")"""
    subprocess.run([sys.executable, "-c", lines], cwd=tmp_path, check=True)
    made = pricing.predict(tmp_path / "new.csv")
    assert (tmp_path / "out.csv").read_bytes() == made.content()
    with pytest.raises(ValueError, match="exists already"):
        made.save(tmp_path / "new.csv")


def test_every_method_classifies_with_probabilities_that_beat_the_baseline(species):
    training, test = species.split(0)
    assert np.unique(test.d, return_counts=True)[1].tolist() == [10, 10, 10]
    constant, *models = (training.fit(method, 0) for method in species.methods.values())
    assert (test.score(constant), test.accuracy(constant)) == pytest.approx((np.log(3), 1 / 3))
    for model in models:
        P = model.outputs(test.table)
        assert_allclose(P.sum(axis=1), 1)
        assert test.score(model) == pytest.approx(-np.log(P[one_hot(test.d) == 1]).mean())
        assert test.score(model) < 0.5
        assert test.accuracy(model) > 0.8


def test_every_method_learns_a_quantity_and_repeats_itself(rng):
    x = rng.uniform(-3, 3, 80)
    study = Study(
        table_of("x,y", zip(x, 1e6 + x**2 + rng.normal(0, 0.1, 80), strict=True)), "y"
    )
    training, test = study.split(0)
    for method in [*study.methods.values()][2:]:
        first, second = (training.fit(method, 1) for _ in range(2))
        assert test.score(first) == test.score(second) < 0.6


def test_calibration_finds_the_true_sharpness(rng):
    Y = rng.normal(0, 0.3, (5000, 3))
    T = one_hot((5 * Y + rng.gumbel(size=Y.shape)).argmax(axis=1))
    assert methods.sharpness(Y, T) == pytest.approx(5, rel=0.1)


def test_a_class_that_training_lacks_still_has_a_probability(species):
    training = species.take(species.d != "alba")
    for method in species.methods.values():
        assert np.isfinite(species.score(training.fit(method, 0)))


def test_numbers_are_classes_on_request_and_come_back_as_numbers():
    table = table_of("x,y", [(x, 1 + x // 15) for x in range(45)])
    assert "Are they classes?" in repr(Study(table, "y"))
    made = Study(table, "y", classify=True).fit(methods.linear, 0).predict(b"x,z\n44,0\n")
    assert made.content().startswith(b"x,z,predicted y,P(1),P(2),P(3)\n44,0,3,")


def test_a_split_never_parts_a_group_or_a_time_and_never_trains_on_the_future(rng):
    days = rng.integers(200, size=400)
    rows = [(date(2024, 1, 1) + timedelta(int(t)), f"p{t // 6 + t % 3}", t) for t in days]
    table = table_of("day,who,y", [*rows, ("", "p1", 5)])
    for together, time in [("who", None), ((), "day"), ("who", "day")]:
        study = Study(table, "y", together=together, time=time)
        training, test = (part.table for part in study.split(0))
        assert not time or training["day"].max() < test["day"].min()
        assert not together or not set(training["who"]) & set(test["who"])
        assert 50 < len(test) < 150


def test_dates_give_the_weekday_and_the_season():
    days = [date(2021, 1, 1) + timedelta(n) for n in range(1100)]
    sales = [10 * (d.weekday() == 5) + 5 * np.cos(d.timetuple().tm_yday / 58.1) for d in days]
    study = Study(table_of("day,y", zip(days, sales, strict=True)), "y", time="day")
    training, test = study.split(0)
    assert test.score(training.fit(methods.linear, 0)) < 0.1
    X = study.encoding.inputs(study.table)
    assert_array_equal(
        X[:, study.encoding.names.index("day: weekday 6")], [d.weekday() == 5 for d in days]
    )
    monthly = study.table.take([d.day == 1 for d in days])
    assert Encoding.fit(monthly, "y").names == ["day", "day: sin(year)", "day: cos(year)"]


def test_new_dates_follow_the_order_of_day_and_month_in_training():
    rows = [(f"{day}/3/2024", day) for day in range(1, 31)]
    model = Study(table_of("day,y", rows), "y").fit(methods.linear, 0)
    made = model.predict(b"day,y\n04/03/2024,\n")
    assert made.table["day"] == np.datetime64("2024-03-04")
    assert "day_first=True" in repr(made)


def test_the_bootstrap_draws_whole_groups_and_pairs_the_models():
    rows = [(g, x, g) for g in range(20) for x in range(25)]
    study = Study(table_of("g,x,y", rows), "y", together="g")
    model = study.fit(methods.constant, 0)
    squares = study.resampled([model, model], 0) ** 2
    assert_array_equal(*squares.T)
    assert squares.std() == pytest.approx(study.losses(model).std() / np.sqrt(20), rel=0.1)


@pytest.mark.parametrize(
    ("target", "options", "cause"),
    [
        ("one", {}, "never varies"),
        ("id", {}, "too many to be classes"),
        ("kind", {"classify": False}, "only be classes"),
        ("x", {"time": "kind"}, "dates or numbers"),
        ("x", {"together": "x"}, "cannot also decide"),
        ("x", {"together": "kind"}, "at least 20"),
        ("kind", {"together": "shop", "time": "x"}, "split in time alone"),
    ],
)
def test_a_study_that_cannot_work_says_why(target, options, cause):
    rows = [(f"p{n}", n, 1, "ab"[n % 2], f"s{n % 20}") for n in range(60)]
    with pytest.raises(ValueError, match=cause):
        Study(table_of("id,x,one,kind,shop", rows), target, **options).split(0)


def test_snrf_growth_does_not_learn_the_noise_that_a_group_shares(rng):
    groups, new, errors = np.repeat(np.arange(40), 5), rng.normal(size=(500, 2)), []
    for _ in range(3):
        Z = rng.normal(size=(40, 2))[groups] + 0.03 * rng.normal(size=(200, 2))
        T = np.tanh(Z[:, 0]) + 0.5 * rng.normal(size=40)[groups] + 0.1 * rng.normal(size=200)
        models = (methods.snrf_growth(Z, T, each, rng) for each in (groups, np.arange(200)))
        errors.append([np.mean((model(new) - np.tanh(new[:, 0])) ** 2) for model in models])
    told, untold = np.mean(errors, axis=0)
    assert told < untold / 3
