"""The course as a static site. `python -m website` builds it into _site/."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
