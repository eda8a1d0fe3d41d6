"""Everything that is written for people to read, by file name."""

import base64
import io
import re
from collections import Counter, defaultdict
from textwrap import fill
from typing import Any

import jinja2
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lecture_lib.course.grading import spreadsheets
from lecture_lib.course.grading.scores import Score
from lecture_lib.course.grading.sheets import Sheet
from lecture_lib.course.saving import digest
from lecture_lib.course.tasks.by_hand import canonical_id
from lecture_lib.language import Message, speaking, tr
from lecture_lib.viz.style import MODEL

_PAGES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__, "pages"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_PAGES.globals["tr"] = tr
_PAGES.filters |= {"said": Message.from_data, "g": lambda x: "–" if x is None else f"{x:g}"}


def reports(scores: list[Score], sheets: dict[str, Sheet]) -> dict[str, bytes]:
    """Feedback is in each student's language; what the instructor reads is in English."""
    by_sheet, by_student = defaultdict(list), defaultdict(list)
    for score in scores:
        by_sheet[score.record.sheet].append(score)
        by_student[score.name].append(score)
    by_sheet.pop("", None)
    pages = _feedback_files(list(by_student))

    files = {}
    for name, own in by_student.items():
        language = next((s.record.language for s in own if s.record.marks), "en")
        with speaking(language):
            files[pages[name]] = _page("feedback", name=name, scores=own, language=language)
    with speaking("en"):
        files["grades.csv"] = spreadsheets.grades(scores)
        files["tasks.csv"] = spreadsheets.tasks(scores)
        rubrics = {sheet: sheets[sheet].rubric if sheet in sheets else "" for sheet in by_sheet}
        files["written.html"] = _page("written", by_sheet=by_sheet, rubrics=rubrics)
        files["summary.html"] = _page(
            "summary",
            scores=scores,
            pages=pages,
            repeated=_repeated_ids(scores),
            sheets={sheet: _statistics(own) for sheet, own in by_sheet.items()},
        )
    for sheet, own in by_sheet.items():
        if known := [score for score in own if score.record.student.participant]:
            files[f"moodle-{sheet}.csv"] = spreadsheets.moodle_worksheet(known)
    return files


def _page(template: str, **values: Any) -> bytes:
    page = _PAGES.get_template(f"{template}.html").render({"language": "en"} | values)
    return page.encode(errors="replace")


def _feedback_files(names: list[str]) -> dict[str, str]:
    """A file name for each student that is safe, and distinct, on every system."""
    stems = {name: re.sub(r"[^\w ()-]", "_", name)[:60].strip() for name in names}
    uses = Counter(stem.casefold() for stem in stems.values())
    for name, stem in stems.items():
        if uses[stem.casefold()] > 1 or re.fullmatch(r"(?i)|con|prn|aux|nul|(com|lpt)\d", stem):
            stems[name] += "-" + digest(ascii(name).encode())[:6]
    return {name: f"feedback/{stem}.html" for name, stem in stems.items()}


def _repeated_ids(scores: list[Score]) -> dict[str, list[str]]:
    users = defaultdict(set)
    for score in scores:
        if score.record.student_id:
            users[canonical_id(score.record.student_id)].add(score.name)
    return {student_id: sorted(names) for student_id, names in users.items() if len(names) > 1}


def _statistics(scores: list[Score]) -> dict[str, Any]:
    marks = defaultdict(list)
    for score in scores:
        for mark in score.record.marks:
            marks[mark.task].append(mark)
    mistakes = Counter(
        (task.partition(".")[2], str(mark.verdict().message))
        for task, own in marks.items()
        for mark in own
        if mark.message and mark.status in ("wrong", "partly right")
    ).most_common(10)
    return {"marks": marks, "mistakes": mistakes, "plot": _plot(mistakes) if mistakes else None}


def _plot(mistakes: list[tuple[tuple[str, str], int]]) -> str:
    figure = Figure(figsize=(9, 0.8 + 0.55 * len(mistakes)), layout="constrained")
    ax = figure.subplots()
    rows = range(0, -len(mistakes), -1)
    ax.barh(rows, [count for _, count in mistakes], color=MODEL)
    texts = [f"{task}: {text.replace('`', '')}" for (task, text), _ in mistakes]
    latin = [re.sub(r"[^ -~\u00a0-\u03ff\u2010-\u22ff]", "?", text) for text in texts]
    ax.set_yticks(
        rows, [fill(text, 70, max_lines=3) for text in latin], size=9, parse_math=False
    )
    ax.set_xlabel("students")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.spines[["top", "right"]].set_visible(False)
    png = io.BytesIO()
    figure.savefig(png, format="png")
    return base64.b64encode(png.getvalue()).decode()
