"""Everything that a student reads passes through here, so that it can be translated."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

from lecture_lib._arrays import one_of

LANGUAGES = {"en": "English", "pl": "polski", "it": "italiano", "es": "español"}

CATALOGUES = Path(__file__).with_name("locale")
"""A folder for each language: messages.po for the library, and a catalogue for each lesson."""

Owner = str | Path
"""Whose catalogue: a name in CATALOGUES, such as "messages", or a sheet's own folder."""

_language = "en"
_owners: list[Owner] = ["messages"]


def current_language() -> str:
    """The language in which text is shown: English, until `speak` chooses another."""
    return _language


def speak(language: str) -> None:
    """Show text in this language from now on."""
    global _language
    one_of(language, "language", LANGUAGES)
    _language = language


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Use this language within the block."""
    before = _language
    speak(language)
    try:
        yield
    finally:
        speak(before)


def consult(folder: Path) -> None:
    """From now on, also look for translations in the catalogues of this sheet's folder."""
    global _owners
    folder = folder.resolve()
    _owners = [*dict.fromkeys(["messages", folder, *_owners])]


def catalogue_file(language: str, owner: Owner) -> Path:
    """Where a catalogue is stored."""
    if isinstance(owner, Path):
        return owner / f"{language}.po"
    return CATALOGUES / language / f"{owner}.po"


@cache
def translations(language: str, owner: Owner) -> dict[tuple[str | None, str], str]:
    """A catalogue's usable entries, by context and English text. A stale one is left out."""
    path = catalogue_file(language, owner)
    if not path.is_file():
        return {}
    from babel.messages.pofile import read_po  # English has no need of it

    with path.open("rb") as file:
        entries = [entry for entry in read_po(file) if entry.id and entry.string]
    return {(e.context, str(e.id)): str(e.string) for e in entries if not e.fuzzy}


class _SpacedThousands(Formatter):
    """10 000 in place of 10,000, which is ten wherever the comma marks decimals."""

    def format_field(self, value: Any, format_spec: str) -> str:
        text = format(value, format_spec)
        return text.replace(",", "\N{NO-BREAK SPACE}") if "," in format_spec else text


def tr(text: str, /, **values: Any) -> str:
    """`text` in the student's language, with its named placeholders filled in.

    tr("error {E:.3f} after {n} steps", E=0.25, n=10)
    """
    found = (translations(_language, owner).get((None, text)) for owner in _owners)
    translated = next(filter(None, found), text)
    if not values:
        return translated
    formatter = Formatter() if _language == "en" else _SpacedThousands()
    return formatter.vformat(translated, (), values)


class Message:
    """A text that is written now and translated when it is shown, by `str`."""

    def __init__(self, text: str, /, **values: Any) -> None:
        self.text, self.values = text, values

    def __str__(self) -> str:
        return tr(self.text, **self.values)

    def __repr__(self) -> str:
        return f"Message({str(self)!r})"

    def as_data(self) -> dict[str, Any]:
        """The message, still untranslated, as data that JSON can carry."""

        def plain(value: Any) -> Any:
            if isinstance(value, Message):
                return value.as_data()
            return value if isinstance(value, int | float | str) else str(value)

        return {"text": self.text, "values": {k: plain(v) for k, v in self.values.items()}}

    @classmethod
    def from_data(cls, data: Any) -> Any:
        """The reverse of `as_data`. Anything but a message's data is returned as it is."""
        if not isinstance(data, dict):
            return data
        return cls(data["text"], **{k: cls.from_data(v) for k, v in data["values"].items()})
