"""The pages on the C headers."""

import re
import textwrap
from collections.abc import Iterator

from headers import FACTS, Header, Name
from text import NOTICE, code, escape, page, sentence

_NOTICE = NOTICE.format("the header's comments")
_MENTION = re.compile(r"`[^`]*`|<weft/([\w/]+\.h)>|\b((?:weft|WEFT|PIXEL)_\w+)(\(\))?")
_INDEX = """\
# C reference

A module includes [`<weft/module.h>`](module.md), and a program that runs jobs
[`<weft/weft.h>`](weft.md). Names that end in an underscore are private, and may change.

Under each call stand four facts:

- **Hooks**: which of a module's functions may call it. A *batch hook* is `acquire`, `produce`,
  `consume` or `prepare` on a batch of events, or one that [`weft_then()`](context.md#weft_then)
  adds.
- **Threads**: which threads may call it.
- **Pointers**: who owns what it takes and gives. What is *borrowed* stays the caller's, who must
  keep it valid for as long as is said. Where nothing is said, that is only for the call.
- **Since**: the release that brought it.

A module's *own memory* is the device's in a device implementation, and otherwise the host's. A
*slot* carries one batch at a time, and a job has several."""


def _page_of(path: str) -> str:
    """A part such as kernel/loops.h goes on its parent's page."""
    return re.split("[/.]", path)[0] + ".md"


class _Writer:
    def __init__(self, headers: list[Header]) -> None:
        self.names = {name.name: name for header in headers for name in header.names}
        self.links: dict[str, str] = {}
        self.unknown: set[str] = set()
        for header in headers:
            file, is_part = _page_of(header.path), "/" in header.path
            anchor = "#" + re.sub(r"\W", "", header.path) if is_part else ""
            self.links[header.path] = file + anchor
            for name in header.names:
                link = f"{file}#{name.name.lower()}"
                # Viewers differ in how they number headings that differ only in case.
                link = file if link in self.links.values() else link
                inner = [one for each in name.members for one in (each.name, *each.parts)]
                self.links |= dict.fromkeys([name.name, *name.also, *inner], link)

    def inline(self, text: str) -> str:
        def link(found: re.Match[str]) -> str:
            target = found[1] or found[2]
            if target and target not in self.links:
                self.unknown.add(target)
            return f"[`{found[0]}`]({self.links[target]})" if target in self.links else found[0]

        return escape(_MENTION.sub(link, text))

    def prose(self, text: str) -> Iterator[str]:
        for block in text.split("\n\n"):
            is_code = block.startswith("  ")
            yield code("c", textwrap.dedent(block)) if is_code else self.inline(block)

    def fact(self, name: Name, fact: str) -> str:
        """Spells out what a comment gives as that of another call."""
        return re.sub(
            r"^as for (\w+)\(\)",
            lambda other: self.fact(self.names[other[1]], fact).removesuffix("."),
            name.facts.get(fact, ""),
        )

    def entry(self, name: Name, level: str) -> Iterator[str]:
        yield f"{level} {name.name}"
        yield code("c", _wrapped(name.declaration))
        is_fragment = "\n" not in name.text and not name.text.endswith(".")
        yield from self.prose(_capital(sentence(name.text)) if is_fragment else name.text)
        lines = []
        for member in name.members:
            since = member.facts.get("Since")
            later = f" Since {since}" if since != name.facts.get("Since") else ""
            lines.append(f"- `{member.declaration}`: {self.inline(sentence(member.text))}{later}")
        if lines:
            yield "Values:" if "enum" in name.declaration else "Members:"
            yield "\n".join(lines)
        if name.is_call:
            facts = (f"> - **{each}:** {self.inline(self.fact(name, each))}" for each in FACTS)
            yield "\n".join(facts)
        else:
            yield f"> **Since:** {self.fact(name, 'Since')}"

    def header(self, header: Header) -> Iterator[str]:
        is_part = "/" in header.path
        yield f"## {header.path}" if is_part else f"# weft/{header.path}\n\n{_NOTICE}"
        yield from self.prose(header.text)
        for section in header.sections:
            if section.title and section.names:
                yield f"## {section.title}"
                yield from self.prose(section.text)
            for name in section.names:
                yield from self.entry(name, "###" if is_part or section.title else "##")


def _capital(text: str) -> str:
    """Leaves a name such as exp(x), or a lone letter, as it is."""
    return text[0].upper() + text[1:] if re.match("[a-z]{2,} ", text) else text


def _wrapped(declaration: str) -> str:
    if "\n" in declaration:
        return declaration
    unbroken = re.sub(r"(?<!,) ", "\0", declaration)
    return textwrap.fill(unbroken, 88, subsequent_indent="    ").replace("\0", " ")


def pages(headers: list[Header]) -> dict[str, str]:
    writer, rows = _Writer(headers), ["| header | has |", "|---|---|"]
    blocks: dict[str, list[str]] = {}
    for header in headers:
        blocks.setdefault(_page_of(header.path), []).extend(writer.header(header))
        if "/" not in header.path:
            summary = sentence(re.split(r"\.\s", header.text)[0])
            rows.append(f"| [{header.path}]({_page_of(header.path)}) | {writer.inline(summary)} |")
    blocks["index.md"] = [_INDEX, _NOTICE, "\n".join(rows)]
    return {f"c/{file}": page(each) for file, each in blocks.items()}


def problems(headers: list[Header]) -> list[str]:
    writer = _Writer(headers)
    for header in headers:
        list(writer.header(header))
    return [f"a comment mentions {name}, which is not public" for name in sorted(writer.unknown)]
