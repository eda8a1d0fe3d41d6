"""Decide what each file that is handed in changes in the gradebook."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from lecture_lib.language import Message
from lecture_tools.grading.gradebook import Gradebook
from lecture_tools.grading.handed_in import Notebook, Problem
from lecture_tools.grading.record import Record
from lecture_tools.grading.students import Student, namesakes, owner_of

Item = Notebook | Problem
NOT_HANDED_IN = Message("sheet not handed in")


@dataclass(frozen=True, eq=False)
class Arrival:
    """What a student has handed in for one sheet, and the records that it would replace."""

    student: Student
    item: Item
    by_name: bool
    earlier: tuple[Record, ...]
    was_replaced: bool
    """Has this very file been in the gradebook before, and given way to another?"""

    @property
    def same_file(self) -> Record | None:
        """The record that is about this file already."""
        return next((record for record in self.earlier if _is_of(record, self.item)), None)

    @property
    def gives_way(self) -> bool:
        """An old archive undoes neither a repair nor a file that the instructor has added."""
        if self.same_file or not self.earlier:
            return False
        if not self.item.file:
            return any(record.sheet or not self.item.sheet for record in self.earlier)
        added_by_hand = not self.by_name and any(record.by_name for record in self.earlier)
        return self.was_replaced and (added_by_hand or isinstance(self.item, Problem))

    def store(self, record: Record, book: Gradebook) -> None:
        succession = list(dict.fromkeys(self._succession(record)))
        record = replace(
            record, student=self.student, by_name=self.by_name, succession=succession
        )
        book.put(record, *self.earlier)

    def _succession(self, new: Record) -> Iterator[str]:
        if old := self.same_file:
            yield from old.succession
            before, now = (sum(mark.points for mark in each.marks) for each in (old, new))
            if old.marks and before != now:
                yield f"Graded again: the same file had {before:g} points, and now has {now:g}."
            return
        if self.was_replaced:
            yield "This file had been replaced by another, and is back. Is the archive the latest?"
        for old in self.earlier:
            if old.student.name != new.student.name and old.marks:
                yield f"It replaces a file that came under the name {old.student.name}."


def usual_sheet(handed_in: dict[Student, list[Item]], records: list[Record]) -> str:
    """The one sheet that most of the class has handed in, if there is one."""
    pairs = {(student.key, item.sheet) for student, own in handed_in.items() for item in own}
    pairs |= {(record.student.key, record.sheet) for record in records}
    pairs = {(student, sheet) for student, sheet in pairs if sheet}
    counts = Counter(sheet for _, sheet in pairs)
    common = [sheet for sheet, count in counts.items() if 2 * count > len(dict(pairs))]
    return common[0] if len(common) == 1 else ""


def for_sheet(items: list[Item], sheet: str, only: bool) -> list[Item]:
    """A damaged file may well be the sheet that is due. With `only`, other sheets are dropped."""
    items = [item if item.sheet else replace(item, sheet=sheet) for item in items]
    own = [item for item in items if item.sheet == sheet]
    return (own or [Problem(sheet=sheet, reason=NOT_HANDED_IN)]) if only else items


def arrivals(
    handed_in: dict[Student, list[Item]], listed: Iterable[Student], book: Gradebook
) -> list[Arrival]:
    """One for each student and sheet. `listed` are the students of the platform's worksheet."""
    records = book.records
    known = [*listed, *(record.student for record in records), *handed_in]
    owners = {
        folder: folder if folder.platform else owner_of(folder, known) for folder in handed_in
    }
    found: dict[tuple[str, str], Arrival] = {}
    # A plain folder comes last and so prevails: the instructor has put it there.
    for folder in sorted(handed_in, key=lambda folder: not folder.platform):
        student = owners[folder]
        own = [r for r in records if _is_about(r, student, known)]
        for item in handed_in[folder]:
            earlier = tuple(r for r in own if r.sheet in (item.sheet, ""))
            back = any(r.student.key == student.key and _is_of(r, item) for r in book.replaced)
            key = student.key, item.sheet
            if key not in found or isinstance(item, Notebook):
                found[key] = Arrival(student, item, student != folder, earlier, back)
    return list(found.values())


def _is_of(record: Record, item: Item) -> bool:
    """Is the record about this file? One that could not be read is known only by its name."""
    if record.sha256:
        return record.sha256 == item.sha256
    return isinstance(item, Problem) and record.file == item.file


def _is_about(record: Record, student: Student, known: list[Student]) -> bool:
    """A record that was made before the student's id was known is hers if only she fits it."""
    if record.student.key == student.key:
        return True
    if record.student.participant or not student.participant:
        return False
    return student.is_called(record.student.name) and len(namesakes(record.student, known)) == 1
