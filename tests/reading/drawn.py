"""Draws a layout, and writes files of it with h5py."""

from dataclasses import dataclass

import h5py
import hdf5plugin
import numpy as np
from reading import Lists, spread, take

INTEGERS = ["u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8"]
KINDS = [*INTEGERS, "f2", "f4", "f8", "?", "S5", "enum"]
SHAPES = [(), (), (), (3,), (1,), (2, 3), (4, 1, 2)]
INDEXES = ["ends", "starts", "counts", "offsets", "starts+counts", "starts+ends"]
RULES = ["one", "lh5", "group_by", *INDEXES]
FILTERS = [
    {},
    {"compression": "gzip"},
    {"compression": "gzip", "shuffle": True},
    {"compression": "gzip", "shuffle": True, "fletcher32": True},
    {"fletcher32": True},
    {"shuffle": True},
    {**hdf5plugin.Zstd()},
    {**hdf5plugin.Zstd(), "shuffle": True},
]


@dataclass
class Column:
    name: str
    dtype: np.dtype
    shape: tuple
    is_list: bool


@dataclass
class Table:
    name: str
    rule: str
    form: str  # "group", "record" or "plain"
    columns: list


class Layout:
    """Some tables, and how they are tied to events. Each file has its own sizes and storage."""

    def __init__(self, seed):
        self.random = np.random.default_rng(seed)
        rules = [RULES[seed % len(RULES)], *self.random.choice(RULES, self.random.integers(3))]
        if seed % 4 == 3:
            rules = ["group_by"] * len(rules)
        self.tables = [self.table(f"t{n}", rule) for n, rule in enumerate(rules)]
        self.events_are_values = set(rules) == {"group_by"}
        self.has_ids = not self.events_are_values and ("group_by" in rules or seed % 2 == 0)

    def pick(self, options):
        return options[self.random.integers(len(options))]

    def dtype(self, kind):
        order = self.pick("<>")
        if kind == "enum":
            return h5py.enum_dtype({"low": 0, "middle": 1, "high": 2}, basetype=order + "i2")
        return np.dtype(kind).newbyteorder(order)

    def table(self, name, rule):
        form = "group" if rule == "lh5" else self.pick(["group", "group", "record", "plain"])
        names = ["values"] if form == "plain" else list("abcd")[: self.random.integers(1, 5)]
        lists = [form == "group" and self.random.random() < 0.25 for _ in names]
        kinds = [(self.dtype(self.pick(KINDS)), self.pick(SHAPES)) for _ in names]
        return Table(
            name,
            rule,
            form,
            [Column(n, *k, i) for n, k, i in zip(names, kinds, lists, strict=True)],
        )

    def source(self):
        tables = {}
        for table in self.tables:
            keys = {"extent": "rows"} if table.rule == "lh5" else {}
            if table.rule in [*INDEXES, "group_by"]:
                keys = {key: f"/index/{table.name}/{key}" for key in table.rule.split("+")}
            tables[table.name] = {"path": f"/data/{table.name}", **keys}
        if not self.has_ids:
            return {"tables": tables}
        ids = {"run": "ids.run", "event": "ids.number"}
        return {"tables": {**tables, "ids": {"path": "ids"}}, "ids": ids}

    def values(self, column, rows):
        if column.is_list:
            lengths = self.random.integers(0, 4, rows)
            return Lists(
                lengths, self.values(Column("", column.dtype, column.shape, False), lengths.sum())
            )
        shape = (rows, *column.shape)
        if column.dtype.kind == "S":
            return self.random.choice([b"", b"a", "µm".encode(), b"five!"], shape).astype("S5")
        if column.dtype.kind == "f":
            return self.random.choice([0.0, -0.0, 1.5, -np.inf, 1e-3], shape).astype(column.dtype)
        if column.dtype.kind == "b" or h5py.check_enum_dtype(column.dtype):
            return self.random.integers(0, 2, shape).astype(column.dtype)
        size = int(np.prod(shape)) * column.dtype.itemsize
        return np.frombuffer(self.random.bytes(size), column.dtype).reshape(shape)

    def store(self, file, path, values):
        if isinstance(values, Lists):
            self.store_integers(file, f"{path}/cumulative_length", np.cumsum(values.lengths))
            self.store(file, f"{path}/flattened_data", values.values)
        elif self.random.random() < 0.3:
            file.create_dataset(path, data=values, dtype=values.dtype)
        else:
            chunks = (
                self.pick([1, 3, 16, 500]),
                *(self.random.integers(1, n + 2) for n in values.shape[1:]),
            )
            file.create_dataset(
                path,
                data=values,
                dtype=values.dtype,
                chunks=chunks,
                maxshape=(None,) * values.ndim,
                **self.pick(FILTERS),
            )

    def store_integers(self, file, path, values):
        values = np.asarray(values, int)
        fitting = [k for k in INTEGERS if np.array_equal(values.astype(k).astype(float), values)]
        self.store(file, path, values.astype(self.dtype(self.pick(fitting))))

    def store_record(self, file, path, table, columns):
        formats = [(column.dtype, column.shape) for column in table.columns]
        sizes = [np.dtype(it).itemsize + self.random.integers(0, 4) for it in formats]
        layout = {"names": list(columns), "formats": formats, "itemsize": sum(sizes)}
        records = np.zeros(len(columns["a"]), {**layout, "offsets": np.cumsum(sizes) - sizes})
        for name, values in columns.items():
            records[name] = values
        self.store(file, path, records)

    def store_index(self, file, table, starts, counts, numbers):
        rule = table.rule
        if "+" in rule:  # an empty event's start is ignored
            starts = np.where(counts == 0, self.random.choice([-1, 0, 10**6], len(counts)), starts)
        index = {
            "starts": starts,
            "ends": starts + counts,
            "counts": counts,
            "offsets": np.append(starts, counts.sum()),
            "group_by": np.repeat(numbers, counts),
        }
        for key in index.keys() & rule.split("+"):
            self.store_integers(file, f"index/{table.name}/{key}", index[key])

    def gaps(self, counts):
        """Before each event, and after the last. Wider ones at either end would get a warning."""
        gaps = self.random.integers(0, 3, len(counts) + 1) * np.append(counts > 0, True)
        before_rows = np.flatnonzero(counts)
        return np.minimum(gaps, gaps[before_rows[1:]].max(initial=0))

    def write_table(self, file, table, counts, numbers):
        """Returns its columns by event."""
        gaps = self.gaps(counts) * ("+" in table.rule)
        starts = np.cumsum(counts + gaps[:-1]) - counts
        columns = {it.name: self.values(it, counts.sum() + gaps.sum()) for it in table.columns}
        self.store_index(file, table, starts, counts, numbers)
        path = f"data/{table.name}"
        if table.form == "record":
            self.store_record(file, path, table, columns)
        for name, values in () if table.form == "record" else columns.items():
            stored = Lists(counts, values) if table.rule == "lh5" else values
            self.store(file, path if table.form == "plain" else f"{path}/{name}", stored)
        if table.rule == "one":
            return columns
        return {
            name: Lists(counts, take(it, spread(starts, counts))) for name, it in columns.items()
        }

    def write(self, path, events):
        """Returns the tables by event, and the runs and numbers, which are None if not stored."""
        numbers = np.cumsum(self.random.integers(1, 4, events)) - 1
        runs = 7 + np.cumsum(self.random.random(events) < 0.05)
        sizes = [0, 0, 1, 2, 3, 40]
        counts = [
            np.ones(events, int) if it.rule == "one" else self.random.choice(sizes, events)
            for it in self.tables
        ]
        if self.events_are_values:
            occur = np.sum(counts, axis=0) > 0
            numbers, counts = numbers[occur], [it[occur] for it in counts]
        block = self.pick([0, 0, 512])
        with h5py.File(
            path, "w", userblock_size=block, libver=(self.pick(["earliest", "v110"]), "v110")
        ) as file:
            tables = {
                it.name: self.write_table(file, it, own, numbers)
                for it, own in zip(self.tables, counts, strict=True)
            }
            if self.has_ids:
                self.store(file, "ids/run", runs.astype(">i2"))
                self.store(file, "ids/number", numbers.astype("u4"))
        return (
            tables,
            runs if self.has_ids else None,
            numbers if self.has_ids or self.events_are_values else None,
        )
