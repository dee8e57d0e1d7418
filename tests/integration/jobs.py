"""Writes configurations of test modules, says what those compute, and reads a job's output."""

import json
import re
from itertools import pairwise

import h5py

U64 = 2**64


def module(type_name, **keys):
    return {"type": type_name, **keys}


def job(events, modules, products, source="empty", output=None, **sections):
    """`events` is a count, or the source's parameters."""
    parameters = events if isinstance(events, dict) else {"events": events}
    return {
        "plugins": ["weft_testmodules"],
        "source": module(source, **parameters),
        "modules": modules,
        "outputs": {"out": module("hdf5", file="out.h5", products=products, **(output or {}))},
        "services": {"counter": module("test_counter")},
        **sections,
    }


def numbers(count):
    return list(range(1, count + 1))


def grown(value, target):
    while value < target:
        value = 2 * value + 1
    return value


def hits(number, count):
    """The rows of test_hits for one event, as (value, samples)."""
    return [(number * 10000 + r, [r + s for s in range(r % 3)]) for r in range(count)]


def hit_sums(rows):
    return [value + sum(samples) for value, samples in rows]


def histogram(values, bins):
    return [sum(value % bins == index for value in values) for index in range(bins)]


def digest(values):
    result = 0
    for value in values:
        result = (result * 31 + value) % U64
    return result


def read_column(node):
    if isinstance(node, h5py.Dataset):
        return node[()].tolist()
    items = read_column(node["flattened_data"])
    return [items[a:b] for a, b in pairwise([0, *node["cumulative_length"][()].tolist()])]


def read_table(node):
    """A table of one column as that column, one of test_hits as hits() gives it, or a dict."""
    if isinstance(node, h5py.Dataset):
        return read_column(node)
    columns = [read_column(node[name]) for name in sorted(node, reverse=True)]
    if len(columns) == 1:
        return columns[0]
    if all(isinstance(column, h5py.Dataset) for column in node.values()):
        return {name: read_column(column) for name, column in node.items()}
    return [list(zip(*event, strict=True)) for event in zip(*columns, strict=True)]


class Result:
    """What a job left in its folder. `result[name]` is a table or column of /events."""

    def __init__(self, folder, log):
        # A sanitizer exits with 1, as a job that fails does.
        assert "Sanitizer" not in log and "runtime error" not in log, log
        self.log = log
        report = folder / "report.json"
        self.report = json.loads(report.read_text()) if report.exists() else None
        self.finished = (folder / "out.h5").exists()
        self.events, self.job, self.failed, self.totals = {}, {}, {}, {}
        path = folder / ("out.h5" if self.finished else "out.h5.part")
        if path.exists():
            self.read(path)

    def read(self, path):
        with h5py.File(path) as file:  # this fails on a file that was not closed
            self.events = {name: read_table(node) for name, node in file["events"].items()}
            self.job = {name: read_table(node) for name, node in file.get("job", {}).items()}
            causes = [cause.decode() for cause in file["failed/cause"]]
            self.failed = dict(zip(read_column(file["failed/event"]), causes, strict=True))
            self.totals = {name: int(c[-1]) for name, c in file["commits"].items() if len(c)}
            assert file["committed"][()] == len(self.events["event"])

    def __getitem__(self, name):
        return self.events[name]

    def count(self, label, name):
        """What the service test_counter saw."""
        return self.report["test_counter"][label][name]

    def digest(self):
        (found,) = re.findall(r"digest (\d+)", self.log)
        return int(found)
