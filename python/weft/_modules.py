"""The decorators that make a function a module type."""

from __future__ import annotations

import contextlib
import dis
import inspect
import math
import types
import typing
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, overload

import numpy as np

from weft import _core
from weft._columns import ColumnType
from weft._errors import ConfigError
from weft._plan import to_yaml
from weft._tables import Table

Function = Callable[..., Any]
Reads = Mapping[str, Sequence[str]]

_KINDS: dict[object, str] = {
    bool: "flag",
    int: "integer",
    float: "number",
    str: "text",
    Path: "file",
    list[int]: "integers",
    list[float]: "numbers",
    list[str]: "texts",
    list[Path]: "files",
}


@dataclass(frozen=True)
class Stream:
    """Weft's CUDA stream for this call, which a function gets if it has a parameter `stream`.

    It has `__cuda_stream__`, so libraries can queue their kernels on it.
    """

    handle: int
    """The `cudaStream_t`; 0 if the module does not run on a GPU."""

    def __cuda_stream__(self) -> tuple[int, int]:
        return 0, self.handle


def _type_of(parameter: inspect.Parameter) -> object:
    kind, default = parameter.annotation, parameter.default
    if kind is parameter.empty and isinstance(default, list | tuple) and default:
        return types.GenericAlias(list, type(default[0]))
    if kind is parameter.empty:
        return Table if default is parameter.empty or default is None else type(default)
    if typing.get_origin(kind) in (typing.Union, types.UnionType):
        others = [each for each in typing.get_args(kind) if each is not types.NoneType]
        return others[0] if len(others) == 1 else kind
    return kind


def _text_of(function: Function) -> str:
    with contextlib.suppress(OSError):
        return inspect.getsource(function)
    code = function.__code__  # which was typed at a prompt
    return repr((code.co_code, code.co_names, [c for c in code.co_consts if _is_plain(c)]))


def _is_plain(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_plain, value))
    return isinstance(value, int | float | str | np.generic)


def _constants_of(function: Function) -> dict[str, object]:
    """The numbers and texts that it reads from outside, such as a notebook's CUT = 30."""
    steps = dis.get_instructions(function)
    changed = {step.argval for step in steps if step.opname in ("STORE_GLOBAL", "STORE_DEREF")}
    outside = inspect.getclosurevars(function)
    found = {**outside.globals, **outside.nonlocals}
    return {k: v for k, v in sorted(found.items()) if k not in changed and _is_plain(v)}


class Module:
    """A decorated function, for `Job.add()` or a plugin. Calling it calls the function.

    Each parameter of the function is a key of the module, and is checked like any other:

    - One of type `Table`, or with no type and no default, gets the table that its key names, with
      only the events that passed. Conditions come whole.
    - A `bool`, `int`, `float` or `str`, or a list of the last three, gets that value. With no type,
      the default gives the type.
    - A `Path` or `list[Path]` gets files, which must exist and enter the provenance.
    - One with a default gets that if its key is left out or is None.
    - `ids` gets a table of the events' `run`, `lumi` and `event`, and `stream` a `Stream`.

    Each module has a thread of its own, which makes one call for each batch, one at a time. Weft
    goes on with other batches meanwhile. Each job runs a plugin's file anew, and that can import
    the files beside it.

    A job does not resume if the function's text has changed, or a number or text that it reads from
    outside. Weft sees no change in a model, an array or another function that it uses, unless that
    is in the plugin's file or comes from a `Path` parameter.
    """

    name: str
    """The type's name, which is the function's."""
    kind: str
    """`"producer"`, `"filter"` or `"analyzer"`."""

    def __init__(
        self,
        function: Function,
        kind: str,
        columns: Mapping[str, Any] | None,
        *,
        device: bool,
        reads: Reads | None,
        like: str | None = None,
        per_event: bool = False,
        rows: int = 0,
    ) -> None:
        if not inspect.isroutine(inspect.unwrap(function)) or inspect.isbuiltin(function):
            raise ConfigError(f"a module is a function, not {function!r}; write one that calls it")
        self.name, self.kind, self.__doc__ = function.__name__, kind, function.__doc__
        self._function, self._help = function, (inspect.getdoc(function) or "").split("\n")[0]
        self._device, self._like, self._per_event, self._rows = device, like, per_event, rows
        self._reads = {
            name: (some,) if isinstance(some, str) else tuple(some)
            for name, some in (reads or {}).items()
        }
        self._columns = {
            name: each if isinstance(each, ColumnType) else ColumnType(each)
            for name, each in (columns or {}).items()
        }
        parameters = inspect.signature(function, eval_str=True).parameters
        self._extras = {"ids", "stream"} & parameters.keys()
        self._types = {k: _type_of(v) for k, v in parameters.items() if k not in self._extras}
        self._inputs = [name for name, each in self._types.items() if each is Table]
        self._own_fields = tuple(self._field(parameters[name]) for name in self._types)
        self._text = _text_of(inspect.unwrap(function))
        for name in [*self._reads, *([like] if like else [])]:
            if name not in self._inputs:
                raise ConfigError(f"{self.name}: '{name}' is not among its tables, {self._inputs}")

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._function(*arguments, **keywords)

    def __repr__(self) -> str:
        return f"<weft {self.kind} {self.name}>"

    def _fields(self) -> tuple[_core.Parameter, ...]:
        """The checksum is among the settings then, so a job does not resume with other code."""
        crc = zlib.crc32(
            ascii((self._text, _constants_of(inspect.unwrap(self._function)))).encode()
        )
        return *self._own_fields, ("checksum_", "text", "of the function", f'"{crc:08x}"', False)

    def _field(self, parameter: inspect.Parameter) -> _core.Parameter:
        name, default = parameter.name, parameter.default
        kind = self._types[name]
        kind = Path if isinstance(kind, type) and issubclass(kind, Path) else kind
        by_name = parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
        if not by_name or (kind is not Table and kind not in _KINDS):
            raise ConfigError(
                f"{self.name}: its parameter '{parameter}' must be a weft.Table, a bool, an int, "
                "a float, a str or a Path, or a list of one of the last four"
            )
        # A configuration has no infinities, so Python fills those in.
        optional = default is None or (isinstance(default, float) and not math.isfinite(default))
        fallback = None if optional or default is parameter.empty else to_yaml(default)
        field = ("text", "a table") if kind is Table else (_KINDS[kind], "")
        return name.removesuffix("_"), *field, fallback, optional


def producer(
    columns: Mapping[str, Any],
    *,
    like: str | None = None,
    per_event: bool = False,
    reads: Reads | None = None,
    device: bool = False,
) -> Callable[[Function], Module]:
    """Makes a producer of one table, with `columns`: names and NumPy types, or `ColumnType`s.

    The function takes a batch's tables and its parameters, as `Module` says. It returns a dict of
    arrays, or for a single column just the array. Numbers are converted to the declared type, and
    an integer that does not fit is an error. The table has the rows of the input `like`, or with
    `per_event` one for each event. With neither, return Awkward lists, or a pair of the offsets and
    the dict.

    It may be called on batches in any order, and again on the same events, so it must keep nothing
    between calls. An exception fails the event that causes it, which Weft finds by halving the
    batch, and `on_error` decides what follows.

    `reads`, such as `{"jets": ["pt"]}`, names the columns that it needs of some inputs, so that no
    others are loaded.

    With `device`, it runs on the job's backend. On `cpu` and `sim` it gets NumPy's arrays. On a GPU
    it gets a `GpuColumn` for each, and only the number of rows goes to the host. Return arrays of
    just the declared types, from any library that has DLPack. Weft's stream waits for the work that
    makes them and copies them, so the function need not wait, and must not reuse them. If it takes
    an input on a stream of its own, the module waits for the whole GPU after each call. The bits
    are its library's, and may differ between backends.
    """
    if not isinstance(columns, Mapping) or not columns:
        raise ConfigError("a producer needs its columns, as in @weft.producer({'mass': 'f4'})")
    if like and per_event:
        raise ConfigError("`like` and `per_event` exclude each other")
    return lambda function: Module(
        function, "producer", columns, device=device, reads=reads, like=like, per_event=per_event
    )


@overload
def filter(function: Function, /) -> Module: ...
@overload
def filter(*, reads: Reads | None = None, device: bool = False) -> Callable[[Function], Module]: ...
def filter(
    function: Function | None = None, /, *, reads: Reads | None = None, device: bool = False
) -> Module | Callable[[Function], Module]:
    """Makes a filter. The function returns a bool for each event. See `producer` for the rest."""

    def decorate(function: Function) -> Module:
        columns = {"pass": bool}
        return Module(function, "filter", columns, device=device, reads=reads, per_event=True)

    return decorate(function) if function else decorate


@overload
def analyzer(function: Function, /) -> Module: ...
@overload
def analyzer(
    *,
    sums: Mapping[str, Any] | None = None,
    rows: int = 1,
    reads: Reads | None = None,
    device: bool = False,
) -> Callable[[Function], Module]: ...
def analyzer(
    function: Function | None = None,
    /,
    *,
    sums: Mapping[str, Any] | None = None,
    rows: int = 1,
    reads: Reads | None = None,
    device: bool = False,
) -> Module | Callable[[Function], Module]:
    """Makes an analyzer, which sees each event once and in order. An exception stops the job.

    With `sums`, the columns of a table with `rows` rows, the function returns a dict of what the
    batch adds to them. Weft sums those over batches, shards and resumed runs. Such an analyzer runs
    on the host. Sums of floats depend on where batches end, so use a histogram if the bits matter.

    Without `sums` it returns nothing. With `device`, it waits for the whole GPU after each call.
    See `producer` for the rest.
    """
    if sums and device:
        raise ConfigError("an analyzer with `sums` runs on the host; a histogram runs anywhere")

    def decorate(function: Function) -> Module:
        return Module(function, "analyzer", sums, device=device, reads=reads, rows=rows)

    return decorate(function) if function else decorate
