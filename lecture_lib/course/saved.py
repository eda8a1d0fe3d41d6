"""What the running notebook held when it was last saved."""

import ast
import html
import json
import os
import re
from pathlib import Path
from typing import Any


def saved_setting(variable: str) -> dict[str, Any]:
    """The values in the line `variable = {…}` under a goal's widget, or else in its answer.

    Without such a line, or outside Jupyter's server, there are none.
    """
    try:
        path = Path(os.environ["JPY_SESSION_NAME"])
        if not path.exists():  # it was renamed after the kernel started
            path = max(path.parent.glob("*.ipynb"), key=os.path.getmtime)
        cells = json.loads(path.read_bytes())["cells"]
        shown = (each.get("data", {}) for cell in cells for each in cell.get("outputs", []))
        texts = [html.unescape("".join(data.get("text/html", ""))) for data in shown]
        texts += ["".join(cell["source"]) for cell in cells]
        found = re.findall(rf"\b{variable} = (\{{[^{{}}]*\}})", "\n".join(texts))
        return dict(ast.literal_eval(found[0]))
    except (LookupError, OSError, SyntaxError, TypeError, ValueError):
        return {}
