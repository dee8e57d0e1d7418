"""The pages' links work as plain Markdown, and the manual stays short."""

import re
import subprocess

import pytest
from manual import FENCE, ROOT, pages, read, written_by_hand

WORD_LIMIT = 30_000


def prose(page):
    return FENCE.sub("", read(page))


def links(page):
    text = re.sub(r"`[^`]*`", "code", prose(page))
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", text) if "://" not in link]


def anchors(page):
    """As GitHub and its like make them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


def is_broken(page, link):
    path, _, anchor = link.partition("#")
    target = ((ROOT / page).parent / path).resolve() if path else ROOT / page
    if not (target.exists() and target.is_relative_to(ROOT)):
        return True
    return bool(anchor) and not (target.suffix == ".md" and anchor in anchors(target))


def test_no_link_is_broken():
    every = pages("*.md", "docs/**/*.md", "bench/*.md", "conda/*.md", "tests/*/*.md")
    found = [(page, link) for page in every for link in links(page)]
    assert len(found) > 100
    assert [each for each in found if is_broken(*each)] == []


@pytest.mark.parametrize("link", ["missing.md", "README.md#missing", "#missing", "../README.md"])
def test_a_broken_link_is_seen(link):
    assert is_broken("README.md", link)


def test_the_first_page_lists_all_others():
    listed = {f"docs/{link}" for link in links("docs/README.md")} | {"docs/README.md"}
    assert set(written_by_hand("docs/**/*.md")) <= listed


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a git checkout")
def test_the_pages_that_sources_name_exist():
    command = ["git", "grep", "-IEoh", r"docs/[a-z0-9_/-]+\.md", "--", ":!tests/compat"]
    named = set(subprocess.check_output(command, cwd=ROOT, text=True).split())
    assert named
    assert {page for page in named if not (ROOT / page).exists()} == set()


def test_the_manual_is_within_its_limit():
    words = sum(len(read(page).split()) for page in written_by_hand("docs/**/*.md"))
    assert 0 < words < WORD_LIMIT
