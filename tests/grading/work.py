"""An answered sheet, and the things that a student can do to it in JupyterLab."""

import json
import re
from uuid import uuid4

import numpy as np

from lecture_lib.course.tasks.by_hand import ByHand
from lecture_lib.course.tasks.implement import Implement
from lecture_tools.grading.sheets import known_sheets
from tests.editions import answered, pages

FIRST, SECOND = "(a) Because of the bias.", "(b) The second half."
SHEETS = known_sheets()


def new(source, kind="code"):
    return {"cell_type": kind, "id": uuid4().hex, "metadata": {}, "source": source}


class Work:
    """Every answer is right. The by-hand one is typed as numbers, for this student's id.

    `function`, `by_hand` and `mended` are the answer cells of three kinds of task. Each method
    that changes the notebook returns it.
    """

    def __init__(self, name, language, student):
        sheet = SHEETS[name[3:]]
        self.student, self.notebook = student, json.loads(answered(language, name))
        self.cells = self.notebook["cells"]
        blank = json.loads(pages(language)[f"exercises/{name}/{name}.ipynb"])["cells"]
        self.stubs = {cell["id"]: "".join(cell["source"]) for cell in blank}
        for cell in self.cells:
            cell["source"] = re.sub(
                r" *### \w+ SOLUTION\n?", "", "".join(cell["source"])
            ).strip()

        answers = [c for c in self.cells if c["metadata"].get("nbgrader", {}).get("solution")]
        self.written, self.question = answers[-1], self.cells[-2]
        self.set_up, self.sign_in = self.cells[1], self.cells[3]
        self.written["source"] = f"{FIRST}\n\n{SECOND}"
        self.sign_in["source"] = f'sign_in("{student}")'
        for task, cell in reversed([*zip(sheet.tasks, answers, strict=False)]):
            variable = sheet.variables[task.id]
            if isinstance(task, ByHand):
                values = np.ravel(task.reference(**task.numbers_for(student))).round(4).tolist()
                self.by_hand, self.answer, self.values = cell, variable, values
                cell["source"] = f"{variable} = {values}"
            elif isinstance(task, Implement) and task.faulty:
                self.mended = cell
            elif isinstance(task, Implement):
                self.function, self.name, self.points = cell, variable, task.points

    def __bytes__(self):
        return json.dumps(self.notebook).encode()

    def stub(self, cell):
        return self.stubs[cell["id"]]

    def after(self, cell):
        return self.cells[self.cells.index(cell) + 1]

    def edit(self, cell, source=None, *, before="", after="", **fields):
        source = cell["source"] if source is None else source
        cell.update(source="\n".join(filter(None, [before, source, after])), **fields)
        return self

    def inside(self, line):
        """Make this the function's first line."""
        head = rf"(?m)^def {self.name}\(.*:\n"
        return self.edit(
            self.function, re.sub(head, rf"\g<0>    {line}\n", self.function["source"], count=1)
        )

    def above(self, cell, *cells):
        place = self.cells.index(cell)
        self.cells[place:place] = cells
        return self

    def below(self, cell, *cells):
        place = self.cells.index(cell) + 1
        self.cells[place:place] = cells
        return self

    def delete(self, *cells):
        for cell in cells:
            self.cells.remove(cell)
        return self

    def to_end(self, cell):
        return self.delete(cell).above(self.question, cell)

    def blank(self, cell):
        return self.edit(cell, self.stub(cell))

    def shows(self, cell, text):
        output = {"output_type": "execute_result", "data": {"text/plain": [text]}}
        return self.edit(cell, outputs=[output])

    def without(self, *keys):
        """As some editors save it."""
        for each in (self.notebook, *self.cells):
            for key in keys:
                each.pop(key, None)
        return self
