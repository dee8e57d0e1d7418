"""Awkward's layouts as Arrow's arrays, with no copy where the two agree. It needs no pyarrow."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping
from typing import Any

import awkward as ak
import nanoarrow as na
import numpy as np

# The fields that a job reads. Each has some members of its records, or else none.
Paths = Iterable[tuple[str, str | None]]
Wanted = dict[str, list[str]]


def wanted_fields(paths: Paths) -> Wanted:
    wanted: Wanted = {}
    for field, member in dict.fromkeys(paths):
        wanted.setdefault(field, []).extend([] if member is None else [member])
    return wanted


def _array(kind: Any, length: int, buffers: list[Any], children: Iterable[Any] = ()) -> Any:
    return na.c_array_from_buffers(
        kind, length, buffers, children=children, validation_level="none"
    )


def unsupported(what: str, length: int) -> Any:
    """Stands in for a column that Weft cannot hold, which is an error only if it is read."""
    return _array(na.extension_type(na.null(), what), length, [])


def records(fields: Mapping[str, Any], length: int, valid: Any = None) -> Any:
    kind = na.struct({name: array.schema for name, array in fields.items()})
    return _array(kind, length, [valid], fields.values())


@functools.cache
def _type_of(dtype: np.dtype[Any]) -> Any:
    make = na.bool8 if dtype.kind == "b" else getattr(na, dtype.name, None)
    return na.c_schema(make()) if make and dtype.kind in "biuf" else None


def _numbers(values: Any, valid: Any) -> Any:
    kind = _type_of(values.dtype)
    if kind is None:
        return unsupported(values.dtype.name, len(values))
    return _array(kind, len(values), [valid, np.ascontiguousarray(values).view(np.uint8)])


def from_layout(layout: Any, members: list[str] | None = None, valid: Any = None) -> Any:
    """With `members`, records keep only those."""
    length = len(layout)
    # These copy their records below, so the others must go first.
    if members and not (layout.is_record or isinstance(layout, ak.contents.ListOffsetArray)):
        present = [name for name in members if name in layout.fields]
        layout = layout[present] if present else layout
    if layout.is_option:
        masked = layout.to_BitMaskedArray(valid_when=True, lsb_order=True)
        return from_layout(masked.content[:length], members, np.ascontiguousarray(masked.mask))
    if layout.is_indexed:
        return from_layout(layout.project(), members, valid)
    if layout.is_unknown:
        return _numbers(np.empty(0), valid)
    if layout.is_numpy and layout.data.ndim == 1:
        return _numbers(layout.data, valid)
    if layout.is_numpy:
        return from_layout(layout.to_RegularArray(), valid=valid)
    if layout.is_record:
        contents = dict(zip(layout.fields, layout.contents, strict=True))  # which may be longer
        names = [name for name in members or () if name in contents] or contents
        return records({name: from_layout(contents[name]) for name in names}, length, valid)
    if not layout.is_list:
        return unsupported(str(layout.form.type), length)

    is_text = layout.parameter("__array__") in ("string", "bytestring")
    if layout.is_regular and layout.size and not is_text and not layout.fields:
        items = from_layout(layout.content[: length * layout.size])
        return _array(na.fixed_size_list(items.schema, layout.size), length, [valid], [items])
    lists = layout.to_ListOffsetArray64(False)
    offsets = np.ascontiguousarray(lists.offsets)
    if is_text:
        text = np.ascontiguousarray(lists.content.data)
        return _array(na.large_string(), length, [valid, offsets, text])
    items = from_layout(lists.content, members)
    return _array(na.large_list(items.schema), length, [valid, offsets], [items])
