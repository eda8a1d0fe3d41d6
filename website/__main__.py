"""Build the site afresh. A warning or a broken link is an error."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from sphinx.cmd.build import build_main

from website import ROOT
from website.links import broken_links
from website.pages import gather_pages
from website.reference import write_reference

SITE = ROOT / "_site"


def main() -> None:
    argparse.ArgumentParser(prog="python -m website", description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        source, built = Path(folder, "source"), Path(folder, "html")
        gather_pages(source)
        write_reference(source / "api")
        options = ["--quiet", "--fail-on-warning", "--conf-dir", str(ROOT / "website")]
        options += ["--doctree-dir", str(Path(folder, "doctrees"))]
        failed = build_main([*options, str(source), str(built)])
        if built.is_dir():
            shutil.rmtree(SITE, ignore_errors=True)
            shutil.copytree(built, SITE)
    problems = broken_links(SITE)
    if failed or problems:
        sys.exit("\n".join([*problems, "The site has the faults listed above."]))
    print(f"Open {SITE / 'index.html'}")


if __name__ == "__main__":
    main()
