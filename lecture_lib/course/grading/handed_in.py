"""Recognise the sheets among a student's files, whatever the files are called."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from lecture_lib.course.exercises import WRITE_HERE
from lecture_lib.course.grading.sheets import CHECK_CALL, Sheet
from lecture_lib.course.grading.submissions import File
from lecture_lib.course.saving import digest
from lecture_lib.language import LANGUAGES, Message, translations

MOST_BYTES = 50 * 2**20

_SETUP_CALL = re.compile(rf"""\bsetup\(\s*["']({"|".join(LANGUAGES)})["']""")


@dataclass(frozen=True)
class Notebook:
    """What grading needs from a submitted notebook. Its outputs are never looked at."""

    file: str
    sha256: str
    sheet: str
    version: int | None
    language: str
    cells: tuple[tuple[str, str, str], ...]
    """(type, id, source)"""

    @property
    def code(self) -> list[str]:
        return [source for kind, _, source in self.cells if kind == "code"]

    def written_answer(self, sheet: Sheet) -> str:
        """The answer cell and any cells added after it; or all new text, if that cell is gone."""
        if sheet.written is None:
            return ""
        ids = [cell_id for _, cell_id, _ in self.cells]
        if sheet.written.id in ids:
            cells = self.cells[ids.index(sheet.written.id) :]
        else:
            cells = tuple(
                c for c in self.cells if c[0] != "code" and c[1] not in sheet.blank_texts
            )
        prompts = [
            translations(each, "messages").get((None, WRITE_HERE.text)) for each in LANGUAGES
        ]
        prompt = "|".join(map(re.escape, filter(None, [WRITE_HERE.text, *prompts])))
        texts = (re.sub(prompt, "", source).strip() for _, _, source in cells)
        return "\n\n".join(filter(None, texts))[:50_000]


@dataclass(frozen=True)
class Problem:
    """Why something cannot be graded. `sheet` is empty if it is not known."""

    reason: Message
    file: str = ""
    sheet: str = ""


def recognise(files: list[File], sheets: dict[str, Sheet]) -> list[Notebook | Problem]:
    """One notebook or problem for each sheet handed in, and a problem for each damaged file."""
    found: dict[str, dict[Any, Notebook]] = defaultdict(dict)
    damaged: list[Problem] = []
    others: list[Problem] = []
    for file in files:
        result = _read(file)
        if isinstance(result, Problem):
            (damaged if ".ipynb" in file.name.lower() else others).append(result)
        elif result.sheet in sheets:
            found[result.sheet].setdefault(result.cells, result)
        else:
            reason = (
                Message("unknown sheet") if result.sheet else Message("not an exercise sheet")
            )
            (damaged if result.sheet else others).append(Problem(reason, file.name))

    results: list[Notebook | Problem] = [*damaged]
    for sheet, versions in found.items():
        first, *more = versions.values()
        names = ", ".join(notebook.file for notebook in (first, *more))
        results.append(
            Problem(Message("two versions of the sheet"), names, sheet) if more else first
        )
    return results or [*others[:1]] or [Problem(Message("empty folder"))]


def _read(file: File) -> Notebook | Problem:
    if file.size > MOST_BYTES:
        return Problem(Message("file too large"), file.name)
    try:
        content = file.read()
    except OSError:
        return Problem(Message("unreadable file"), file.name)
    try:
        data = json.loads(content)
    except (ValueError, RecursionError):
        corrupt = content.lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"{")
        return Problem(
            Message("corrupt JSON") if corrupt else Message("not a notebook"), file.name
        )
    try:
        cells = tuple(
            (str(cell["cell_type"]), str(cell.get("id", "")), "".join(cell["source"]))
            for cell in data["cells"]
        )
        own = data.get("metadata", {}).get("lecture_lib", {})
        text = "\n".join(source for _, _, source in cells)
        checked, language = CHECK_CALL.search(text), _SETUP_CALL.search(text)
        from_checks = checked[1].partition(".")[0] if checked and not own else ""
        version = own.get("version")
        return Notebook(
            file.name,
            digest(content),
            str(own.get("sheet", from_checks)),  # some editors drop the metadata
            version if isinstance(version, int) else None,
            language[1] if language else "en",
            cells,
        )
    except (KeyError, TypeError, AttributeError):
        return Problem(Message("not a notebook"), file.name)
