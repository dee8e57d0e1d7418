"""The columns of a table: their types, and their values on the host or a GPU."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from weft import _core
from weft._errors import ConfigError

# In the order of weft_type.
_NUMBERS = tuple(map(np.dtype, "u1 u2 u4 u8 i1 i2 i4 i8 f4 f8".split()))  # noqa: SIM905
DLPACK_CUDA = 2


@dataclass(frozen=True, init=False)
class ColumnType:
    """What a column holds in each row.

    `dtype` is NumPy's: a number, `bool`, or a text such as `"S16"`; or with a shape, such as
    `("f4", (5, 5))`. With `list`, a row has any number of those. `row_of` makes an `int32` a link:
    the index of a row of that input within the event, or -1. `unit` is a text such as `"GeV"`.
    """

    dtype: np.dtype[Any]
    list: bool
    unit: str
    row_of: str | None

    def __init__(
        self, dtype: DTypeLike, *, list: bool = False, unit: str = "", row_of: str | None = None
    ) -> None:
        try:
            full = np.dtype(dtype)
        except TypeError as error:
            raise ConfigError(f"a column's type is one of NumPy's, such as 'f4': {error}") from None
        if full.base not in (*_NUMBERS, np.bool_) and (full.base.kind != "S" or not full.itemsize):
            raise ConfigError(f"a column holds numbers, bools or texts such as 'S16', not {full}")
        self.__dict__.update(dtype=full, list=list, unit=unit, row_of=row_of)


def type_from(column: _core.Column) -> ColumnType:
    _, number, is_list, is_bool, text, shape, unit, row_of = column
    base = np.dtype(f"S{text}" if text else bool if is_bool else _NUMBERS[number])
    return ColumnType((base, shape), list=bool(is_list), unit=unit or "", row_of=row_of)


def describe_type(name: str, kind: ColumnType) -> _core.Column:
    base = kind.dtype.base
    number = _NUMBERS.index(base) if base in _NUMBERS else 0
    text = base.itemsize if base.kind == "S" else 0
    return name, number, kind.list, base.kind == "b", text, kind.dtype.shape, kind.unit, kind.row_of


def dlpack_type(dtype: np.dtype[Any]) -> tuple[int, int]:
    """DLPack's code and bits."""
    return {"i": 0, "u": 1, "f": 2, "b": 6}[dtype.kind], 8 * dtype.itemsize


class _Memory:
    def __init__(self, interface: dict[str, Any], owner: object) -> None:
        self.__array_interface__, self._owner = interface, owner


class Column(np.ndarray[Any, Any]):
    """A column in host memory: a read-only NumPy array, with the rows of all events."""

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else array.view(np.ndarray)

    def __dlpack__(self, /, **options: Any) -> Any:
        if options.get("max_version"):
            return super().__dlpack__(**options)
        # Older consumers cannot be told that an array is read-only, and NumPy would refuse them.
        interface = {**self.__array_interface__, "data": (self.ctypes.data, False)}
        return np.asarray(_Memory(interface, self)).__dlpack__(**options)


class GpuColumn:
    """A column in a GPU's memory, for `cupy.from_dlpack()` or `torch.from_dlpack()`.

    Its values are ready on any stream. Do not change them. `dtype` and `shape` are as in NumPy, but
    a text is an array of bytes here.

    When you drop the last array of a table, Weft waits for the work that is queued on that GPU
    before it uses the memory again. So drop none while you capture a CUDA graph.
    """

    def __init__(
        self, address: int, dtype: np.dtype[Any], shape: tuple[int, ...], gpu: int, owner: object
    ) -> None:
        if dtype.kind == "S":
            dtype, shape = np.dtype(np.uint8), (*shape, dtype.itemsize)
        self.dtype, self.shape = dtype, shape
        self._streams: set[object] = set()  # on which it was taken
        self._address, self._gpu, self._owner = address if shape[0] else 0, gpu, owner

    def __len__(self) -> int:
        return self.shape[0]

    def __repr__(self) -> str:
        return f"<weft.GpuColumn of {self.dtype}, shape {self.shape}, on GPU {self._gpu}>"

    def __array__(self, dtype: object = None, copy: object = None) -> NDArray[Any]:
        raise TypeError("this column is on a GPU; use cupy.from_dlpack() or torch.from_dlpack()")

    def __dlpack_device__(self) -> tuple[int, int]:
        return DLPACK_CUDA, self._gpu

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: object = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        if copy or tuple(dl_device or self.__dlpack_device__()) != self.__dlpack_device__():
            raise BufferError("this column is on a GPU, and is only given where it is")
        self._streams.add(stream)
        kind = dlpack_type(self.dtype)
        return _core.export_dlpack(self._address, self._gpu, kind, self.shape, self._owner)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        data = (self._address, False)
        return {"shape": self.shape, "typestr": self.dtype.str, "data": data, "version": 3}


@dataclass(frozen=True)
class ListColumn:
    """A column with a list in each row: row r has `lengths[r]` of `values`, from `starts[r]` on.

    The lists may lie in any order, with gaps. `Table.to_awkward()` gives them as lists.
    """

    values: Any
    """The values of all lists."""
    starts: Any
    """For each row, the index of its first value."""
    lengths: Any
    """For each row, how many values it has."""

    def __len__(self) -> int:
        return len(self.starts)


def as_column(values: NDArray[Any]) -> Column:
    column = values.view(Column)
    column.flags.writeable = False
    return column


def _tidy(values: NDArray[Any]) -> NDArray[Any]:
    """In Weft any byte but 0 is true, and anything may follow the end of a text."""
    raw = values.view(np.uint8)
    if values.dtype.kind == "b":
        return values if raw.max() <= 1 else np.asarray(raw != 0)
    raw = raw.reshape(-1, values.itemsize)
    kept: NDArray[Any] = raw * np.logical_and.accumulate(raw != 0, axis=1)
    return kept.view(values.dtype).reshape(values.shape)


def array_at(address: int, dtype: np.dtype[Any], count: int, gpu: int, owner: object) -> Any:
    """Borrows the memory that `owner` keeps, or copies it if that is None."""
    shape = (count, *dtype.shape)
    if gpu >= 0:
        return GpuColumn(address, dtype.base, shape, gpu, owner)
    if count == 0:
        return as_column(np.empty(shape, dtype.base))
    interface = {"shape": shape, "typestr": dtype.base.str, "data": (address, True), "version": 3}
    values = np.array(_Memory(interface, owner), copy=owner is None)
    return as_column(_tidy(values) if dtype.base.kind in "bS" else values)
