"""Kills, torn writes and full disks. WEFT_TEST_FULL=1 tries every case in place of a sample."""

import random
import resource
import shutil
import signal
import subprocess
import time

import pytest
from jobs import FULL, assert_histogram, assert_holds, sample, upto
from trials import Trial, Write, tears


@pytest.fixture
def trial(job, weft):
    return Trial(job, weft)


@pytest.mark.parametrize("compression", ["deflate", "none"])
def test_a_kill_before_any_write_loses_no_commit(trial, compression):
    trial.job.out.update(commit_events=24, compression=compression)
    cases = sample(range(len(trial.rehearse())), 15)
    for at in cases:
        trial.kill_at(at)
    print(f"{len(cases)} kills")


@pytest.mark.parametrize("compression", ["deflate", "none"])
def test_a_torn_chunk_loses_no_commit(trial, compression):
    trial.job.source["events"] = 12000
    trial.job.options["batch"] = 50
    trial.job.out.update(commit_events=1500, chunk_rows=8192, compression=compression)
    cases = sample(tears(trial.rehearse()), 6)
    for at, pages in cases:
        trial.kill_at(at, pages)
    assert trial.fell_back == 0
    print(f"{len(cases)} tears")


def test_a_torn_index_of_many_thousand_chunks_gives_an_earlier_commit(trial):
    trial.job.source["events"] = 3600 if FULL else 2900
    trial.job.options["batch"] = 50
    trial.job.out.update(commit_events=50, chunk_rows=1)  # three chunks an event
    writes = trial.rehearse()
    cases = tears(writes)
    if not FULL:  # the first block of several pages that is written again
        cases = [next(case for case in cases if writes[case[0]] in writes[: case[0]])]
    for at, pages in cases:
        trial.kill_at(at, pages)
    assert trial.fell_back > 0
    kills = random.Random(2).sample(range(len(writes)), 30 if FULL else 0)
    for at in kills:
        trial.kill_at(at)
    print(f"{len(cases)} tears, {trial.fell_back} back to an earlier commit; {len(kills)} kills")


def test_a_kill_while_resuming_loses_nothing(trial):
    trial.job.out["commit_events"] = 48
    halfway = len(trial.rehearse()) * 3 // 4
    first = trial.run(status=-signal.SIGKILL, fault="kill", at=halfway)[1]
    part, kept = trial.job.folder / "out.h5.part", trial.job.folder / "kept"
    shutil.copy(part, kept)
    cases = sample(range(len(trial.run("--resume")[1])), 12)
    for at in cases:
        trial.clear()
        shutil.copy(kept, part)
        trial.run("--resume", status=-signal.SIGKILL, fault="kill", at=at)
        trial.check_recovery(first)
        trial.finish()
    print(f"{len(cases)} kills")


def test_a_kill_while_results_are_added_loses_nothing(trial):
    trial.job.add_histogram()
    writes = trial.rehearse()
    last_commit = max(at for at, write in enumerate(writes) if write.offset == trial.counter)
    cases = sample(range(last_commit + 1, len(writes) - 1), 9) + [len(writes) - 1]
    for at in cases:
        trial.check_recovery(trial.run(status=-signal.SIGKILL, fault="kill", at=at)[1])
        trial.job.run("--resume")
        assert_holds(trial.job.folder / "out.h5", trial.good, trial.failed)
        assert_histogram(trial.job.folder / "out.h5", trial.good)
        trial.clear()
    print(f"{len(cases)} kills")


@pytest.mark.parametrize("compression", ["deflate", "none"])
def test_a_full_disk_stops_the_job_and_keeps_its_commits(trial, compression):
    trial.job.source["events"] = 600
    trial.job.out.update(commit_events=100, compression=compression)
    trial.fill_the_disk()


def test_a_file_size_limit_stops_the_job_and_keeps_its_commits(trial):
    trial.job.source["events"] = 20000
    trial.job.out.update(commit_events=500, compression="none", chunk_rows=1024)
    trial.rehearse()

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500000, 500000))

    said = trial.job.run(status=1, preexec_fn=limit)
    assert "cannot write out.h5.part: File too large" in said
    trial.check_recovery([Write(trial.counter, 8, 498)])
    assert "File too large" in trial.job.run("--resume", status=1, preexec_fn=limit)
    trial.finish()


def test_kills_at_random_times_end_with_the_unbroken_jobs_files(job, weft):
    job.source["events"] = 4000
    job.modules["fault"]["events"] = failed = [5, 2222]
    job.out["commit_events"] = 40
    job.add_even_output()["commit_events"] = 150
    start = time.monotonic()
    job.run()
    duration = time.monotonic() - start
    for name in ["out.h5", "even.h5"]:
        (job.folder / name).rename(job.folder / f"whole.{name}")
    chance = random.Random(3)

    def killed(process, seconds):
        time.sleep(chance.uniform(0, seconds))
        process.kill()
        said = process.communicate()[1]
        assert process.returncode in (0, -signal.SIGKILL), said
        return process.returncode != 0

    kills = in_recovery = rounds = 0
    while kills + in_recovery < (200 if FULL else 8):
        for _ in range(8):
            kills += killed(
                job.start("--resume", "--batch", chance.choice([7, 8, 30])), duration / 3
            )
            if (job.folder / "out.h5.part").exists() and chance.random() < 0.4:
                command = [job.program, "recover", "out.h5.part", "saved.h5", "--force"]
                recovery = subprocess.Popen(command, cwd=job.folder, stderr=subprocess.PIPE)
                in_recovery += killed(recovery, duration / 10)
        job.run("--resume")
        assert_holds(job.folder / "out.h5", upto(4000, failed), failed)
        for name in ["out.h5", "even.h5"]:
            weft("compare", name, f"whole.{name}")
            (job.folder / name).unlink()
        rounds += 1
    print(f"{kills} kills of jobs and {in_recovery} of recoveries, in {rounds} jobs")
