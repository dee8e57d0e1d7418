"""PyTorch and CuPy on a real GPU."""

import numpy as np
import pytest
import samples
from samples import joined

import weft


@pytest.fixture
def cupy(backend):
    return pytest.importorskip("cupy")


@pytest.fixture
def torch(backend):
    return pytest.importorskip("torch")


def test_a_model_sits_between_two_c_modules(torch, command):
    command("generate", ".", "--events", 40)
    torch.manual_seed(1)
    model = torch.nn.Sequential(torch.nn.Linear(2, 8), torch.nn.Tanh(), torch.nn.Linear(8, 2))

    def apply(x, y):
        with torch.no_grad():
            return model.to(x.device)(torch.stack([x, y], dim=1) / 100)[:, 1]

    @weft.producer({"score": "f4"}, like="clusters", device=True)
    def score(clusters):
        x, y = (torch.from_dlpack(clusters[name]) for name in "xy")
        assert x.is_cuda
        return apply(x, y)

    job = weft.Job("job.yaml", backend="cuda", batch=8).set("outputs", None)
    job.add("score", score, clusters="cluster.clusters")
    result = job.add("h", "histogram", x="score.score", bins=[20, -2, 2]).run()
    batches = list(job.iterate("cluster.clusters", "score"))
    x, y = (torch.tensor(np.concatenate([b["clusters"][c] for b in batches])) for c in "xy")
    scores = np.concatenate([batch["score"]["score"] for batch in batches])
    assert np.allclose(scores, apply(x, y), atol=1e-4)
    assert result["h"].values().tolist() == np.histogram(scores, 20, (-2, 2))[0].tolist()
    print(len(scores), "clusters;", result.report["bytes_to_host"], "bytes to the host")
    assert len(scores) > 100_000 and result.report["bytes_to_host"] < 30_000  # the histogram


def test_cupy_makes_each_form_of_output_behind_a_filter(cupy):
    @weft.filter(device=True)
    def busy(jets):
        return cupy.diff(cupy.from_dlpack(jets.offsets)) >= 2

    @weft.producer({"pt": "f4"}, per_event=True, device=True)
    def second(jets, stream):
        with cupy.cuda.Stream.from_external(stream):
            return cupy.asarray(jets["pt"])[cupy.asarray(jets.offsets)[:-1] + 1]

    @weft.producer({"pt": "f4"}, device=True)
    def good(jets):
        keep = cupy.from_dlpack(jets["good"])
        before = cupy.concatenate([cupy.zeros(1, "i8"), cupy.cumsum(keep, dtype="i8")])
        return before[cupy.from_dlpack(jets.offsets)], cupy.from_dlpack(jets["pt"])[keep]

    events = samples.events(500)
    job = weft.Job(backend="cuda", batch=64).source(events).add("busy", busy, jets="Jet")
    job.add("second", second, jets="Jet", require="busy").add(
        "good", good, jets="Jet", require="busy"
    )
    batches = list(job.iterate("second", "good", require="busy"))
    jets = [event for event in events.Jet.to_list() if len(event) >= 2]
    assert joined(batches, "second") == [{"pt": event[1]["pt"]} for event in jets]
    assert joined(batches, "good") == [[{"pt": j["pt"]} for j in e if j["good"]] for e in jets]


def test_cupy_takes_a_table_where_it_is(cupy):
    events = samples.events(5000)
    job = weft.Job(backend="cuda", batch=500).source(events)
    job.add("jets", "select", from_="Jet", where="pt > 30")
    batches, columns = job.iterate("jets", device=True), []
    for batch in batches:
        column = batch["jets"]["pt"]
        columns.append(cupy.from_dlpack(column))
        assert columns[-1].data.ptr == column.__cuda_array_interface__["data"][0]
    assert batches.result.report["bytes_to_host"] < 1000
    with pytest.raises(TypeError, match="on a GPU"):
        batch["jets"].to_awkward()
    del batch, column
    assert len(list(job.source(samples.events(5000, seed=2)).iterate("jets", device=True))) == 10
    wanted = [jet["pt"] for event in events.Jet.to_list() for jet in event if jet["pt"] > 30]
    assert cupy.concatenate(columns).tolist() == wanted


def test_a_slow_stream_sees_the_right_values(torch):
    values = np.arange(400_000, dtype="f4")
    job = weft.Job(backend="cuda", batch=10_000, slots=2).source({"x": values})
    stream, copies = torch.cuda.Stream(), []
    for batch in job.iterate("events", device=True):
        with torch.cuda.stream(stream):
            torch.cuda._sleep(20_000_000)
            copies.append(torch.from_dlpack(batch["events"]["x"]).clone())
    torch.cuda.synchronize()
    assert np.array_equal(torch.cat(copies).cpu(), values)


@pytest.mark.parametrize("own_stream", [False, True])
def test_a_slow_function_is_waited_for(torch, own_stream):
    stream = torch.cuda.Stream() if own_stream else None

    @weft.producer({"y": "f4"}, like="events", device=True)
    def late(events):
        with torch.cuda.stream(stream):
            torch.cuda._sleep(20_000_000)
            return 2 * torch.from_dlpack(events["x"])

    values = np.arange(100_000, dtype="f4")
    job = weft.Job(backend="cuda", batch=10_000).source({"x": values})
    batches = job.add("late", late, events="events").iterate("late")
    assert np.array_equal(np.concatenate([batch["late"]["y"] for batch in batches]), 2 * values)


@pytest.mark.parametrize("order", ["weft, h5py, torch, cupy", "cupy, torch, h5py, weft"])
def test_imports_in_any_order(script, cupy, torch, order):
    text = script(f"""
import warnings
warnings.simplefilter("ignore")
import {order}
job = weft.Job(backend="cuda").source({{"x": [1, 2]}})
(batch,) = job.add("out", "hdf5", file="out.h5", products=["events"]).iterate("events", device=True)
x = batch["events"]["x"]
with h5py.File("out.h5") as file:
    print(torch.from_dlpack(x).tolist(), cupy.from_dlpack(x).tolist(), file["events/events/x"][:])
""")
    assert text == "[1, 2] [1, 2] [1 2]\n"
