"""Events for the tests."""

import awkward as ak
import numpy as np


def events(count=1000, seed=1):
    random = np.random.default_rng(seed)
    counts = random.poisson(3, count)
    rows = counts.sum()
    jets = {
        "pt": random.exponential(30, rows).astype("f4"),
        "eta": random.normal(0, 2, rows).astype("f4"),
        "good": random.random(rows) < 0.5,
    }
    return ak.Array(
        {
            "Jet": ak.unflatten(ak.zip(jets), counts),
            "MET": ak.zip({"pt": random.gamma(2, 15, count), "phi": random.random(count)}),
            "number": np.arange(count),
        }
    )


def flat(array):
    """With NanoAOD's names."""
    count = len(array)
    columns = {f"{t}_{c}": array[t][c] for t in ("Jet", "MET") for c in array[t].fields}
    ids = {"run": 1 + array.number // 700, "luminosityBlock": np.full(count, 5, "u4")}
    return {**ids, "event": ak.to_numpy(array.number).astype("u8") + 10, **columns}


def drawn_column(random, rows):
    """Of any kind that Weft holds."""
    kind = random.choice(["u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f4", "f8", "?", "U"])
    shape = [(), (), (3,), (2, 1)][random.integers(4)]
    lengths = random.integers(0, 4, rows) if random.random() < 0.3 else None
    values = random.integers(0, 100, (rows if lengths is None else lengths.sum(), *shape))
    if kind == "U":
        values = np.array(["", "a", "é" * 9, "more than twelve bytes"])[values % 4]
    else:
        values = (values % 2 if kind == "?" else values).astype(kind)
    column = ak.from_numpy(values, regulararray=True)
    return column if lengths is None else ak.unflatten(column, lengths)


def drawn_events(seed):
    random = np.random.default_rng(seed)
    count = int(random.integers(1, 200))
    counts = random.integers(0, 4, count) * (random.random() > 0.1)

    def records(rows):
        columns = {f"c{i}": drawn_column(random, rows) for i in range(random.integers(1, 5))}
        return ak.zip(columns, depth_limit=1)

    tables = {"many": ak.unflatten(records(counts.sum()), counts), "one": records(count)}
    return ak.zip({**tables, "keep": random.random(count) < 0.6}, depth_limit=1)


def joined(batches, name):
    return [event for batch in batches for event in batch[name].to_awkward().to_list()]
