"""Read a lesson's quiz from its notebook."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from lecture_lib._files import course_root
from lecture_lib.language import current_language, translations
from lecture_tools.editions import owner_of

_QUESTION = re.compile(r"(?m)^\*\*\d+\. (.+)\*\*$")
FOLDED = re.compile(r"(?s)<summary>(.*?)</summary>(.*?)</details>")
"""An option or a question in a lesson, and what a click on it reveals."""


@dataclass(frozen=True)
class Quiz:
    """One question of a quiz. Each option is its text, its explanation, and whether it is right."""

    lesson: str
    id: str
    text: str
    options: list[tuple[str, str, bool]]
    translated: bool


def quizzes(lesson: int) -> Iterator[Quiz]:
    """The lesson's quiz in the current language. The English says which option is right."""
    (path,) = course_root().glob(f"notebooks/{lesson:02}_*.ipynb")
    catalogue = translations(current_language(), owner_of(path))
    for cell in json.loads(path.read_text("utf-8"))["cells"]:
        if not cell["id"].startswith("quiz"):
            continue
        english = "".join(cell["source"])
        right = [why.startswith("Yes") for _, why in FOLDED.findall(english)]
        source = catalogue.get((cell["id"], english), english)
        if not _QUESTION.search(source) or len(FOLDED.findall(source)) != len(right):
            source = english  # the translation has lost the form
        options = [(*o, r) for o, r in zip(FOLDED.findall(source), right, strict=True)]
        yield Quiz(
            path.stem, cell["id"], _QUESTION.findall(source)[0], options, source != english
        )
