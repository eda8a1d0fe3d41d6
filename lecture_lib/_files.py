"""Where the course's own files are."""

from pathlib import Path


def course_root() -> Path:
    """The folder that holds data/, notebooks/, exercises/ and solutions/.

    In a wheel, solutions/ has only the tasks and their catalogues.
    """
    package = Path(__file__).resolve().parent
    bundled = package / "_course"
    return bundled if bundled.is_dir() else package.parent
