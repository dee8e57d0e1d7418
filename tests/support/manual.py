"""The project's Markdown pages, and their fenced blocks."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GENERATED = ("docs/reference/c/", "docs/reference/python.md", "docs/reference/types.md")
FENCE = re.compile(
    r"(?:^<!-- (?P<note>[^\n]*) -->\n)?^ *(?P<fence>```+|~~~+)(?P<language>[^\n]*)\n"
    r"(?P<code>.*?)^ *(?P=fence)$",
    re.DOTALL | re.MULTILINE,
)


@dataclass
class Block:
    place: str
    language: str
    code: str
    note: str  # the HTML comment on the line before


def pages(*patterns):
    found = (path for pattern in patterns for path in ROOT.glob(pattern))
    return sorted(str(path.relative_to(ROOT)) for path in found)


def written_by_hand(*patterns):
    return [page for page in pages(*patterns) if not page.startswith(GENERATED)]


def read(page):
    return (ROOT / page).read_text("utf-8")


def blocks(page):
    text = read(page)
    for match in FENCE.finditer(text):
        line = text.count("\n", 0, match.start("fence")) + 1
        code = textwrap.dedent(match["code"])
        yield Block(f"{page}:{line}", match["language"], code, match["note"] or "")


def code_run_by(test, page):
    """The blocks that a page leaves to the test in this file."""
    note = f"run by {Path(test).resolve().relative_to(ROOT)}"
    return [block.code for block in blocks(page) if block.note == note]
