"""The source `hdf5`, on Weft's own files and on those that others wrote or damaged."""

import json
import shutil

import h5py
import numpy as np
import pytest
from jobs import assert_holds, assert_same, copy_job, datasets, run_shards, upto

TYPES = ["u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f4", "f8"]


def write_every_kind_of_column(path, events, **storage):
    """Random bits of each type, as numbers and lists, in both kinds of table."""
    random = np.random.default_rng(events)

    def ends(count):
        return random.integers(0, 5, count).cumsum()

    def values(count, kind):
        return np.frombuffer(random.bytes(count * np.dtype(kind).itemsize), kind)

    with h5py.File(path, "w") as file:
        file.attrs["weft_format"] = 1
        file["committed"] = events
        top = file.create_group("events")
        top.attrs["datatype"] = "table{run,lumi,event,rows,single,lists}"
        top["run"] = top["lumi"] = np.ones(events, "u4")
        top["event"] = np.arange(events, dtype="u8") + 2**63
        top["offsets"] = offsets = ends(events)
        shapes = {"rows": ["", "s"], "single": ["", "s"], "lists": ["s"]}
        for table, plurals in shapes.items():
            names = [kind + plural for kind in TYPES for plural in plurals]
            top.create_group(table).attrs["datatype"] = "table{" + ",".join(names) + "}"
            for name in names:
                inner, count = f"{table}/{name}", events
                if table == "rows":
                    top[f"{inner}/cumulative_length"] = top["offsets"]
                    inner, count = f"{inner}/flattened_data", offsets[-1]
                if name.endswith("s"):
                    top[f"{inner}/cumulative_length"] = own = ends(count)
                    inner, count = f"{inner}/flattened_data", own[-1]
                top.create_dataset(inner, data=values(count, name[:2]), **storage)
                top[f"{table}/{name}"].attrs["units"] = "µV"
        del top["offsets"]
        top["lists"].attrs["weft_extent"] = "per_event"


@pytest.mark.parametrize(
    "storage",
    [{}, {"chunks": (7,)}, {"shuffle": True, "compression": "gzip"}, {"fletcher32": True}],
)
def test_every_kind_of_column_comes_through_bit_for_bit(job, weft, storage):
    write_every_kind_of_column(job.folder / "in.h5", 90, **storage)
    copy_job(job, ["in.h5"], ["rows", "single", "lists"])
    job.run("--threads", 3)
    with h5py.File(job.folder / "in.h5") as before, h5py.File(job.folder / "copy.h5") as after:
        assert_same(datasets(after["events"]), datasets(before["events"]))
        assert after["events/lists/f4s"].attrs["units"] == "µV"
    weft("compare", "in.h5", "copy.h5")


@pytest.mark.parametrize("compression", ["deflate", "none"])
def test_reads_many_files_as_one(job, compression):
    job.out["compression"] = compression
    job.source["events"] = 12
    for shard in range(16):  # some are empty
        job.run("--shard", f"{shard}/16")
    copy_job(job, [f"out.{shard}-of-16.h5" for shard in range(16)] * 2, ["hits", "number"])
    job.run("--threads", 3)
    assert_holds(job.folder / "copy.h5", upto(12) * 2)


def test_clusters_from_stored_digis_or_raw_data_equal_those_of_one_job(weft):
    weft("generate", "data", "--events", 9, "--occupancy", 0.1)

    def run(file, products, *settings):
        output = f"outputs={{out: {{type: hdf5, file: {file}, products: {{{products}}}}}}}"
        flags = [word for setting in (output, *settings) for word in ("--set", setting)]
        weft("run", "data/job.yaml", "--backend", "cpu", "--batch", 4, *flags)

    results = "clusters: cluster.clusters, members: cluster.members"
    stored = "source={type: hdf5, files: [stored.h5]}"
    run("whole.h5", results)
    run("stored.h5", "raw: source.raw, digis: unpack.digis")
    run("from_raw.h5", results, stored)
    run("from_digis.h5", results, stored, "modules.cluster.digis=source.digis")
    weft("compare", "whole.h5", "from_raw.h5")
    weft("compare", "whole.h5", "from_digis.h5")


def test_reads_only_the_tables_asked_for(job):
    job.run()
    with h5py.File(job.folder / "out.h5", "r+") as file:
        file["events/hits/value/cumulative_length"][50] = 0
    copy_job(job, ["out.h5"], ["number"])
    job.config["source"]["tables"] = ["numbers"]
    assert "did you mean 'number'" in job.run(status=2)
    job.config["source"]["tables"] = ["number"]
    job.run()
    with h5py.File(job.folder / "copy.h5") as file:
        assert list(file["events/number/value"]) == upto(100)


def test_refuses_to_write_over_its_input(job):
    job.run()
    copy_job(job, ["out.h5"], ["hits"])
    job.out["file"] = "./out.h5"
    assert "also an input" in job.run("--force", status=2)
    assert_holds(job.folder / "out.h5", upto(100))


OFFSETS = "events/hits/value/cumulative_length"
LISTS = "events/hits/samples/flattened_data/cumulative_length"
VALUES = "events/hits/value/flattened_data"


def replace(file, path, data):
    del file[path]
    file[path] = data


def make_virtual(file):
    layout = h5py.VirtualLayout(file[VALUES].shape, "u8")
    layout[:] = h5py.VirtualSource("gone.h5", "values", file[VALUES].shape)
    del file[VALUES]
    file.create_virtual_dataset(VALUES, layout)


def drop_chunks(file):
    rows = len(file[VALUES])
    file[VALUES].resize((64,))
    file[VALUES].resize((rows,))


def flip_a_bit(file):
    chunk = bytearray(file[VALUES].id.read_direct_chunk((64,))[1])
    chunk[len(chunk) // 2] ^= 4
    file[VALUES].id.write_direct_chunk((64,), bytes(chunk))


DAMAGE = {
    "not Weft's output": lambda file: file.attrs.pop("weft_format"),
    "has format 3": lambda file: file.attrs.modify("weft_format", 3),
    "/committed is negative": lambda file: replace(file, "committed", -1),
    "100 rows for 101 events": lambda file: replace(file, "committed", 101),
    "offsets fall from 150 to 3": lambda file: file[OFFSETS].__setitem__(51, 3),
    "offsets fall from 150 to -1": lambda file: file[OFFSETS].__setitem__(51, -1),
    "offset 9999 overruns": lambda file: file[OFFSETS].__setitem__(99, 9999),
    f"{LISTS}: the offsets fall": lambda file: file[LISTS].__setitem__(11, 0),
    f"{LISTS}: the offset {2**62} overruns": lambda file: file[LISTS].__setitem__(20, 2**62),
    "do not share": lambda file: replace(file, OFFSETS, np.minimum(file[OFFSETS][:], 200)),
    "is u64[2], not u64": lambda file: replace(file, VALUES, np.zeros((400, 2), "u8")),
    "does not hold integers": lambda file: replace(file, VALUES, np.zeros(400, "c8")),
    "/events/run: its row 0 has -1": lambda file: replace(file, "events/run", np.full(100, -1)),
    "/events/number/value": lambda file: file["events/number"].pop("value"),
    "is not a table": lambda file: file["events"].attrs.modify("datatype", "real"),
    "lists 'hits' twice": lambda file: file["events"].attrs.modify(
        "datatype", "table{run,lumi,event,hits,number,hits}"
    ),
    "lie in other files": make_virtual,
    f"{VALUES}: from row 64": drop_chunks,
    "compressed data is damaged": flip_a_bit,
    "is f64, not u64": lambda file: replace(file, VALUES, file[VALUES][:].astype("f8")),
    "no table 'number'": lambda file: file["events"].attrs.modify(
        "datatype", "table{run,lumi,event,hits}"
    ),
}


@pytest.mark.parametrize("message", DAMAGE)
def test_a_bad_file_gets_a_clear_error(job, message):
    job.run()
    shutil.copy(job.folder / "out.h5", job.folder / "bad.h5")
    with h5py.File(job.folder / "bad.h5", "r+") as file:
        DAMAGE[message](file)
    copy_job(job, ["out.h5", "bad.h5"], ["hits", "number"])
    said = job.run(status=1)
    assert "bad.h5" in said and message in said
    assert "copy.h5" not in job.files()


@pytest.mark.parametrize("kept", [0, 5, 6000])
def test_a_truncated_file_gets_a_clear_error(job, kept):
    job.run()
    (job.folder / "bad.h5").write_bytes((job.folder / "out.h5").read_bytes()[:kept])
    copy_job(job, ["out.h5", "bad.h5"], ["hits"])
    assert "bad.h5: it cannot be read as HDF5" in job.run(status=1)


def test_files_may_order_their_tables_freely_and_differ_in_those_not_read(job):
    hits, number = {"hits": "hits.hits"}, {"number": "fault.values"}
    for shard, products in enumerate([hits | number, number | hits, {"x": "source.read"} | hits]):
        job.out["products"] = products | number
        job.run("--shard", f"{shard}/3")
    copy_job(job, ["out.*-of-3.h5"], ["hits", "number"])
    assert "its table 'x' is extra" in job.run(status=1)
    job.config["source"]["tables"] = ["number", "hits"]
    job.run()
    assert_holds(job.folder / "copy.h5", upto(100))


def test_an_unknown_extent_is_refused(job):
    job.run()
    with h5py.File(job.folder / "out.h5", "r+") as file:
        file["events/hits"].attrs["weft_extent"] = "sows"
    copy_job(job, ["out.h5"], ["hits"])
    assert "/events/hits: its weft_extent is 'sows'" in job.run(status=1)


def batches_of_copy(job, name, products):
    """Copies a file with `batch: auto`, and counts the batches."""
    copy_job(job, [name], products)
    job.options["batch"] = "auto"
    job.config["services"] = {"counter": {"type": "test_counter"}}
    job.run("--report", "report.json")
    job.weft("compare", name, "copy.h5")
    return json.loads((job.folder / "report.json").read_text())["test_counter"]["batches"]["begun"]


def write_counts(path, counts, runs=1):
    """A table `rows` with that many 8-byte values in each event."""
    with h5py.File(path, "w") as file:
        file.attrs["weft_format"] = 1
        file["committed"] = len(counts)
        top = file.create_group("events")
        top.attrs["datatype"] = "table{run,lumi,event,rows}"
        top["run"] = top["lumi"] = np.broadcast_to(runs, len(counts)).astype("u4")
        top["event"] = np.arange(len(counts), dtype="u8") * 3
        top["rows/value/cumulative_length"] = np.cumsum(counts)
        top["rows/value/flattened_data"] = np.arange(sum(counts), dtype="u8")
        top["rows"].attrs["datatype"] = "table{value}"


def test_large_events_among_small_ones_get_batches_of_their_own(job):
    write_counts(job.folder / "in.h5", [200_000] * 4 + [1] * 60)  # each over a batch's 1 MiB
    job.out["chunk_rows"] = 100_000
    assert batches_of_copy(job, "in.h5", ["rows"]) == 5


@pytest.mark.parametrize("batch", ["auto", 3000])
def test_large_batches_end_with_their_runs_and_shards(job, weft, batch):
    runs = np.repeat([1, 2, 3, 4], [2500, 1, 1024, 4000])
    write_counts(job.folder / "in.h5", np.arange(len(runs)) % 3, runs)
    copy_job(job, ["in.h5"], ["rows"])
    job.options["batch"] = batch
    weft("merge", "merged.h5", *run_shards(job, 2, stem="copy"))
    weft("compare", "merged.h5", "in.h5")


@pytest.mark.parametrize("path", ["events/event", OFFSETS])
def test_damage_beyond_the_events_asked_for_is_no_error(job, path):
    job.run()
    with h5py.File(job.folder / "out.h5", "r+") as file:
        file[path].id.write_direct_chunk((64,), b"not deflate")
    copy_job(job, ["out.h5"], ["hits", "number"])
    job.options["batch"] = 100
    job.run("--max-events", 60)
    assert_holds(job.folder / "copy.h5", upto(60))
    assert path in job.run("--force", status=1)


def test_a_column_that_no_module_reads_stays_in_the_file(job):
    job.run()
    with h5py.File(job.folder / "out.h5", "r+") as file:
        flip_a_bit(file)
    copy_job(job, ["out.h5"], ["number"])
    job.run()
    job.out["products"]["hits"] = "source.hits"
    assert "compressed data is damaged" in job.run("--force", status=1)
