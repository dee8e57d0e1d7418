"""The extension in python/src. Tables cross as tuples, with their arrays as addresses."""

from collections.abc import Callable
from typing import Any, TypeAlias

# name, weft_type, is a list, is a bool, bytes of a text, shape, unit, table that it links to
Column: TypeAlias = tuple[str, int, int, int, int, tuple[int, ...], str | None, str | None]
# addresses of the values, and of a list's starts and lengths; the number of a list's values
Arrays: TypeAlias = tuple[int, int, int, int]
# name, columns, weft_extent, events, rows, address of the offsets, arrays, GPU or -1
Table: TypeAlias = tuple[str, tuple[Column, ...], int, int, int, int, tuple[Arrays, ...], int]
# The ids come first. Each table has an object that keeps its memory.
Batch: TypeAlias = tuple[tuple[Table, object], ...]
# bins, low, high, label, unit, edges, categories
Axis: TypeAlias = tuple[int, float, float, str | None, str | None, bytes | None, bytes | None]
# name, kind, help, default as YAML, is optional
Parameter: TypeAlias = tuple[str, str, str, str | None, bool]
# name, help, kind, whether it runs on devices or a source reads files, parameters, hooks
Declaration: TypeAlias = tuple[str, str, str, bool, tuple[Parameter, ...], object]
# where it was written, a key or a label, YAML, whether it adds a module
Edit: TypeAlias = tuple[str, str, str, bool]
# force, resume, shard and shards, backend to validate on, tolerance
Options: TypeAlias = tuple[bool, bool, tuple[int, int], str | None, float]
# label, type, kind, where it runs
Node: TypeAlias = tuple[str, str, str, str]
# from, to, product, is a filter's decision, is copied
Edge: TypeAlias = tuple[int, int, str, int, int]
# name, columns, weft_extent
Stored: TypeAlias = tuple[str, tuple[Column, ...], int]

version: str
"""Weft's version, such as `"0.2.0"`."""

def command(extension: object, argv: tuple[bytes, ...], /) -> int: ...
def make_plugin(*types: Declaration) -> object: ...
def check_file(path: bytes, /) -> None: ...
def job_create(
    extension: object,
    listener: object,
    log_level: int,
    path: bytes,
    edits: tuple[Edit, ...],
    options: Options,
    /,
) -> object: ...
def job_outline(job: object, /) -> tuple[tuple[Node, ...], tuple[Edge, ...], str]: ...
def job_run(job: object, /) -> str: ...
def job_stop(job: object, /) -> None: ...
def job_take(job: object, /) -> Batch | None: ...
def job_progress(job: object, /) -> tuple[int, float]: ...
def export_array(
    tables: tuple[Table, ...], as_records: bool, owner: object, /
) -> tuple[object, object]: ...
def export_stream(pieces: object, /) -> object: ...
def export_dlpack(
    address: int, gpu: int, dtype: tuple[int, int], shape: tuple[int, ...], owner: object, /
) -> object: ...
def inspect_dlpack(
    capsule: object, /
) -> tuple[int, tuple[int, int], tuple[int, ...], tuple[int, ...]]: ...
def read_file(
    path: bytes, taker: object, block_taker: Callable[[str, Table], object] = ..., /
) -> tuple[int, int, tuple[Stored, ...], dict[str, Any]]: ...
def read_rows(
    path: bytes, table: int, first: int, count: int, copy: Callable[[Table], object], /
) -> Any: ...
def merge(extension: object, out: bytes, files: tuple[bytes, ...], force: bool, /) -> None: ...
def shard_path(path: bytes, shard: int, shards: int, /) -> str: ...
