"""What each sheet's file NAME_answers.py says about its tasks, by their names.

ANSWERS     a right answer that is written differently from the solution
EQUIVALENT  the mutants that must keep full marks, each with its reason. They equal the solution on
            every input that the sheet allows or, where the reason begins with "Open", on every
            input whose result the sheet settles.
"""

import runpy

from lecture_lib.course.checks import tasks_files
from tests import ROOT

SHEETS = tasks_files(ROOT)
ANSWERS, EQUIVALENT = {}, {}

for sheet, path in SHEETS.items():
    names = runpy.run_path(str(path.with_name(f"{sheet}_answers.py")))
    ANSWERS |= {f"{sheet}.{name}": each for name, each in names["ANSWERS"].items()}
    EQUIVALENT |= {
        f"{sheet}.{name}": each for name, each in names.get("EQUIVALENT", {}).items()
    }
