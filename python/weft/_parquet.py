"""The source `parquet`. A task reads a row group."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from weft._arrow import Wanted, records
from weft._errors import JobError, need
from weft._sources import FileSource, Task

_BUFFER_BYTES = 1 << 16  # a page is then decoded while it is in the cache


def _is_wanted(leaf: str, wanted: Wanted) -> bool:
    """A leaf's path is such as Jet.list.element.pt, and a field's name may have dots too."""
    parts = leaf.split(".")
    for split in range(1, len(parts) + 1):
        members, rest = wanted.get(".".join(parts[:split])), f".{'.'.join(parts[split:])}."
        if members == [] or any(f".{member}." in rest for member in members or ()):
            return True
    return False


def _without_columns(events: int) -> list[Any]:
    return [records({}, events)]


class ParquetFiles(FileSource):
    def __init__(self, files: Sequence[str]) -> None:
        self._pyarrow, self._parquet = (
            need("pyarrow", "parquet"),
            need("pyarrow.parquet", "parquet"),
        )
        super().__init__(files)
        self._first: Any = None

    def _open(self, file: Any, metadata: Any = None) -> Any:
        """`pre_buffer` is off, since it hands each read to one of pyarrow's threads and back."""
        reader = self._parquet.ParquetReader()
        reader.open(
            file,
            metadata=metadata,
            buffer_size=_BUFFER_BYTES,
            pre_buffer=False,
            page_checksum_verification=True,
        )
        return reader

    def _metadata_of(self, path: str) -> Any:
        if path == self.files[0] and self._first is not None:
            return self._first
        with self._pyarrow.OSFile(path) as file:
            return self._open(file).metadata

    def schema_of(self, path: str) -> Any:
        self._first = self._metadata_of(path)
        return self._first.schema.to_arrow_schema()

    def count_of(self, path: str) -> int:
        metadata = self._metadata_of(path)
        rows = sum(int(metadata.row_group(g).num_rows) for g in range(metadata.num_row_groups))
        if rows != metadata.num_rows:  # no checksum covers them, and shards would lose events
            raise JobError(
                f"it is damaged: it claims {metadata.num_rows} rows, and its row groups {rows}"
            )
        return rows

    def tasks_of(self, path: str, wanted: Wanted, first: int, most: int) -> list[Task]:
        metadata = self._metadata_of(path)
        leaves = [c for c, leaf in enumerate(metadata.schema) if _is_wanted(leaf.path, wanted)]
        tasks: list[Task] = []
        for group in range(metadata.num_row_groups):
            rows = metadata.row_group(group).num_rows
            if first < rows and leaves:
                tasks.append(partial(self._read, path, metadata, group, leaves, first, rows > most))
            elif first < rows:
                tasks.append(partial(_without_columns, rows - first))
            first = max(first - rows, 0)
        return tasks

    def _read(
        self, path: str, metadata: Any, group: int, leaves: list[int], first: int, large: bool
    ) -> list[Any]:
        """If there are few groups for the threads, pyarrow spreads each over its own."""
        with self._pyarrow.OSFile(path) as file:
            reader = self._open(file, metadata)
            table = reader.read_row_group(group, column_indices=leaves, use_threads=large)
        return list(table.slice(first).to_batches())  # several, if a column has over 2 GiB of text
