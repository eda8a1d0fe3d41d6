"""Everything that stands between a row of a table and its prediction."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from lecture_lib._arrays import Array
from lecture_lib.datasets import Encoding, Table, read_table
from lecture_lib.datasets.tables.cells import Source
from lecture_lib.datasets.tables.encoding import listed
from lecture_lib.datasets.tables.numbers import UnsettledError
from lecture_lib.language import Message, tr
from lecture_lib.tabular.predictions import Predictions
from lecture_lib.validation import Scaler


def as_label(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:.15g}"


@dataclass(frozen=True, repr=False, eq=False)
class Predictor:
    """An encoding, a scaling and a model. Call it on a `Table`, or `predict` for a file."""

    encoding: Encoding
    scaler: Scaler
    model: Callable[[Array], Array]
    units: Scaler | None
    """The scaling of the target, if that is a quantity."""
    classes: Array | None
    trained_on: str
    found: Mapping[str, Any]
    """How the training table was read."""

    def outputs(self, table: Table, *, warn: bool = False) -> Array:
        """Quantities in their own units, or a column of probabilities for each of `classes`."""
        Y = self.model(self.scaler(self.encoding.inputs(table, warn=warn)))
        return self.units.undo(Y) if self.units else Y

    def __call__(self, table: Table, *, warn: bool = True) -> Array:
        """A number for each row, or its likeliest label. It warns of the encoding's `doubts`."""
        Y = self.outputs(table, warn=warn)
        return Y if self.classes is None else self.classes[Y.argmax(axis=1)]

    def predict(self, path: Source, *, warn: bool = True, **options: Any) -> Predictions:
        """Predictions for a file of new rows. The `options` go to `read_table`."""
        table = self.read(path, **options)
        Y, doubts = self.outputs(table), self.encoding.doubts(table)
        heading = tr("predicted {target}", target=self.encoding.target)
        if self.classes is None:  # to five digits of the spread, in any unit
            spread = self.units.scale if self.units else 0
            columns = {heading: Y.round(4 - int(np.log10(spread or 1) // 1)) + 0.0}
        else:
            columns = {heading: self.classes[Y.argmax(axis=1)]}
            for label, p in zip(self.classes, Y.T.round(4), strict=True):
                columns[f"P({as_label(label)})"] = p
        if doubts and warn:
            warnings.warn("\n".join(listed(doubts)), stacklevel=2)
        is_path = isinstance(path, str | PathLike)
        content = Path(path).expanduser().read_bytes() if is_path else bytes(path)  # type: ignore[arg-type]
        return Predictions(table, columns, doubts, content)

    def read(self, path: Source, **options: Any) -> Table:
        """New rows, with each input read as the kind of column that it was in training.

        If the file leaves its decimal mark or its order of day and month in doubt, and has the
        separator of the training file, it is taken to be written like that file.
        """
        encoding, given = (
            self.encoding,
            {k: v for k, v in options.items() if v not in (None, ())},
        )
        given = {"missing": self.found.get("missing", ())} | given
        words = read_table(path, text=True, **given)
        encoding.require_columns(words)
        inputs = {words.column_name(name): name for name in encoding.columns}
        given["verbatim"] = [c for c, name in inputs.items() if name in encoding.labels]
        given["numbers"] = [
            c for c, name in inputs.items() if name not in {*encoding.labels, *encoding.cycles}
        ]
        alike = words.found["separator"] == self.found.get("separator")
        known = {k: self.found.get(k) for k in ("decimal", "day_first") if alike}
        known = {k: v for k, v in known.items() if v is not None and k not in given}
        notes: list[Message] = []
        while True:
            try:
                table = read_table(path, **given)
                break
            except ValueError as error:
                if "text" not in given:  # a column that the model ignores must not stop it
                    given["text"] = [c for c in words.columns if c not in inputs]
                elif isinstance(error, UnsettledError) and (option := error.option) in known:
                    given[option] = known.pop(option)
                    choice = f"{option}={given[option]!r}"
                    notes.append(Message("As in training: {choice}.", choice=choice))
                else:
                    raise
        found = {**table.found, "decimal": table.found["decimal"] or known.get("decimal")}
        return replace(table, notes=(*table.notes, *notes), found=found)

    def __repr__(self) -> str:
        return tr(
            "Predicts “{target}” from {columns}. Trained on: {file}",
            target=self.encoding.target,
            columns=", ".join(self.encoding.columns),
            file=self.trained_on or tr("Table"),
        )
