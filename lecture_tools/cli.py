"""The `lecture-lib` command."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from lecture_lib._files import course_root, write_whole
from lecture_lib.language import LANGUAGES, speak, speaking, tr
from lecture_tools.editions import edition, english_pages
from lecture_tools.launch import open_lab
from lecture_tools.saving import UserError
from lecture_tools.workspace import Workspace


def start(arguments: argparse.Namespace) -> None:
    speak(arguments.lang or "en")
    workspace = Workspace.at(arguments.folder, arguments.lang or "en")
    speak(arguments.lang or workspace.language)
    if arguments.lang not in (None, workspace.language):
        folder = workspace.folder
        raise UserError(
            tr(
                "{folder} holds the course in another language ({language}). "
                "Give this one its own folder: {command}",
                folder=folder,
                language=LANGUAGES[workspace.language],
                command=f'lecture-lib start "{folder}-{arguments.lang}" --lang {arguments.lang}',
            )
        )
    added = workspace.add_missing()
    print(tr("Your workspace is {folder}", folder=workspace.folder))
    print(tr("Files added: {count}. No existing file was changed.", count=len(added)))
    if unrecorded := workspace.unrecorded():
        print(tr("These differ from the course's files of the same name:"))
        print(*(f"  {name}" for name in unrecorded), sep="\n")
    if outdated := workspace.outdated():
        print(tr("The course has a newer version of:"))
        print(*(f"  {name}" for name in outdated), sep="\n")
        command = f'lecture-lib update "{workspace.folder}"'
        print(tr("To get it, with your copy kept beside it, run: {command}", command=command))
    if arguments.launch:
        sys.stdout.flush()
        open_lab(workspace.folder, workspace.language, arguments.lab_options)


def update(arguments: argparse.Namespace) -> None:
    workspace = Workspace.around(arguments.folder)
    speak(workspace.language)
    outdated = workspace.outdated()
    for name in outdated:
        _restore(workspace, name)
    if not outdated:
        print(tr("Every file is up to date."))


def restore(arguments: argparse.Namespace) -> None:
    for path in arguments.files:
        workspace = Workspace.around(path)
        speak(workspace.language)
        _restore(
            workspace, path.expanduser().resolve().relative_to(workspace.folder).as_posix()
        )


def _restore(workspace: Workspace, name: str) -> None:
    kept = workspace.restore(name)
    print(tr("{file} is now the course's version.", file=name))
    if kept:
        print("  " + tr("Your copy is beside it, as {file}", file=kept.name))


def grade(arguments: argparse.Namespace) -> None:
    from lecture_tools.grading.classwork import grade_class

    settings = {k: v for k, v in vars(arguments).items() if k not in ("run", "lab_options")}
    grade_class(**settings)


def marks(arguments: argparse.Namespace) -> None:
    from lecture_tools.grading.own_marks import show_marks

    show_marks(arguments.sheet)


def build(arguments: argparse.Namespace) -> None:
    from lecture_tools import exercises, outputs  # only authors need nbclient

    root, chosen = arguments.private or course_root(), tuple(arguments.lessons)
    if not exercises.sheet_files(root, "solutions"):
        raise UserError(
            f"{root} has no notebooks in solutions/. Use a checkout of the course, or --private."
        )
    if arguments.lang and not arguments.private:
        raise UserError("For an edition of the course, run: lecture-lib start DIR --lang LANG")
    lessons = sorted(root.glob("notebooks/*.ipynb"))
    for prefix in chosen:
        if not any(path.name.startswith(prefix) for path in lessons):
            raise UserError(f"No lesson's name starts with {prefix!r}.")
    sheets = exercises.generated_sheets(root)
    for path in exercises.stale_sheets(root):
        if path not in sheets:
            print(f"{path.relative_to(root)} has no source in solutions/")
        elif path.name.startswith(chosen or ""):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(sheets[path], "utf-8", newline="\n")
            print(f"wrote {path.relative_to(root)}")
    for name, content in edition(arguments.lang, root).items() if arguments.lang else ():
        write_whole(root / arguments.lang / name, content)
        print(f"wrote {Path(arguments.lang, name)}")
    for path in lessons:
        if path.name.startswith(chosen) if chosen else arguments.all or outputs.is_stale(path):
            print(f"running {path.relative_to(root)}", flush=True)
            outputs.store_outputs(path)


def translations(arguments: argparse.Namespace) -> None:
    from lecture_tools.editions import catalogues

    count, private = 0, arguments.private
    if private and not (arguments.lang and english_pages(private)):
        raise UserError("With --private, give --lang too, and run lecture-lib build first.")
    for language in [arguments.lang] if arguments.lang else catalogues.TRANSLATED:
        if arguments.update:
            catalogues.update(language, private)
        for fault in catalogues.faults(language, private):
            print(fault)
            count += 1
    if count:
        raise UserError(f"Entries to mend: {count}.")
    print("Every translation is up to date.")


def _at_least_one(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of at least 1")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lecture-lib", description="Neural Networks: Learning and Generalisation"
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    folder = {"nargs": "?", "default": Path("my-course"), "type": Path, "metavar": "DIR"}

    def command(run: Callable[[argparse.Namespace], None], summary: str) -> Callable[..., Any]:
        subparser = commands.add_parser(run.__name__, help=summary, description=summary)
        subparser.set_defaults(run=run)
        return subparser.add_argument

    option = command(start, "Copy the course into a workspace and open it in JupyterLab.")
    option("folder", **folder, help="default: my-course. Options after -- go to JupyterLab.")
    option("--lang", choices=LANGUAGES, help="the language of a new workspace (default: en)")
    option("--no-launch", dest="launch", action="store_false", help="only copy the files")

    option = command(update, "Get the newer version of each file, keeping your copies.")
    option("folder", **folder, help="default: my-course")

    option = command(restore, "Get a fresh copy of a lesson or sheet, keeping yours.")
    option("files", nargs="+", type=Path, metavar="FILE")

    option = command(marks, "Run your saved sheet afresh and show the marks it would get.")
    option("sheet", type=Path, metavar="FILE")

    option = command(grade, "For instructors: grade a class.")
    option(
        "submissions", type=Path, help="a Moodle or Canvas zip, or a folder for each student"
    )
    option("--out", type=Path, required=True, metavar="DIR", help="for marks and feedback")
    option("--assignment", metavar="ID", help="only this sheet, such as softmax or 03")
    option(
        "--worksheet", type=Path, metavar="FILE", help="Moodle's grading worksheet, to fill in"
    )
    option(
        "--jobs", type=_at_least_one, default=os.cpu_count() or 1, metavar="N", help="at a time"
    )
    option("--private", type=Path, metavar="FOLDER", help="your own sheets and tasks")
    option("--seconds", type=_at_least_one, default=20, help="allowed for a cell (default: 20)")
    option("--regrade", action="store_true", help="also run files that have a mark already")
    option("--unconfined", action="store_true", help="run students' code with all your rights")

    option = command(build, "For authors: make exercises/ and store changed lessons' outputs.")
    option("lessons", nargs="*", metavar="NN", help="only these lessons, changed or not")
    option("--private", type=Path, metavar="FOLDER", help="build your own sheets instead")
    option("--lang", choices=[*LANGUAGES][1:], help="with --private, also fill FOLDER/LANG/")
    option("--all", action="store_true", help="run every lesson, changed or not")

    option = command(translations, "For authors: list missing, stale and mismatched entries.")
    option("--lang", choices=[*LANGUAGES][1:], help="only this language")
    option("--private", type=Path, metavar="FOLDER", help="your own sheets instead")
    option(
        "--update", action="store_true", help="first bring the new English into the catalogues"
    )
    return parser


def main(argv: Sequence[str] | None = None) -> None:
    """Run a command. A problem that the user can mend is one line and exit status 1."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # any path, on any console
    words = list(sys.argv[1:] if argv is None else argv)
    split = words.index("--") if "--" in words else len(words)
    arguments = _parser().parse_args(words[:split])
    arguments.lab_options = words[split + 1 :]
    with speaking("en"):  # a command changes it, on learning which language its user reads
        try:
            arguments.run(arguments)
        except (UserError, OSError) as error:
            sys.exit(f"lecture-lib: {error}")
        except KeyboardInterrupt:
            sys.exit("lecture-lib: " + tr("Interrupted. Run the same command to go on."))
