"""Every built-in type and field has help, and the committed page says what `weft describe` does."""

from pathlib import Path

import pytest
import types_page

PAGE = Path(__file__).resolve().parents[2] / "docs/reference/types.md"


@pytest.fixture
def types(build):
    return types_page.describe(build)


def test_every_type_and_field_has_help(types):
    assert {"hdf5", "root", "timing"} <= {each["name"] for each in types}
    assert list(types_page.problems(types)) == []


def test_the_page_is_current(types):
    assert PAGE.read_text() == types_page.write(types), "run scripts/reference"


def test_missing_help_is_found_and_makes_the_page_stale(types):
    (prescale,) = (each for each in types if each["name"] == "prescale")
    prescale["help"] = prescale["parameters"][0]["help"] = None
    assert list(types_page.problems(types)) == [
        "the type prescale has no help",
        "the type prescale has no help for every",
    ]
    assert PAGE.read_text() != types_page.write(types)
