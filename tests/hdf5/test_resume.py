"""Stopping a job and going on with it."""

import os
import signal
import subprocess

import h5py
import numpy as np
import pytest
from jobs import (
    assert_histogram,
    assert_holds,
    committed,
    copy_job,
    recorded_warnings,
    run_shards,
    upto,
)

EVENTS = 1000


@pytest.fixture
def slow(job):
    """Lasts over a second, unless it is run with FAST."""
    job.source["events"] = EVENTS
    job.modules["fault"]["events"] = [3, 900]
    job.slow_down(10000)
    job.out["commit_events"] = 16
    return job


FAST = ["--batch", 500, "--threads", 2, "--slots", 2]
GOOD = upto(EVENTS, [3, 900])


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_a_closed_file_and_accumulators_to_go_on_with(slow, weft, sent):
    slow.add_histogram()
    slow.add_even_output()["commit_events"] = 40
    assert slow.interrupt(sent) == 128 + sent
    assert slow.files() == ["even.h5.part", "out.h5.part"]
    count = committed(slow.folder / "out.h5.part")
    assert_holds(slow.folder / "out.h5.part", GOOD[:count], [3])
    assert slow.interrupt(sent, "--resume", after=count + 1) == 128 + sent
    slow.run("--resume", "--backend", "sim", *FAST)
    assert slow.files() == ["even.h5", "out.h5"]
    assert_holds(slow.folder / "out.h5", GOOD, [3, 900])
    assert_holds(slow.folder / "even.h5", upto(EVENTS, [900], step=2), [3, 900])
    for name in slow.files():
        assert_histogram(slow.folder / name, GOOD)
    assert weft("inspect", "out.h5").stdout.count("an earlier run") == 2


def test_a_resumed_job_can_be_validated(slow):
    slow.add_histogram()
    slow.interrupt(signal.SIGINT)
    assert "hist@validate" in slow.run("--resume", "--backend", "sim", "--validate", "cpu", *FAST)
    assert_histogram(slow.folder / "out.h5", GOOD)


def test_accumulators_saved_once_outlast_a_later_kill(slow):
    slow.add_histogram()
    slow.interrupt(signal.SIGINT)
    slow.interrupt(signal.SIGKILL, "--resume", after=committed(slow.folder / "out.h5.part") + 30)
    slow.run("--resume", *FAST)
    assert_holds(slow.folder / "out.h5", GOOD, [3, 900])
    assert_histogram(slow.folder / "out.h5", GOOD)


def test_a_killed_file_is_no_input_but_a_recovered_one_resumes(slow, weft):
    slow.interrupt(signal.SIGKILL)
    assert "running or killed" in weft("inspect", "out.h5.part").stdout
    weft("recover", "out.h5.part", "out.h5")
    (slow.folder / "out.h5.part").rename(slow.folder / "killed")
    assert "resuming" in slow.run("--resume", *FAST)
    assert_holds(slow.folder / "out.h5", GOOD, [3, 900])
    copy_job(slow, ["killed"], ["hits"])
    assert "weft recover" in slow.run(status=1)


def test_with_nothing_to_resume_it_starts_and_a_finished_file_is_left_alone(job):
    job.add_histogram()
    job.add_even_output()
    job.run("--resume")
    before = (job.folder / "out.h5").read_bytes()
    assert "complete already" in job.run("--resume")
    (job.folder / "even.h5").unlink()
    job.run("--resume")
    assert (job.folder / "out.h5").read_bytes() == before
    assert_holds(job.folder / "even.h5", upto(100, step=2))
    assert_histogram(job.folder / "even.h5", upto(100))


def change_conditions(job):
    with h5py.File(job.folder / "mine.h5", "r+") as file:
        file["value"][0] = 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda job: job.modules["hits"].update(modulo=5), "modulo"),
        (lambda job: job.out["products"].pop("number"), "number"),
        (lambda job: job.modules["fault"].update(events=[7]), "none against 'modules.fault.events"),
        (lambda job: job.source.pop("events_per_run"), "per_run: 50' against 'source.events_per"),
        (lambda job: job.modules.update(fault=job.modules.pop("fault")), "in another order"),
        (change_conditions, "the input mine.h5 differs: checksum"),
    ],
)
@pytest.mark.parametrize("finished", [False, True])
def test_refuses_a_job_that_has_changed(job, change, message, finished):
    with h5py.File(job.folder / "mine.h5", "w") as file:
        file["value"] = np.ones(5000)
    job.config["conditions"] = {"mine": {"type": "table", "file": "mine.h5", "path": "/"}}
    job.out["products"]["mine"] = "mine"
    if not finished:
        job.source["breaks_at"] = 50
    job.run(status=0 if finished else 1)
    path = job.folder / ("out.h5" if finished else "out.h5.part")
    before = path.read_bytes()
    change(job)
    said = job.run("--resume", status=2)
    assert f"cannot resume {path.name}" in said and message in said
    assert said.count("undo the change to go on, or start again with --force") == 1
    assert path.read_bytes() == before


def test_an_input_that_was_only_sampled_must_keep_its_time(job):
    job.run()
    copy_job(job, ["out.h5"], ["hits"])
    job.run()
    job.run("--shard", "0/2")
    os.utime(job.folder / "out.h5", (1, 1))
    job.run("--resume")
    said = job.run("--shard", "0/2", "--resume", status=2)
    assert "modification time" in said and "saves the work" in said
    subprocess.run([*said.split("`")[1].split(), job.folder / "out.h5"], check=True)
    job.run("--shard", "0/2", "--resume")


@pytest.mark.parametrize("kind", ["text", "hdf5", "later format"])
def test_does_not_take_over_a_file_that_is_not_ours(job, kind):
    part = job.folder / "out.h5.part"
    if kind == "text":
        part.write_text("precious")
    elif kind == "hdf5":
        h5py.File(part, "w").close()
    else:
        job.source["breaks_at"] = 50
        job.run(status=1)
        with h5py.File(part, "r+") as file:
            file.attrs["weft_format"] = 99
    before = job.outputs()
    assert "cannot resume" in job.run("--resume", status=1)
    assert job.outputs() == before


@pytest.mark.parametrize("first", [0, 30, "3e1"])
def test_a_job_that_ended_at_max_events_goes_on_to_a_higher_limit(job, first):
    job.add_histogram()
    job.run("--max-events", first)
    assert "complete already" in job.run("--resume", "--max-events", first)
    for flags, last in [(["--max-events", 60], 60), (["--max-events", 500], 100)]:
        job.run("--resume", *flags)
        assert_holds(job.folder / "out.h5", upto(last))
        assert_histogram(job.folder / "out.h5", upto(last))
    assert "complete already" in job.run("--resume")
    assert job.files() == ["out.h5"]


@pytest.mark.parametrize("cut", [0, 1])
def test_a_shard_that_ended_at_max_events_is_not_merged_until_it_is_resumed(job, weft, cut):
    job.run("--shard", f"{cut}/2", "--max-events", 5)
    job.run("--shard", f"{1 - cut}/2")
    merge = ["merge", "out.h5", "out.0-of-2.h5", "out.1-of-2.h5"]
    assert f"out.{cut}-of-2.h5 ended at max_events 5" in weft(*merge, status=1).stderr
    job.run("--shard", f"{cut}/2", "--resume")
    weft(*merge)
    assert_holds(job.folder / "out.h5", upto(100))


def test_merged_shards_that_ended_at_max_events_cannot_go_on(job, weft):
    weft("merge", "out.h5", *run_shards(job, 2, "--max-events", 10))
    before = job.outputs()
    assert "complete already" in job.run("--resume", "--max-events", 10)
    assert "may lack their last events" in job.run("--resume", status=2)
    assert job.outputs() == before
    weft("recover", "out.h5", "out.h5.part")
    assert "may lack their last events" in job.run("--resume", status=2)


def test_a_limit_below_what_was_read_is_refused_if_accumulators_would_differ(job):
    job.add_histogram()
    job.source["breaks_at"] = 70
    job.run(status=1)
    stopped = job.outputs()
    assert "when max_events became 20" in job.run("--resume", "--max-events", 20)
    assert_histogram(job.folder / "out.h5", upto(69))

    job.put_outputs(stopped)
    with h5py.File(job.folder / "out.h5.part", "a") as part:
        del part["job/hist_counts"]
    before = job.outputs()
    said = job.run("--resume", "--max-events", 20, status=2)
    assert "has read 69 events" in said and "max_events, 20" in said
    assert job.outputs() == before


def test_no_output_finishes_with_the_sums_of_one_that_is_beyond_the_limit(job):
    job.add_histogram()
    job.add_even_output()
    job.source["breaks_at"] = 70
    job.run(status=1)
    (job.folder / "even.h5.part").unlink()
    said = job.run("--resume", "--max-events", 20, status=1)
    assert "counted 69 events, but even.h5.part covers 20; raise max_events" in said
    assert "even.h5" not in job.files()
    job.run("--resume", "--max-events", 20)
    assert_histogram(job.folder / "even.h5", upto(20))


def test_a_limit_below_what_was_read_is_otherwise_recorded_for_good(job):
    job.add_histogram()
    job.source["breaks_at"] = 70
    job.run(status=1)
    job.run("--resume", "--max-events", 20)
    assert_holds(job.folder / "out.h5", upto(69))
    assert_histogram(job.folder / "out.h5", upto(69))
    (warning,) = recorded_warnings(job.folder / "out.h5")
    assert "had read 69 events when max_events became 20" in warning
    job.run("--resume", status=1)
    assert recorded_warnings(job.folder / "out.h5.part") == [warning]


def test_a_recovered_file_has_an_empty_job_group_with_a_datatype(job, weft):
    job.add_histogram()
    job.source["breaks_at"] = 70
    job.run(status=1)
    weft("recover", "out.h5.part", "saved.h5")
    with h5py.File(job.folder / "saved.h5") as file:
        assert list(file["job"]) == []
        assert file["job"].attrs["datatype"] == "struct{}"


@pytest.mark.parametrize("index", [0, 1])
def test_a_job_that_failed_on_a_cut_off_input_goes_on_once_it_is_whole(job, weft, index):
    path = job.read_raw_files([40, 60])[index]
    job.add_histogram()
    job.run("--set", "outputs.out.file=whole.h5")
    whole = path.read_bytes()
    path.write_bytes(whole[:1000])
    assert path.name in job.run(status=1)
    path.write_bytes(whole[:20] + b"other" + whole[25:])
    assert f"the input {path.name} differs" in job.run("--resume", status=2)
    path.write_bytes(whole)
    assert f"resuming out.h5 after {40 * index + 35} events" in job.run("--resume")
    weft("compare", "out.h5", "whole.h5")
    assert recorded_warnings(job.folder / "out.h5") == []


def test_an_input_that_grew_behind_the_job_is_refused(job):
    first, second = job.read_raw_files([40, 60])
    job.modules["fault"]["events"] = [70]
    job.run("--set", "options.on_error=stop", status=1)
    first.write_bytes(second.read_bytes())
    assert f"{first.name} has grown" in job.run("--resume", status=2)


def test_a_job_that_stopped_at_a_bad_event_can_go_on_by_skipping_it(job):
    job.modules["fault"]["events"] = [70]
    job.add_histogram()
    job.run("--set", "options.on_error=stop", status=1)
    assert "resuming" in job.run("--resume")
    assert_holds(job.folder / "out.h5", upto(100, [70]), [70])
    assert_histogram(job.folder / "out.h5", upto(100, [70]))


def test_only_a_job_that_saw_all_the_input_says_that_it_lacks_the_events(job):
    asked = ["--events", "9:1:1,1:1:2,1:1:1-60,1:2:3-9,2:1:77"]
    assert "lacks 2 of the 5 ids or ranges asked for: 9:1:1,1:2:3-9\n" in job.run(*asked)
    for flags in [["--resume"], ["--shard", "1/2"], ["--force", "--max-events", 3]]:
        assert "lacks" not in job.run(*asked, *flags)
    assert "lacks" not in job.run("--force", "--events", "1:1:2,2:1:77")


def test_a_long_list_of_absent_events_is_cut_short(job):
    said = job.run("--events", ",".join(f"9:1:{n}" for n in range(1, 1001)))
    assert "lacks 1000 of the 1000" in said and ",9:1:50,...\n" in said


def test_a_resumed_job_gives_the_total_of_skipped_events(job):
    job.modules["fault"]["events"] = [3, 4, 30]
    job.run("--max-events", 10)
    for arguments in [["--max-events", 50], [], []]:
        said = job.run("--resume", *arguments)
        assert said.count("with those of earlier runs: 3; /failed in out.h5") == 1
    assert recorded_warnings(job.folder / "out.h5") == []  # as for an unbroken job
