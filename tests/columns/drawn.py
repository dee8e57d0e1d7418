"""Schemas drawn from a seed, and what their tables must hold, worked out apart from Weft."""

import math
from dataclasses import dataclass

import h5py
import numpy as np

TYPES = ["u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f4", "f8"]  # in weft_type's order
CONDITIONS_ROWS = 5


@dataclass
class Column:
    kind: str  # one of TYPES, "bool", "link", or a text such as "S5"
    shape: tuple = ()
    is_list: bool = False

    @property
    def dtype(self):
        return np.dtype({"bool": "u1", "link": "i4"}.get(self.kind, self.kind))

    @property
    def is_text(self):
        return self.dtype.kind == "S"

    def facts(self):
        """As the module `drawn` takes them."""
        code = 0 if self.is_text else TYPES.index(self.dtype.str[1:])
        text = self.dtype.itemsize if self.is_text else 0
        flags = [self.is_list, self.kind == "bool", text, self.kind == "link"]
        return [code, *map(int, flags), *self.shape]

    def item(self, n, rows):
        size = self.dtype.itemsize
        if self.kind == "bool":
            return int(n % 3 == 0)
        if self.kind == "link":
            return n % (rows + 1) - 1
        if self.is_text:
            return bytes(97 + (n + b) % 26 for b in range(n % (size + 1)))
        return np.frombuffer(bytes((n + 37 * b) % 119 for b in range(size)), self.dtype)[0]

    def cell(self, index, event, row, rows):
        count = (event + row + index) % 3 if self.is_list else 1
        first = event * 31 + row * 7 + index * 3
        items = [self.item(first + i, rows) for i in range(count * math.prod(self.shape))]
        values = np.array(items, self.dtype).reshape(count, *self.shape).tolist()
        return values if self.is_list else values[0]

    def blank(self):
        """What an event that did not pass has, in a table of one row per event."""
        item = -1 if self.kind == "link" else b"" if self.is_text else 0
        return [] if self.is_list else np.full(self.shape, item, self.dtype).tolist()


def draw_schema(random, links=True):
    """Each kind of item is there once or twice, in a drawn shape."""
    kinds = [*random.sample(TYPES, 3), "bool", f"S{random.choice([1, 3, 8, 21])}"]
    kinds += ["link"] * links
    kinds += random.sample(kinds, 2)
    random.shuffle(kinds)

    def shape():
        return tuple(random.randint(1, 3) for _ in range(random.choice([0, 0, 1, 2, 4])))

    return {f"c{i}": Column(kind, shape(), random.random() < 0.4) for i, kind in enumerate(kinds)}


def module(schema, **parameters):
    return {"columns": {name: column.facts() for name, column in schema.items()}, **parameters}


def expected(schema, extent, events, passed=lambda event: True):
    """Each column as nested lists."""

    def of_event(column, index, event):
        if extent == "per_event":
            return column.cell(index, event, 0, 1) if passed(event) else column.blank()
        rows = event % 4 if passed(event) else 0
        return [column.cell(index, event, row, rows) for row in range(rows)]

    def of_column(column, index):
        if extent == "no_events":
            return [column.cell(index, 0, r, CONDITIONS_ROWS) for r in range(CONDITIONS_ROWS)]
        return [of_event(column, index, event) for event in events]

    return {name: of_column(column, i) for i, (name, column) in enumerate(schema.items())}


def split(values, ends):
    return [values[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def read(column):
    if isinstance(column, h5py.Dataset):
        return column[:].tolist()
    return split(read(column["flattened_data"]), column["cumulative_length"][:].tolist())


def read_table(path, name):
    with h5py.File(path) as file:
        return {key: read(column) for key, column in file[name].items()}
