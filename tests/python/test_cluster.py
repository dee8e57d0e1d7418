"""Shards on a Dask cluster of processes."""

import os
import signal
from pathlib import Path

import awkward as ak
import distributed
import numpy as np
import pytest
import samples

import weft


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        distributed.LocalCluster(n_workers=2, **options) as cluster,
        cluster.get_client() as client,
    ):
        yield client


@pytest.fixture
def job():
    ak.to_parquet(samples.events(3000), "in.parquet", row_group_size=400)
    job = weft.Job(batch=100).source("parquet", files="*.parquet")
    return job.add("pt", "histogram", from_="Jet", x="pt", weight="eta / 3", bins=[20, 0, 100])


def assert_same(a, b):
    assert a["pt"].values(flow=True).tobytes() == b["pt"].values(flow=True).tobytes()
    assert a["pt"].variances(flow=True).tobytes() == b["pt"].variances(flow=True).tobytes()
    assert a.report["events_read"] == b.report["events_read"] == 3000


@pytest.mark.parametrize("shards", [None, 1, 7])
def test_results_have_the_bits_of_one_job(client, job, shards):
    assert_same(job.run(client=client, shards=shards), job.run())
    assert os.listdir() == ["in.parquet"]


def test_data_in_memory_is_sent(client, job):
    whole = job.run()
    assert_same(job.source(samples.events(3000)).run(client=client), whole)


def test_a_lost_worker_costs_only_its_shard(client, job, command, tmp_path):
    @weft.analyzer(sums={"events": "u8"})
    def count(events, folder: str):
        first = events["number"][0]
        with open(f"{folder}/calls", "a") as calls:
            print(first, file=calls)
        if first == 1700 and os.path.exists(f"{folder}/kill"):
            os.remove(f"{folder}/kill")
            os.kill(os.getpid(), signal.SIGKILL)
        return len(events)

    job.add("count", count, events="events", folder=tmp_path)
    whole = job.add("out", "hdf5", file="whole.h5", products=["Jet"]).run()
    Path("calls").unlink()
    Path("kill").touch()
    result = job.set("outputs.out.file", "out.h5").run(client=client, shards=6)
    assert_same(result, whole)
    assert result["count"]["events"][0] == 3000
    command("compare", "out.h5", "whole.h5")
    assert sorted(os.listdir()) == ["calls", "in.parquet", "out.h5", "whole.h5"]
    firsts, times = np.unique(np.loadtxt("calls"), return_counts=True)
    assert firsts[times > 1].tolist() == [1500, 1600, 1700]

    with pytest.raises(weft.ConfigError, match="out.h5 exists"):
        job.run(client=client)


def test_a_failure_comes_back(client, job):
    job.add("bad", "histogram", x="1 // (events.number - 2000)", bins=[1, 0, 1])
    with pytest.raises(weft.JobError, match="1:1:2001"):
        job.run(client=client)
