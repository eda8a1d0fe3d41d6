"""Turn a table into the inputs X and targets y of a model."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from lecture_lib._arrays import Array, fits_in_memory
from lecture_lib.datasets.tables.table import Table
from lecture_lib.language import Message, tr

MOST_LABELS = 50


@dataclass(frozen=True, repr=False)
class Encoding:
    """How each column becomes numbers. Fit it on the training rows, then use it on any rows.

    A text column becomes one 0/1 input for each label. A gap among numbers becomes the median,
    and a further 0/1 input marks where that was done. A date becomes a count of days.
    """

    target: str
    medians: Mapping[str, float]
    flagged: tuple[str, ...]
    labels: Mapping[str, tuple[str, ...]]
    notes: tuple[Message, ...]

    @classmethod
    def fit(cls, table: Table, target: str, inputs: Iterable[str] | None = None) -> Self:
        """Predict `target` from the columns `inputs`, by default all the others."""
        target = table.column_name(target)
        names = [
            *dict.fromkeys(map(table.column_name, table.columns if inputs is None else inputs))
        ]
        notes, unknown = [], table.gaps(target)
        if unknown.all():
            raise ValueError(f"The target {target!r} has no values.")
        if unknown.any():
            notes.append(
                Message(
                    "Rows left out for having no target: {count}.", count=int(unknown.sum())
                )
            )
        table = table.take(~unknown)

        medians, flagged, labels = {}, [], {}
        for name in (name for name in names if name != target):
            gaps = table.gaps(name)
            present = _in_days(table[name])[~gaps]
            counts = Counter(present)
            if len(counts) + gaps.any() < 2:
                notes.append(Message("“{name}” is left out: it never varies.", name=name))
            elif present.dtype.kind == "f":
                medians[name] = float(np.median(present))
                if gaps.any():
                    flagged.append(name)
                    notes.append(
                        Message(
                            "Gaps in “{name}” ({count}) are filled with its median, "
                            "{median:g}, and flagged.",
                            name=name,
                            count=int(gaps.sum()),
                            median=medians[name],
                        )
                    )
            elif len(counts) > MOST_LABELS or len(counts) > max(10, len(present) / 2):
                notes.append(
                    Message("“{name}” is left out: too many different labels.", name=name)
                )
            else:
                labels[name] = tuple(sorted(counts))
                notes.append(Message("“{name}” gives one input for each label.", name=name))
        if not medians and not labels:
            raise ValueError(
                f"No column is left to predict {target!r} from. {' '.join(map(str, notes))}"
            )
        return cls(target, medians, tuple(flagged), labels, tuple(notes))

    @property
    def names(self) -> list[str]:
        """What each column of X means."""
        one_hot = [
            f"{name} = {label}" for name, labels in self.labels.items() for label in labels
        ]
        return [*self.medians, *(f"{name} = ?" for name in self.flagged), *one_hot]

    def inputs(self, table: Table) -> Array:
        """X for every row. A gap or a new label in a text column sets none of its inputs."""
        fits_in_memory(
            16 * len(table) * len(self.names), "The inputs", "Use fewer text columns."
        )
        for name in self.medians:
            if table[name].dtype.kind not in "fM":
                raise ValueError(
                    f"Column {name!r} held numbers before, but text in this table."
                )
        for name in self.labels:
            if table.is_numeric(name) and not table.gaps(name).all():
                raise ValueError(
                    f"Column {name!r} held text before, but numbers in this table. Read it with "
                    f"text=[{name!r}]."
                )
        columns = [
            np.where(table.gaps(n), median, _in_days(table[n]))
            for n, median in self.medians.items()
        ]
        columns += [table.gaps(name) for name in self.flagged]
        for name, labels in self.labels.items():
            key = str.casefold if len({*map(str.casefold, labels)}) == len(labels) else str
            found = np.array([key(str(label)) for label in table[name]], dtype=object)
            columns += [found == key(label) for label in labels]
        return np.column_stack(columns).astype(float)

    def __call__(self, table: Table) -> tuple[Array, Array]:
        """X and y for the rows that have a target. A text target stays text."""
        table = table.take(~table.gaps(self.target))
        y = table[self.target]
        return self.inputs(table), y if table.is_numeric(self.target) else y.astype(str)

    def __repr__(self) -> str:
        first = tr(
            "Target: {target}. Inputs: {count}.", target=self.target, count=len(self.names)
        )
        return "\n".join([first, *map(str, self.notes)])


def _in_days(column: Array) -> Array:
    is_dates = column.dtype.kind == "M"
    return (column - np.datetime64("1970")) / np.timedelta64(1, "D") if is_dates else column
