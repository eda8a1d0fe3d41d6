"""Check a built site: it must be whole, and readable with no network."""

from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit


class _Page(HTMLParser):
    """A page's anchors, the addresses that it links to, and those that it loads."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.anchors: set[str] = set()
        self.links: set[str] = set()
        self.loads: set[str] = set()
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        for name, value in attrs:
            if value and name == "id":
                self.anchors.add(value)
            elif value and name in ("href", "src"):
                (self.links if tag == "a" else self.loads).add(value)


def broken_links(site: Path) -> list[str]:
    """A line for each missing file or anchor, and for anything loaded from another site."""
    site = site.resolve()
    files = {path for path in site.rglob("*") if path.is_file()}
    html = (path for path in files if path.suffix == ".html")
    pages = {path: _Page(path) for path in html if site / "_static" not in path.parents}
    problems = []
    for path, page in sorted(pages.items()):
        for address in sorted(page.links | page.loads):
            url, problem = urlsplit(address), None
            if url.scheme or url.netloc:
                if address in page.loads and url.scheme != "data":
                    problem = "is loaded from the network"
            else:
                target = (path.parent / unquote(url.path)).resolve() if url.path else path
                anchor = unquote(url.fragment)
                if target not in files:
                    problem = "is missing"
                elif anchor and target in pages and anchor not in pages[target].anchors:
                    problem = "has no such anchor"
            if problem:
                problems.append(f"{path.relative_to(site).as_posix()}: {address} {problem}")
    return problems
