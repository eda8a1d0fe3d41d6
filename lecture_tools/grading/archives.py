"""List the files of a folder or a zip, and of the zips inside it. They are only ever read."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path, PureWindowsPath
from unicodedata import normalize

from lecture_tools.saving import UserError

MOST_BYTES_IN_ALL, MOST_FILES = 4 * 2**30, 100_000
MOST_BYTES_IN_INNER_ZIP, MOST_FILES_IN_INNER_ZIP = 256 * 2**20, 2_000

_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


@dataclass(frozen=True)
class File:
    name: str
    size: int
    read: Callable[[], bytes]


Entry = tuple[tuple[str, ...], File | None]
"""The parts of a path, and the file there; None for a folder."""


@contextmanager
def listing(path: Path) -> Iterator[list[Entry]]:
    """Everything that is not hidden. A zip inside appears as a folder, without its ending."""
    with ExitStack() as stack:
        if not path.exists():
            raise UserError(f"{path} does not exist.")
        if path.is_dir():
            entries = _in_folder(path)
        else:
            try:
                archive = stack.enter_context(zipfile.ZipFile(path, metadata_encoding="utf-8"))
                entries = _in_zip(lambda: archive, MOST_BYTES_IN_ALL, MOST_FILES)
            except _DAMAGED as error:
                raise UserError(
                    f"{path} is refused as a zip: {error}. Give Moodle's or Canvas's own "
                    "archive, or a folder with one subfolder for each student."
                ) from None
        yield [each for entry in _visible(entries) for each in _opened(*entry)]


def _in_folder(folder: Path) -> list[Entry]:
    entries: list[Entry] = []
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if path.is_dir():
            entries.append((parts, None))
        elif path.is_file() and not path.is_symlink():  # a link could point at a solution
            entries.append((parts, File(path.name, path.stat().st_size, path.read_bytes)))
    return entries


def _in_zip(archive: Callable[[], zipfile.ZipFile], most_bytes: int, most: int) -> list[Entry]:
    def read(member: zipfile.ZipInfo) -> bytes:
        try:
            with archive().open(member) as file:
                return file.read(member.file_size)
        except _DAMAGED as error:
            raise OSError(error) from None

    members = archive().infolist()
    if len(members) > most or sum(each.file_size for each in members) > most_bytes:
        raise ValueError(f"it holds more than {most_bytes // 2**20:,} MiB or {most:,} files")
    entries: list[Entry] = []
    for member in members:
        place = PureWindowsPath(member.filename)  # which knows both kinds of slash
        if place.anchor or ".." in place.parts:
            raise ValueError(f"the path {member.filename!r} leaves its folder")
        file = File(place.name, member.file_size, partial(read, member))
        entries.append((place.parts, None if member.is_dir() else file))
    return entries


def _visible(entries: list[Entry]) -> list[Entry]:
    return [
        (tuple(normalize("NFC", part) for part in parts), file)
        for parts, file in entries
        if parts and not any(part.startswith(".") or part == "__MACOSX" for part in parts)
    ]


def _opened(parts: tuple[str, ...], file: File | None) -> list[Entry]:
    """What the entry holds, if it is a zip that can be opened; or else the entry itself."""
    if file and file.name.lower().endswith(".zip") and file.size <= MOST_BYTES_IN_INNER_ZIP:
        with suppress(OSError, *_DAMAGED):
            limits = MOST_BYTES_IN_INNER_ZIP, MOST_FILES_IN_INNER_ZIP
            inside = _visible(_in_zip(partial(_as_zip, file), *limits))
            folder = (*parts[:-1], parts[-1][:-4])
            named = [(p, f and replace(f, name=f"{file.name}/{f.name}")) for p, f in inside]
            return [(folder, None), *(((*folder, *path), each) for path, each in named)]
    return [(parts, file)]


@lru_cache(maxsize=1)
def _as_zip(file: File) -> zipfile.ZipFile:
    return zipfile.ZipFile(io.BytesIO(file.read()))
