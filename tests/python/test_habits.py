"""Stopping, threads and leaks."""

import gc
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import samples

import weft

ENDLESS = 10**15


def threads():
    time.sleep(0.1)  # a job's own thread ends just after it has said so
    return len(os.listdir("/proc/self/task"))


@pytest.mark.parametrize("how", ["job.run()", "for batch in job.iterate(): pass"])
def test_ctrl_c_stops_a_job_in_good_order(script, how):
    events = script(f"""
import os, signal, weft
signal.signal(signal.SIGINT, signal.default_int_handler)

@weft.filter
def interrupt(ids):
    if ids["event"][0] == 101:
        os.kill(os.getpid(), signal.SIGINT)
    return ids["event"] > 0

job = weft.Job(batch=10).source("empty", events={ENDLESS}).add("all", interrupt)
job.add("out", "hdf5", file="out.h5", products=["all"])
try:
    {how}
except KeyboardInterrupt:
    print(weft.open("out.h5.part").events)
job.set("options.max_events", weft.open("out.h5.part").events + 10).run(resume=True)
""")
    assert weft.open("out.h5").ids["event"].tolist() == list(range(1, int(events) + 11))


def test_leaving_a_loop_stops_the_job():
    weft.Job().source("empty", events=1).run()  # a GPU's driver starts threads, and keeps them
    before = threads()
    for batch in weft.Job().source("empty", events=ENDLESS).iterate():  # noqa: B007
        break
    assert threads() == before and batch.ids["event"][0] == 1


def test_the_interpreter_may_end_while_jobs_run(script):
    text = script(f"""
import threading, time, weft

@weft.filter
def all_(ids):
    return ids["event"] > 0

job = weft.Job().source("empty", events={ENDLESS}).add("all", all_)
batches = job.iterate("all")
batch = next(batches)
job.add("out", "discard", products=["all"])
threading.excepthook = lambda stopped: None
threading.Thread(target=job.run, daemon=True).start()
time.sleep(0.3)
print("done")
""")
    assert text == "done\n"


def test_a_slow_reader_slows_the_job():
    calls = []

    @weft.analyzer
    def count(ids):
        calls.append(len(ids))

    job = weft.Job(batch=10, slots=3).source("empty", events=1000).add("count", count)
    batches = job.iterate()
    next(batches)
    time.sleep(0.3)
    assert len(calls) <= 4
    assert len(list(batches)) == 99 and batches.result.report["events_read"] == 1000


def test_jobs_run_in_threads_at_once():
    meeting = threading.Barrier(2, timeout=60)

    @weft.analyzer(sums={"sum": "i8"})
    def total(events):
        meeting.wait()
        return events["x"].sum()

    def run(count):
        job = weft.Job(batch=100).source({"x": np.full(1000, count)})
        return job.add("total", total, events="events").run()["total"]["sum"][0]

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(run, (2, 3))) == [2000, 3000]


def test_a_thousand_jobs_leave_nothing():
    events = samples.events(100)

    @weft.producer({"x": "f4"}, like="jets")
    def copy(jets, fail=False):
        if fail:
            raise ValueError
        return jets["pt"]

    def run(index):
        job = weft.Job(backend="cpu", threads=2).source(events)
        job.add("copy", copy, jets="Jet", fail=index % 4 == 3)
        job.add("h", "histogram", x="copy.y" if index % 4 == 2 else "copy.x", bins=[9, 0, 9])
        try:
            return next(job.iterate("copy")) if index % 4 else job.run()
        except weft.Error as error:
            return error

    def usage():
        gc.collect()
        resident = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")
        return np.array(
            [threads(), len(os.listdir("/proc/self/fd")), len(gc.get_objects()), resident]
        )

    kinds = [weft.Result, weft.Batch, weft.ConfigError, weft.JobError]
    assert [type(run(index)) for index in range(100)] == kinds * 25
    before = usage()
    for index in range(1000):
        run(index)
    assert (usage() - before <= [0, 0, 200, 4 << 20]).all(), usage() - before


@pytest.mark.parametrize("order", ["h5py, weft", "weft, h5py"])
def test_h5py_can_be_used_beside_it(script, order):
    text = script(f"""
import {order}
with h5py.File("in.h5", "w") as file:
    file["t/x"] = [1, 2]
job = weft.Job().source("hdf5", files="in.h5", tables={{"t": {{"path": "t"}}}})
job.add("out", "hdf5", file="out.h5", products=["t"]).run()
with h5py.File("out.h5") as file:
    print(file["events/t/x"][:], weft.open("out.h5")["t"]["x"])
""")
    assert text == "[1 2] [1 2]\n"


def test_an_iterator_may_be_collected_on_a_thread_of_its_job():
    dropped, collected = threading.Event(), threading.Event()

    @weft.analyzer
    def collect(ids):
        assert dropped.wait(60)
        gc.collect()
        collected.set()

    gc.disable()
    cycle = [weft.Job().source("empty", events=ENDLESS).add("collect", collect).iterate()]
    cycle.append(cycle)
    ended = cycle[0]._run._ended
    del cycle
    dropped.set()
    assert collected.wait(60) and ended.wait(60)
    gc.enable()
