"""The page on the built-in module types."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from text import NOTICE, escape, page, sentence

Json = dict[str, Any]

_GROUPS = ("parameters", "inputs", "outputs", "accumulators")
_INTRODUCTION = """\
`weft describe TYPE` prints the same. A type runs on the `host` whatever the job's backend, or with
kernels on the backends that it lists. The sources `root`, `parquet` and `arrays` come with the
Python package."""


def describe(build: Path) -> list[Json]:
    """Asks the Python package's command, since it has more sources than bin/weft."""
    command = [sys.executable, "-B", "-m", "weft", "describe", "--json"]
    environment = os.environ | {"PYTHONPATH": str(build.resolve() / "python")}
    types: list[Json] = json.loads(subprocess.check_output(command, env=environment))
    return types


def _column(column: Json) -> str:
    kind = f"row of {column['row_of']}" if column.get("row_of") else column["type"]
    kind += f"({column['bytes']})" if column.get("bytes") else ""
    kind += "".join(f"[{size}]" for size in column.get("shape") or ())
    unit = f", in {column['unit']}" if column["unit"] else ""
    return f"`{column['name']}` ({'list of ' if column['list'] else ''}{kind}{unit})"


def _field(field: Json) -> str:
    choices = [f"`{each}`" for each in field.get("choices", "").split("|") if each]
    facts = [" or ".join(choices) or field["type"], field.get("extent")]
    facts += [
        f"{word} {field[key]:.15g}"
        for key, word in (("min", "from"), ("max", "up to"))
        if key in field
    ]
    if field.get("default"):
        facts.append(f"default `{field['default']}`")
    elif "required" in field:
        facts.append("required" if field["required"] else "optional")
    columns = ", ".join(map(_column, field.get("columns", ())))
    text = escape(sentence(field["help"] or "")) + (f" Columns: {columns}." if columns else "")
    return f"- **`{field['name']}`** ({', '.join(filter(None, facts))}): {text}"


def _type(described: Json) -> Iterator[str]:
    yield f"### {described['name']}"
    yield escape(described["help"] or "")
    yield f"Kind: {described['kind']}. Runs on: {', '.join(described['runs_on'])}."
    for group in _GROUPS:
        if described[group]:
            yield f"{group.capitalize()}:"
            yield "\n".join(map(_field, described[group]))


def write(types: list[Json]) -> str:
    blocks = ["# Built-in types", NOTICE.format("the types' help strings"), _INTRODUCTION]
    for section in dict.fromkeys(each["section"] for each in types):
        blocks.append(f"## Under `{section}`")
        blocks += [block for each in types if each["section"] == section for block in _type(each)]
    return page(blocks)


def problems(types: list[Json]) -> Iterator[str]:
    for each in types:
        if not each["help"]:
            yield f"the type {each['name']} has no help"
        for field in (field for group in _GROUPS for field in each[group]):
            if not field["help"]:
                yield f"the type {each['name']} has no help for {field['name']}"
