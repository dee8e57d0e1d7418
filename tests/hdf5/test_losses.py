"""Pages that a power cut loses, and reads that fail. WEFT_TEST_FULL=1 tries every case."""

import signal

import h5py
import pytest
from jobs import PAGE, assert_histogram, assert_holds, recorded_warnings, sample, upto

EVENTS = 2000
FAILED = [5, 777]
GOOD = upto(EVENTS, FAILED)


@pytest.fixture(params=["deflate", "none"])
def job(job, request):
    job.source["events"] = EVENTS
    job.options["batch"] = 100
    job.modules["fault"]["events"] = FAILED
    job.out.update(compression=request.param, commit_events=200, chunk_rows=2048)
    return job


def stop_early(job):
    job.run("--max-events", 1500)
    (job.folder / "out.h5").rename(job.folder / "out.h5.part")


def assert_finished(job):
    assert job.files() == ["out.h5"]
    assert_holds(job.folder / "out.h5", GOOD, FAILED)
    assert recorded_warnings(job.folder / "out.h5") == []
    if "hist" in job.modules:
        assert_histogram(job.folder / "out.h5", GOOD)


def without_page(data, offset):
    return data[:offset] + bytes(len(data[offset : offset + PAGE])) + data[offset + PAGE :]


def test_a_power_cut_at_any_write_costs_only_time(job):
    for at in sample(range(job.count_calls()), 9):
        job.put_outputs({})
        assert job.attempt(fault="cut", at=at, pages=1 + at % 5).returncode == -signal.SIGKILL
        job.run("--resume")
        assert_finished(job)


def test_a_power_cut_after_resuming_keeps_the_earlier_run(job):
    stop_early(job)
    before = job.outputs()
    for at in sample(range(job.count_calls("--resume") - 1), 6):
        job.put_outputs(before)
        job.attempt("--resume", fault="cut", at=at, pages=3)
        job.run("--resume")
        assert_finished(job)


@pytest.mark.parametrize("state", ["killed", "finished"])
def test_any_page_may_be_zeros(job, state):
    if state == "finished":
        job.add_histogram()
    calls = job.count_calls()
    if state == "killed":
        job.attempt("--force", fault="kill", at=calls * 3 // 4)
    part = job.outputs()["out.h5.part" if state == "killed" else "out.h5"]
    for offset in sample(range(0, len(part), PAGE), 9):
        job.put_outputs({"out.h5.part": without_page(part, offset)})
        job.run("--resume")
        assert_finished(job)


def test_damaged_settings_do_not_pass_for_another_job(job):
    job.modules["fault"]["events"] = FAILED + list(range(10000, 12000))
    stop_early(job)
    part = job.outputs()["out.h5.part"]
    job.put_outputs({"out.h5.part": without_page(part, part.rindex(b"11000") // PAGE * PAGE)})
    assert "/provenance does not match its checksum" in job.run("--resume")
    assert_finished(job)


def test_a_damaged_chunk_costs_only_the_commits_that_need_it(job, weft):
    stop_early(job)
    with h5py.File(job.folder / "out.h5.part") as file:
        offset = file["events/hits/value/flattened_data"].id.get_chunk_info(1).byte_offset
    part = job.outputs()["out.h5.part"]
    job.put_outputs({"out.h5.part": part[:offset] + bytes(100) + part[offset + 100 :]})
    assert "kept an earlier commit" in weft("recover", "out.h5.part", "saved").stderr
    assert_holds(job.folder / "saved", upto(600, FAILED), [5])
    (job.folder / "saved").unlink()
    said = job.run("--resume")
    assert "an earlier commit than the newest" in said and "after 600 events" in said
    assert_finished(job)


@pytest.mark.parametrize("share", [0, 0.1, 0.9])
def test_a_part_may_lack_its_end(job, share):
    stop_early(job)
    part = job.outputs()["out.h5.part"]
    job.put_outputs({"out.h5.part": part[: int(len(part) * share)]})
    assert "starting again" in job.run("--resume")
    assert_finished(job)


def test_a_read_error_never_costs_a_commit(job):
    job.add_histogram()
    stop_early(job)
    before = job.outputs()
    reads = job.count_calls("--resume", fault="read")
    refusals = 0
    for at in sample(range(reads), 9):
        job.put_outputs(before)
        result = job.attempt("--resume", fault="read", at=at)
        assert "earlier commit" not in result.stderr and "starting again" not in result.stderr
        if result.returncode != 0:
            assert result.returncode > 0 and "Input/output error" in result.stderr, result.stderr
            refusals += job.outputs() == before
            result = job.attempt("--resume")
        assert "resuming out.h5 after" in result.stderr and "earlier commit" not in result.stderr
        assert_finished(job)
    assert refusals > 0


def test_a_read_error_fails_a_recovery(job, weft):
    stop_early(job)
    command = ["recover", "out.h5.part", "saved"]
    log = job.folder / "reads"
    weft(*command, env=job.bad_disk(fault="read", log=log))
    sizes = [int(line.split()[1]) for line in log.read_text().splitlines()]
    (job.folder / "saved").unlink()
    at = sizes.index(max(sizes))
    assert "Input/output" in weft(*command, env=job.bad_disk(fault="read", at=at), status=1).stderr
    assert job.files() == ["out.h5.part", "reads"]
