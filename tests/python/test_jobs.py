"""Building a job, its results, and its files."""

import logging
import pickle
import xml.etree.ElementTree as xml
from pathlib import Path

import awkward as ak
import hist
import numpy as np
import pytest
import samples
from uhi.typing.plottable import PlottableHistogram

import weft

EVENTS = samples.events()
PT = ak.flatten(EVENTS.Jet.pt).to_numpy()


def test_a_job_can_run_again():
    job = weft.Job(backend="auto").source(EVENTS)
    job.add("jets", "select", from_="Jet", where="pt > 30")
    job.add("pt", "histogram", x="jets.pt", bins=[100, 0, 500])
    for _ in range(2):
        result = job.run()
        assert result.report["events_read"] == 1000
        assert (
            result["pt"].values().tolist() == np.histogram(PT[PT > 30], 100, (0, 500))[0].tolist()
        )
    assert job.set("modules.jets.where", "pt > 500").run()["pt"].values().sum() == 0


def test_histograms_follow_uhi():
    job = weft.Job().source(EVENTS).add("out", "hdf5", file="out.h5")
    job.add("plain", "histogram", x="Jet.pt", bins=[10, 5, 100])
    axes = [{"x": "pt", "edges": [0, 10, 50]}, {"x": "eta", "bins": [4, -2, 2]}]
    job.add("both", "histogram", from_="Jet", weight="eta", axes=axes)
    plain = hist.new.Reg(10, 5, 100).Int64().fill(PT)
    eta = ak.flatten(EVENTS.Jet.eta)
    both = hist.new.Var([0, 10, 50]).Reg(4, -2, 2).Weight().fill(PT, eta, weight=eta)
    for result in (job.run(), weft.open("out.h5")):
        for name, wanted in (("plain", plain), ("both", both)):
            found = pickle.loads(pickle.dumps(result[name]))
            assert isinstance(found, PlottableHistogram)
            assert [list(axis) for axis in found.axes] == [list(axis) for axis in wanted.axes]
            for each in (found, hist.Hist(found)):
                assert np.allclose(each.values(flow=True), wanted.values(flow=True))
                assert np.allclose(each.variances(), wanted.variances())
            assert np.allclose(found.counts() * wanted.variances(), wanted.values() ** 2)


def test_yaml_a_dict_and_calls_make_one_job(command):
    Path("job.yaml").write_text("source: {type: empty, events: 10}\n")
    sections = {"x-notes": 1, "source": {"type": "empty", "events": 10}}
    jobs = weft.Job("job.yaml"), weft.Job(sections), weft.Job().source("empty", events=10)
    texts = set()
    for job in jobs:
        job.add("some", "prescale", every=3).add("timing", "timing")
        job.add('é "\\', "hdf5", file=Path("out.h5"), products=["some"], require="some")
        assert job.run(force=True).report["outputs"]['é "\\']["written"] == 3
        texts.add(weft.open("out.h5").provenance["configuration"])
    (text,) = texts
    Path("again.yaml").write_text(text)
    assert "_results" not in text
    command("run", "again.yaml", "--resume")


def test_mistakes_name_their_line():
    job = weft.Job(thread=2).source(EVENTS)
    job.add("h", "histogramm")
    with pytest.raises(weft.ConfigError) as info:
        job.check()
    first, second = str(info.value).split("\n")
    line = test_mistakes_name_their_line.__code__.co_firstlineno
    assert first.startswith(f"test_jobs.py:{line + 1}: ") and "did you mean 'threads'" in first
    assert second.startswith(f"test_jobs.py:{line + 2}: ") and "did you mean 'histogram'" in second

    with pytest.raises(weft.ConfigError, match="'h' is already used"):
        job.add("h", "cut", where="True").check()
    with pytest.raises(weft.ConfigError, match="did you mean 'Jet'"):
        weft.Job().source(EVENTS).iterate("Jets")
    with pytest.raises(weft.ConfigError, match="missing.yaml: cannot open"):
        weft.Job("missing.yaml")
    with pytest.raises(weft.ConfigError, match="cannot resume"):
        weft.Job().source(EVENTS).run(resume=True)


def test_messages_go_to_logging(caplog):
    job = weft.Job(on_error="skip").source({"x": np.arange(5)})
    job.add("h", "histogram", x="1 // events.x", bins=[2, 0, 2]).run()
    ((name, level, text),) = [record for record in caplog.record_tuples if "1:1:1" in record[2]]
    assert (name, level) == ("weft", logging.WARNING) and "divided by 0" in text


def test_a_job_draws_its_graph():
    job = weft.Job()
    assert job._repr_svg_() is None
    job.source(EVENTS).add("<pt>", "histogram", x="Jet.pt", bins=[1, 0, 1])
    texts = {node.text for node in xml.fromstring(job._repr_svg_()).iter()}
    assert {"source", "<pt>", "source.Jet"} <= texts


def test_a_file_is_read_lazily_with_its_provenance():
    job = weft.Job().source(EVENTS).add("out", "hdf5", file="a[1].h5", products=["Jet"])
    job.add("Jets", "histogram", x="Jet.pt", bins=[1, 0, 1]).run()
    file = weft.open("a[1].h5")
    assert (list(file), file.events, len(file["Jet"])) == (["Jet", "Jets"], 1000, 1000)
    assert file.provenance["finished"] and file.provenance["version"] == weft.__version__
    assert file.ids["event"].tolist() == list(range(1, 1001))
    assert np.array_equal(file["Jet"]["pt"], PT)
    assert {tuple(piece) for piece in file["Jet"].iterate(["eta"])} == {("eta",)}
    job.run(force=True)
    with pytest.raises(weft.JobError, match="has changed since it was opened"):
        file["Jet"].read()
    with pytest.raises(weft.JobError, match="nothing.h5"):
        weft.open("nothing.h5")


def test_files_with_no_events_and_unfinished_ones():
    weft.Job().source(EVENTS[:0]).add("out", "hdf5", file="none.h5", products=["Jet"]).run()
    assert str(weft.open("none.h5")["Jet"].to_awkward().type) == str(EVENTS.Jet[:0].type)
    job = weft.Job(batch=10).source(EVENTS).add("out", "hdf5", file="out.h5", products=["Jet"])
    next(job.iterate())
    part = weft.open("out.h5.part")
    assert 0 < part.events < 1000 and not part.provenance["finished"]
    assert part["Jet"].to_awkward().to_list() == EVENTS.Jet[: part.events].to_list()


@pytest.mark.parametrize("path", sorted(Path(__file__).parents[1].glob("compat/*/files/**/*.h5*")))
def test_files_of_earlier_releases_open(path):
    file = weft.open(path)
    assert len(file.ids) == file.events
    assert file.tables and all(
        len(table.to_awkward()) == file.events for table in file.tables.values()
    )


def test_every_public_name_has_a_docstring():
    for name in set(weft.__all__) - {"__version__"}:
        item = getattr(weft, name)
        members = vars(item).items() if isinstance(item, type) else ()
        public = [
            m for key, m in members if key[0] != "_" and (callable(m) or hasattr(m, "__get__"))
        ]
        assert all(each.__doc__ for each in (item, *public)), name


def test_histograms_per_lumi_and_run(tmp_path):
    job = weft.Job(backend="cpu").source("empty", events=25, events_per_lumi=10)
    job.add("a", "histogram", x="event % 2", bins=[2, 0, 2], per="lumi")
    job.add("b", "histogram", x="event % 2", bins=[2, 0, 2], per="run")
    job.add("out", "hdf5", file=str(tmp_path / "out.h5")).run()
    file = weft.open(tmp_path / "out.h5")
    assert file.lumis["a"]["lumi"].tolist() == [1, 2, 3]
    assert file.lumis["a"]["values"].tolist() == [[0, 5, 5, 0], [0, 5, 5, 0], [0, 2, 3, 0]]
    assert [(name, list(table["events"])) for name, table in file.runs.items()] == [("b", [25])]
