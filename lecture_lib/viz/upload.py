"""A form for opening a table of one's own, and saying what its columns are for."""

from collections.abc import Iterable
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import ipywidgets as widgets

from lecture_lib.datasets import Table, read_table
from lecture_lib.datasets.tables.cells import Source
from lecture_lib.language import tr
from lecture_lib.viz.style import MODEL

ACCEPTED = ".csv,.tsv,.txt,.dat,.xlsx,.xls,.ods"


class Settings(NamedTuple):
    """What the form says. `source` is the path, or None for an upload."""

    source: Path | None
    target: str
    left_out: tuple[str, ...]
    together: tuple[str, ...]
    """Rows that agree in all these columns must not be parted by a split."""


class TableUpload:
    """Shows the table at `path` until another is uploaded. Read `table`, `settings`, `inputs`.

    The target is the last column unless it is named. The `options` go to `read_table`, for
    uploads too. A file that cannot be read is reported in the form, and asking for its table
    raises that error: an earlier table never stands in for it.
    """

    def __init__(
        self,
        path: str | PathLike[str] | None = None,
        *,
        target: str | None = None,
        together: Iterable[str] = (),
        **options: Any,
    ) -> None:
        self._options, self._path = options, None if path is None else Path(path)
        self._table: Table | None = None
        self.text = tr("No table has been opened yet.")
        self.button = widgets.FileUpload(accept=ACCEPTED, description=tr("Upload"))
        self.target = widgets.Dropdown()
        self.left_out, self.together = (widgets.SelectMultiple(rows=9) for _ in range(2))
        self.report = widgets.HTML()
        self._say(self.text)
        if self._path is not None:
            self._open(self._path, self._path.name)
        if self._table is not None:
            name = self._table.column_name
            self.target.value = name(target) if target else self.target.value
            self.together.value = tuple(map(name, together))
        self.button.observe(self._on_upload, "value")
        columns = [
            (tr("Target"), self.target),
            (tr("Leave out"), self.left_out),
            (tr("Group rows by"), self.together),
        ]
        for _, widget in columns:
            widget.layout.width = "19em"
        choices = [widgets.VBox([widgets.Label(label), widget]) for label, widget in columns]
        row = widgets.HBox(choices, layout={"flex_flow": "row wrap"})
        self.box = widgets.VBox([self.button, row, self.report])

    @property
    def table(self) -> Table:
        if self._table is None:
            raise ValueError(self.text)
        return self._table

    @property
    def settings(self) -> Settings:
        target = self.table.column_name(self.target.value)
        return Settings(self._path, target, self.left_out.value, self.together.value)

    @property
    def inputs(self) -> list[str]:
        """The columns that are neither the target, nor left out, nor the groups' names.

        If one text column makes the groups, no held-out row has a label seen in training.
        """
        unused, together = {self.target.value, *self.left_out.value}, self.together.value
        if len(together) == 1 and not self.table.is_numeric(together[0]):
            unused.update(together)
        return [name for name in self.table.columns if name not in unused]

    def _on_upload(self, change: Any) -> None:
        if change.new:
            self._path = None
            self._open(change.new[0].content, change.new[0].name)

    def _open(self, source: Source, name: str) -> None:
        try:
            self._table = read_table(source, **self._options)
        except Exception as error:  # raised from a callback, it would only reach the log
            self._table = None
            self._say(
                tr("{name} could not be read. {problem}", name=name, problem=error), MODEL
            )
        else:
            self._say(f"{name}\n{self._table}")
        columns = [] if self._table is None else self._table.columns
        self.left_out.value = self.together.value = ()
        self.target.options = self.left_out.options = self.together.options = columns
        self.target.value = columns[-1] if columns else None

    def _say(self, text: str, colour: str = "inherit") -> None:
        self.text = text
        style = f"line-height: 1.4; white-space: pre-wrap; color: {colour}"
        self.report.value = f'<pre style="{style}">{escape(text)}</pre>'

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        """The live form, and its report for readers who have no kernel."""
        notice = tr("Run this cell to get the upload button.")
        return {**self.box._repr_mimebundle_(), "text/plain": f"{notice}\n\n{self.text}"}
