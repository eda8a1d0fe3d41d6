"""Keep the gettext catalogues in step with the English text."""

import ast
import io
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from textwrap import shorten

import jinja2
from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po
from jinja2.ext import extract_from_ast

from lecture_lib._files import course_root, write_whole
from lecture_lib.course.checks import tasks_files
from lecture_lib.language import LANGUAGES, Message, Owner, catalogue_file
from lecture_tools.editions import english_pages, owner_of
from lecture_tools.editions.code import messages, task_texts
from lecture_tools.editions.matching import differences
from lecture_tools.editions.pages import translated_page
from lecture_tools.saving import UserError

TRANSLATED = [language for language in LANGUAGES if language != "en"]

STILL_IN_RECORDS = (Message("Code cell {n}: {reason}."), Message("too much output"))
"""The grader no longer writes these, but feedback from stored records shows them."""

_ROOT = Path(__file__).parents[2]
_SOURCES = ("lecture_lib/**/*.py", "lecture_tools/**/*.py", "lecture_tools/**/*.html")


@dataclass(frozen=True)
class Fault:
    """An entry that is missing, stale, unused or does not match its English."""

    file: Path
    context: str | None
    english: str
    problem: str

    def __str__(self) -> str:
        entry = self.context or repr(shorten(self.english, 60, placeholder="…"))
        file = self.file.relative_to(_ROOT) if _ROOT in self.file.parents else self.file
        return f"{file.as_posix()}: {entry}: {self.problem}"


def templates(private: Path | None = None) -> dict[Owner, Catalog]:
    """Today's English text, as untranslated catalogues: of the library, the pages and the sheets."""
    found: dict[Owner, Catalog] = defaultdict(Catalog)
    for path in [] if private else sorted(p for each in _SOURCES for p in _ROOT.glob(each)):
        _add_messages(found["messages"], path, path.relative_to(_ROOT).as_posix())
    for path in english_pages(private).values():
        _add_passages(found[owner_of(path)], path)
    for path in tasks_files(private or course_root()).values():
        _add_messages(found[path.parent], path, path.name)
    return found


def _add_messages(template: Catalog, path: Path, place: str) -> None:
    source = path.read_text("utf-8")
    if path.suffix == ".py":
        texts_of = task_texts if path.name.endswith("_tasks.py") else messages
        found = [(text.lineno, text.value) for text in texts_of(ast.parse(source))]
    else:
        calls = extract_from_ast(jinja2.Environment().parse(source), ["tr"], False)
        found = [(line, texts[0]) for line, _, texts in calls if texts]
    for line, text in sorted(found):
        template.add(str(text), locations=[(place, line)])


def _add_passages(template: Catalog, path: Path) -> None:
    def note(context: str | None, text: str) -> str:
        template.add(text, context=context)
        return text

    translated_page(path, note)


def read(language: str, owner: Owner) -> Catalog:
    """A catalogue as it is stored, or an empty one."""
    path = catalogue_file(language, owner)
    if not path.exists():
        return Catalog(
            language,
            header_comment=f"# {Path(owner).name}, model-translated from English.",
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


def write(language: str, owner: Owner, catalogue: Catalog) -> None:
    """Store a catalogue, one line of text to a line, so that a change makes a small diff."""
    for entry in catalogue:
        entry.flags &= {"fuzzy"}  # Babel takes "5% of" and "$w_{ij}$" for format strings
    catalogue.revision_date = catalogue.creation_date
    file = io.BytesIO()
    write_po(
        file, catalogue, 0, ignore_obsolete=True, include_previous=True, include_lineno=False
    )
    write_whole(catalogue_file(language, owner), file.getvalue().rstrip() + b"\n")


def update(language: str, private: Path | None = None) -> None:
    """Add new English passages. An edited one keeps its translation, marked fuzzy."""
    for owner, template in templates(private).items():
        catalogue = read(language, owner)
        by_cell = {entry.context: entry for entry in catalogue if entry.context}
        catalogue.update(template, update_creation_date=False)
        for entry in catalogue:  # Babel goes by likeness; a rewritten cell is known by its id
            if (old := by_cell.get(entry.context or "")) and old.id != entry.id and old.string:
                entry.string, entry.previous_id = old.string, [str(old.id)]
                entry.flags.add("fuzzy")
        write(language, owner, catalogue)


def faults(language: str, private: Path | None = None) -> Iterator[Fault]:
    """Everything that keeps this edition from being a whole and true copy of the English."""
    for owner, template in templates(private).items():
        file = catalogue_file(language, owner)
        stored = {(e.context, str(e.id)): e for e in read(language, owner) if e.id}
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
                yield Fault(file, context, english, "; ".join(problems))
        for context, english in unused:
            if context not in edited:
                yield Fault(file, context, english, "no longer in the English")
