"""Seeded files of every layout come through whole, however the job is cut up."""

import os

import numpy as np
import pytest
from drawn import Layout
from reading import join

FIRST, LAST = map(int, os.environ.get("WEFT_TEST_SEEDS", "0-35").split("-"))
SLOW_TO_START = os.environ["WEFT_TEST_SANITIZE"] or os.environ.get("WEFT_TEST_BACKEND") == "cuda"


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1, 4 if SLOW_TO_START else 1))
def test_a_drawn_layout_reads_as_it_was_written(reader, backend, seed):
    layout = Layout(seed)
    sizes = [layout.pick([0, 1, 30, 120]) for _ in range(layout.pick([1, 1, 3]))]
    files = [f"in{n}.h5" for n in range(len(sizes))]
    written = [layout.write(reader.folder / f, size) for f, size in zip(files, sizes, strict=True)]
    repeat = layout.pick([1, 1, 2])
    parts, runs, numbers = zip(*written * repeat, strict=True)
    tables = {
        t: {c: join([p[t][c] for p in parts]) for c in columns} for t, columns in parts[0].items()
    }
    events = len(next(iter(tables["t0"].values())))
    ids = {
        "run": [1] * events if runs[0] is None else np.concatenate(runs),
        "lumi": [1] * events,
        "event": range(1, events + 1) if numbers[0] is None else np.concatenate(numbers),
    }
    reader.map(**layout.source(), files=files, repeat=repeat)
    reader.out["products"] = [f"source.{name}" for name in tables]
    reader.config["modules"] = {"all": {"type": "count_filter", "table": "source.t0"}}
    reader.out["require"] = "all"  # so that the backend has a part in it
    if seed % 3 == 0:  # and inflates and deflates what it can
        reader.source["backend"] = reader.out["backend"] = backend

    def draw_options():
        reader.source["preload"] = layout.pick([False, False, True])
        reader.config["options"].update(
            batch=layout.pick(["auto", 1, 7]), threads=layout.pick([1, 4])
        )

    draw_options()
    assert "warning" not in reader.run()
    reader.holds(tables, ids)

    draw_options()
    reader.run_in_shards(layout.pick([2, 3]))
    reader.holds(tables, ids)

    draw_options()
    reader.run("--max-events", max(events // 3, 1))
    draw_options()
    reader.run("--resume")
    reader.holds(tables, ids)
