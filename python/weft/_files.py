"""Reading Weft's HDF5 files."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from weft import _core
from weft._columns import ColumnType, describe_type, type_from
from weft._errors import JobError
from weft._job import Job
from weft._results import Collector, Result
from weft._tables import Extent, Table, concatenate, empty_table, export_stream, look_up

_IDS = np.dtype([("run", "u4"), ("lumi", "u4"), ("event", "u8")])
_PIECE_ROWS = 1 << 20


def open(path: str | os.PathLike[str]) -> File:
    """Opens a file that Weft has written, or is writing. Tables are read when they are used.

    A `.part` file shows the events that were committed when it was opened.
    """
    return File(path)


def results_in(path: str) -> Result:
    collector = Collector()
    _core.read_file(os.fsencode(path), collector)
    return collector.result


def _stamp_of(path: str) -> tuple[int, int] | None:
    return (os.stat(path).st_ino, os.stat(path).st_mtime_ns) if os.path.exists(path) else None


class File(Mapping[str, Any]):
    """A file's tables, as `StoredTable`, and its results, by name. It holds nothing open."""

    path: str
    """Its absolute path."""
    events: int
    """How many the file had committed when it was opened."""
    provenance: dict[str, Any]
    """How it was made: `configuration`, `version`, `inputs`, `warnings`, `finished` and more."""
    tables: dict[str, StoredTable]
    """Its tables that have events."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = os.path.abspath(path)
        self._stamp = _stamp_of(self.path)
        self.events, self._grows, tables, self.provenance = _core.read_file(os.fsencode(path), None)
        self.tables = {table[0]: StoredTable(self, table) for table in tables}

    @cached_property
    def results(self) -> Result:
        """Its histograms, and its tables with no events."""
        self._check_unchanged()
        return results_in(self.path)

    @property
    def lumis(self) -> dict[str, Table]:
        """The accumulators that were kept per lumi, each with a row for each block."""
        return self._blocks["/lumis"]

    @property
    def runs(self) -> dict[str, Table]:
        """The accumulators that were kept per run, each with a row for each run."""
        return self._blocks["/runs"]

    @cached_property
    def _blocks(self) -> dict[str, dict[str, Table]]:
        self._check_unchanged()
        groups: dict[str, dict[str, Table]] = {"/lumis": {}, "/runs": {}}

        def take(group: str, described: _core.Table) -> None:
            table = Table(described, None)
            groups[group][table.name] = table

        _core.read_file(os.fsencode(self.path), None, take)
        return groups

    @property
    def ids(self) -> Table:
        """The events' `run`, `lumi` and `event`."""
        records = np.frombuffer(self._read(-1, 0, self.events), _IDS)
        arrays = {name: np.ascontiguousarray(records[name]) for name in ("run", "lumi", "event")}
        columns = tuple(describe_type(k, ColumnType(v.dtype)) for k, v in arrays.items())
        places = tuple((array.ctypes.data, 0, 0, 0) for array in arrays.values())
        count = self.events
        return Table(("ids", columns, Extent.PER_EVENT, count, count, 0, places, -1), arrays)

    def __getitem__(self, name: str) -> Any:
        if name not in self.tables and name in self.results:
            return self.results[name]
        return self.tables.get(name) or look_up({**self.results, **self.tables}, name, "table")

    def __iter__(self) -> Iterator[str]:
        return iter({**self.tables, **self.results})

    def __len__(self) -> int:
        return len({*self.tables, *self.results})

    def __repr__(self) -> str:
        return f"<weft.File {self.path}: {self.events} events of {', '.join(self)}>"

    def __enter__(self) -> File:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def _check_unchanged(self) -> None:
        now, then = _stamp_of(self.path), self._stamp
        if now != then and not (self._grows and now and then and now[0] == then[0]):
            raise JobError(f"{self.path}: it has changed since it was opened")

    def _read(self, table: int, first: int, count: int) -> Any:
        self._check_unchanged()
        return _core.read_rows(
            os.fsencode(self.path), table, first, count, lambda t: Table(t, None)
        )

    def _pieces(self, name: str, columns: list[str]) -> Iterator[Table]:
        """A job reads on many threads, and only these columns; but it refuses a file that grows."""
        self._check_unchanged()
        if self.events and not self._grows:
            job = Job(backend="cpu").source("hdf5", files=[self.path])
            product = {"product": f"source.{name}", "columns": columns or None}
            yield from (batch[name] for batch in job.iterate({name: product}, progress=False))
        first, step = 0, 16
        while self._grows and first < self.events:
            piece = self._read([*self.tables].index(name), first, min(step, self.events - first))
            piece.columns = {column: piece.columns[column] for column in columns}
            piece._arrays = {column: piece[column] for column in columns}
            first, step = first + step, step * 2 if max(piece.rows, step) < _PIECE_ROWS else step
            yield piece


class StoredTable:
    """A table in a file. It has the ways out that a `Table` has, and each reads the file.

    `table["pt"]` reads only that column.
    """

    name: str
    """Its name in the file."""
    columns: dict[str, ColumnType]
    """The names of the columns, with their types."""

    def __init__(self, file: File, described: _core.Stored) -> None:
        self._file, (self.name, columns, self._extent) = file, described
        self._described = {column[0]: column for column in columns}
        self.columns = {column[0]: type_from(column) for column in columns}

    def __len__(self) -> int:
        return self._file.events

    def __getitem__(self, column: str) -> Any:
        return self.read([column])[column]

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __repr__(self) -> str:
        return f"<weft.StoredTable {self.name}: {len(self)} events of {', '.join(self.columns)}>"

    def iterate(self, columns: Sequence[str] | None = None) -> Iterator[Table]:
        """Reads some or all columns in pieces, so that the table need not fit in memory."""
        return self._file._pieces(self.name, list(self._empty(columns)))

    def read(self, columns: Sequence[str] | None = None) -> Table:
        """Reads some or all columns."""
        return concatenate(self._empty(columns), list(self.iterate(columns)))

    def to_awkward(self) -> Any:
        """Reads all of it, as for `Table.to_awkward()`."""
        return self.read().to_awkward()

    def to_pandas(self) -> Any:
        """Reads all of it, as for `Table.to_pandas()`."""
        return self.read().to_pandas()

    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        return self.read().__arrow_c_array__()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return export_stream([self._empty(None)], ([piece] for piece in self.iterate()))

    def _empty(self, columns: Sequence[str] | None) -> Table:
        names = [columns] if isinstance(columns, str) else columns or self.columns
        described = tuple(look_up(self._described, name, "column") for name in names)
        return empty_table(self.name, described, self._extent)
