"""Turns comments and help strings into Markdown."""

import re

NOTICE = "<!-- Written by scripts/reference. Change {}, not this page. -->"


def escape(text: str) -> str:
    """Keeps Markdown from reading anything but `code` and lists into a text."""
    return re.sub(
        r"`[^`]*`|[<*]",
        lambda found: {"<": "&lt;", "*": r"\*"}.get(found[0], found[0]),
        text,
    )


def code(language: str, text: str) -> str:
    return f"```{language}\n{text}\n```"


def sentence(text: str) -> str:
    """On one line, and with a full stop."""
    return " ".join(text.split()).removesuffix(".") + "."


def page(blocks: list[str]) -> str:
    return "\n\n".join(block for block in blocks if block) + "\n"
