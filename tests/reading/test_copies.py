"""Weft's own files, after other programs have been at them."""

import shutil
import subprocess

import h5py
import lh5
import numpy as np
import pytest
from reading import Lists, load


@pytest.fixture
def original(reader):
    """A file with a table of each extent, and a job that copies them from in.h5."""
    modules = {"hits": {"type": "test_hits", "input": "source.read", "modulo": 7}}
    products = {"number": "source.read", "hits": "hits.hits"}
    copying = dict(reader.config)
    reader.config.update(source={"type": "test_source", "events": 60}, modules=modules)
    reader.out["products"] = products
    reader.run()
    reader.config = copying
    reader.out["products"] = ["source.number", "source.hits"]
    return (reader.folder / "out.h5").rename(reader.folder / "original.h5")


def repack(original, copy):
    subprocess.run(["h5repack", "-l", "CONTI", "-f", "NONE", original, copy], check=True)


def copy_one_by_one(original, copy):
    def visit(old, new):
        new.attrs.update(old.attrs)
        for name, item in old.items():
            visit(item, new.create_group(name)) if isinstance(item, h5py.Group) else old.copy(
                name, new
            )

    with h5py.File(original) as old, h5py.File(copy, "w") as new:
        visit(old, new)


def copy_events(original, copy):
    with h5py.File(original) as old, h5py.File(copy, "w") as new:
        old.copy("events", new)


def rewrite_with_lh5(original, copy):
    lh5.write(lh5.read("events", str(original)), "events", str(copy))


def sort_names(original, copy):
    shutil.copy(original, copy)
    with h5py.File(copy, "r+") as file:
        for path in ["events", "events/hits"]:
            file[path].attrs["datatype"] = "table{" + ",".join(sorted(file[path])) + "}"


@pytest.mark.parametrize(
    "make_copy", [repack, copy_one_by_one, copy_events, rewrite_with_lh5, sort_names]
)
def test_a_copy_reads_as_the_original(reader, weft, original, make_copy):
    make_copy(original, reader.folder / "in.h5")
    weft("compare", original, "in.h5")
    assert "hits" in weft("inspect", "in.h5").stdout
    reader.run_in_shards(2)
    weft("compare", original, "out.h5")
    reader.source["files"] = ["original.h5", "in.h5"]
    assert "120 read" in reader.run()


@pytest.mark.parametrize("listed", [False, True])
def test_columns_may_be_added(reader, weft, original, listed):
    shutil.copy(original, reader.folder / "in.h5")
    weights = np.linspace(0, 1, 60)
    with h5py.File(reader.folder / "in.h5", "r+") as file:
        events = file["events"]
        value = load(events["hits/value"])
        events["hits/twice/cumulative_length"] = np.cumsum(value.lengths)
        events["hits/twice/flattened_data"] = 2 * value.values
        events["number/nested/weight"] = events["weight"] = weights
        for path in ["hits", "number", "."] if listed else ["."]:
            events[path].attrs["datatype"] = "table{" + ",".join(events[path]) + "}"
        tables = {"hits": {name: load(it) for name, it in events["hits"].items()}}
        tables["number"] = {"value": events["number/value"][:], "nested_weight": weights}
    reader.out["products"].append("source.weight")
    reader.run()
    reader.holds({**tables, "weight": {"values": weights}})
    weft("compare", "in.h5", "out.h5")


def test_a_later_file_may_have_a_column_that_its_table_does_not_list(reader, original):
    shutil.copy(original, reader.folder / "in.h5")
    reader.source["files"] = ["original.h5", "in.h5"]
    with h5py.File(reader.folder / "in.h5", "r+") as file:
        file["events/number/weight"] = np.ones(60)
    assert "in.h5: table 'number' leaves out /events/number/weight" in reader.warnings()[0]
    with h5py.File(reader.folder / "in.h5", "r+") as file:
        file["events/number"].attrs["datatype"] = "table{value,weight}"
    assert "weight is extra; the output's `columns`" in reader.run(status=1)


def test_an_added_column_with_other_offsets_is_passed_over(reader, weft, original):
    shutil.copy(original, reader.folder / "in.h5")
    with h5py.File(reader.folder / "in.h5", "r+") as file:
        file["events/hits/other/cumulative_length"] = np.arange(1, 61)
        file["events/hits/other/flattened_data"] = np.ones(60)
    weft("inspect", "in.h5")
    (warning,) = reader.warnings()
    assert "table 'hits' leaves out /events/hits/other" in warning
    weft("compare", original, "out.h5")


def test_a_mapping_reads_wefts_own_files_too(reader, original):
    tables = {"rows": {"path": "/events/hits", "extent": "rows", "columns": {"v": "value"}}}
    reader.map(tables, files=["original.h5"])
    reader.run()
    with h5py.File(original) as file:
        value = load(file["events/hits/value"])
    reader.holds({"rows": {"v": Lists(value.lengths, value.values)}})
