"""A job that fills histograms from points in a file, and what they must hold, worked out apart."""

import bisect
import json
import math
from fractions import Fraction

import h5py
import numpy as np

COLUMNS = ("a", "b", "c", "d", "weight")
REGULAR = {"bins": [7, -0.7, 2.1], "label": "mass", "unit": "GeV"}
EDGES = {"edges": [-1, 0, 0.1, 2.5], "label": "η"}
CATEGORIES = {"categories": [2, -1, 0]}


class Job:
    def __init__(self, weft, build, folder, backend):
        self.weft, self.folder = weft, folder
        self.options = {"backend": backend, "threads": 2, "batch": 8}
        self.modules = {}
        self.out = {"type": "hdf5", "file": "out.h5"}
        self.config = {
            "plugins": [str(build / "lib/libweft_testmodules.so")],
            "options": self.options,
            "source": {"type": "hdf5", "files": ["points.h5"]},
            "modules": self.modules,
            "outputs": {"out": self.out},
        }

    def give(self, events=100, **columns):
        """Spreads the points over that many events. Columns that are left out are zeros."""
        rows = len(columns["a"])
        self.points = {name: np.asarray(columns.get(name, [0] * rows), float) for name in COLUMNS}
        with h5py.File(self.folder / "points.h5", "w") as file:
            file.attrs["weft_format"] = 1
            file["committed"] = events
            file["events/run"] = file["events/lumi"] = np.ones(events, "u4")
            file["events/event"] = np.arange(1, events + 1, dtype="u8")
            table = file.create_group("events/points")
            file["events"].attrs["datatype"] = "table{run,lumi,event,points}"
            table.attrs.update(datatype=f"table{{{','.join(COLUMNS)}}}", weft_extent="rows")
            ends = file.create_dataset(None, data=np.arange(1, events + 1) * rows // events)
            for name, values in self.points.items():
                table[f"{name}/flattened_data"] = values
                table[f"{name}/cumulative_length"] = ends
                table[name].attrs["datatype"] = "array<1>{array<1>{real}}"

    def give_random(self, rows, seed=1, events=100):
        """The weights cancel and span 40 decades, so any rounding on the way would show."""
        random = np.random.default_rng(seed)
        a, b, d = random.normal(0.7, 1.2, (3, rows))
        for column in (a, b, d):
            column[random.integers(rows, size=6)] = [np.nan, np.inf, -np.inf, 0, -0.7, 2.1]
        weight = random.normal(size=rows) * 10.0 ** random.integers(-20, 20, rows)
        self.give(events, a=a, b=b, c=random.integers(-2, 4, rows), d=d, weight=weight)

    def add(self, label, *axes, **parameters):
        module = {"type": "test_fill", "points": "source.points", "axes": list(axes)}
        self.modules[label] = {**module, **parameters}

    def save(self):
        (self.folder / "job.yaml").write_text(json.dumps(self.config, ensure_ascii=False), "utf-8")

    def run(self, *arguments, **options):
        """Returns what the job wrote to standard error."""
        self.save()
        return self.weft("run", "job.yaml", *arguments, **options).stderr

    def stored(self, label, name="out.h5"):
        with h5py.File(self.folder / name) as file:
            return {key: data[()] for key, data in file[f"histograms/{label}/storage"].items()}

    def assert_right(self, name="out.h5"):
        for label, module in self.modules.items():
            if module["type"] != "test_fill":
                continue
            wanted = expected(module["axes"], self.points, module.get("weighted"))
            found = self.stored(label, name)
            assert found.keys() == wanted.keys()
            for key, values in wanted.items():
                np.testing.assert_array_equal(found[key], values, f"{label} {key}", strict=True)


def size_of(axis):
    if "categories" in axis:
        return len(axis["categories"]) + 1
    return len(axis["edges"]) + 1 if "edges" in axis else axis["bins"][0] + 2


def bin_of(axis, x):
    overflow = size_of(axis) - 1
    if "categories" in axis:
        return axis["categories"].index(x) if x in axis["categories"] else overflow
    if math.isnan(x):
        return overflow
    if "edges" in axis:
        return bisect.bisect_right([float(edge) for edge in axis["edges"]], x)
    count, low, high = axis["bins"]
    return int(np.clip(np.floor(count * (x - low) / (high - low)) + 1, 0, overflow))


def exact_sum(terms):
    if not all(map(math.isfinite, terms)):
        return sum(term for term in terms if not math.isfinite(term))
    total = sum(map(Fraction, terms))
    try:
        return float(total)
    except OverflowError:
        return math.inf if total > 0 else -math.inf


def expected(axes, points, weighted):
    shape = [size_of(axis) for axis in axes]
    weights = {}
    for *point, weight in zip(*(points[name].tolist() for name in COLUMNS), strict=True):
        weights.setdefault(tuple(map(bin_of, axes, point)), []).append(weight)
    values, variances = np.zeros(shape, float if weighted else np.int64), np.zeros(shape)
    for at, terms in weights.items():
        values[at] = exact_sum(terms) if weighted else len(terms)
        variances[at] = exact_sum([term * term for term in terms])
    return {"values": values, "variances": variances} if weighted else {"values": values}
