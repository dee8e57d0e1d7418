"""Calling a decorated function on a batch, and checking what it returns."""

from __future__ import annotations

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from weft import _core
from weft._columns import DLPACK_CUDA, ColumnType, ListColumn, describe_type, dlpack_type
from weft._errors import ConfigError, MisuseError
from weft._modules import Module, Stream
from weft._tables import INDEX, MAX_ROWS, Extent, Table, offsets_of

# Its address, the bytes from one entry to the next, and whether it is on the host.
Array = tuple[int, int, bool]
_DEFAULT_STREAMS = None, 1, 2  # as DLPack names them


def _argument(kind: Any, value: Any) -> Any:
    if isinstance(value, tuple):
        return [Path(item) for item in value] if kind == list[Path] else list(value)
    return Path(value) if isinstance(kind, type) and issubclass(kind, Path) else value


class Instance:
    """One module of a job, whose type is a decorated function."""

    def __init__(self, module: Module, given: dict[str, Any]) -> None:
        self._module = module
        keys = {name: name.removesuffix("_") for name in module._types}
        values = {name: given[key] for name, key in keys.items() if key in given}
        self._origins = {name: values.pop(name) for name in module._inputs if name in values}
        self._arguments = {k: _argument(module._types[k], value) for k, value in values.items()}
        if module._like and module._like not in self._origins:
            raise ConfigError(f"it needs '{module._like}', whose rows it has")

    def ports(self) -> tuple[object, ...]:
        module = self._module
        inputs = tuple((k, origin, module._reads.get(k)) for k, origin in self._origins.items())
        columns = tuple(describe_type(*item) for item in module._columns.items()) or None
        extent = Extent.PER_EVENT if module._per_event else Extent.ROWS
        like = list(self._origins).index(module._like) if module._like else -1
        return inputs, "ids" in module._extras, module.name, columns, extent, like, module._rows

    def call(self, batch: _core.Batch, stream: int) -> tuple[object, bool]:
        """Gives the result, and whether Weft's stream waits for all that the function queued."""
        module = self._module
        ids, *inputs = (Table(*table) for table in batch)
        tables = {table.name: table for table in inputs}
        extras = {"ids": ids, "stream": Stream(stream)}
        value = module(**tables, **self._arguments, **{k: extras[k] for k in module._extras})
        if not module._columns:
            if value is not None:
                raise MisuseError("it returns a value, but declares no `sums`")
            return None, False
        like = tables[module._like] if module._like else ids
        rows = like.rows if module._like or module._per_event else module._rows or None
        table = _Returned(ids.gpu, stream).table(value, module._columns, rows, like)
        # A result's library orders only its current stream, which by now is a default one.
        streams = {each for input in (ids, *inputs) for each in input._streams()}
        return table, streams <= {*_DEFAULT_STREAMS, stream}


def _is_awkward(value: object) -> bool:
    return hasattr(value, "layout") and hasattr(value, "fields")


def _is_on_gpu(value: Any) -> bool:
    has_device = hasattr(value, "__dlpack_device__") and not _is_awkward(value)
    return has_device and value.__dlpack_device__()[0] == DLPACK_CUDA


def _by_name(value: Any, names: list[str]) -> dict[str, Any]:
    """One column needs no dict."""
    if hasattr(value, "iloc") and hasattr(value, "columns"):
        value = dict(value.items())
    if _is_awkward(value) and value.fields:
        value = {name: value[name] for name in value.fields}
    if not isinstance(value, Mapping) and value is not None and len(names) == 1:
        value = {names[0]: value}
    if not isinstance(value, Mapping) or set(value) != set(names):
        found = list(value) if isinstance(value, Mapping) else type(value).__name__
        raise MisuseError(f"it must return a dict of the columns {names}, not {found}")
    return dict(value)


def _split_lists(name: str, lists: Any) -> tuple[NDArray[Any], Any]:
    import awkward as ak

    if _is_on_gpu(lists) or (lists := ak.Array(lists)).ndim < 2 or ak.any(ak.is_none(lists)):
        raise MisuseError(
            f"'{name}' must be lists in host memory, with no None. For a flat array, "
            "declare `like` or `per_event`, or return offsets too"
        )
    return ak.to_numpy(ak.num(lists)), ak.flatten(lists)


class _Returned:
    """Describes a function's result for C, and keeps the arrays that the description points to."""

    def __init__(self, gpu: int | None, stream: int) -> None:
        self._gpu, self._stream = gpu, stream
        self._owners: list[object] = []

    def table(
        self, value: Any, types: dict[str, ColumnType], rows: int | None, like: Table
    ) -> tuple[object, ...]:
        """With no `rows`, the value tells how many each of the events of `like` has."""
        given = None
        if rows is None and isinstance(value, tuple) and len(value) == 2:
            given, value = value
        columns = _by_name(value, list(types))

        # Lists for each event are the natural form of a result in Awkward.
        counts = like.counts if like.offsets is not None and like.gpu is None else None
        for name, kind in types.items():
            depth = 1 + kind.list + len(kind.dtype.shape)
            nested = _is_awkward(columns[name]) and columns[name].ndim > depth
            if given is None and (rows is None or (nested and like.offsets is not None)):
                own, columns[name] = _split_lists(name, columns[name])
                if counts is not None and not np.array_equal(own, counts):
                    raise MisuseError(f"the lists of '{name}' do not have the table's lengths")
                counts = own

        offsets = None
        if rows is None:
            first = next(iter(columns.values()))
            rows = len(first) if hasattr(first, "__len__") else 0
            assert given is not None or counts is not None
            given = offsets_of(counts) if given is None and counts is not None else given
            offsets = self._offsets(given, len(like), rows)
        arrays = tuple(self._column(name, columns[name], types[name], rows) for name in types)
        return rows, offsets, arrays, self._owners

    def _offsets(self, offsets: Any, events: int, rows: int) -> Array:
        if _is_on_gpu(offsets):
            # The low half of a wider integer comes first.
            return self._on_gpu("offsets", offsets, [*map(np.dtype, "IiLl")], events + 1)
        offsets = np.asarray(offsets)
        if offsets.shape != (events + 1,):
            raise MisuseError(f"it returns rows for {offsets.size - 1} events, not {events}")
        if (
            offsets[0]
            or offsets[-1] != rows
            or rows > MAX_ROWS
            or (offsets[1:] < offsets[:-1]).any()
        ):
            raise MisuseError(f"its offsets must rise from 0 to its {rows} rows")
        return self._array("offsets", offsets, INDEX, events + 1)

    def _column(self, name: str, value: Any, kind: ColumnType, rows: int) -> tuple[object, ...]:
        if not kind.list:
            return self._array(name, value, kind.dtype, rows), None, None, 0
        if not isinstance(value, ListColumn):
            lengths, values = _split_lists(name, value)
            value = ListColumn(values, offsets_of(lengths)[:-1], lengths)
        count = len(value.values)
        places = (self._array(name, each, INDEX, rows) for each in (value.starts, value.lengths))
        return self._array(name, value.values, kind.dtype, count), *places, count

    def _array(self, name: str, value: Any, dtype: np.dtype[Any], count: int) -> Array:
        if _is_on_gpu(value):
            return self._on_gpu(name, value, [dtype], count)
        base = dtype.base
        values = np.asanyarray(value.to_numpy() if _is_awkward(value) else value)
        if np.ma.is_masked(values):
            raise MisuseError(f"'{name}' has a None, which Weft cannot hold")
        values = np.asarray(values)
        if count == 1 and values.shape == dtype.shape or count == 0 and values.size == 0:
            values = values.reshape(count, *dtype.shape)
        _check_shape(name, values.shape, (count, *dtype.shape))
        if base.kind == "S" and values.dtype.kind in "UOT":
            values = np.strings.encode(np.array(values.tolist(), str))
        if values.size and values.dtype.kind not in ("S" if base.kind == "S" else "biuf"):
            raise MisuseError(f"'{name}' is declared as {base}, and has {values.dtype}")
        # A copy, since the function may write to the same array in its next call.
        with np.errstate(invalid="ignore"):
            converted = np.array(values, base, order="C")
        if base.kind != "f" and values.size and not np.array_equal(converted, values):
            misfit = values[converted != values][0]
            raise MisuseError(f"'{name}' is declared as {base}, which cannot hold the {misfit}")
        self._owners.append(converted)
        return converted.ctypes.data, dtype.itemsize, True

    def _on_gpu(self, name: str, value: Any, dtypes: list[np.dtype[Any]], count: int) -> Array:
        if value.__dlpack_device__()[1] != self._gpu:
            where = "the host" if self._gpu is None else f"GPU {self._gpu}"
            raise MisuseError(f"'{name}' is on a GPU, but this call's tables are on {where}")
        capsule = value.__dlpack__(stream=self._stream)
        self._owners.append(capsule)
        address, found, shape, strides = _core.inspect_dlpack(capsule)
        base, inner = dtypes[0].base, dtypes[0].shape
        if base.kind == "S":
            dtypes, inner = [np.dtype(np.uint8)], (*inner, base.itemsize)
        if found not in [dlpack_type(dtype.base) for dtype in dtypes]:
            raise MisuseError(f"'{name}' is declared as {base}, and has {value.dtype}")
        _check_shape(name, shape, (count, *inner))
        dense = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
        steps = [s if n > 1 else d for s, n, d in zip(strides or dense, shape, dense, strict=True)]
        if count and (steps[0] < 0 or steps[1:] != dense[1:]):
            raise MisuseError(f"'{name}' must be contiguous")
        return address, steps[0] * found[1] // 8, False


def _check_shape(name: str, found: tuple[int, ...], wanted: tuple[int, ...]) -> None:
    if found != wanted:
        raise MisuseError(f"'{name}' has the shape {found}, and must have {wanted}")
