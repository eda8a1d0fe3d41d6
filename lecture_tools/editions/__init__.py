"""The course in each language, made on demand from the English pages and the catalogues."""

from functools import partial
from pathlib import Path

from lecture_lib._files import course_root
from lecture_lib.language import speaking, translations
from lecture_tools.editions.pages import translated_page

_PAGES = ("notebooks/*.ipynb", "exercises/*/*.ipynb", "docs/notation.md", "docs/glossary.md")


def english_pages() -> dict[str, Path]:
    """The files that belong in a workspace, by their place in it."""
    root = course_root()
    found = (path for pattern in _PAGES for path in sorted(root.glob(pattern)))
    names = {path.relative_to(root).as_posix(): path for path in found}
    return {name: path for name, path in names.items() if "/." not in name}


def catalogue_of(page: str) -> str:
    """The name of a page's catalogue, such as notebooks/03_softmax or exercises/03_softmax."""
    return f"{page.partition('/')[0]}/{Path(page).stem}"


def edition(language: str) -> dict[str, bytes]:
    """The content of every page. A passage with no up-to-date translation stays English."""
    if language == "en":
        return {name: path.read_bytes() for name, path in english_pages().items()}

    def look_up(page: str, context: str | None, text: str) -> str:
        return translations(language, catalogue_of(page)).get((context, text), text)

    with speaking(language):
        return {
            name: translated_page(path, partial(look_up, name)).encode()
            for name, path in english_pages().items()
        }
