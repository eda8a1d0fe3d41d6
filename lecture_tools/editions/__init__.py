"""The course in each language, made on demand from the English pages and the catalogues."""

from functools import partial
from pathlib import Path

from lecture_lib._files import course_root
from lecture_lib.language import Owner, speaking, translations
from lecture_tools.editions.pages import translated_page

_SHEETS = "exercises/*/*.ipynb"
_PAGES = ("notebooks/*.ipynb", _SHEETS, "docs/notation.md", "docs/glossary.md")


def english_pages(private: Path | None = None) -> dict[str, Path]:
    """The files that belong in a workspace, by their place in it; or an instructor's sheets."""
    root, patterns = (private, [_SHEETS]) if private else (course_root(), _PAGES)
    found = (path for pattern in patterns for path in sorted(root.glob(pattern)))
    names = {path.relative_to(root).as_posix(): path for path in found}
    return {name: path for name, path in names.items() if "/." not in name}


def folder_of(sheet: Path) -> Path:
    """The folder in solutions/ of a notebook, solved or blank."""
    return sheet.parents[2] / "solutions" / sheet.parent.name


def owner_of(page: Path) -> Owner:
    """Whose catalogue translates a page: a sheet's folder, or a name such as docs/notation."""
    if page.parent.name not in ("notebooks", "docs"):
        return folder_of(page)
    return f"{page.parent.name}/{page.stem}"


def edition(language: str, private: Path | None = None) -> dict[str, bytes]:
    """The content of every page. A passage with no up-to-date translation stays English."""
    pages = english_pages(private)
    if language == "en":
        return {name: path.read_bytes() for name, path in pages.items()}

    def look_up(page: Path, context: str | None, text: str) -> str:
        return translations(language, owner_of(page)).get((context, text), text)

    with speaking(language):
        return {
            name: translated_page(path, partial(look_up, path)).encode()
            for name, path in pages.items()
        }
