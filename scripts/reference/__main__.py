"""Writes docs/reference from the C headers, the Python docstrings and `weft describe`.

    build/venv/bin/python scripts/reference [BUILD]

BUILD, by default `build`, must be up to date and have the Python package, as scripts/test leaves
it. A public name with no documentation is listed, and makes the exit status 1.
"""

import argparse
import sys
from pathlib import Path

import c_pages
import headers
import python_page
import types_page

ROOT = Path(__file__).resolve().parents[2]


def main() -> int:
    parser = argparse.ArgumentParser("scripts/reference", description="Writes docs/reference.")
    parser.add_argument("build", nargs="?", type=Path, default=ROOT / "build")
    types = types_page.describe(parser.parse_args().build)
    c = headers.read_headers(ROOT)
    python = python_page.read_package(ROOT / "python/weft")

    problems = [
        *headers.problems(c),
        *c_pages.problems(c),
        *python_page.problems(python),
        *types_page.problems(types),
    ]
    if problems:
        print(*problems, sep="\n", file=sys.stderr)
        return 1

    folder = ROOT / "docs/reference"
    (folder / "c").mkdir(parents=True, exist_ok=True)
    for old in folder.glob("c/*.md"):
        old.unlink()
    pages = {"python.md": python_page.write(python), "types.md": types_page.write(types)}
    for name, text in (c_pages.pages(c) | pages).items():
        (folder / name).write_text(text)
    return 0


if __name__ == "__main__":
    sys.exit(main())
