"""A file as rows of cells. Row i of the result is row i + 1 in a spreadsheet."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

from lecture_lib.datasets.tables.numbers import Cell, is_number
from lecture_lib.language import Message, current_language

Source = str | PathLike[str] | bytes | bytearray | memoryview

MOST_BYTES = 100 * 2**20
MOST_CELLS = 20_000_000

_SEPARATORS = ("\t", ";", "|", ",", " ")
_CODE_PAGES = {"pl": ["cp1250"], "it": ["cp1252"], "es": ["cp1252"]}


@dataclass(frozen=True)
class Cells:
    rows: list[list[Cell]]
    separator: str | None
    notes: list[Message]


def read_cells(
    source: Source,
    separator: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Cells:
    """The cells of a text file or of one sheet of a workbook, given its path or its content."""
    if isinstance(source, bytes | bytearray | memoryview):
        _refuse_past(len(source), MOST_BYTES, "bytes")
        content = bytes(source)
    else:
        path = Path(source).expanduser()
        _refuse_past(path.stat().st_size, MOST_BYTES, "bytes")
        content = path.read_bytes()
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _workbook(content, sheet)

    text, encoding = _decoded(content, encoding)
    separator = separator or _likeliest_separator(text)
    _refuse_past(
        max(text.count("\n"), text.count("\r")) + text.count(separator), MOST_CELLS, "cells"
    )
    rows: list[list[Cell]] = []
    try:
        rows.extend(_split(text, separator, strict=True))
    except csv.Error as error:
        raise ValueError(
            f"Row {len(rows) + 1} has unbalanced quotation marks ({error})."
        ) from None
    return Cells(
        rows, separator, [_how_read(encoding, separator if separator in text else None)]
    )


def _how_read(encoding: str, separator: str | None) -> Message:
    if separator is None:
        return Message("Read as {encoding} text, in one column.", encoding=encoding)
    if separator == "\t":
        return Message("Read as {encoding} text, separated by tabs.", encoding=encoding)
    if separator == " ":
        return Message("Read as {encoding} text, separated by spaces.", encoding=encoding)
    return Message(
        "Read as {encoding} text, separated by {separator}.",
        encoding=encoding,
        separator=repr(separator),
    )


def _refuse_past(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise ValueError(
            f"The table has {amount:,} {unit}, and the limit is {limit:,}. Save a part of it."
        )


def _decoded(content: bytes, encoding: str | None) -> tuple[str, str]:
    from charset_normalizer import from_bytes

    pages = _CODE_PAGES.get(current_language(), ["cp1250", "cp1252"])
    candidates = [encoding] if encoding else ["utf_8", "utf_16", *pages]
    matches = from_bytes(content, cp_isolation=candidates, threshold=1)
    match = min(matches, key=lambda each: not each.encoding.startswith("utf_8"), default=None)
    if match is None or "\0" in str(match):
        raise ValueError(
            f"The file is neither a workbook nor text in {', '.join(candidates)}. Save it as CSV "
            "or xlsx, or pass encoding=."
        )
    return str(match), match.encoding.replace("_", "-")


def _split(text: str, separator: str, strict: bool = False) -> Iterator[list[Any]]:
    lines = (line.strip(" \r\n") + "\n" for line in io.StringIO(text, newline=None))
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _likeliest_separator(text: str) -> str:
    """The first separator that cuts most lines into equally many cells, the heading included."""
    start = "\n".join(islice(filter(str.strip, text[:120_000].splitlines()), 200))
    for separator in _SEPARATORS:
        rows = list(filter(any, _split(start, separator)))
        if not rows:
            break
        widths = Counter(len(row) for row in rows if len(row) > 1)
        numeric = [row for row in rows if re.search(r"\d", "".join(row))]
        if widths.total() <= max(len(numeric), 1) / 2:
            continue
        if separator == " " and not any(re.fullmatch(r"[-+\d.,eE]+", row[-1]) for row in rows):
            continue
        if separator in ", " and _may_be_one_column(rows, separator):
            continue
        return separator
    return "\t"  # one column


def _may_be_one_column(rows: list[list[str]], separator: str) -> bool:
    """Is this separator really a decimal comma, or a space between thousands?"""
    numeric = [is_number(separator.join(row)) for row in rows]
    first = numeric.index(True) if any(numeric) else 0
    if sum(numeric) < len(rows[first:]) / 2 or first > 20:
        return False
    heading = rows[first - 1] if first else []
    uneven = len({len(row) for row, yes in zip(rows, numeric, strict=True) if yes}) > 1
    if len(heading) == 1 or (uneven and len(heading) != 2):
        return True
    if uneven or not heading:
        example = max(map(separator.join, rows[first:]), key=lambda line: separator in line)
        raise ValueError(
            f"A line such as {example!r} could be one number or two. Pass separator={separator!r} "
            "for two columns, or separator=';' for one."
        )
    return False


def _workbook(content: bytes, sheet: str | None) -> Cells:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if content.startswith(b"PK"):
            unpacked = sum(
                part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()
            )
            _refuse_past(unpacked, 5 * MOST_BYTES, "bytes when unpacked")
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        if sheet is not None and sheet not in book.sheet_names:
            raise ValueError(f"There is no sheet {sheet!r}. The sheets are {book.sheet_names}.")
        names = [sheet] if sheet else book.sheet_names
        pages = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        page = next((page for page in pages if page.height), None)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(f"The file is not a readable workbook: {error}") from None
    if page is None:
        return Cells([], None, [])
    _refuse_past((page.total_height + 1) * (page.total_width + 1), MOST_CELLS, "cells")
    rows: list[list[Cell]] = [
        [float(cell) if type(cell) in (int, float) else str(cell) for cell in row]  # type: ignore[arg-type]
        for row in page.to_python(skip_empty_area=False)
    ]
    count = len(book.sheet_names)
    return Cells(
        rows, None, [Message("Read sheet “{name}” of {count}.", name=page.name, count=count)]
    )
