"""The source `hdf5` on input that may lack events, or that changes under the job."""

import os
import shutil

import h5py
import pytest
from jobs import assert_holds, copy_job, recorded_warnings, run_shards, upto


def warnings_of_copy(job, files):
    """Each is printed, recorded, and shown by `weft inspect`."""
    copy_job(job, files, ["hits", "number"])
    said = job.run("--force")
    recorded = recorded_warnings(job.folder / "copy.h5")
    shown = job.weft("inspect", "copy.h5").stdout
    assert all(text in said and f"warning: {text}" in shown for text in recorded)
    return recorded


def test_an_unfinished_file(job, weft):
    job.run()
    weft("recover", "out.h5", "recovered.h5")
    assert warnings_of_copy(job, ["out.h5"]) == []
    assert "recovered.h5 is unfinished" in warnings_of_copy(job, ["recovered.h5"])[0]
    with h5py.File(job.folder / "recovered.h5", "r+") as file:
        del file["provenance"]
    assert warnings_of_copy(job, ["recovered.h5"]) == []


def test_missing_shards_are_counted_for_each_job(job):
    ours = run_shards(job, 3)
    job.source["events"], job.out["file"] = 30, "other.h5"
    others = run_shards(job, 3, stem="other")
    assert warnings_of_copy(job, ours[::-1] + others) == []
    found = sorted(warnings_of_copy(job, [ours[0], others[1], ours[2]]))
    assert len(found) == 2
    assert "lacks 1 of the 3 shards" in found[0] and found[0].endswith("shard 1")
    assert "lacks 2 of the 3 shards" in found[1] and found[1].endswith("shard 0")


@pytest.mark.parametrize("counts", [None, [30, 20], [900, 600]], ids=["made", "small", "sampled"])
def test_files_that_cover_the_same_input(job, weft, counts):
    if counts:
        job.read_raw_files(counts)
    job.add_even_output()
    job.run()
    halves, thirds = run_shards(job, 2), run_shards(job, 3)
    weft("merge", "merged.h5", *halves)
    shutil.copy(job.folder / halves[1], job.folder / "again.h5")
    del job.config["outputs"]["second"]

    def repeats(*files):
        return sum("count twice" in text for text in warnings_of_copy(job, list(files)))

    assert repeats(*halves) == repeats(*thirds) == repeats(halves[0], thirds[2]) == 0
    assert repeats("out.h5", "even.h5") == 0
    assert repeats(*halves, "merged.h5") == repeats(*halves, *thirds) == 1
    assert repeats(*halves, "again.h5") == repeats(halves[1], thirds[1]) == 1
    assert repeats(thirds[2], "out.h5") == repeats("merged.h5", "out.h5") == 1


def test_a_joined_file_covers_the_input_of_each_of_its_jobs(job, weft):
    for path in job.read_raw_files([3, 4, 5]):
        job.source["files"], job.out["file"] = [path.name], f"{path.stem}.h5"
        job.run()
    weft("merge", "joined.h5", "input0.h5", "input1.h5")
    assert warnings_of_copy(job, ["joined.h5", "input2.h5"]) == []
    (warning,) = warnings_of_copy(job, ["joined.h5", "input2.h5", "input1.h5"])
    assert warning.startswith("joined.h5 and input1.h5 cover the same part")


def test_skipped_events_are_counted_over_all_files(job, weft):
    job.modules["fault"]["events"] = [40, 41, 90]
    shards = run_shards(job, 3)
    weft("merge", "merged.h5", *shards)
    for files, first in [(shards, shards[1]), (["merged.h5"], "merged.h5")]:
        (warning,) = warnings_of_copy(job, files)
        assert f"skipped when the input was made: 3; /failed in {first}" in warning


def test_shards_that_were_cut_and_a_warning_that_is_passed_on(job, weft):
    shards = run_shards(job, 2, "--max-events", 10)
    weft("merge", "merged.h5", *shards)
    assert ["ended at max_events" in text for text in warnings_of_copy(job, shards)] == [True] * 2
    (warning,) = warnings_of_copy(job, ["merged.h5"])
    assert warning.startswith("from merged.h5: shards were merged that ended at max_events")


@pytest.mark.parametrize(
    ("path", "beyond"),
    [
        ("event", "/committed"),
        ("number/value", "/committed"),
        ("hits/value/flattened_data", "the last offset"),
        ("hits/samples/flattened_data/flattened_data", "the last offset"),
    ],
)
def test_surplus_rows(job, path, beyond):
    job.run()
    with h5py.File(job.folder / "out.h5", "r+") as file:
        dataset = file["events"][path]
        dataset.resize((len(dataset) + 2,))
    (warning,) = warnings_of_copy(job, ["out.h5"])
    assert f"/events/{path} has 2 rows beyond {beyond}" in warning
    assert_holds(job.folder / "copy.h5", upto(100))


def replace(path):
    shutil.copy2(path, path.with_name("new"))
    path.with_name("new").replace(path)


def overwrite(path):
    with h5py.File(path, "r+") as file:
        file["events/number/value"][99] = 0


def grow(path):
    with open(path, "ab") as file:
        file.write(bytes(100))


def change_during_copy(job, change, name, where):
    """Returns the exit status of a job over a.h5 and b.h5, and what it said."""
    job.out["compression"] = "none"
    job.run()
    for copy in ["a.h5", "b.h5"]:
        shutil.copy(job.folder / "out.h5", job.folder / copy)
        os.utime(job.folder / copy, (1, 1))
    copy_job(job, ["a.h5", "b.h5"], ["hits", "number"])
    job.options["slots"] = 1
    job.modules["pause"] = {"type": "test_pause", "in": where, "until": "go"}
    process = job.start()
    while b"paused" not in process.stderr.readline():
        assert process.poll() is None
    change(job.folder / name)
    (job.folder / "go").touch()
    said = process.stderr.read().decode()
    return process.wait(), said


@pytest.mark.parametrize(
    ("change", "name", "where", "how"),
    [
        (replace, "a.h5", "create", "replaced"),
        (replace, "b.h5", "batch", "replaced"),
        (overwrite, "a.h5", "batch", "modified"),
        (overwrite, "b.h5", "begin_job", "modified"),
    ],
)
def test_a_file_that_changes_fails_the_job(job, change, name, where, how):
    status, said = change_during_copy(job, change, name, where)
    assert status == 1 and f"{name}: the file has been {how}" in said
    assert "copy.h5" not in job.files()


def test_a_file_that_grows_gets_a_warning(job):
    status, said = change_during_copy(job, grow, "a.h5", "batch")
    assert status == 0 and "a.h5 grew" in said
    assert "a.h5 grew" in recorded_warnings(job.folder / "copy.h5")[-1]
    assert_holds(job.folder / "copy.h5", upto(100) * 2)
