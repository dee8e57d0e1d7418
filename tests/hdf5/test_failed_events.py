"""An output with `events: failed`."""

import signal

import h5py
import pytest
from jobs import assert_holds, recorded_warnings, run_shards, upto

BAD = [1, 7, 8, 9, 33, 64, 100]


@pytest.fixture
def errors(job):
    job.modules["fault"]["events"] = BAD
    output = {"type": "hdf5", "file": "errors.h5", "events": "failed", "commit_events": 10}
    job.config["outputs"]["errors"] = output
    output["products"] = ["source.read"]
    return output


def assert_has_failed(path, numbers, read):
    with h5py.File(path) as file:
        for column in ["events/event", "events/read/value", "failed/event"]:
            assert list(file[column]) == numbers, column
        assert all(b"a planted fault" in cause for cause in file["failed/cause"])
        last = {name: data[-1] for name, data in file["commits"].items()}
    assert last["written"] == last["failed"] == len(numbers)
    assert last["read"] == last["written"] + last["rejected"] == read


@pytest.mark.usefixtures("errors")
def test_it_keeps_just_the_events_that_were_skipped(job):
    job.run()
    assert_has_failed(job.folder / "errors.h5", BAD, 100)
    assert_holds(job.folder / "out.h5", upto(100, BAD), BAD)


@pytest.mark.usefixtures("errors")
def test_shards_merge(job, weft):
    weft("merge", "errors.h5", *run_shards(job, 3, stem="errors"))
    assert_has_failed(job.folder / "errors.h5", BAD, 100)


@pytest.mark.usefixtures("errors")
@pytest.mark.parametrize("sent", [signal.SIGKILL, signal.SIGTERM])
def test_it_is_recovered_and_resumed(job, weft, sent):
    job.slow_down(5000)
    job.interrupt(sent, after=4, name="errors.h5.part")
    weft("recover", "errors.h5.part", "saved.h5")
    with h5py.File(job.folder / "saved.h5") as file:
        read = file["commits/read"][-1]
    assert read < 100
    assert_has_failed(job.folder / "saved.h5", [n for n in BAD if n <= read], read)
    assert "resuming errors.h5" in job.run("--resume")
    assert_has_failed(job.folder / "errors.h5", BAD, 100)


def test_the_events_can_be_run_again(job, errors):
    (raw,) = job.read_raw_files([100])
    errors["products"] = ["source.raw"]
    job.run()
    job.config["source"] = {"type": "hdf5", "files": ["errors.h5"]}
    job.modules.clear()
    job.config["outputs"] = {"out": {"type": "hdf5", "file": "b.h5", "products": ["source.raw"]}}
    job.run()
    assert recorded_warnings(job.folder / "b.h5") == []
    with h5py.File(job.folder / "b.h5") as file:
        assert list(file["events/event"]) == BAD
        words = file["events/raw/words/flattened_data/flattened_data"][:]
    assert words.tobytes() == b"".join(raw.read_bytes()[28 * n - 16 : 28 * n] for n in BAD)


@pytest.mark.parametrize(("first", "then"), [("failed", "passed"), ("passed", "failed")])
def test_the_two_choices_do_not_mix(job, weft, errors, first, then):
    errors["events"] = first
    job.run("--shard", "0/2")
    errors["events"] = then
    assert "output.events: failed" in job.run("--shard", "0/2", "--resume", status=2)
    job.run("--shard", "1/2")
    refusal = weft("merge", "all.h5", "errors.0-of-2.h5", "errors.1-of-2.h5", status=1)
    assert "output.events: failed" in refusal.stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"products": ["hits.hits"]}, "cannot store hits.hits"),
        ({"products": None}, "needs `products`"),
        ({"require": ["even"]}, "cannot go with `require`"),
        ({"veto": "even"}, "cannot go with `veto`"),
        ({"products": {"x": {"product": "source.read", "veto": "even"}}}, "cannot go with `veto`"),
    ],
)
def test_refusals(job, errors, change, message):
    job.modules["even"] = {"type": "prescale", "every": 2}
    errors.update(change)
    assert message in job.run(status=2)
    assert job.files() == []
