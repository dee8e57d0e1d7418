"""Real files of several experiments, against what h5py reads of them."""

import h5py
import hdf5plugin  # noqa: F401 (for h5py to read Blosc)
import numpy as np
import pytest
import yaml
from reading import Lists, load, spread, take

FILES = [
    "legend_raw.lh5",
    "legend_dsp.lh5",
    "legend_evt.lh5",
    "nexus_sans2d.h5",
    "pybar_tdc.h5",
    "km3net_mupage.h5",
]


def resolve(item, reference):
    for name in reference.split("/"):
        item = item.file if not name else item[name]
    return load(item) if isinstance(item, h5py.Group) else item[:]


def references_in(item, prefix=""):
    if isinstance(item, h5py.Dataset):
        return [prefix + name for name in item.dtype.names] if item.dtype.names else [prefix[:-1]]
    if "cumulative_length" in item:
        return [prefix[:-1]]
    return [it for name in item for it in references_in(item[name], f"{prefix}{name}/")]


def expected_table(file, keys, numbers):
    top = file[keys["path"]]
    names = keys.get("columns") or references_in(top)
    names = names if isinstance(names, dict) else {it.replace("/", "_"): it for it in names}
    columns = {name: resolve(top, reference) for name, reference in names.items()}
    if "group_by" in keys:
        values = resolve(top, keys["group_by"])
        numbers = np.unique(values) if numbers is None else numbers
        starts = np.searchsorted(values, numbers)
        counts = np.searchsorted(values, numbers, "right") - starts
    elif "starts" in keys:
        starts = resolve(top, keys["starts"]).astype(int)
        rows = len(next(iter(columns.values())))
        counts = resolve(top, keys["counts"]) if "counts" in keys else np.diff(starts, append=rows)
    else:
        return columns
    return {name: Lists(counts, take(it, spread(starts, counts))) for name, it in columns.items()}


@pytest.mark.parametrize("batch", ["auto", 3, 64])
@pytest.mark.parametrize("name", FILES)
def test_a_real_file_is_stored_as_h5py_reads_it(reader, reference, name, batch):
    path = reference / "foreign" / name
    source = yaml.safe_load((reference / "foreign/sources.yaml").read_text())[name]
    with h5py.File(path) as file:
        named = {key: text.split(".") for key, text in source.get("ids", {}).items()}
        ids = {key: resolve(file[source["tables"][t]["path"]], c) for key, (t, c) in named.items()}
        tables = {
            t: expected_table(file, it, ids.get("event")) for t, it in source["tables"].items()
        }
    reader.map(**source, files=[str(path)])
    reader.config["modules"] = {
        f"all_{t}": {"type": "count_filter", "table": f"source.{t}"} for t in tables
    }
    reader.out["require"] = list(reader.config["modules"])
    assert "warning" not in reader.run("--batch", batch)
    reader.holds(tables, ids)


@pytest.mark.parametrize(
    ("name", "events"),
    list(zip(FILES, [10, 10, 50, 300, 14930, 10], strict=True)),
)
def test_the_source_that_inspect_prints_runs(reader, weft, reference, name, events):
    source = yaml.safe_load(weft("inspect", reference / "foreign" / name, "--source").stdout)[
        "source"
    ]
    reader.map(**source)
    assert "warning" not in reader.run()
    with h5py.File(reader.folder / "out.h5") as file:
        assert file["committed"][()] == events
