"""The page on the Python package. It reads the sources, so it needs no build."""

import ast
import copy
import inspect
import itertools
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from text import NOTICE, code, escape, page


@dataclass
class Entry:
    name: str
    """Such as `Job` or `Job.run`."""
    signature: str
    text: str


def read_package(package: Path) -> list[Entry]:
    """The package itself, then each name of its `__all__` with its public members."""
    top = ast.parse((package / "__init__.py").read_text())
    origins = {
        alias.asname or alias.name: (node.module.removeprefix("weft."), alias.name)
        for node in top.body
        if isinstance(node, ast.ImportFrom) and node.module
        for alias in node.names
    }
    (names,) = (
        ast.literal_eval(node.value)
        for node in top.body
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__"
    )
    entries = [Entry("weft", "", ast.get_docstring(top) or "")]
    for name in names:
        module, own_name = origins.get(name, ("__init__", name))
        (file,) = package.glob(f"{module}.py*")
        node, text = _definitions(ast.parse(file.read_text()).body)[own_name]
        entries.append(Entry(name, _signature(name, node), text))
        if isinstance(node, ast.ClassDef):
            entries.extend(_members(node, text))
    return entries


def _definitions(body: list[ast.stmt]) -> dict[str, tuple[ast.stmt, str]]:
    """Each with its docstring. A variable's follows it. Of overloads, the last one counts."""
    found: dict[str, tuple[ast.stmt, str]] = {}
    for node, after in itertools.zip_longest(body, body[1:]):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            found[node.name] = node, ast.get_docstring(node) or ""
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            text = after.value if isinstance(after, ast.Expr) else None
            found[ast.unparse(target)] = (
                node,
                inspect.cleandoc(str(text.value)) if isinstance(text, ast.Constant) else "",
            )
    return found


def _members(owner: ast.ClassDef, owner_text: str) -> Iterator[Entry]:
    """An attribute needs no entry of its own if the class's docstring names it."""
    members = {
        node.attr: ("", "")
        for node in ast.walk(owner)
        if isinstance(node, ast.Attribute)
        if isinstance(node.ctx, ast.Store) and ast.unparse(node.value) == "self"
    }
    declared = _definitions(owner.body)
    members = {name: each for name, each in members.items() if name not in declared}
    members |= {name: (_signature(name, node), text) for name, (node, text) in declared.items()}
    for name, (signature, text) in members.items():
        if not name.startswith("_") and (text or f"`{name}`" not in owner_text):
            yield Entry(f"{owner.name}.{name}", signature, text)


def _signature(name: str, node: ast.stmt) -> str:
    if isinstance(node, ast.ClassDef):
        bases = f"({', '.join(map(ast.unparse, node.bases))})" if node.bases else ""
        init, _ = _definitions(node.body).get("__init__", (None, ""))
        # Users get the other classes' objects from Weft, and do not make them.
        if isinstance(init, ast.FunctionDef) and name in ("Job", "ColumnType"):
            return _call(name, init, "")
        return f"class {name}{bases}"
    if isinstance(node, ast.AnnAssign):
        return f"{name}: {ast.unparse(node.annotation)}"
    if not isinstance(node, ast.FunctionDef):
        return ast.unparse(node)
    result = ast.unparse(node.returns) if node.returns else "Any"
    if any("property" in ast.unparse(each) for each in node.decorator_list):
        return f"{name}: {result}"
    return _call(name, node, f" -> {result}")


def _call(name: str, function: ast.FunctionDef, result: str) -> str:
    """With defaults but no annotations, which would bury the names."""
    arguments = copy.deepcopy(function.args)
    for node in ast.walk(arguments):
        if isinstance(node, ast.arg):
            node.annotation = None
    text = f"{name}({ast.unparse(arguments).removeprefix('self').removeprefix(', ')}){result}"
    return textwrap.fill(text, 88, subsequent_indent="    ")


def write(entries: list[Entry]) -> str:
    blocks = ["# Python reference", NOTICE.format("the docstrings")]
    for entry in entries:
        if entry.name != "weft":
            title = f"`{entry.name}`" if entry.name.startswith("_") else entry.name
            blocks += [
                f"{'###' if '.' in title else '##'} {title}",
                code("python", entry.signature),
            ]
        for block in entry.text.split("\n\n"):
            is_code = block.startswith("    ")
            blocks.append(code("python", textwrap.dedent(block)) if is_code else escape(block))
    return page(blocks)


def problems(entries: list[Entry]) -> list[str]:
    return [f"Python: {entry.name} has no docstring" for entry in entries if not entry.text]
