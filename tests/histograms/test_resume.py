"""A job that was stopped or killed goes on to the same bits."""

import signal
import subprocess
import time

import h5py
import pytest
from jobs import EDGES, REGULAR

EVENTS = 400


def events_committed(folder):
    try:
        with h5py.File(folder / "out.h5.part", "r", swmr=True, locking=False) as file:
            return file["commits/read"][:].max(initial=0)
    except OSError:
        return 0  # not there yet


def interrupt(job, build, sent, ready):
    job.save()
    command = [build / "bin/weft", "run", "job.yaml"]
    with subprocess.Popen(command, cwd=job.folder, stderr=subprocess.PIPE) as process:
        while process.poll() is None and not ready():
            time.sleep(0.005)
        process.send_signal(sent)
        process.communicate(timeout=120)
    assert not (job.folder / "out.h5").exists()


@pytest.fixture(params=["cpu", "sim"])
def slow(job, request):
    job.give_random(2000, events=EVENTS)
    job.add("counts", REGULAR, EDGES)
    job.add("weights", REGULAR, weighted=True, delay=10_000)
    job.options.update(backend=request.param, batch=4, slots=1)
    job.out.update(commit_events=4, commit_seconds=0.1)
    return job


def test_after_a_stop(slow, build):
    interrupt(slow, build, signal.SIGTERM, lambda: events_committed(slow.folder) > 0)
    with h5py.File(slow.folder / "out.h5.part") as file:
        assert 0 < file["histograms/weights"].attrs["weft_read"] < EVENTS
    assert "no accumulators to go on from" not in slow.run("--resume")
    slow.assert_right()


def test_after_a_kill(slow, build):
    interrupt(slow, build, signal.SIGKILL, lambda: events_committed(slow.folder) > 0)
    slow.run("--resume")
    slow.assert_right()


def test_sums_with_other_axes_are_counted_again(slow, build):
    interrupt(slow, build, signal.SIGTERM, lambda: events_committed(slow.folder) > 0)
    with h5py.File(slow.folder / "out.h5.part", "r+") as file:
        file["histograms/weights/ref_axes/axis_0"].attrs.modify("upper", 3.0)
    assert "'weights' was saved with other axes" in slow.run("--resume")
    slow.assert_right()
