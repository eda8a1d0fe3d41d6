"""Read a file into a Table."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import compress, zip_longest
from unicodedata import normalize

import numpy as np

from lecture_lib._arrays import Array
from lecture_lib.datasets.tables.cells import Source, read_cells
from lecture_lib.datasets.tables.layout import Layout, find_layout
from lecture_lib.datasets.tables.numbers import GAPS, Cell, Written, decimal_marks, is_number
from lecture_lib.datasets.tables.table import Table, folded, named
from lecture_lib.language import Message


def read_table(
    path: Source,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    header: int | None = None,
    footer: int | None = None,
    missing: Iterable[str] = (),
    text: Iterable[str] | bool = (),
) -> Table:
    """Read a CSV, TSV, text or Excel file, from its path or its bytes. Print the result to check it.

    The options override what is detected. `header` is the row of column names, counted from 1,
    or 0 for none. `footer` counts rows to leave out at the end. `missing` lists further marks
    for a gap. `text` lists columns not to read as numbers, or is True for all.

    A number is never guessed: where the file is ambiguous, the error says which option decides.
    """
    if decimal not in (None, ".", ",") or len(separator or " ") != 1:
        raise ValueError("decimal must be '.' or ',', and separator a single character.")
    cells = read_cells(path, separator, encoding, sheet)
    rows = [[c.strip() if isinstance(c, str) else c for c in row] for row in cells.rows]
    gaps = _spellings([*GAPS, *map(str, _listed(missing))])
    layout = find_layout(rows, gaps.__contains__, header, footer)
    notes, numbers = [*cells.notes, *_layout_notes(layout, rows)], np.array(layout.body) + 1
    columns = _columns(rows, layout, cells.separator, notes)
    as_text = (
        set(columns) if text is True else {named(n, list(columns)) for n in _listed(text or ())}
    )

    data, pending = {}, []
    for name, column in columns.items():
        present = np.array([cell not in gaps for cell in column])
        values = list(compress(column, present))
        sample = values[:: max(1, len(values) // 500)]
        if name in as_text or 2 * sum(map(is_number, sample)) < len(sample):
            data[name] = _labels(name, column, gaps, notes)
            continue
        typed = np.array([not isinstance(cell, str) for cell in column]) & present
        data[name] = np.full(len(column), np.nan)
        data[name][typed] = list(compress(column, typed))
        where = present & ~typed
        written, unit = Written(
            name, list(map(str, compress(column, where))), numbers[where]
        ).without_unit()
        pending.append((written, where))
        if unit:
            notes.append(
                Message("In “{name}”, the sign {unit} was dropped.", name=name, unit=unit)
            )

    marks_used = decimal_marks([written for written, _ in pending], decimal, cells.separator)
    for (written, where), mark in zip(pending, marks_used, strict=True):
        data[written.name][where] = written.values(mark)
    if "," in marks_used:
        notes.append(Message("Commas in numbers were read as decimal marks."))
    return Table(data, numbers, tuple(notes))


def _columns(
    rows: list[list[Cell]], layout: Layout, separator: str | None, notes: list[Message]
) -> dict[str, tuple[Cell, ...]]:
    """The body's cells by column name. Columns with neither name nor content are left out."""
    heading = [] if layout.header is None else [*map(_text, rows[layout.header])]
    body = [rows[i] for i in layout.body]
    width = len(heading) or Counter(map(len, body)).most_common(1)[0][0]
    last_named = max((j + 1 for j, name in enumerate(heading) if name), default=width)
    short = []
    for i, row in zip(layout.body, body, strict=True):
        if (len(row) > width and any(row[width:])) or (separator == " " and len(row) < width):
            raise ValueError(
                f"Row {i + 1} has {len(row)} cells, but the table has {width} columns. Mend the row "
                "(a decimal comma or a name may need quotation marks), or pass separator= or header=."
            )
        if len(row) < last_named:
            short.append(i)
    if short:
        notes.append(
            Message("Rows that end early, with gaps assumed: {rows}.", rows=_rows(short))
        )

    columns: dict[str, tuple[Cell, ...]] = {}
    found = zip_longest(*body, fillvalue="")
    for j, (name, column) in enumerate(zip_longest(heading, found), start=1):
        column = column or ("",) * len(body)
        if name or column.count("") < len(column):
            name = " ".join(normalize("NFC", name or f"#{j}").split())
            columns[name if name not in columns else f"{name} ({j})"] = column
    return columns


def _labels(
    name: str, column: tuple[Cell, ...], gaps: set[Cell], notes: list[Message]
) -> Array:
    """A text column. Labels that differ only in letter case get the first one's spelling."""
    first: dict[str, str] = {}
    distinct = [cell for cell in dict.fromkeys(column) if cell not in gaps]
    spelling = {
        c: first.setdefault(folded(_text(c)), normalize("NFC", _text(c))) for c in distinct
    }
    if len(first) < len(distinct):
        notes.append(
            Message("In “{name}”, labels differing only in case were merged.", name=name)
        )
    return np.array([spelling.get(cell, "") for cell in column], dtype=object)


def _layout_notes(layout: Layout, rows: list[list[Cell]]) -> list[Message]:
    notes = []
    if layout.title:
        notes.append(Message("Title rows left out: {rows}.", rows=_rows(layout.title)))
    if layout.header is None:
        notes.append(Message("No header was found, so the columns are numbered."))
    if layout.units is not None:
        units = ", ".join(filter(None, map(_text, rows[layout.units])))
        notes.append(
            Message(
                "Row {row} was left out as units: {units}.", row=layout.units + 1, units=units
            )
        )
    if layout.footer:
        count, where = len(layout.footer), _rows(layout.footer)
        notes.append(
            Message("Footer rows left out: {count} (at {rows}).", count=count, rows=where)
        )
    return notes


def _rows(indices: list[int]) -> str:
    return ", ".join(str(i + 1) for i in indices[:5]) + (", …" if len(indices) > 5 else "")


def _text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else str(cell).removesuffix(".0")


def _spellings(marks: list[str]) -> set[Cell]:
    """The marks in their usual letter cases, and as the numbers that a workbook would store."""
    cases = {
        case(mark) for mark in marks for case in (str, str.lower, str.upper, str.capitalize)
    }
    return {"NaN", *cases, *(float(m) for m in marks if re.fullmatch(r"-?\d+(\.\d+)?", m))}


def _listed(names: Iterable[str]) -> Iterable[str]:
    return [names] if isinstance(names, str) else names
