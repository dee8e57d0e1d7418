"""What `job.source()` takes from memory."""

import awkward as ak
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import samples
from samples import joined

import weft

EVENTS = samples.events(100)


def read(data, table="events", **parameters):
    return joined(weft.Job(batch=7).source(data, **parameters).iterate(table), table)


@pytest.mark.parametrize(
    "events",
    [
        EVENTS[5:90],
        EVENTS[::-3],
        EVENTS[EVENTS.MET.pt > 20],
        ak.with_field(EVENTS, EVENTS.Jet[EVENTS.Jet.good], "Jet"),
        ak.with_field(EVENTS, ak.pad_none(EVENTS.Jet, 0), "Jet"),
        ak.mask(EVENTS, np.ones(100, bool)),
        ak.Array({"Jet": ak.to_regular(EVENTS.Jet[ak.num(EVENTS.Jet) > 1, :2])}),
    ],
    ids=["slice", "stride", "mask", "inner mask", "inner option", "option", "regular"],
)
def test_any_layout_of_awkward(events):
    assert read(events, "Jet") == events.Jet.to_list()


def test_numpy_and_python_columns():
    values = np.arange(20).reshape(10, 2)
    data = {"strided": values[:, 1], "big": values[:, 0].astype(">f4"), "list": list("abcdefghij")}
    data |= {"bytes": np.array([b"ab"] * 10), "series": pd.Series(values[:, 0]), "square": values}
    assert read(data)[3] == {
        **{"strided": 7, "big": 6, "list": "d"},
        **{"bytes": "ab", "series": 6, "square": [6, 7]},
    }
    assert read(np.array([(1, 2.5)], [("a", "i1"), ("b", "f8")])) == [{"a": 1, "b": 2.5}]
    assert read({"Jet": {"pt": EVENTS.Jet.pt}}, "Jet") == EVENTS.Jet[["pt"]].to_list()


def test_arrow_streams():
    texts = ["", "short", "longer than twelve bytes"]
    assert read(pd.DataFrame({"x": [1, 2], "s": ["a", "b"]})) == [
        {"x": 1, "s": "a"},
        {"x": 2, "s": "b"},
    ]
    for kind in (pa.string(), pa.large_string(), pa.string_view()):
        assert read(pa.table({"s": pa.array(texts, kind)})[1:]) == [{"s": s} for s in texts[1:]]
    assert read(pa.table({"x": pa.array([], "i1")})) == []
    assert read(pa.table({"x": [None, 1, 2, None]})[1:3]) == [{"x": 1}, {"x": 2}]
    with pytest.raises(weft.JobError, match="'s' has a text of 24 bytes.*max_text"):
        read(pa.table({"s": texts}), max_text=8)


def test_an_iterator_is_read_once_and_as_it_is_needed():
    made = []

    def pieces():
        for index in range(1000):
            made.append(index)
            yield {"x": np.full(10, index)}

    job = weft.Job(threads=2).source(pieces())
    job.check()
    with job.iterate("events") as batches:
        assert next(batches)["events"]["x"].tolist() == [0] * 10
    assert len(made) < 20
    with pytest.raises(weft.ConfigError, match="can be read only once"):
        job.run()


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (pa.array([1, None]), "a null"),
        (pa.array([[1], None]), "a null"),
        (pa.array([[1], [None]]), "a null"),
        (ak.Array([1, None]), "a null"),
        (np.ma.masked_array([1, 2], [0, 1]), "a null"),
        (pa.array(["a", "b"]).dictionary_encode(), "categories"),
        (pa.array([1, 2], pa.timestamp("s")), "times"),
        (ak.Array([[[1]], []]), "lists within lists"),
        (ak.Array([1, "a"]), "union"),
        (np.zeros(2, complex), "complex128"),
        (np.array([object(), object()]), "Python objects"),
    ],
)
def test_what_weft_cannot_hold_is_an_error_only_if_it_is_read(column, message):
    job = weft.Job().source({"x": np.arange(2), "odd": column})
    assert job.add("h", "histogram", x="events.x", bins=[1, 0, 2]).run()["h"].values() == [2]
    with pytest.raises(weft.Error, match=f"the column 'odd' has {message}"):
        list(job.iterate("events"))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (5, "must be an Awkward array"),
        ([5], "not int"),
        ([], "is empty"),
        (np.arange(3), "needs a record for each"),
        ({"a": [1], "b": [1, 2]}, "'a' has 1, 'b' has 2"),
        ({"a": 1}, "'a' must be an array"),
        ([{"a": [1]}, {"b": [1]}], "has no column 'a'"),
        ([{"a": [1]}, {"a": [1.5]}], "'a' has f64, where the first events had i64"),
        ([{"a": [1]}, {"a": [[1]]}], "'a' has lists of i64, where the first events had i64"),
        ([{"a": [[1]]}, {"a": [1]}], "'a' has no lists here"),
        (pa.chunked_array([[1]]), "must be records"),
    ],
)
def test_wrong_data(data, message):
    with pytest.raises(weft.Error, match=message):
        read(data)


def test_nanoaod_names_and_ids():
    data = {**samples.flat(EVENTS), "Jet_n": ak.num(EVENTS.Jet)}
    job = weft.Job().source(data, nanoaod=True)
    batches = list(job.iterate("Jet", "MET", "events"))
    assert joined(batches, "Jet") == EVENTS.Jet.to_list()
    assert list(batches[0]["events"]) == ["run", "luminosityBlock", "event", "Jet_n"]
    assert batches[0].ids.to_awkward()[3].to_list() == {"run": 1, "lumi": 5, "event": 13}
    first = next(job.set("source.ids", {"lumi": "events.event"}).iterate())
    assert first.ids.to_awkward()[3].to_list() == {"run": 1, "lumi": 13, "event": 4}

    with pytest.raises(weft.JobError, match="'Jet_pt' and 'Jet_x' differ in length"):
        read({"Jet_pt": [[1], []], "Jet_x": [[], [1]]}, "Jet", nanoaod=True)
    with pytest.raises(weft.JobError, match="'run' has an id that is negative"):
        read({"run": np.array([-1], "i2")}, nanoaod=True)


def test_a_c_module_gets_the_types_that_it_declares(command):
    command("generate", ".", "--events", 3)
    wanted = joined(weft.Job("job.yaml").iterate("cluster.clusters"), "clusters")
    digis = ak.values_astype(weft.open("pixels.h5")["digis"].to_awkward(), np.int64)
    job = weft.Job("job.yaml").source({"digis": digis}).set("outputs", None)
    job.set("modules", {"cluster": {"type": "pixel_cluster", "digis": "digis", "gains": "gains"}})
    assert joined(job.iterate("cluster.clusters"), "clusters") == wanted
    with pytest.raises(weft.JobError, match="'digis.row' is read as u8, which cannot hold"):
        list(job.source({"digis": ak.with_field(digis, digis.row + 300, "row")}).iterate("cluster"))


def test_each_run_reads_the_data_as_it_is_then():
    data = {"x": [1]}
    job = weft.Job().source(data)
    job.check()
    data["x"] = [2.5]
    assert joined(job.iterate("events"), "events") == [{"x": 2.5}]
