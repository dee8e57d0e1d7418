"""Events go in and come out the same, by every way."""

import gc

import awkward as ak
import h5py
import numpy as np
import pyarrow as pa
import pytest
import samples
from samples import joined

import weft

FORMS = {
    "awkward": lambda events: events,
    "pieces": lambda events: [events[:7], events[7:7], events[7:]] if len(events) > 7 else [events],
    "arrow": lambda events: ak.to_arrow_table(events, extensionarray=False),
    "arrow slices": lambda events: [
        batch for batch in ak.to_arrow_table(events, extensionarray=False).to_batches(13)
    ],
}


@pytest.mark.parametrize("seed", range(24))
def test_drawn_tables_come_out_as_they_went_in(backend, seed):
    events = samples.drawn_events(seed)
    form = list(FORMS.values())[seed % len(FORMS)]
    job = weft.Job(backend=backend, batch=[1, 17, "auto"][seed % 3]).source(form(events))
    job.add("keep", "cut", where="events.keep")
    job.add("copy", "select", from_="many", where="True")
    job.add("out", "hdf5", file="out.h5", products=["many", "one"])
    kept = events[events.keep]

    batches = list(job.iterate("many", "source.one", "copy", require="keep"))
    assert joined(batches, "many") == kept.many.to_list()
    assert joined(batches, "one") == joined(batches, "source.one") == kept.one.to_list()
    assert [
        [{k: row[k] for k in kept.many.fields} for row in e] for e in joined(batches, "copy")
    ] == (kept.many.to_list())
    numbers = [n for batch in batches for n in batch.ids["event"].tolist()]
    assert numbers == (np.flatnonzero(events.keep) + 1).tolist()

    file = weft.open("out.h5")
    for name in ("many", "one"):
        arrays = [pa.array(batch[name]) for batch in batches]
        for array in arrays:
            array.validate(full=True)
        assert [entry for array in arrays for entry in array.to_pylist()] == kept[name].to_list()
        assert file[name].to_awkward().to_list() == events[name].to_list()
        assert pa.array(file[name]).to_pylist() == events[name].to_list()
        assert pa.table(file[name])["c0"].to_pylist() == events[name].c0.to_list()
        assert len(file[name].to_pandas()) == file[name].read().rows

    if batches:
        again = weft.Job(backend=backend).source(batches).iterate("many")
        assert joined(again, "many") == kept.many.to_list()


def test_columns_are_not_copied_and_cannot_be_changed(backend):
    (batch,) = weft.Job(backend=backend, batch=100).source(samples.events(50)).iterate("Jet")
    table = batch["Jet"]
    address = table["pt"].ctypes.data
    assert np.from_dlpack(table["pt"]).ctypes.data == address
    assert table["pt"].__dlpack__() is not None  # as older consumers ask
    assert pa.array(table).values.field("pt").buffers()[1].address == address
    assert table.to_awkward().layout.content["pt"].data.ctypes.data == address
    assert type(table["pt"] > 30) is np.ndarray
    with pytest.raises(ValueError, match="read-only"):
        table["pt"][0] = 1
    with pytest.raises(KeyError, match="did you mean 'eta'"):
        table["etta"]


def test_arrays_outlive_their_job(backend):
    events = samples.events()
    job = weft.Job(backend=backend, batch=50).source(events)
    job.add("jets", "select", from_="Jet", where="pt > 0")
    views = [
        (np.from_dlpack(b["jets"]["pt"]), pa.array(b["jets"]), b["jets"].to_awkward())
        for b in job.iterate("jets")
    ]
    job.source(samples.events(seed=2))
    assert len(list(job.iterate("jets"))) == 20  # which would reuse freed memory
    del job
    gc.collect()
    columns, arrows, arrays = zip(*views, strict=True)
    wanted = ak.flatten(events.Jet.pt).to_list()
    assert np.concatenate(columns).tolist() == wanted
    assert pa.chunked_array(arrows).combine_chunks().values.field("pt").to_pylist() == wanted
    assert ak.flatten(ak.concatenate(arrays).pt).to_list() == wanted


def test_preloaded_rows_are_kept_where_they_are(backend):
    values = np.arange(1_000_000, dtype="f8")
    with h5py.File("in.h5", "w") as file:
        file["hits/x"], file["n"] = values, np.full(10_000, 100)
    job = weft.Job(backend=backend, batch=500, device_memory=f"{values.nbytes // 2}")
    job.source(
        "hdf5", files="in.h5", tables={"hits": {"path": "hits", "counts": "/n"}}, preload=True
    )
    columns = [batch["hits"]["x"] for batch in job.iterate("hits")]
    del job
    gc.collect()
    np.testing.assert_array_equal(np.concatenate(columns), values)


def test_pandas_gets_a_row_for_each_row(backend):
    events = samples.events(20)
    (batch,) = weft.Job(backend=backend).source(events).iterate("Jet", "MET")
    assert batch["Jet"].to_pandas().equals(ak.to_dataframe(events.Jet))
    assert batch["MET"].to_pandas()["pt"].tolist() == events.MET.pt.to_list()
    assert batch.to_awkward().fields == ["run", "lumi", "event", "Jet", "MET"]


def test_the_pixel_job_gives_what_it_stores(backend, command):
    command("generate", ".", "--events", 12)
    job = weft.Job("job.yaml", backend=backend, batch=5)
    batches = list(job.iterate("cluster.clusters", "source.raw"))
    file = weft.open("pixels.h5")
    assert joined(batches, "clusters") == file["clusters"].to_awkward().to_list()
    assert file["clusters"].columns["charge"] == weft.ColumnType("u4", unit="e")
    assert pa.table(file["clusters"]).schema.names == list(file["clusters"])
    raw = batches[0]["raw"]
    assert ak.array_equal(ak.from_arrow(pa.array(raw)).words, raw.to_awkward().words)
