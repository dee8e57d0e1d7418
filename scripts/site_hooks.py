"""Hooks for MkDocs. A link that leaves docs/ leads to a page under source/ that shows its target.

So the same relative links work in the checkout and on the site, wherever that is served.
"""

import json
import os
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

ROOT = Path(__file__).resolve().parents[1]
DOCS = ROOT / "docs"
CODE_OR_LINK = re.compile(r"^```.*?^```|`[^`]*`|\]\((?P<path>[^)#:\s]+)(?=[#)])", re.S | re.M)
LANGUAGES = {".h": "c", ".cu": "cuda", ".hpp": "cpp", ".txt": "cmake"}

origins: dict[str, Path] = {}  # of the pages under source/


def page_of(target: Path) -> str:
    if target.is_relative_to(DOCS):
        return str(target.relative_to(DOCS))
    return f"source/{target.relative_to(ROOT)}".removesuffix(".md") + ".md"


def fenced(language: str, text: str) -> str:
    return f"````{language}\n{text.rstrip()}\n````\n"


def listing(path: Path) -> str:
    text = path.read_text("utf-8")
    if path.suffix != ".ipynb":
        return fenced(LANGUAGES.get(path.suffix, path.suffix[1:]), text)
    cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(text)["cells"]]
    return "\n\n".join(fenced("python", text) if kind == "code" else text for kind, text in cells)


def shown(target: Path) -> str:
    """The Markdown for a file, or for all the files of a folder."""
    if target.suffix == ".md":
        return target.read_text("utf-8")
    head = f"---\nsearch: {{exclude: true}}\n---\n# {target.relative_to(ROOT)}\n\n"
    if target.is_file():
        return head + listing(target).replace("# ", "## ", target.suffix == ".ipynb")
    files = sorted(path for path in target.iterdir() if path.is_file())
    return head + "\n".join(f"## {path.name}\n\n{listing(path)}" for path in files)


def targets(markdown: str, origin: Path) -> list[Path]:
    paths = (match["path"] for match in CODE_OR_LINK.finditer(markdown))
    return [(origin.parent / path).resolve() for path in paths if path]


def on_config(config: MkDocsConfig) -> None:
    """Lists the page of each C header after their index."""
    (reference,) = (part["Reference"] for part in config["nav"] if "Reference" in part)
    (c,) = (entry["C"] for entry in reference if isinstance(entry, dict) and "C" in entry)
    headers = sorted(path for path in DOCS.glob("reference/c/*.md") if path.stem != "index")
    c[1:] = [{f"{path.stem}.h": page_of(path)} for path in headers]


def on_files(files: Files, config: MkDocsConfig) -> None:
    origins.clear()
    unread = [(file.content_string, DOCS / file.src_uri) for file in files.documentation_pages()]
    while unread:
        for target in targets(*unread.pop()):
            if target.is_relative_to(DOCS) or not target.exists() or page_of(target) in origins:
                continue  # MkDocs reports a target that is missing
            origins[page_of(target)] = target
            markdown = shown(target)
            files.append(File.generated(config, page_of(target), content=markdown))
            if target.suffix == ".md":
                unread.append((markdown, target))


def on_page_markdown(markdown: str, page: Page, config: MkDocsConfig, files: Files) -> str:
    here = page.file.src_uri
    origin = origins.get(here, DOCS / here)

    def on_site(match: re.Match[str]) -> str:
        if not match["path"]:
            return match[0]
        target = page_of((origin.parent / match["path"]).resolve())
        return "](" + os.path.relpath(target, Path(here).parent)

    return CODE_OR_LINK.sub(on_site, markdown)
