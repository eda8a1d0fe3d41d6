"""A file as rows of cells. Row i of the result is row i + 1 in a spreadsheet."""

import csv
import io
import re
import zipfile
from contextlib import suppress
from itertools import islice
from os import PathLike
from pathlib import Path

import python_calamine as calamine

from lecture_lib.datasets.tables.numbers import STORED_POINT, is_number
from lecture_lib.language import Message

Source = str | PathLike[str] | bytes | bytearray | memoryview
Rows = list[tuple[str, ...]]

MOST_BYTES = 100 * 2**20
MOST_CELLS = 20_000_000

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1250", "cp1252"]
_ONLY_WORDS = bytes.maketrans(b'0123456789.,;|"+-', b" " * 17)  # figures have no language


def read_cells(
    source: Source, separator: str | None, encoding: str | None = None, sheet: str | None = None
) -> tuple[Rows, str | None, Message]:
    """The cells of a text file or of a workbook's sheet, the separator, and how it was read."""
    if isinstance(source, str | PathLike):
        _refuse_past(Path(source).expanduser().stat().st_size, MOST_BYTES, "bytes")
        source = Path(source).expanduser().read_bytes()
    _refuse_past(len(content := bytes(source)), MOST_BYTES, "bytes")
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _workbook(content, sheet)

    text, encoding = _decoded(content, encoding)
    separator = separator or _separator(text)
    _refuse_past(text.count("\n") + text.count(separator), MOST_CELLS, "cells")
    text = re.sub(r"(?<! ) +\n", "\n", text) if " \n" in text else text
    lines = io.StringIO(text.rstrip(" "))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    rows: Rows = []
    try:
        rows.extend(map(tuple, reader))
    except csv.Error as error:
        raise ValueError(
            f"Row {len(rows) + 1} has unbalanced quotation marks ({error})."
        ) from None
    return rows, separator, _how_read(encoding, separator if separator in text else None)


def _how_read(encoding: str, separator: str | None) -> Message:
    if separator is None:
        return Message("Read as {encoding} text, in one column.", encoding=encoding)
    if separator == "\t":
        return Message("Read as {encoding} text, separated by tabs.", encoding=encoding)
    if separator == " ":
        return Message("Read as {encoding} text, separated by spaces.", encoding=encoding)
    named = {"encoding": encoding, "separator": repr(separator)}
    return Message("Read as {encoding} text, separated by {separator}.", **named)


def _refuse_past(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise ValueError(
            f"The table has {amount:,} {unit}, and the limit is {limit:,}. Save a part of it."
        )


def _decoded(content: bytes, encoding: str | None) -> tuple[str, str]:
    from chardet import detect

    if not encoding and content.isascii() and b"\0" not in content:  # zeros are no text
        encoding = "ASCII"
    if not encoding:
        words = b" ".join(dict.fromkeys(content.translate(_ONLY_WORDS).split())) + b" "
        encoding = detect(
            words, include_encodings=_ENCODINGS, max_bytes=len(words), compat_names=False
        )["encoding"]
    with suppress(UnicodeError, LookupError):
        if encoding and "\0" not in (text := content.decode(encoding).removeprefix("\ufeff")):
            return text.replace("\r\n", "\n").replace("\r", "\n"), encoding
    raise ValueError(
        f"The file is neither a workbook nor text in {encoding or 'a known encoding'}. Save it as "
        "CSV or xlsx, or pass encoding=."
    )


def _separator(text: str) -> str:
    """CleverCSV's choice among the marks that most lines have. A tab stands for one column."""
    from clevercsv import Detector

    start = re.sub(r'"[^"]*("|\Z)', "x", text[:200_000]).split("\n")
    lines = [
        *islice(filter(None, (line.strip(" ,") and line.strip(" ") for line in start)), 50)
    ]
    whole = [line for line in lines if "\t" not in line and is_number(line)]
    first = lines.index(whole[0]) if whole else 0
    data_above = re.search(r"\d[;|\t]|\d,\d+,", "\n".join(lines[:first]))
    if 2 * len(whole) > len(lines) - first and not data_above:
        return _one_column_or_two(lines[:first], whole)
    # Decimal commas, apostrophes and the words themselves would only mislead it.
    lines = [re.sub(r"[^;|\t]+", lambda m: "0" if is_number(m[0]) else m[0], x) for x in lines]
    half = max(sum(bool(re.search(r"\d", line)) for line in lines), 1) / 2
    marks = [mark for mark in "\t;|," if sum(mark in line for line in lines) > half]
    if not marks:
        spaced = sum(" " in line and any(map(is_number, line.split())) for line in lines)
        return " " if spaced > half else "\t"
    if len(marks) == 1 == len({line.count(marks[0]) for line in lines}):
        return marks[0]
    sample = "\n".join(re.sub(r"[^\t;|,\d]+", "x", line) for line in lines)
    dialect = Detector().detect(sample, delimiters=marks, method="consistency")
    if dialect is None or not dialect.delimiter:
        raise ValueError(f"Which of {marks} separates the columns? Pass it as separator=.")
    return dialect.delimiter


def _one_column_or_two(above: list[str], numbers: list[str]) -> str:
    """Each line could be one number. Is its comma or space a separator? The heading tells."""
    for mark in ", ":
        counts = {line.count(mark) for line in numbers}
        if counts == {0} or (above and mark not in above[-1]):
            continue
        if above and counts == {above[-1].count(mark)}:
            return mark
        if len(counts) == 1 or (above and mark == ","):
            raise ValueError(
                f"Is a line such as {max(numbers, key=lambda x: mark in x)!r} one number or two? "
                f"Pass separator={mark!r} for two columns, or separator=';' for one."
            )
    return ";" if ";" in "".join(above[-1:]) else "\t"


def _workbook(content: bytes, sheet: str | None) -> tuple[Rows, None, Message]:
    try:
        if content.startswith(b"PK"):
            size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).filelist)
            _refuse_past(size, 5 * MOST_BYTES, "bytes when unpacked")
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        if sheet is not None and sheet not in book.sheet_names:
            raise ValueError(f"There is no sheet {sheet!r}. The sheets are {book.sheet_names}.")
        visible = calamine.SheetVisibleEnum.Visible
        names = (
            [sheet] if sheet else [s.name for s in book.sheets_metadata if s.visible == visible]
        )
        pages = (book.get_sheet_by_name(name, load_merged_cells=True) for name in names)
        page = next((page for page in pages if page.height), None)
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(f"The file is not a readable workbook: {error}") from None
    if page is None:
        raise ValueError(
            f"The sheets {names} are empty. Pass sheet=, one of {book.sheet_names}."
        )
    _refuse_past((page.total_height + 1) * (page.total_width + 1), MOST_CELLS, "cells")
    rows = [[*map(_text, row)] for row in page.to_python(False, preserve_errors=True)]
    with suppress(calamine.MergedCellsNotSupported):
        for (top, left), (bottom, _) in page.merged_cell_ranges:
            for row in rows[top + 1 : bottom + 1]:
                row[left : left + 1] = rows[top][left : left + 1]
    note = Message(
        "Read sheet “{name}” of {count}.", name=page.name, count=len(book.sheet_names)
    )
    return [*map(tuple, rows)], None, note


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return str(cell).removesuffix(".0").replace(".", STORED_POINT)
    return cell.value if isinstance(cell, calamine.CellError) else str(cell)
