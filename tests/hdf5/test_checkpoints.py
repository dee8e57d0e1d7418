"""Accumulators outlast a kill."""

import json
import signal
import time

import h5py
import pytest
from jobs import PAGE, assert_histogram, assert_holds, committed, upto

EVENTS = 3000
FAILED = [3, 2900]
GOOD = upto(EVENTS, FAILED)
FAST = ["--batch", 1000, "--threads", 2, "--slots", 2, "--set", "outputs.out.commit_events=1000"]


@pytest.fixture
def job(job):
    """Lasts some seconds, unless it is run with FAST."""
    job.source["events"] = EVENTS
    job.modules["fault"]["events"] = FAILED
    job.add_histogram()
    job.modules["wide"] = {**job.modules["hist"], "bins": EVENTS + 1}
    job.slow_down(20000)
    job.out["commit_events"] = 32
    return job


def counted(job, name="out.h5.part.acc"):
    """The events in a checkpoint, where all accumulators must have just those."""
    if not (job.folder / name).exists():
        return 0
    with h5py.File(job.folder / name) as file:
        (read,) = {int(table.attrs["weft_read"]) for table in file["job"].values()}
        assert list(file["job/wide_counts/value"][:].nonzero()[0]) == upto(read, FAILED)
        assert file["job/hist_counts/value"][:].sum() == len(upto(read, FAILED))
    return read


def kill_after_a_checkpoint(job, *flags):
    before = counted(job)
    process = job.start(*flags)
    while counted(job) <= before:
        assert process.poll() is None, process.communicate()[1]
        time.sleep(0.01)
    process.kill()
    process.communicate()
    return counted(job)


def finish(job):
    """Returns how many events that did not have to read."""
    job.run("--resume", "--report", "report.json", *FAST)
    assert_holds(job.folder / "out.h5", GOOD, FAILED)
    assert_histogram(job.folder / "out.h5", GOOD)
    assert all(name.endswith(".h5") for name in job.outputs())
    return EVENTS - json.loads((job.folder / "report.json").read_text())["events_read"]


def test_a_killed_job_goes_on_from_its_last_checkpoint(job):
    job.options.update(threads=3, slots=4, batch=2)
    first = kill_after_a_checkpoint(job)
    assert 0 < first <= committed(job.folder / "out.h5.part") + 1
    second = kill_after_a_checkpoint(job, "--resume")
    assert finish(job) == second > first


def test_a_commit_by_time_has_a_checkpoint_too(job):
    job.out.update(commit_events=100000, commit_seconds=0.1)
    saved = kill_after_a_checkpoint(job)
    assert finish(job) == saved


def test_each_output_has_its_own(job):
    job.add_even_output()["commit_events"] = 100000
    kill_after_a_checkpoint(job)
    finish(job)
    assert_holds(job.folder / "even.h5", upto(EVENTS, FAILED, step=2), FAILED)
    assert_histogram(job.folder / "even.h5", GOOD)


@pytest.mark.parametrize("mishap", ["absent", "first page", "last page", "of another job"])
def test_without_a_sound_checkpoint_the_analyzers_start_again(job, mishap):
    kill_after_a_checkpoint(job)
    path = job.folder / "out.h5.part.acc"
    data = path.read_bytes()
    path.unlink()
    if mishap == "of another job":
        job.put_outputs({})
        kill_after_a_checkpoint(job)
    elif mishap != "absent":
        data = bytes(PAGE) + data[PAGE:] if mishap == "first page" else data[:-PAGE] + bytes(PAGE)
    if mishap != "absent":
        path.write_bytes(data)
    assert finish(job) == 0


def test_a_stop_keeps_the_sums_of_analyzers_that_are_behind_the_output(job):
    job.run("--max-events", 2000, *FAST)
    job.weft("recover", "out.h5", "out.h5.part")
    (job.folder / "out.h5").unlink()
    job.run("--resume", "--set", "options.on_error=stop", status=1)
    assert counted(job) == 2
    with h5py.File(job.folder / "out.h5.part") as file:
        assert list(file["job"]) == []
    assert finish(job) == 2


def test_recovered_files_do_not_share_a_checkpoint(job):
    def recover():
        job.run("--max-events", 100, "--set", "outputs.out.file=first.h5", *FAST)
        job.weft("recover", "first.h5", "out.h5.part", "--force")
        (job.folder / "first.h5").unlink()

    recover()
    job.run("--resume", "--set", "options.on_error=stop", status=1)
    recover()
    assert counted(job) == 2
    assert finish(job) == 0


def test_an_orderly_stop_leaves_no_checkpoint(job):
    assert job.interrupt(signal.SIGTERM, after=100) == 128 + signal.SIGTERM
    assert job.files() == ["out.h5.part"]
    stopped = counted(job, "out.h5.part")
    assert finish(job) == stopped > 100


def test_a_job_that_is_started_again_drops_the_old_checkpoint(job):
    kill_after_a_checkpoint(job)
    job.source["breaks_at"] = 2
    job.modules["hist"]["bins"] = 5
    job.run("--force", status=1)
    assert job.files() == ["out.h5.part"]


def test_large_accumulators_are_saved_with_few_of_the_commits(job):
    job.modules["fault"]["delay"] = 0
    job.modules["wide"]["bins"] = 1000000
    log = job.folder / "calls"
    job.run(env=job.bad_disk(log=log))
    renames_and_syncs = log.read_text().count("-1 0 0\n")
    with h5py.File(job.folder / "out.h5") as file:
        assert renames_and_syncs < len(file["commits/read"]) / 4
