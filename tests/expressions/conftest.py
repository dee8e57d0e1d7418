import json

import h5py
import numpy as np
import pytest
from oracle import Array, Row, plain

WILD = [0.0, -0.0, 1.0, 1.0, -2.5, 1e300, np.inf, -np.inf, np.nan]


def write_events(path, count=60):
    """Returns the source that reads them, and the names that each event has in Python."""
    random = np.random.default_rng(1)

    def objects(rows, small):
        return {
            "pt": (1 + random.exponential(20, rows)).astype("f4"),
            "eta": random.uniform(-2, 2, rows).astype("f4"),
            "phi": random.uniform(-np.pi, np.pi, rows).astype("f4"),
            "mass": random.uniform(1, 9, rows).astype("f4"),
            "x": np.where(
                random.random(rows) < 0.2, random.choice(WILD, rows), random.normal(0, 3, rows)
            ),
            "n": random.integers(-3 * (small == "i1"), 5, rows).astype(small),
        }

    counts = {name: random.choice([0, 0, 1, 2, 2, 3, 4, 5], count) for name in "AB"}
    rows = counts["A"].sum()
    huge = random.choice([2**63 - 1, -(2**63), 2**62, 2**53 + 1, 2**32], rows)
    tables = {
        "A": objects(rows, "i1"),
        "B": objects(counts["B"].sum(), "u2"),
        "E": {name: objects(count, "i1")[name] for name in "xn"},
    }
    tables["A"] |= {
        "big": np.where(random.random(rows) < 0.1, huge, random.integers(-99, 99, rows)),
        "ok": random.random(rows) < 0.5,
        "trio": random.integers(-2, 3, (rows, 3), "i2"),
    }
    waves = [random.normal(0, 2, length).astype("f4") for length in random.integers(0, 4, rows)]
    with h5py.File(path, "w") as file:
        for table, columns in tables.items():
            file.update({f"{table}/{name}": values for name, values in columns.items()})
        file.update({f"n{table}": values for table, values in counts.items()})
        file["A/wave/flattened_data"] = np.concatenate(waves)
        file["A/wave/cumulative_length"] = np.cumsum([len(wave) for wave in waves])
        file["A/wave"].attrs["datatype"] = "array<1>{array<1>{real}}"
        file["A/pt"].attrs["units"] = "GeV"
        file["E/name"] = np.array([b"mu", b"muon", b""] * (count // 3), "S4")
    tables["A"]["wave"] = waves

    events = [{"event": number + 1} for number in range(count)]
    for table, columns in tables.items():
        rows = (
            Row(**dict(zip(columns, map(plain, row), strict=True)))
            for row in zip(*columns.values(), strict=True)
        )
        for number, event in enumerate(events):
            own = (
                Array(next(rows) for _ in range(counts[table][number])) if table in counts else None
            )
            event[table] = next(rows) if own is None else own
    mapping = {table: {"path": table, "counts": f"/n{table}"} for table in counts}
    return {"type": "hdf5", "files": [str(path)], "tables": {**mapping, "E": {"path": "E"}}}, events


def read_column(stored):
    """Nested lists, with an item for each event."""
    if isinstance(stored, h5py.Dataset):
        return stored[...].tolist()
    items, ends = read_column(stored["flattened_data"]), stored["cumulative_length"][...]
    return [items[begin:end] for begin, end in zip([0, *ends], ends, strict=False)]


class Runner:
    def __init__(self, weft, folder, backend, sample):
        self.weft, self.folder, self.backend = weft, folder, backend
        self.source, self.events = sample

    def write(self, modules, products=None, conditions=None, **options):
        stored = [label for label, module in modules.items() if module["type"] != "histogram"]
        output = {
            "type": "hdf5",
            "file": "out.h5",
            "products": stored if products is None else products,
        }
        job = {
            "options": {"backend": self.backend, **options},
            "source": self.source,
            "conditions": conditions or {},
            "modules": modules,
            "outputs": {"out": output},
        }
        (self.folder / "job.yaml").write_text(json.dumps(job, indent=1))

    def run(self, modules, *arguments, status=0, **settings):
        self.write(modules, **settings)
        return self.weft("run", "job.yaml", "--force", *arguments, status=status).stderr

    def open(self):
        return h5py.File(self.folder / "out.h5")

    def read(self, path):
        with self.open() as file:
            return read_column(file[path])

    def counts(self, label):
        return np.array(self.read(f"histograms/{label}/storage/values"))


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    return write_events(tmp_path_factory.mktemp("events") / "events.h5")


@pytest.fixture
def runner(weft, tmp_path, backend, sample):
    return Runner(weft, tmp_path, backend, sample)
