"""Reads the public names of the C headers, and their comments.

- A comment documents the declaration right below it. A member's may also follow it on its line.
- A comment may end with facts: `Hooks:`, `Threads:`, `Pointers:` and `Since:`. A header's first
  comment gives the defaults, a section's comment overrides those, and a name's own overrides both.
- A section's comment begins with a title, which has no full stop, and is followed by a blank line.
  It declares any functions that a macro makes, in indented lines of `prototype;  meaning`.

The headers must be as clang-format leaves them, since only a new item may begin in column 0.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

FACTS = ("Hooks", "Threads", "Pointers", "Since")

# These folders only implement their parent header, or repeat what Arrow specifies.
_NOT_API = ("internal/", "math/", "table/", "arrow/")
# Nor are these names Weft's: they adapt C, Eigen and <math.h> to kernels.
_FOREIGN = re.compile(r"restrict|_Static_assert|sincosf?|Eigen|EIGEN_.*|scalar_.*|WEFT_RENAMED_log")

_COMMENT = r"/\*(?:(?!\*/).)*\*/"
_ITEM = re.compile(rf"^{_COMMENT}|^\S[^\n]*(?:\n+[ }}][^\n]*)*", re.MULTILINE | re.DOTALL)
_MEMBER = r"\s*({comment})?\s*((?:[^/{{{end}]|\{{[^}}]*\}})+){end}? *({comment})?"


@dataclass
class Name:
    name: str
    declaration: str
    text: str = ""
    facts: dict[str, str] = field(default_factory=dict)
    is_call: bool = False
    members: list["Name"] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)
    """Columns or enumerators that have no comment of their own, so `text` must name them."""
    also: list[str] = field(default_factory=list)
    """Other names that come with this one."""


@dataclass
class Section:
    title: str
    text: str
    names: list[Name] = field(default_factory=list)


@dataclass
class Header:
    path: str
    """As it is included, without `weft/`."""
    text: str
    sections: list[Section]

    @property
    def names(self) -> list[Name]:
        return [name for section in self.sections for name in section.names]


def is_public(name: str) -> bool:
    return not name.endswith("_") and not _FOREIGN.fullmatch(name)


def header_files(root: Path) -> dict[str, Path]:
    """Those with public names, by the path with which they are included."""
    files = {
        file.as_posix().rpartition("/include/weft/")[2]: file
        for file in root.glob("*/include/weft/**/*.h")
        if file.relative_to(root).parts[0] != "testmodules"
    }
    return {path: files[path] for path in sorted(files) if not path.startswith(_NOT_API)}


def read_headers(root: Path) -> list[Header]:
    return [parse(path, file.read_text()) for path, file in header_files(root).items()]


def parse(path: str, source: str) -> Header:
    source = re.sub(r"/\* clang-format \w+ \*/\n", "", source)
    guard = re.search(r"^#ifndef (\w+)\n#define \1$", source, re.MULTILINE)
    text, of_header = _split_facts(source.partition("*/")[0] if source.startswith("/*") else "")
    header, defaults = Header(path, text, [Section("", "")]), of_header
    comment = ""
    for item in _ITEM.finditer(source, guard.end() if guard else 0):
        if not item[0].startswith("/*"):
            for name in _declared(item[0], source):
                _add(header, name, comment, defaults)
            # A table's comment stands above the macro with its columns.
            comment = comment if re.match(r"#define \w+_COLUMNS\(X\)", item[0]) else ""
        elif not source.startswith("\n\n", item.end()):
            comment = item[0]
        elif "." not in item[0].split("\n")[0]:
            text, facts = _split_facts(item[0])
            title, _, text = text.partition("\n")
            defaults, made = of_header | facts, re.compile(r"^  (\w+ \w+\(.*\);) +(.*)\n?", re.M)
            header.sections.append(Section(title, made.sub("", text).strip("\n")))
            for prototype, meaning in made.findall(text):
                for name in _declared(prototype, source):
                    _add(header, name, meaning, defaults)
    return header


def _split_facts(comment: str) -> tuple[str, dict[str, str]]:
    plain = re.sub(r"^(/\*| *\*(?!/)) ?| ?\*/$", "", comment, flags=re.MULTILINE)
    text, *rest = re.split(rf"(?:^|\s)({'|'.join(FACTS)}):\s", plain)
    values = (" ".join(value.split()) for value in rest[1::2])
    return text.strip(), dict(zip(rest[::2], values, strict=True))


def _add(header: Header, name: Name, comment: str, defaults: dict[str, str]) -> None:
    name.text, own = (name.text, name.facts) if name.text else _split_facts(comment)
    name.facts = defaults | own
    name.is_call |= "Hooks" in own
    # No default can say who owns a pointer that the caller is given.
    if name.is_call and "Pointers" not in own and re.search(r"\*\*|\*\w+\(", name.declaration):
        name.facts.pop("Pointers", None)
    for member in name.members:
        member.facts = name.facts | member.facts
    # A name may have a form under each of several #ifs, and one of them has its comment.
    if any(other.name == name.name and other.text for other in header.names):
        if name.text:
            raise ValueError(f"{header.path}: {name.name} has two comments")
        return
    for section in header.sections:
        section.names = [each for each in section.names if each.name not in (name.name, *name.also)]
    header.sections[-1].names.append(name)


def _declared(item: str, source: str) -> list[Name]:
    if found := re.match(r"enum \{(.*)\};$", item, re.DOTALL):
        constants = _members(found[1], ",")
        return [replace(each, declaration=f"enum {{ {each.declaration} }};") for each in constants]
    name = _macro(item) if item.startswith("#") else _type(item, source) or _function(item)
    return [name] if name and is_public(name.name) else []


def _macro(item: str) -> Name | None:
    found = re.match(r"#define (\w+)(\([^)]*\))?(.*)", item)
    if not found:
        return None
    name, parameters, value = found.groups("")
    is_number = not parameters and re.fullmatch(r" (\d\w*|\w+_MAX)", value)
    declaration = found[0] if is_number else f"#define {name}{parameters}"
    return Name(name, declaration, is_call=bool(parameters) and name.islower())


def _function(item: str) -> Name | None:
    found = re.match(r"(?:WEFT_API )?([\w *]*[ *\n](\w+)\([^{;]*\))[^)]*?[{;]", item)
    if not found:
        return None
    prototype = " ".join(found[1].split()).partition(" WEFT_PRINTF")[0]
    return Name(found[2], f"{prototype};", is_call=True)


def _type(item: str, source: str) -> Name | None:
    if found := re.match(r"WEFT_TABLE\((\w+), (\w+)\);", item):
        table, macro = found.groups()
        columns = _listed(macro, source)
        lines = [f"X({', '.join(column)})" for column in columns]
        declaration = " \\\n  ".join([f"#define {macro}(X)", *lines]) + f"\n{item}"
        also = [macro, *(f"{table}_{suffix}" for suffix in ("out", "port", "schema"))]
        return Name(table, declaration, parts=[f"`{column[1]}`" for column in columns], also=also)
    if found := re.match(r"(?:typedef )?(struct|union|enum) (\w*) ?\{(.*)\} ?(\w*);$", item, re.S):
        kind, name, body = found[1], found[4] or found[2], found[3]
        if listed := re.fullmatch(r" (\w+)\(\w+_\) ", body):
            members = [Name(n, n, text.strip('"')) for n, text, *_ in _listed(listed[1], source)]
        else:
            members = list(_members(body, "," if kind == "enum" else ";"))
        return Name(name, item.replace(body, " ... "), members=members)
    if found := re.match(r"(typedef|WEFT_API(?!.*\()) .*?(\w+)(\)?\(.*\))?;$", item, re.S):
        return Name(found[2], item)
    return None


def _listed(macro: str, source: str) -> list[list[str]]:
    """The arguments of each X(...) in a macro."""
    (body,) = re.findall(rf"#define {macro}\(X\)((?:.*\\\n)*.*)", source)
    entries = re.findall(r'X\(((?:"[^"]*"|\([^)]*\)|[^()"])*)\)', body)
    return [re.findall(r'("[^"]*"|(?:\([^)]*\)|[^, (])+)', entry) for entry in entries]


def _members(body: str, end: str) -> Iterator[Name]:
    body = re.sub(r"^  (union \{|\};)$", "", body, flags=re.MULTILINE)
    pattern = _MEMBER.format(comment=_COMMENT, end=end)
    for before, code, after in re.findall(pattern, body.rstrip(), re.DOTALL):
        declaration = " ".join(code.split())
        bare = re.sub(r"\{.*\}|\[.*?\]| =.*|(?<=\))\(.*", "", declaration)
        names = [re.findall(r"\w+", each)[-1] for each in bare.split(",")]
        if names := [name for name in names if is_public(name)]:
            text, facts = _split_facts(before or after)
            parts = re.findall(r"\w+", "".join(re.findall(r"\{.*\}", declaration)))
            yield Name(names[0], declaration, text, facts, parts=parts, also=names[1:])


def versions(headers: list[Header]) -> dict[str, str]:
    """The release that brought each public name. A member is `type.member`."""
    found: dict[str, str] = {}
    for name in (name for header in headers for name in header.names):
        owner = "" if re.match("(typedef )?enum", name.declaration) else f"{name.name}."
        for prefix, each in [("", name), *((owner, member) for member in name.members)]:
            since = each.facts.get("Since", "").rstrip(".")
            found |= {prefix + one: since for one in [each.name, *each.also]}
    return found


def problems(headers: list[Header]) -> Iterator[str]:
    for header in headers:
        if not header.text:
            yield f"{header.path} has no opening comment"
        for name in header.names:
            for fact in FACTS if name.is_call else ["Since"]:
                if not name.facts.get(fact):
                    yield f"{header.path}: {name.name} lacks `{fact}:`"
            for prefix, each in [("", name), *((f"{name.name}.", m) for m in name.members)]:
                unnamed = [part for part in each.parts if part not in each.text]
                if not each.text:
                    yield f"{header.path}: {prefix}{each.name} has no comment"
                elif unnamed:
                    yield f"{header.path}: the comment of {prefix}{each.name} lacks {unnamed[0]}"
