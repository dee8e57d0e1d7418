"""Drawn schemas with every kind of column and extent, through all that can happen to a table."""

import json
import os
import random

import pytest
from drawn import draw_schema, expected, module, read_table

SEEDS = 40 if os.environ.get("WEFT_TEST_FULL") else 2 if os.environ["WEFT_TEST_SANITIZE"] else 4
EXTENTS = ["rows", "per_event"]


def draw_job(draw, schemas, events):
    """`made` runs on the host or the device, and `copy` on the device, in halved batches."""
    modules = {"half": {"type": "prescale", "every": 2}, "third": {"type": "prescale", "every": 3}}
    products = {"constants": "constants"}
    for extent in EXTENTS:
        made = module(schemas[extent], type="drawn", extent=extent, room=draw.choice([2, 300]))
        copy = {"type": "copy", "input": f"made_{extent}", "most": draw.randint(2, 20)}
        modules[f"made_{extent}"] = made | draw.choice([{}, {"backend": "cpu"}])
        modules[f"copy_{extent}"] = copy
        modules[f"some_{extent}"] = copy | {"veto": "third"}
        modules[f"gated_{extent}"] = made | {"veto": "third"}
        products |= {f"{name}_{extent}": f"{name}_{extent}" for name in ["copy", "some", "gated"]}
    out = {"type": "hdf5", "file": "out.h5", "products": products, "commit_events": 25}
    out |= {
        "chunk_rows": draw.choice([3, 16, 500]),
        "compression": draw.choice(["deflate", "none"]),
    }
    return {
        "options": {"batch": draw.randint(5, 25)},
        "source": {"type": "empty", "events": events},
        "conditions": {"constants": module(schemas["no_events"], type="drawn_conditions")},
        "modules": modules,
        "outputs": {"out": out | draw.choice([{}, {"require": "half"}])},
    }


def assert_holds(path, schemas, events):
    for extent in EXTENTS:
        everything = expected(schemas[extent], extent, events)
        some = expected(schemas[extent], extent, events, lambda event: event % 3)
        assert read_table(path, f"events/copy_{extent}") == everything
        assert read_table(path, f"events/some_{extent}") == some
        assert read_table(path, f"events/gated_{extent}") == some
    assert read_table(path, "job/constants") == expected(schemas["no_events"], "no_events", [])


def as_json(value):
    if isinstance(value, list):
        return [as_json(item) for item in value]
    return value.decode() if isinstance(value, bytes) else value


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_table_survives(seed, run, weft, backend, tmp_path):
    draw = random.Random(seed)
    schemas = {extent: draw_schema(draw) for extent in EXTENTS}
    schemas["no_events"] = draw_schema(draw, links=False)
    count = draw.randint(40, 60)
    job = draw_job(draw, schemas, count)
    out = job["outputs"]["out"]
    events = [event for event in range(1, count + 1) if "require" not in out or event % 2 == 0]

    run("--validate", "sim" if backend == "cpu" else "cpu", **job)
    assert_holds(tmp_path / "out.h5", schemas, events)

    shown = json.loads(weft("inspect", "out.h5", "--event", 14, "--json").stdout)["tables"]
    for name, (rows,) in expected(schemas["rows"], "rows", [14]).items():
        if schemas["rows"][name].kind != "f4":  # which is printed with a float's digits
            assert shown["copy_rows"][name] == as_json(rows)

    out["file"] = "resumed.h5"
    run("--max-events", draw.randint(1, count - 1), **job)
    run("--resume", **job)
    weft("compare", "resumed.h5", "out.h5")

    out["file"] = "shard.h5"
    for shard in range(2):
        run("--shard", f"{shard}/2", **job)
    weft("merge", "merged.h5", "shard.1-of-2.h5", "shard.0-of-2.h5")
    weft("compare", "merged.h5", "out.h5")

    names = [name for name in out["products"] if name != "constants"]
    products = {name: name for name in ["constants", *names]}
    run(
        options=job["options"],
        source={"type": "hdf5", "files": ["shard.*-of-2.h5"]},
        conditions={"constants": {"type": "table", "file": "out.h5", "path": "/job/constants"}},
        modules={name: {"type": "copy", "input": f"source.{name}", "most": 4} for name in names},
        outputs={"out": {"type": "hdf5", "file": "again.h5", "products": products}},
    )
    assert_holds(tmp_path / "again.h5", schemas, events)
