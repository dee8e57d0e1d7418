"""The source of events that Python has in memory, or makes piece by piece."""

from __future__ import annotations

import itertools
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import awkward as ak
import nanoarrow as na
import numpy as np

from weft._arrow import Paths, Wanted, from_layout, records, unsupported, wanted_fields
from weft._errors import ConfigError
from weft._plan import caller

_FORMS = "an Awkward array of records, a dict of arrays, an Arrow stream, or an iterable of those"


class _Types(NamedTuple):
    """Comes before the arrays of a stream, which may have none."""

    schema: Any


def _split(data: Any) -> Iterator[Any]:
    """Gives dicts of columns, and Arrow's arrays."""
    if isinstance(data, ak.Array) and data.ndim == 1 and data.fields:
        yield {name: data.layout[name] for name in data.fields}
    elif isinstance(data, np.ndarray) and data.dtype.names:
        yield {name: data[name] for name in data.dtype.names}
    elif isinstance(data, ak.Array | np.ndarray):
        raise ConfigError("an array of events needs a record for each; else use {'name': array}")
    elif hasattr(data, "__arrow_c_stream__") or hasattr(data, "__arrow_c_array__"):
        with na.c_array_stream(data) as stream:
            yield _Types(stream.get_schema())
            yield from stream
    elif isinstance(data, Mapping):
        yield {str(name): column for name, column in data.items()}
    elif isinstance(data, Iterable) and not isinstance(data, str | bytes):
        for item in data:
            yield from _split(item)
    else:
        raise ConfigError(f"the events must be {_FORMS}, not {type(data).__name__}")


def _column(values: Any, members: list[str] | None, *, empty: bool) -> Any:
    if isinstance(values, ak.contents.Content):
        return from_layout(values[:0] if empty else values, members)
    if isinstance(values, Mapping):
        values = ak.zip(dict(values))
    if not isinstance(values, ak.Array) and hasattr(values, "__arrow_c_array__"):
        return na.c_array(values)
    if not isinstance(values, ak.Array) and hasattr(values, "__array__"):
        values = np.asanyarray(values)
        if values.dtype.kind in "OT":
            values = values.tolist()
        else:
            values = values[:0] if empty else values
            values = values.astype(values.dtype.newbyteorder("="), copy=False)
    try:
        layout = ak.to_layout(values)
    except (TypeError, ValueError):
        return unsupported("Python objects", len(values))
    return from_layout(layout[:0] if empty else layout, members)


def _length(name: str, values: Any) -> int:
    if isinstance(values, Mapping) and values:
        return _length(name, next(iter(values.values())))
    if isinstance(values, str) or not hasattr(values, "__len__"):
        raise ConfigError(f"'{name}' must be an array with an entry for each event")
    return len(values)


def _to_arrow(piece: Any, wanted: Wanted | None) -> Any:
    """With no `wanted`, it has all columns and serves only for their types."""
    if not isinstance(piece, dict):
        return piece
    lengths = {_length(name, values): name for name, values in piece.items()}
    if len(lengths) != 1:
        found = ", ".join(f"'{name}' has {length}" for length, name in lengths.items())
        raise ConfigError(
            f"each array needs an entry for each event, but {found or 'there is none'}"
        )
    if wanted is None:
        return records({name: _column(piece[name], None, empty=True) for name in piece}, 0)
    fields = {k: _column(piece[k], wanted[k], empty=False) for k in wanted if k in piece}
    return records(fields, next(iter(lengths)))


class Arrays:
    def __init__(self, data: Any) -> None:
        if not isinstance(data, Iterable) and not hasattr(data, "__arrow_c_stream__"):
            raise ConfigError(f"{caller()}: the events must be {_FORMS}")
        if type(data).__module__.startswith("uproot."):
            raise ConfigError(f"{caller()}: name its file, as in source('root', files=...)")
        self._data = data
        self.is_iterator = hasattr(data, "__next__") or hasattr(data, "read_next_batch")
        # Other data is opened anew for each run, so no connection stays busy meanwhile.
        is_whole = isinstance(data, Mapping | Sequence | ak.Array | np.ndarray)
        self._keeps_first = self.is_iterator or not (
            is_whole or hasattr(data, "__arrow_c_stream__")
        )
        self._lock = threading.Lock()
        self._schema: Any = None
        self._begun: Iterator[Any] | None = None  # what was opened to see the types

    def __reduce__(self) -> tuple[Any, ...]:
        return Arrays, (self._data,)

    def schema(self) -> Any:
        with self._lock:
            if self._schema is None or not self._keeps_first:
                pieces = _split(self._data)
                first = next(pieces, None)
                if first is None:
                    raise ConfigError("the iterable of events is empty, so its columns are unknown")
                self._schema = _to_arrow(first, None).schema
                self._begun = itertools.chain([first], pieces) if self._keeps_first else None
            self._check_unread()
            return self._schema

    def pieces(self, paths: Paths, first: int, threads: int) -> Iterator[tuple[bytes, Any]]:
        with self._lock:
            self._check_unread()
            pieces, self._begun = self._begun or _split(self._data), None
        wanted = wanted_fields(paths)
        return ((b"", _to_arrow(p, wanted)) for p in pieces if not isinstance(p, _Types))

    def _check_unread(self) -> None:
        if self.is_iterator and self._begun is None:
            raise ConfigError("its events come from an iterator, which can be read only once")
