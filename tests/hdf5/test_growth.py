"""What commits add to the size of a file."""

import h5py
import pytest
from jobs import FULL, assert_holds, datasets, upto


def size(job, name):
    return (job.folder / name).stat().st_size


@pytest.mark.parametrize(
    ("events", "every", "rows", "compression"),
    [(20000, 100, 131072, "deflate"), (20000, 100, 4096, "deflate"), (20000, 100, 131072, "none")]
    + [(30000, 1, 131072, "none"), (30000, 1, 131072, "deflate")] * FULL,
)
def test_commits_add_little_to_a_finished_file(job, events, every, rows, compression):
    job.source["events"] = events
    job.options["batch"] = 100
    job.out.update(chunk_rows=rows, compression=compression, commit_seconds=1000)
    job.run("--set", "outputs.out.file=once.h5")
    job.out["commit_events"] = every
    job.run()
    assert size(job, "out.h5") <= 1.1 * size(job, "once.h5") + 1e6
    assert_holds(job.folder / "out.h5", upto(events))
    with h5py.File(job.folder / "out.h5") as file:
        assert len(file["commits/read"]) == min(events // every, 10000)
        assert file["provenance/finished"][()] == 1


def test_a_part_stays_within_a_small_multiple_of_its_values(job):
    job.source.update(events=30001, breaks_at=30001)
    job.options["batch"] = 50
    job.out.update(chunk_rows=16384, commit_events=50)
    job.run(status=1)
    assert_holds(job.folder / "out.h5.part", upto(30000))
    with h5py.File(job.folder / "out.h5.part") as file:
        values = sum(data.nbytes for data in datasets(file["events"]).values())
    assert size(job, "out.h5.part") <= 3 * values


def test_a_kill_while_a_file_is_compacted_loses_nothing(job):
    job.source["events"] = 10000
    job.options["batch"] = 100
    job.out.update(chunk_rows=131072, commit_events=100, commit_seconds=1000)
    calls = job.count_calls()
    job.put_outputs({})
    job.attempt(fault="kill", at=calls - 30)
    assert {"out.h5.part", "out.h5.part.new"} <= set(job.files())
    assert "after 10000 events" in job.run("--resume")
    assert job.files() == ["out.h5"]
    assert_holds(job.folder / "out.h5", upto(10000))


def test_a_file_that_cannot_be_compacted_is_kept_as_it_is(job):
    job.source["events"] = 10000
    job.options["batch"] = 100
    job.out.update(chunk_rows=131072, commit_events=100, commit_seconds=1000)
    reads = job.count_calls(fault="read")
    compacted = size(job, "out.h5")
    job.put_outputs({})
    said = job.run(env=job.bad_disk(fault="read", at=reads // 2))
    assert "out.h5 is not compacted" in said and "Input/output error" in said
    assert job.files() == ["out.h5"] and size(job, "out.h5") > compacted
    assert_holds(job.folder / "out.h5", upto(10000))


def test_writes_grow_in_step_with_the_tables(job):
    job.out.update(commit_events=50, commit_seconds=1000)
    writes = []
    for count in (40, 160):
        job.out["products"] = {f"table{i}": "fault.values" for i in range(count)}
        writes.append(job.count_calls("--force"))
    assert writes[1] <= 4.5 * writes[0]
