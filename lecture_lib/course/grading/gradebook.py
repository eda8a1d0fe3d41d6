"""The output folder: its secret seed, its records, and the reports that it has written."""

import json
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lecture_lib.course.grading.record import Record
from lecture_lib.course.saving import UserError, digest, set_aside, write_whole

FORMAT = 1


class Gradebook:
    """Each record is saved as soon as it is made, so an interrupted run loses nothing."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._store = folder / "records"
        self._seed_file = self._store / "secret-seed.json"
        self._written_file = self._store / "reports.json"
        paths = sorted(self._store.glob("marks/*.json"))
        if not self._seed_file.exists():
            if paths:
                raise UserError(
                    f"{self._seed_file} is missing. Restore it, or use a new --out."
                )
            self._store.mkdir(mode=0o700, parents=True, exist_ok=True)
            _save(self._seed_file, {"format": FORMAT, "seed": secrets.token_hex(16)})
        state = _load(self._seed_file)
        if state["format"] > FORMAT:
            raise UserError(f"{folder} was made by a newer lecture-lib. Update yours.")
        self.secret = int(state["seed"], 16)
        self._records = {path: Record.from_data(_load(path)) for path in paths}
        replaced = self._store.glob("replaced/*.json")
        self._replaced = {_version(Record.from_data(_load(path))) for path in replaced}

    @property
    def records(self) -> list[Record]:
        return sorted(self._records.values(), key=lambda r: (r.student, r.sheet, r.file))

    def is_outdated(self, record: Record) -> bool:
        """Has a later submission taken the place of the one that this record is about?"""
        version = _version(record)
        return version in self._replaced and version not in map(
            _version, self._records.values()
        )

    def put(self, record: Record) -> None:
        """Store a record. The one that it replaces is kept, for appeals."""
        key = ascii(
            (record.student.name, record.student.participant, record.sheet or record.file)
        )
        path = self._store / "marks" / f"{digest(key.encode())[:20]}.json"
        if path in self._records and _load(path) != json.loads(json.dumps(record.as_data())):
            self.retire(self._records[path])
        _save(path, record.as_data())
        self._records[path] = record

    def retire(self, record: Record) -> None:
        """Take a record out of the reports."""
        path = next(path for path, each in self._records.items() if each is record)
        target = self._store / "replaced" / path.name
        target.parent.mkdir(exist_ok=True)
        if target.exists():
            set_aside(target)
        path.rename(target)
        del self._records[path]

    def publish(self, reports: Mapping[str, bytes]) -> list[Path]:
        """Write the reports. Any that the instructor has edited are set aside, and returned."""
        written = _load(self._written_file) if self._written_file.exists() else {}
        kept = []
        for name in sorted({*written, *reports}):
            path = self.folder / name
            ours = written.get(name), digest(reports.get(name, b""))
            if path.exists() and digest(path.read_bytes()) not in ours:
                kept.append(set_aside(path))
            if name in reports:
                write_whole(path, reports[name])
            else:
                path.unlink(missing_ok=True)
        _save(self._written_file, {name: digest(content) for name, content in reports.items()})
        return kept


def _version(record: Record) -> tuple[object, ...]:
    return record.student, record.sheet, record.sha256 or record.file


def _save(path: Path, data: Any) -> None:
    write_whole(path, json.dumps(data, indent=1).encode())


def _load(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError:
        raise UserError(f"{path} is damaged. Restore it from a copy, or delete it.") from None
