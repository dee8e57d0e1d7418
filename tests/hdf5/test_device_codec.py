"""Commits, filters, shards and short memory, while a device compresses the chunks."""

import json
from functools import partial

import pytest
from jobs import assert_holds, run_shards, sample, upto
from trials import Trial, tears

LISTS = "samples"


@pytest.fixture(autouse=True)
def without_lists(job):
    """A table with lists would be compressed on the host."""
    job.out["products"]["hits"] = {"product": "hits.hits", "columns": ["value"]}
    job.out["chunk_rows"] = 16


@pytest.fixture
def trial(job, weft):
    return Trial(job, weft, without=LISTS)


def report_of(job, *arguments):
    job.run("--force", "--report", "report.json", *arguments)
    return json.loads((job.folder / "report.json").read_text())


def test_what_crosses_to_the_host_is_compressed_unless_the_output_says_cpu(job):
    job.source.update(events=20000, events_per_run=20000)
    job.options["batch"] = 20000
    job.out.update(chunk_rows=8192, products={"hits": job.out["products"]["hits"]})
    compressed = report_of(job)["bytes_to_host"]
    assert compressed < 0.6 * 8 * 60000
    job.out["backend"] = "cpu"
    assert report_of(job)["bytes_to_host"] > 8 * 60000


def test_an_output_stays_on_the_host_with_its_tables(job, weft, backend):
    def backend_of_output():
        job.save()
        lines = weft("check", "job.yaml").stdout.splitlines()
        return next(line.split()[-1] for line in lines if line.split()[:2] == ["out", "hdf5"])

    assert backend_of_output() == backend
    job.modules["hits"]["backend"] = "cpu"
    assert backend_of_output() == "host"


@pytest.mark.parametrize("batch", [1, 7, 50])
def test_filters_and_failed_events_leave_their_rows_out(job, batch):
    job.modules["fault"]["events"] = failed = [5, 76]
    job.add_even_output()
    job.run("--batch", batch)
    assert_holds(job.folder / "out.h5", upto(100, failed), failed, LISTS)
    assert_holds(job.folder / "even.h5", upto(100, failed, step=2), failed, LISTS)


def test_a_products_own_filter_works_on_the_host_and_the_device(job, weft):
    job.modules["even"] = {"type": "prescale", "every": 2}
    job.out["products"]["hits"]["require"] = "even"
    job.out["products"]["lists"] = {"product": "hits.hits", "veto": "even"}
    job.run("--batch", 50)
    (job.folder / "out.h5").rename(job.folder / "device.h5")
    job.run("--backend", "cpu")
    weft("compare", "out.h5", "device.h5")


def test_shards_merge(job, weft):
    weft("merge", "out.h5", *run_shards(job, 3))
    assert_holds(job.folder / "out.h5", upto(100), without=LISTS)


def test_short_memory_changes_nothing(job, weft):
    job.source.update(events=40, events_per_run=40)
    job.modules["hits"]["modulo"] = 10000
    job.out["chunk_rows"] = 8
    job.options.update(batch=40, slots=1)
    peak = report_of(job)["peak_device_bytes"]
    (job.folder / "out.h5").rename(job.folder / "free.h5")
    for share in (2, 5):
        report = report_of(job, "--set", f"options.device_memory={peak // share}")
        assert report["peak_device_bytes"] <= peak // share
        weft("compare", "out.h5", "free.h5")


def test_a_kill_before_any_write_loses_no_commit(trial):
    trial.job.out["commit_events"] = 24
    for at in sample(range(len(trial.rehearse())), 9):
        trial.kill_at(at)


def test_a_torn_chunk_loses_no_commit(trial):
    trial.job.source.update(events=12000, events_per_run=12000)
    trial.job.options["batch"] = 3000
    trial.job.out.update(commit_events=3000, chunk_rows=8192)
    trial.holds = partial(trial.holds, events_per_run=12000)
    for at, pages in sample(tears(trial.rehearse()), 3):
        trial.kill_at(at, pages)


def test_a_full_disk_stops_the_job_and_keeps_its_commits(trial):
    trial.job.source["events"] = 600
    trial.job.out["commit_events"] = 100
    trial.fill_the_disk()
