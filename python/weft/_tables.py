"""Tables and batches, and their forms in Awkward, pandas and Arrow."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from enum import IntEnum
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from weft import _core
from weft._columns import ColumnType, ListColumn, array_at, as_column, describe_type, type_from
from weft._errors import Failures, JobError, need

INDEX = np.dtype(np.int32)  # Weft's are unsigned, but have 31 bits, and PyTorch needs a sign
MAX_ROWS = 2**31 - 1
_T = TypeVar("_T")


class Extent(IntEnum):
    ROWS = 0
    PER_EVENT = 1
    NO_EVENTS = 2


def look_up(items: Mapping[str, _T], name: str, what: str) -> _T:
    if name in items:
        return items[name]
    near = get_close_matches(str(name), items, 1)
    hint = f"did you mean {near[0]!r}?" if near else f"there are {list(items)[:30]}"
    raise KeyError(f"there is no {what} {name!r}; {hint}")


def offsets_of(counts: NDArray[Any]) -> NDArray[Any]:
    offsets = np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])
    if offsets[-1] > MAX_ROWS:
        raise JobError(f"a table has at most {MAX_ROWS} rows or values; read this one in pieces")
    return offsets.astype(INDEX)


class Table:
    """Some events of a table, or a table with no events. It stays valid after its job has ended.

    `table["pt"]` is a `Column`, `GpuColumn` or `ListColumn`, with the rows of all events.
    `len(table)` counts the events, or the rows if there are no events. An array that you hold keeps
    its table's memory, which on a GPU counts against `options.device_memory`.

    `pyarrow.array(table)` has a list of records, or one record, for each event.
    `pyarrow.table(table)` has a row for each event, with a list or a value for each column;
    `polars.from_arrow()` takes that.
    """

    name: str
    """Its name in the batch, result or file."""
    columns: dict[str, ColumnType]
    """The names of the columns, with their types."""
    rows: int
    """How many rows all its events have together."""
    offsets: Any
    """Event e has the rows from `offsets[e]` to before `offsets[e + 1]`; None if it has one.

    They are on the GPU if the table is.
    """
    gpu: int | None
    """CUDA's number for the GPU that has the table; None on the host."""

    def __init__(self, described: _core.Table, owner: object) -> None:
        self.name, columns, extent, events, self.rows, offsets, arrays, gpu = described
        self.columns = {column[0]: type_from(column) for column in columns}
        self.gpu = gpu if gpu >= 0 else None
        self._extent = Extent(extent)
        has_offsets = self._extent == Extent.ROWS
        self.offsets = array_at(offsets, INDEX, events + 1, gpu, owner) if has_offsets else None
        self._arrays: dict[str, Any] = {}
        for (name, kind), (values, *lists, count) in zip(self.columns.items(), arrays, strict=True):
            column = array_at(values, kind.dtype, count if kind.list else self.rows, gpu, owner)
            if kind.list:
                places = (array_at(address, INDEX, self.rows, gpu, owner) for address in lists)
                column = ListColumn(column, *places)
            self._arrays[name] = column

    def __len__(self) -> int:
        return self.rows if self.offsets is None else len(self.offsets) - 1

    def __getitem__(self, column: str) -> Any:
        return look_up(self._arrays, column, "column")

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __repr__(self) -> str:
        events = "" if self._extent == Extent.NO_EVENTS else f"{len(self)} events, "
        return f"<weft.Table {self.name}: {events}{self.rows} rows of {', '.join(self.columns)}>"

    @property
    def counts(self) -> NDArray[np.int64]:
        """How many rows each event has. Only for a table on the host."""
        self._expect_host()
        if self.offsets is None:
            return np.ones(self.rows, np.int64)
        offsets = np.asarray(self.offsets, np.int64)
        return offsets[1:] - offsets[:-1]

    def to_awkward(self) -> Any:
        """An Awkward array, as `[event][row].column`, which shares the numbers' memory.

        Only for a table on the host.
        """
        import awkward as ak

        self._expect_host()
        columns = [_layout_of(array) for array in self._arrays.values()]
        layout = ak.contents.RecordArray(columns, list(self.columns), length=self.rows)
        if self.offsets is not None:
            offsets = ak.index.Index64(np.asarray(self.offsets, np.int64))
            layout = ak.contents.ListOffsetArray(offsets, layout)
        return ak.Array(layout)

    def to_pandas(self) -> Any:
        """A data frame with the rows. If an event has many, its index is (entry, subentry)."""
        import awkward as ak

        pandas, counts = need("pandas", "pandas"), self.counts
        entries = np.repeat(np.arange(len(self)), counts)
        index = pandas.RangeIndex(self.rows, name="entry")
        if self.offsets is not None:
            within = np.arange(self.rows) - np.asarray(self.offsets)[entries]
            index = pandas.MultiIndex.from_arrays([entries, within], names=["entry", "subentry"])
        columns = {
            name: np.asarray(self[name])
            if kind.dtype.kind in "biuf" and not kind.list
            else ak.to_list(_layout_of(self[name]))
            for name, kind in self.columns.items()
        }
        return pandas.DataFrame(columns, index=index)

    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        """An entry for each event: a list of records, or one record."""
        return _core.export_array((self._described(),), False, self)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """A data frame with an entry for each event, and a list or a value for each column."""
        return export_stream([self], [[self]])

    def _streams(self) -> set[object]:
        """Those on which DLPack's consumers have taken its arrays."""
        parts = (
            vars(a).values() if isinstance(a, ListColumn) else [a] for a in self._arrays.values()
        )
        arrays = [self.offsets, *(array for part in parts for array in part)]
        return {stream for array in arrays for stream in getattr(array, "_streams", ())}

    def _expect_host(self) -> None:
        if self.gpu is not None:
            raise TypeError(f"'{self.name}' is on a GPU; take its columns with from_dlpack()")

    def _described(self) -> _core.Table:
        self._expect_host()
        columns = tuple(describe_type(*item) for item in self.columns.items())
        arrays = tuple(
            (a.values.ctypes.data, a.starts.ctypes.data, a.lengths.ctypes.data, len(a.values))
            if isinstance(a, ListColumn)
            else (a.ctypes.data, 0, 0, 0)
            for a in self._arrays.values()
        )
        offsets = 0 if self.offsets is None else self.offsets.ctypes.data
        return self.name, columns, self._extent, len(self), self.rows, offsets, arrays, -1


def _layout_of(column: Any) -> Any:
    import awkward as ak

    if isinstance(column, ListColumn):
        lengths = np.asarray(column.lengths, np.int64)
        starts = np.where(lengths > 0, column.starts, 0).astype(np.int64)
        limits = ak.index.Index64(starts), ak.index.Index64(starts + lengths)
        return ak.contents.ListArray(*limits, _layout_of(column.values))
    values = np.asarray(column)
    if values.dtype.kind == "S":
        values = np.strings.decode(values, "utf-8", "replace")
    return ak.from_numpy(values, regulararray=True, highlevel=False)


def empty_table(name: str, columns: tuple[_core.Column, ...], extent: int) -> Table:
    zero = np.zeros(1, INDEX)
    arrays = ((0, 0, 0, 0),) * len(columns)
    return Table((name, columns, extent, 0, 0, zero.ctypes.data, arrays, -1), None)


def concatenate(empty: Table, parts: Sequence[Table]) -> Table:
    """Fills `empty`, which has the same columns, with the events of the parts."""
    parts = [*parts, empty]
    if empty.offsets is not None:
        offsets = offsets_of(np.concatenate([part.counts for part in parts]))
        empty.offsets = as_column(offsets)
    for name, kind in empty.columns.items():
        columns = [part[name] for part in parts]
        if not kind.list:
            empty._arrays[name] = as_column(np.concatenate(columns))
            continue
        firsts = offsets_of(np.array([len(column.values) for column in columns]))
        starts = [column.starts + first for column, first in zip(columns, firsts, strict=False)]
        joined = ([c.values for c in columns], starts, [c.lengths for c in columns])
        empty._arrays[name] = ListColumn(*(as_column(np.concatenate(some)) for some in joined))
    empty.rows = sum(part.rows for part in parts)
    return empty


class Batch(Mapping[str, Table]):
    """The tables of some consecutive events, by name.

    `pyarrow.array(batch)` and `pyarrow.table(batch)` have the same records as `to_awkward()`.
    """

    ids: Table
    """The events' `run`, `lumi` and `event`."""

    def __init__(self, described: _core.Batch, aliases: Mapping[str, str]) -> None:
        self.ids, *tables = (Table(*table) for table in described)
        self._tables = {table.name: table for table in tables}
        self._aliases = aliases

    def __getitem__(self, name: str) -> Table:
        return look_up(self._tables, self._aliases.get(name, name), "table")

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)

    def __repr__(self) -> str:
        return f"<weft.Batch: {self.events} events of {', '.join(self)}>"

    @property
    def events(self) -> int:
        """How many events it has."""
        return len(self.ids)

    def to_awkward(self) -> Any:
        """An Awkward array with a record for each event: its ids, and a field for each table."""
        import awkward as ak

        ids = self.ids.to_awkward()
        tables = {name: table.to_awkward() for name, table in self.items()}
        return ak.zip({name: ids[name] for name in self.ids} | tables, depth_limit=1)

    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        """The same records as `to_awkward()` has."""
        return _export_records([self.ids, *self.values()])

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """The same, as a data frame."""
        tables = [self.ids, *self.values()]
        return export_stream(tables, [tables])


def _export_records(tables: Sequence[Table]) -> tuple[object, object]:
    return _core.export_array(tuple(table._described() for table in tables), True, tables)


class _Stream(Failures):
    def __init__(self, model: Sequence[Table], pieces: Iterable[Sequence[Table]]) -> None:
        super().__init__()
        self._model, self._pieces = model, iter(pieces)

    def model(self) -> tuple[object, object]:
        return _export_records(self._model)

    def next(self) -> tuple[object, object] | None:
        return next(map(_export_records, self._pieces), None)


def export_stream(model: Sequence[Table], pieces: Iterable[Sequence[Table]]) -> object:
    for table in model:
        table._expect_host()
    return _core.export_stream(_Stream(model, pieces))
