"""The algorithms against NumPy, for every type, on events with ties, NaN and no rows."""

import json
from itertools import pairwise

import h5py
import numpy as np
import pytest

TYPES = ["u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f4", "f8"]
SPECIAL = [np.nan, -np.nan, np.inf, -np.inf, 0.0, -0.0, 1e-45]

# Around each length at which the sort or a sum gains a level.
EDGES = [0, 0, 1, 2, 21, 22, 31, 32, 33, 0, 64, 1023, 1024, 1025, 1344, 1345, 0, 2689, 5, 0]


def draw(random, kind, rows, style):
    """An event's values: all different, mostly ties, or with the type's extremes."""
    if kind[0] == "f":
        values = random.normal(size=rows) * 10.0 ** random.integers(-6, 7, rows)
        extremes = np.array(SPECIAL, kind)
    else:
        limits = np.iinfo(kind)
        values = random.integers(limits.min, limits.max, rows, kind, endpoint=True)
        extremes = np.array([limits.min, limits.max, 0], kind)
    values = values.astype(kind)
    if style % 3 == 1 and rows:
        values = random.choice(values[:4], rows)
    if style % 3 == 2:
        values = np.where(random.random(rows) < 0.2, random.choice(extremes, rows), values)
    return values


def write_table(group, name, columns, per_event):
    table = group.create_group(name)
    table.attrs["datatype"] = "table{" + ",".join(columns) + "}"
    table.attrs["weft_extent"] = "per_event" if per_event else "rows"
    ends = np.cumsum([len(rows) for rows in next(iter(columns.values()))])
    for column, events in columns.items():
        if per_event:
            table[column] = np.concatenate(events)
            table[column].attrs["datatype"] = "array<1>{real}"
        else:
            table[f"{column}/flattened_data"] = np.concatenate(events)
            table[f"{column}/cumulative_length"] = ends
            ends = table[f"{column}/cumulative_length"]  # the others link to it
            table[column].attrs["datatype"] = "array<1>{array<1>{real}}"


def read_column(node):
    if isinstance(node, h5py.Dataset):
        return node[()].reshape(-1, 1)
    values = node["flattened_data"][()]
    return [values[a:b] for a, b in pairwise([0, *node["cumulative_length"][()]])]


def in_order(values):
    """The sum as weft_reduce defines it. np.cumsum adds from left to right."""
    blocks, parts = np.asarray(values, "f8"), []
    while len(blocks):
        whole = len(blocks) // 32 * 32
        parts.insert(0, blocks[whole:])
        blocks = np.cumsum(blocks[:whole].reshape(-1, 32), axis=1)[:, -1]
    return np.cumsum([0.0, *(part for level in parts for part in level)])[-1]


def same(got, expected):
    assert np.array_equal(got, expected, equal_nan=got.dtype.kind == "f"), (got, expected)


def check_order(x, queries, got):
    same(got["rising"], np.argsort(x, kind="stable"))
    same(got["falling"], np.argsort(-x if x.dtype.kind == "f" else ~x, kind="stable"))
    for side in "left", "right":
        same(got[side], np.searchsorted(np.sort(x), queries, side))


def check_extremes(x, got):
    is_float = x.dtype.kind == "f"
    least, most = (-np.inf, np.inf) if is_float else (np.iinfo(x.dtype).min, np.iinfo(x.dtype).max)
    same(got["min"], [np.min(x, initial=most)])
    same(got["max"], [np.max(x, initial=least)])
    same(got["argmin"], [np.argmin(x) if len(x) else -1])
    same(got["argmax"], [np.argmax(x) if len(x) else -1])


def check_sums(x, got):
    same(got["scan"], got["wide_scan"].astype(x.dtype))
    if x.dtype.kind != "f":
        same(got["sum"], [np.sum(x)])
        same(got["wide_scan"], np.cumsum(x))
        return
    same(got["sum"], [in_order(x)])
    rows = [r for r in {*range(70), 1022, 1023, 1024, 1055, 32767, len(x) - 1} if 0 <= r < len(x)]
    same(got["wide_scan"][rows], [in_order(x[: r + 1]) for r in rows])
    # NumPy's own order differs only by rounding.
    size = np.sum(np.abs(x[np.isfinite(x)]), dtype="f8")
    expected = np.cumsum(x, dtype="f8")
    assert np.allclose(got["wide_scan"], expected, rtol=0, atol=1e-12 * size, equal_nan=True)
    nans = got["wide_scan"][np.isnan(expected)]
    assert nans.tobytes() == np.full(len(nans), np.nan).tobytes()


@pytest.fixture
def check(weft, backend, build, tmp_path):
    def run(seed, lengths, batch, kinds=TYPES, per_event=False):
        random = np.random.default_rng(seed)
        values = {
            kind: [draw(random, kind, rows, seed + e) for e, rows in enumerate(lengths)]
            for kind in kinds
        }
        asked = random.integers(0, 6, len(lengths))
        queries = {
            kind: [
                random.choice(np.concatenate([x, draw(random, kind, 1 + len(x) // 4, 2)]), count)
                for x, count in zip(values[kind], asked, strict=True)
            ]
            for kind in kinds
        }
        ordered = {f"sorted_{kind}": [np.sort(x) for x in values[kind]] for kind in kinds}
        with h5py.File(tmp_path / "in.h5", "w") as file:
            file.attrs["weft_format"] = 1
            file["committed"] = len(lengths)
            events = file.create_group("events")
            events.attrs["datatype"] = "table{run,lumi,event,values,queries}"
            events["run"] = events["lumi"] = np.ones(len(lengths), "u4")
            events["event"] = np.arange(len(lengths), dtype="u8") + 1
            write_table(events, "values", values | ordered, per_event)
            write_table(events, "queries", queries, False)

        module = {"type": "apply", "input": "source.values", "queries": "source.queries"}
        tables = ["rows", "events", "places"]
        products = {f"{kind}_{table}": f"{kind}.{table}" for kind in kinds for table in tables}
        job = {
            "options": {"backend": backend, "batch": batch, "threads": 2},
            "plugins": [str(build / "lib/libweft_test_algorithms.so")],
            "source": {"type": "hdf5", "files": ["in.h5"]},
            "modules": {kind: module | {"column": kind} for kind in kinds},
            "outputs": {"out": {"type": "hdf5", "file": "out.h5", "products": products}},
        }
        (tmp_path / "job.yaml").write_text(json.dumps(job))
        weft("run", "job.yaml")

        with h5py.File(tmp_path / "out.h5") as file, np.errstate(all="ignore"):
            for kind in kinds:
                groups = [file[f"events/{kind}_{table}"] for table in tables]
                columns = {name: read_column(group[name]) for group in groups for name in group}
                for e, x in enumerate(values[kind]):
                    got = {name: column[e] for name, column in columns.items()}
                    check_order(x, queries[kind][e], got)
                    check_extremes(x, got)
                    check_sums(x, got)

    return run


@pytest.mark.parametrize(("seed", "batch"), [(0, 1), (1, 7), (2, 1000)])
def test_events_of_every_size_in_any_batch(check, seed, batch):
    check(seed, EDGES, batch)


def test_many_small_events(check):
    check(2, np.random.default_rng(2).integers(0, 7, 700), 1000, ["u1", "i8", "f4"])


def test_a_few_large_events(check):
    check(3, [3, 32768, 0, 70001, 5, 40000], 6, ["i2", "f4", "f8"])


def test_a_batch_with_no_rows(check):
    check(4, [0, 0, 0, 4], 3, ["u2", "f8"])


def test_one_row_per_event(check):
    check(5, [1] * 40, 64, ["i4", "f8"], per_event=True)
