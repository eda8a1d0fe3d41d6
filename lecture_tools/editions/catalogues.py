"""Keep the gettext catalogues in step with the English text."""

import ast
import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from textwrap import shorten

import jinja2
from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po
from jinja2.ext import extract_from_ast

from lecture_lib.language import CATALOGUES, LANGUAGES
from lecture_tools.editions import catalogue_of, english_pages
from lecture_tools.editions.code import messages
from lecture_tools.editions.matching import differences
from lecture_tools.editions.pages import translated_page
from lecture_tools.saving import UserError, write_whole

TRANSLATED = [language for language in LANGUAGES if language != "en"]

_ROOT = Path(__file__).parents[2]
_SOURCES = ("lecture_lib/**/*.py", "lecture_tools/**/*.py", "lecture_tools/**/*.html")


@dataclass(frozen=True)
class Fault:
    """An entry that is missing, stale, unused or does not match its English."""

    language: str
    catalogue: str
    context: str | None
    english: str
    problem: str

    def __str__(self) -> str:
        entry = self.context or repr(shorten(self.english, 60, placeholder="…"))
        return f"{self.language}/{self.catalogue}.po: {entry}: {self.problem}"


def templates() -> dict[str, Catalog]:
    """Today's English text, as an untranslated catalogue for the library and for each page."""
    pages = {catalogue_of(name): _of_page(path) for name, path in english_pages().items()}
    return {"messages": _of_library(), **pages}


def _of_library() -> Catalog:
    template = Catalog()
    for path in sorted(path for pattern in _SOURCES for path in _ROOT.glob(pattern)):
        source, place = path.read_text("utf-8"), path.relative_to(_ROOT).as_posix()
        if path.suffix == ".py":
            found = [(text.lineno, text.value) for text in messages(ast.parse(source))]
        else:
            calls = extract_from_ast(jinja2.Environment().parse(source), ["tr"], False)
            found = [(line, texts[0]) for line, _, texts in calls if texts]
        for line, text in sorted(found):
            template.add(str(text), locations=[(place, line)])
    return template


def _of_page(path: Path) -> Catalog:
    template = Catalog()

    def note(context: str | None, text: str) -> str:
        template.add(text, context=context)
        return text

    translated_page(path, note)
    return template


def read(language: str, name: str) -> Catalog:
    """A catalogue as it is stored, or an empty one."""
    path = CATALOGUES / language / f"{name}.po"
    if not path.exists():
        return Catalog(
            language,
            header_comment=f"# {name}, model-translated from English.",
            project="lecture-lib",
            version="0.1",
            msgid_bugs_address="see docs/translations.md",
            last_translator="model-translated",
            language_team=LANGUAGES[language],
            fuzzy=False,
        )
    try:
        return read_po(io.BytesIO(path.read_bytes()), abort_invalid=True)
    except Exception as error:  # Babel's own, or one of decoding
        raise UserError(f"{path} is not a valid catalogue in UTF-8: {error}") from None


def write(language: str, name: str, catalogue: Catalog) -> None:
    """Store a catalogue, one line of text to a line, so that a change makes a small diff."""
    for entry in catalogue:
        entry.flags &= {"fuzzy"}  # Babel takes "5% of" and "$w_{ij}$" for format strings
    catalogue.revision_date = catalogue.creation_date
    file = io.BytesIO()
    write_po(
        file, catalogue, 0, ignore_obsolete=True, include_previous=True, include_lineno=False
    )
    write_whole(CATALOGUES / language / f"{name}.po", file.getvalue().rstrip() + b"\n")


def update(language: str) -> None:
    """Add new English passages. An edited one keeps its translation, marked fuzzy."""
    for name, template in templates().items():
        catalogue = read(language, name)
        by_cell = {entry.context: entry for entry in catalogue if entry.context}
        catalogue.update(template, update_creation_date=False)
        for entry in catalogue:  # Babel goes by likeness; a rewritten cell is known by its id
            if (old := by_cell.get(entry.context or "")) and old.id != entry.id and old.string:
                entry.string, entry.previous_id = old.string, [str(old.id)]
                entry.flags.add("fuzzy")
        write(language, name, catalogue)


def faults(language: str) -> Iterator[Fault]:
    """Everything that keeps this edition from being a whole and true copy of the English."""
    for name, template in templates().items():
        stored = {(e.context, str(e.id)): e for e in read(language, name) if e.id}
        wanted = dict.fromkeys((e.context, str(e.id)) for e in template if e.id)
        unused = [key for key in stored if key not in wanted]
        edited = {context for context, _ in unused} & {context for context, _ in wanted} - {
            None
        }
        for context, english in wanted:
            entry = stored.get((context, english))
            if context in edited or (entry and entry.fuzzy):
                problems = ["stale: the English has changed"]
            elif entry is None or not entry.string:
                problems = ["missing"]
            else:
                problems = differences(english, str(entry.string))
            if problems:
                yield Fault(language, name, context, english, "; ".join(problems))
        for context, english in unused:
            if context not in edited:
                yield Fault(language, name, context, english, "no longer in the English")
