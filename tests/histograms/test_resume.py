"""A job that was stopped or killed goes on to the same bits."""

import json
import os
import signal
import subprocess
import time

import h5py
import pytest
from jobs import CATEGORIES, EDGES, REGULAR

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


def test_after_a_kill_it_goes_on_from_the_checkpoint(slow, build):
    checkpoint = slow.folder / "out.h5.part.acc"
    interrupt(slow, build, signal.SIGKILL, checkpoint.exists)
    with h5py.File(checkpoint) as file:
        saved = file["histograms/weights"].attrs["weft_read"]
    slow.run("--resume", "--report", "report.json")
    slow.assert_right()
    assert (
        0 < saved == EVENTS - json.loads((slow.folder / "report.json").read_text())["events_read"]
    )


def test_a_kill_while_histograms_are_written_loses_no_event(job, build):
    job.give_random(100)
    job.add("counts", REGULAR, CATEGORIES)
    job.add("weights", EDGES, REGULAR, weighted=True)
    job.out.update(products={"points": "source.points"}, commit_seconds=1000)
    log = job.folder / "writes"
    disk = {
        **os.environ,
        "LD_PRELOAD": str(build / "lib/libweft_bad_disk.so"),
        "ASAN_OPTIONS": "verify_asan_link_order=0",
    }
    job.run(env={**disk, "BAD_DISK_LOG": str(log)})
    with h5py.File(job.folder / "out.h5") as file:
        counter = file["committed"].id.get_offset()
    writes = [list(map(int, line.split())) for line in log.read_text().splitlines()]
    committed = writes.index([counter, 8, 100])
    later = range(committed + 1, len(writes) - 1)  # the last syncs the folder of a whole file
    for at in later[:: 1 if os.environ.get("WEFT_TEST_FULL") else len(later) // 8]:
        (job.folder / "out.h5").unlink()
        fault = {"BAD_DISK_FAULT": "kill", "BAD_DISK_AT": str(at)}
        job.run(status=-signal.SIGKILL, env={**disk, **fault})
        assert "starting again" not in job.run("--resume"), at
        job.assert_right()


def test_sums_with_other_axes_are_counted_again(slow, build):
    interrupt(slow, build, signal.SIGTERM, lambda: events_committed(slow.folder) > 0)
    with h5py.File(slow.folder / "out.h5.part", "r+") as file:
        file["histograms/weights/ref_axes/axis_0"].attrs.modify("upper", 3.0)
    assert "'weights' was saved with other axes" in slow.run("--resume")
    slow.assert_right()
