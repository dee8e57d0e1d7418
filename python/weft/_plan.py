"""What Python has said about a job, in the form that C reads anew for each run."""

from __future__ import annotations

import inspect
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from weft import _core
from weft._errors import ConfigError

if TYPE_CHECKING:
    from weft._arrays import Arrays
    from weft._modules import Module


def _quoted(text: str) -> str:
    return '"' + re.sub(r"[^ !#-\[\]-~]", lambda match: f"\\U{ord(match[0]):08x}", text) + '"'


def to_yaml(value: object) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if value is None:
        return "null"
    if isinstance(value, bool | int | float):
        return str(value).lower()
    if isinstance(value, str | os.PathLike):
        return _quoted(os.fsdecode(value))
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_quoted(str(k))}: {to_yaml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, Iterable) and not isinstance(value, set | frozenset | bytes):
        return "[" + ", ".join(map(to_yaml, value)) + "]"
    raise ConfigError(f"{caller()}: a job holds numbers, texts, lists and dicts, not {value!r}")


def caller() -> str:
    """The line of the user's code that is running, for messages."""
    frame = inspect.currentframe()
    while frame and frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    place = f"{Path(frame.f_code.co_filename).name}:{frame.f_lineno}" if frame else "job"
    return place.encode(errors="replace").decode()


@dataclass(frozen=True)
class Plan:
    path: str = ""
    """Of the YAML file that the edits apply to, if there is one."""
    edits: tuple[_core.Edit, ...] = ()
    modules: Mapping[str, Module] = field(default_factory=dict)
    """By the names of their types."""
    arrays: Arrays | None = field(default=None, repr=False)

    def with_value(self, key: str, value: object) -> Plan:
        return replace(self, edits=(*self.edits, (caller(), key, to_yaml(value), False)))

    def with_module(self, label: str, value: object) -> Plan:
        return replace(self, edits=(*self.edits, (caller(), label, to_yaml(value), True)))
