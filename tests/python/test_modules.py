"""Decorated functions as modules."""

import threading
import traceback
from pathlib import Path

import awkward as ak
import numpy as np
import pytest
import samples
from samples import joined

import weft

EVENTS = samples.events(300)


@pytest.fixture
def job(backend):
    return weft.Job(backend=backend, batch=32).source(EVENTS)


@pytest.fixture(params=[False, True], ids=["host", "device"])
def device(request, backend):
    """test_gpu.py has the functions that take a GPU's arrays."""
    return request.param and backend != "cuda"


def test_each_form_of_output_behind_a_filter(job, device):
    @weft.filter(device=device)
    def busy(jets, least=1):
        return jets.counts >= least

    @weft.producer({"double": "f8"}, like="jets", device=device)
    def rows(jets: weft.Table, factor: float):
        return jets["pt"] * factor

    @weft.producer({"pt": "f4", "met": "f8", "event": "u8"}, per_event=True, device=device)
    def leading(jets, met, ids):
        return {"pt": jets.to_awkward().pt[:, 1], "met": met["pt"], "event": ids["event"]}

    @weft.producer({"pt": "f4"}, device=device, reads={"jets": ["pt"]})
    def hard(jets):
        assert list(jets) == ["pt"]
        return jets.to_awkward()[jets.to_awkward().pt > 30]

    kinds = {"all": weft.ColumnType("f4", list=True), "name": "S4", "pair": ("i2", (2,))}

    @weft.producer(kinds, device=device)
    def others(jets):
        count = len(jets)
        values = {"all": jets.to_awkward().pt, "name": ["é"] * count, "pair": [[1, 2]] * count}
        return np.arange(count + 1), values

    job.add("busy", busy, jets="Jet", least=2)
    job.add("rows", rows, jets="Jet", factor=2, require="busy")
    job.add("leading", leading, jets="Jet", met="MET", require="busy")
    job.add("hard", hard, jets="Jet", require="busy")
    job.add("others", others, jets="Jet", require="busy")
    job.add("both", "select", from_="Jet", where="pt > 0", columns={"x": "pt"}, require="busy")
    batches = list(job.iterate("rows", "leading", "hard", "others"))

    for number, (event, *found) in enumerate(
        zip(EVENTS.to_list(), *(joined(batches, name) for name in batches[0]), strict=True)
    ):
        pts = [jet["pt"] for jet in event["Jet"]]
        wanted = [
            [{"double": 2 * pt} for pt in pts],
            {"pt": (pts + [0, 0])[1], "met": event["MET"]["pt"], "event": number + 1},
            [{"pt": pt} for pt in pts if pt > 30],
            [{"all": pts, "name": "é", "pair": [1, 2]}],
        ]
        assert found == (wanted if len(pts) >= 2 else [[], dict.fromkeys(wanted[1], 0), [], []])


def test_an_analyzer_sees_the_events_in_order_on_one_thread(job, device):
    seen, threads = [], set()

    @weft.analyzer(device=device)
    def note(events, stream):
        assert stream.handle == 0
        seen.append(events["number"])
        threads.add(threading.get_ident())

    job.add("odd", "cut", where="events.number % 2 == 1")
    job.add("note", note, events="events", require="odd").run()
    assert np.concatenate(seen).tolist() == list(range(1, 300, 2))
    assert len(threads) == 1


def test_sums_are_results(job):
    @weft.analyzer(sums={"jets": "u8"}, rows=20)
    def multiplicity(jets):
        return np.bincount(jets.counts, minlength=20)

    result = job.add("n", multiplicity, jets="Jet").run()
    assert result["n"]["jets"].tolist() == np.bincount(ak.num(EVENTS.Jet), minlength=20).tolist()
    assert list(result) == ["n_multiplicity"] and result["n.multiplicity"] is result["n"]


def test_parameters_have_their_types_and_are_checked(job):
    Path("table.txt").touch()
    seen = []

    @weft.analyzer
    def takes(
        events: weft.Table,
        path: Path,
        cuts: list[float],
        from_: str = "a: b",
        flag=False,
        more: weft.Table | None = None,
        count: int | None = None,
    ):
        seen.append((path, cuts, from_, flag, more, count))

    job.add("takes", takes, events="events", path="table.txt", cuts=np.array([1, 2.5]), flag=True)
    job.run()
    assert seen[0] == (Path("table.txt"), [1, 2.5], "a: b", True, None, None)
    with pytest.raises(weft.ConfigError, match=r"test_modules.py:\d+: .*did you mean 'cuts'"):
        job.set("modules.takes.cut", 1).run()


@weft.producer({"inverse": "f8"}, per_event=True)
def fragile(events):
    return [1 / (int(number) % 100 - 7) for number in events["number"]]


def test_an_exception_names_its_event_and_keeps_its_traceback(job):
    job.add("bad", fragile, events="events").add("h", "histogram", x="bad.inverse", bins=[2, -1, 1])
    with pytest.raises(weft.JobError, match=r"1:1:8\b.*ZeroDivisionError.*test_modules.py") as info:
        job.run()
    assert isinstance(info.value.__cause__, ZeroDivisionError)
    assert "fragile" in "".join(traceback.format_exception(info.value))
    assert info.value.report["events_read"] == 7

    result = job.set("options.on_error", "skip").run()
    assert result.report["events_failed"] == 3
    assert result["h"].values(flow=True).sum() == 297


@pytest.mark.parametrize(
    ("declared", "returns", "message"),
    [
        ({"per_event": True}, lambda n: np.zeros(n + 1), r"'x' has the shape \(33,\)"),
        ({"per_event": True}, lambda n: None, "must return a dict of the columns"),
        ({"per_event": True}, lambda n: {"y": np.zeros(n)}, r"\['x'\], not \['y'\]"),
        ({"per_event": True}, lambda n: np.full(n, 256), "uint8, which cannot hold the 256"),
        ({"per_event": True}, lambda n: np.full(n, 0.5), "cannot hold the 0.5"),
        ({"per_event": True}, lambda n: ak.Array([None] + [1] * (n - 1)), "has a None"),
        ({"per_event": True}, lambda n: ["a"] * n, "declared as uint8, and has <U1"),
        ({}, lambda n: np.zeros(n), "must be lists"),
        ({}, lambda n: ak.Array([[1]] * 3), "rows for 3 events, not 32"),
        ({}, lambda n: (np.arange(n + 1)[::-1], np.zeros(n)), "offsets must rise"),
        ({"like": "jets"}, lambda n: ak.Array([[1]] * n), "do not have the table's lengths"),
    ],
)
def test_a_wrong_result_stops_the_job(job, declared, returns, message):
    @weft.producer({"x": "u1"}, **declared)
    def wrong(jets):
        return returns(len(jets))

    job.set("options.on_error", "skip").add("wrong", wrong, jets="Jet")
    with pytest.raises(weft.JobError, match=message):
        list(job.iterate("wrong"))


def test_wrong_declarations(job):
    with pytest.raises(weft.ConfigError, match="one of NumPy's"):
        weft.producer({"x": "f32"})(lambda jets: None)
    with pytest.raises(weft.ConfigError, match="'jet' is not among its tables"):
        weft.producer({"x": "f4"}, like="jet")(lambda jets: None)
    with pytest.raises(weft.ConfigError, match="its parameter 'table={}'"):
        weft.analyzer(lambda table={}: None)  # noqa: B006
    with pytest.raises(weft.ConfigError, match="needs @weft.producer"):
        job.add("plain", lambda jets: None)


def test_workers_go_on_while_a_function_runs(job):
    """The first function returns only when a later batch has reached the second."""
    later = threading.Event()

    @weft.filter
    def waits(events):
        assert events["number"][0] > 0 or later.wait(60)
        return np.ones(len(events), bool)

    @weft.filter
    def signals(events):
        later.set() if events["number"][0] > 0 else None
        return np.ones(len(events), bool)

    job.set("options.threads", 1).add("a", waits, events="events").add(
        "b", signals, events="events"
    )
    assert sum(batch.events for batch in job.iterate(require=["a", "b"])) == 300


PLUGIN = """
import weft

@weft.producer({"n": "u4"}, per_event=True)
def count(table, fail=False):
    '''Counts rows.'''
    if fail:
        raise ValueError("as asked")
    return table.counts
"""


def test_a_plugin_in_a_yaml_job(backend, command, build):
    command("generate", ".", "--events", 6)
    Path("mine.py").write_text(PLUGIN)
    more = ["--set=plugins=[mine.py]", "--set=modules.n={type: count, table: cluster.clusters}"]
    run = ["run", "job.yaml", "--backend", backend, *more, "--set=outputs.out.products.n=n"]
    command(*run)
    file = weft.open("pixels.h5")
    assert file["n"]["n"].tolist() == file["clusters"].read().counts.tolist()
    assert [plugin["path"] for plugin in file.provenance["plugins"]] == ["mine.py"]
    assert "Counts rows." in command("describe", "count", "--plugin", "mine.py").stdout
    said = command(*run, "--force", "--set=modules.n.fail=true", status=1).stderr
    assert "ValueError: as asked" in said and 'raise ValueError("as asked")' in said

    Path("mine.py").write_text("import weft\n1 +")
    with pytest.raises(weft.ConfigError, match="plugin 'mine.py': SyntaxError") as info:
        weft.Job("job.yaml", plugins=["mine.py"]).check()
    assert isinstance(info.value.__cause__, SyntaxError)


def above(limit):
    @weft.filter
    def cut(events, most=float("inf"), unused=[1, 2]):  # noqa: B006
        return (limit < events["number"]) & (events["number"] < most)

    return cut


def test_functions_may_share_a_name(job):
    job.add("a", above(99), events="events").add("b", above(199), events="events")
    assert sum(batch.events for batch in job.iterate(require="a", veto="b")) == 100


def test_a_job_resumes_only_with_the_same_function():
    def job(limit):
        @weft.filter
        def late(ids):
            return ids["event"] > limit

        made = weft.Job(batch=10, slots=2).source("empty", events=1000).add("late", late)
        return made.add("out", "hdf5", file="out.h5", products=["late"])

    next(job(5).iterate())
    with pytest.raises(weft.Error, match="checksum_"):
        job(6).run(resume=True)
    assert 0 < job(5).run(resume=True).report["events_read"] < 1000
