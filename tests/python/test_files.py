"""The sources `root` and `parquet`."""

import json
import os
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import awkward as ak
import numpy as np
import pyarrow.parquet as pq
import pytest
import samples
import uproot
from samples import joined

import weft
from weft._parquet import ParquetFiles

EVENTS = samples.events(1500)
ADL = Path(__file__).parents[2] / "examples/adl/job.yaml"


def write_tree(path, events):
    columns = {name: ak.Array(values) for name, values in samples.flat(events).items()}
    with uproot.recreate(Path(path)) as file:
        file.mktree("Events", {name: values.type.content for name, values in columns.items()})
        for start in range(0, len(events), 170):
            file["Events"].extend({k: v[start : start + 170] for k, v in columns.items()})


def nested(events):
    ids = {name: values for name, values in samples.flat(events).items() if "_" not in name}
    return ak.Array({**ids, "Jet": events.Jet, "MET": events.MET})


def write_ntuple(path, events):
    with uproot.recreate(Path(path)) as file:
        file.mkrntuple("Events", nested(events)[:170])
        if len(events) > 170:
            file["Events"].extend(nested(events)[170:])


FORMATS = {
    "TTree": ("root", write_tree),
    "RNTuple": ("root", write_ntuple),
    "flat": (
        "parquet",
        lambda path, e: ak.to_parquet(ak.Array(samples.flat(e)), path, row_group_size=170),
    ),
    "nested": ("parquet", lambda path, e: ak.to_parquet(nested(e), path, row_group_size=170)),
}


@pytest.fixture(params=FORMATS)
def kind(request, monkeypatch):
    """Writes the events to three files, of which one is empty."""
    monkeypatch.setattr("weft._root._PIECE_BYTES", 3000)
    kind, write = FORMATS[request.param]
    for index, part in enumerate((EVENTS[:900], EVENTS[:0], EVENTS[900:])):
        write(f"in{index}.{kind}", part)
    return kind


def test_events_and_ids_are_read(kind):
    job = weft.Job().source(kind, files=f"*.{kind}")
    batches = list(job.iterate("Jet", "MET"))
    assert joined(batches, "Jet") == EVENTS.Jet.to_list()
    assert joined(batches, "MET") == EVENTS.MET.to_list()
    ids = ak.concatenate([batch.ids.to_awkward() for batch in batches])
    assert ids.run.to_list() == [1] * 700 + [2] * 700 + [3] * 100
    assert ids.event.to_list() == list(range(10, 1510))


def test_only_some_columns_or_none(kind):
    job = weft.Job().source(kind, files=f"*.{kind}", ids={})
    assert job.run().report["events_read"] == 1500
    some = job.iterate({"Jet": {"product": "Jet", "columns": ["eta"]}})
    assert joined(some, "Jet") == EVENTS.Jet[["eta"]].to_list()
    counts = job.add("n", "histogram", x="len(Jet)", bins=[30, 0, 30]).run()["n"].values()
    assert counts.tolist() == np.bincount(ak.num(EVENTS.Jet), minlength=30).tolist()


def test_shards_and_resuming_give_the_whole(kind, command):
    job = weft.Job(batch=50, threads=2).source(kind, files=f"*.{kind}")
    job.add("pt", "histogram", x="Jet.pt", bins=[9, 0, 90])
    whole = job.add("out", "hdf5", file="whole.h5", products=["Jet"]).run()
    job.set("outputs.out.file", "out.h5")
    for shard in range(7):
        job.run(shard=(shard, 7))
    command("merge", "merged.h5", *Path().glob("out.*-of-7.h5"))
    command("compare", "merged.h5", "whole.h5")

    with job.iterate() as batches:
        assert sum(next(batches).events for _ in range(5)) > 0
    assert 0 < weft.open("out.h5.part").events < 1500
    for _ in range(2):
        assert np.array_equal(job.run(resume=True)["pt"].values(), whole["pt"].values())
    command("compare", "out.h5", "whole.h5")


def test_bad_files_are_named(kind):
    job = (
        weft.Job()
        .source(kind, files=f"*.{kind}")
        .add("out", "hdf5", file="out.h5", products=["Jet"])
    )
    os.truncate(f"in2.{kind}", 3000)
    with pytest.raises(weft.JobError, match=f"in2.{kind}: cannot read it") as raised:
        job.run()
    assert raised.value and not [t for t in threading.enumerate() if "weft source" in t.name]
    assert not list(Path().glob("out.h5*"))


@pytest.mark.parametrize(
    ("right", "wrong", "claims"),
    [
        (b"\xb0\x09", b"\xb1\x09", "-601 rows, and its row groups 600"),
        (b"\xb0\x09", b"\xb0\x01", "88 rows, and its row groups 600"),
        (b"\x90\x03", b"\x90\x01", "600 rows, and its row groups 472"),
    ],
)
def test_a_wrong_row_count_loses_no_events(right, wrong, claims):
    """The bytes are 600 and 200 in Thrift. The footer's last such number is a count of rows."""
    ak.to_parquet(ak.Array({"x": np.zeros(600)}), "x.parquet", row_group_size=200)
    before, _, after = Path("x.parquet").read_bytes().rpartition(b"\x16" + right)
    Path("x.parquet").write_bytes(before + b"\x16" + wrong + after)
    with pytest.raises(weft.JobError, match=f"x.parquet: it is damaged: it claims {claims}"):
        list(weft.Job().source("parquet", files="x.parquet").iterate("events"))


def test_a_count_below_zero_fails_the_job(monkeypatch):
    ak.to_parquet(ak.Array({"x": [1]}), "x.parquet")
    monkeypatch.setattr(ParquetFiles, "count_of", lambda *_: -1)
    with pytest.raises(weft.JobError, match="negative"):
        list(weft.Job().source("parquet", files="x.parquet").iterate("events"))


def test_many_threads_read_one_rntuple():
    """uproot takes a while to list so many columns, and a second thread could see half the list."""
    cluster = ak.Array({f"x{n}": np.ones(10) for n in range(200)})
    with uproot.recreate(Path("in.root")) as file:
        ntuple = file.mkrntuple("Events", cluster)
        for _ in range(7):
            ntuple.extend(cluster)
    files = [shutil.copy("in.root", f"in{index}.root") for index in range(6)]
    job = weft.Job(threads=16).source("root", files=files)
    job.add("h", "histogram", x="events.x199", bins=[1, 0, 2])
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        assert job.run()["h"].values().sum() == 6 * 8 * 10
    finally:
        sys.setswitchinterval(interval)


@pytest.mark.parametrize(("threads", "limit"), [(1, 2), (4, 6), (16, 24), (200, 24)])
def test_reading_ahead_is_bounded(monkeypatch, threads, limit):
    ak.to_parquet(ak.Array({"x": np.arange(50)}), "x.parquet", row_group_size=1)
    source, tasks, submit = ParquetFiles(["x.parquet"]), [], ThreadPoolExecutor.submit
    assert source.count(threads) == 50

    def counted(pool, *task):
        tasks.append(task)
        return submit(pool, *task)

    monkeypatch.setattr(ThreadPoolExecutor, "submit", counted)
    pieces = source.pieces([("x", None)], 0, threads)
    seen = [(piece["x"].to_pylist(), len(tasks)) for _, piece in pieces]
    assert seen == [([i], min(i + limit, 50)) for i in range(50)]


def test_a_row_group_may_come_in_several_chunks(monkeypatch):
    """pyarrow cuts a column at 2 GiB of text. This reader cuts sooner."""

    class Reader(pq.ParquetReader):
        def read_row_group(self, *arguments, **options):
            table = super().read_row_group(*arguments, **options)
            return table.from_batches(table.to_batches(max_chunksize=60))

    monkeypatch.setattr(pq, "ParquetReader", Reader)
    ak.to_parquet(nested(EVENTS), "in.parquet", row_group_size=400)
    job = weft.Job().source("parquet", files="in.parquet")
    assert joined(list(job.iterate("Jet")), "Jet") == EVENTS.Jet.to_list()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda path: os.utime(path, (0, 0)), "it has changed"),
        (os.remove, "cannot read it: No such file"),
    ],
)
def test_a_file_that_changes_stops_the_job(kind, change, cause):
    files = [f"in0.{kind}"] * 9 + [f"in2.{kind}"]
    batches = weft.Job(batch=10, threads=1).source(kind, files=files).iterate("Jet")
    next(batches)
    change(f"in2.{kind}")
    with pytest.raises(weft.JobError, match=f"in2.{kind}: {cause}"):
        list(batches)


def test_trees_are_found_or_listed():
    with uproot.recreate(Path("a:b.root")) as file:
        file.mktree("folder/t", {"x_y": "f4"}).extend({"x_y": np.arange(3, dtype="f4")})
    job = weft.Job().source("root", files="a:b.root", nanoaod=False)
    assert joined(job.iterate("events"), "events") == [{"x_y": n} for n in range(3)]
    with pytest.raises(weft.ConfigError, match=r"no tree 'Events'; it has \['folder/t'\]"):
        job.set("source.tree", "Events").check()


def test_a_missing_extra_is_named(script):
    text = script("""
import sys, weft
sys.modules["uproot"] = None
try:
    weft.Job().source("root", files=[__file__]).run()
except weft.ConfigError as error:
    print(error)
""")
    assert "pip install 'weft-hep[root]'" in text


@pytest.mark.parametrize("name", ["example", "reference"])
def test_the_adl_queries_from_root(reference, command, name):
    expected = json.loads((reference / "adl/expected.json").read_text())
    path = ADL if name == "example" else reference / "adl/queries.yaml"
    source = {"type": "root", "files": [str(reference / "adl/Run2012B_SingleMu_10000.root")]}
    command("run", path, f"--set=source={json.dumps(source)}", "--set=outputs.out.file=out.h5")
    for result in weft.open("out.h5"), weft.Job(path).set("source", source).run():
        assert {q[1:]: h.values(flow=True).tolist() for q, h in result.items()} == expected


def test_real_parquet_with_records(reference):
    path = reference / "adl/Run2012B_SingleMu_1000.parquet"
    wanted = pq.read_table(path).to_pydict()
    tables = [name for name in wanted if name[0].isupper()]
    batches = list(weft.Job().source("parquet", files=path).iterate(*tables))
    for name in tables:
        assert str(joined(batches, name)) == str(wanted[name])  # which takes NaN for equal


@pytest.mark.parametrize("kind", ["root", "parquet"])
def test_every_branch_of_real_nanoaod(reference, kind):
    path = reference / f"foreign/nano_dimuon.{kind}"
    wanted = uproot.open(path)["Events"].arrays() if kind == "root" else ak.from_parquet(path)
    tables = {name.split("_")[0] if "_" in name else "events" for name in wanted.fields}
    (batch,) = weft.Job(batch=100).source(kind, files=path).iterate(*tables)
    arrays = {name: table.to_awkward() for name, table in batch.items()}
    found = {
        column if name == "events" else f"{name}_{column}": array[column]
        for name, array in arrays.items()
        for column in array.fields
    }
    assert len(found) == len(wanted.fields) == 1601
    assert all(str(found[name].to_list()) == str(wanted[name].to_list()) for name in found)
    assert batch.ids["event"].tolist() == wanted.event.to_list()


def test_trees_and_ntuples_may_be_mixed_and_the_folder_may_change():
    write_tree("a.root", EVENTS[:200])
    with uproot.recreate(Path("b.root")) as file:
        file.mkrntuple("Events", ak.Array(samples.flat(EVENTS[200:300])))
    batches = weft.Job(batch=10).source("root", files="*.root").iterate("Jet")
    os.chdir("/")
    assert joined(batches, "Jet") == EVENTS.Jet[:300].to_list()
