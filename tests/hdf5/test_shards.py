"""Shards, and `weft merge`."""

import json
import shutil

import h5py
import pytest
from jobs import assert_histogram, assert_holds, copy_job, run_shards, upto


@pytest.mark.parametrize(("events", "count"), [(100, 3), (3, 5)])
def test_merged_shards_equal_one_job(job, weft, events, count):
    job.source["events"] = events
    job.modules["fault"]["events"] = failed = [n for n in [2, 99] if n <= events]
    job.add_histogram()
    job.config["conditions"] = {"numbers": {"type": "test_conditions", "rows": 3}}
    job.out["products"]["constants"] = "numbers"
    job.run()
    shards = run_shards(job, count)
    weft("merge", "merged.h5", *shards[1:], shards[0])
    weft("compare", "merged.h5", "out.h5")
    assert_holds(job.folder / "merged.h5", upto(events, failed), failed)
    assert_histogram(job.folder / "merged.h5", upto(events, failed))
    shown = json.loads(weft("inspect", "merged.h5", "--json").stdout)
    assert (shown["state"], shown["events_read"]) == ("finished", events)
    assert job.files() == sorted(["merged.h5", "out.h5", *shards])


def test_a_sum_that_wraps_is_refused(job, weft):
    job.add_histogram()
    shards = run_shards(job, 2)
    with h5py.File(job.folder / shards[0], "r+") as file:
        file["job/hist_counts/value"][0] = 2**64 - 1
        del file["checksums"]
    assert "/job/hist_counts does not fit" in weft("merge", "merged.h5", *shards, status=1).stderr
    assert job.files() == shards


def test_three_shards_of_a_raw_file(weft):
    weft("generate", "data", "--events", 10, "--occupancy", 0.05)
    run = ["run", "data/job.yaml", "--backend", "cpu", "--set", "outputs.out.file=a.b/c"]
    weft("generate", "a.b", "--events", 1, "--occupancy", 0.01)  # a folder with a dot
    weft(*run)
    for shard in range(3):
        weft(*run, "--shard", f"{shard}/3")
    weft("merge", "merged.h5", *(f"a.b/c.{shard}-of-3" for shard in range(3)))
    assert "same 10 events" in weft("compare", "merged.h5", "a.b/c").stdout


def test_a_shard_of_hdf5_files_reads_only_its_own(job, weft):
    files = run_shards(job, 4)
    copy_job(job, files, ["hits", "number"])
    weft("merge", "merged.h5", *run_shards(job, 3, stem="copy"))
    assert_holds(job.folder / "merged.h5", upto(100))
    with h5py.File(job.folder / files[1], "r+") as file:
        del file["events"]
    job.run("--shard", "2/3", "--force")
    assert_holds(job.folder / "copy.2-of-3.h5", range(67, 101))


def test_resuming_redoes_only_the_shard_that_failed(job, weft):
    job.add_histogram()
    shards = run_shards(job, 3)
    (job.folder / shards[1]).unlink()
    said = [job.run("--shard", f"{shard}/3", "--resume") for shard in range(3)]
    assert ["complete already" in text for text in said] == [True, False, True]
    weft("merge", "merged.h5", *shards)
    assert_histogram(job.folder / "merged.h5", upto(100))


def test_merge_refuses_what_is_not_one_whole_job(job, weft):
    a, b, c = run_shards(job, 3)

    def refusal(*files, out="merged.h5", status=1):
        said = weft("merge", out, *files, status=status).stderr
        assert not list(job.folder.glob("merged*"))
        return said

    assert "shard 1 of 3 is missing" in refusal(a, c)
    assert "shard 2 of 3 is missing" in refusal(a, b)
    shutil.copy(job.folder / b, job.folder / "twin.h5")
    assert "shard 1 is given twice" in refusal(a, b, c, "twin.h5")
    weft("recover", b, "recovered.h5")
    assert "recovered.h5 is unfinished" in refusal(a, "recovered.h5", c)
    assert "one of 2 shards, not of 3" in refusal(a, run_shards(job, 2)[1], c)
    job.run()
    assert "out.h5 is a whole job's output, not a shard" in refusal("out.h5", a)
    assert "exists" in refusal(b, c, out=a, status=2)
    assert "also one of the files" in refusal(a, b, c, "--force", out=a, status=2)
    with h5py.File(job.folder / "twin.h5", "r+") as file:
        file["events/number/value"].id.write_direct_chunk((0,), b"not deflate")
    assert "twin.h5: /events/number/value" in refusal(a, "twin.h5", c)
    job.modules["hits"]["modulo"] = 5
    job.run("--shard", "2/3", "--force")
    said = refusal(a, b, c)
    assert f"{c} does not match {a}" in said and "modulo" in said


def test_merge_refuses_shards_of_other_inputs_or_outputs(job, weft):
    job.add_even_output()
    run_shards(job, 2)
    said = weft("merge", "merged.h5", "out.0-of-2.h5", "even.1-of-2.h5", status=1).stderr
    assert "the outputs differ" in said
    del job.config["outputs"]["second"]
    for shard in range(2):
        copy_job(job, [f"out.{shard}-of-2.h5"], ["hits"])
        job.run("--shard", f"{shard}/2")
    said = weft("merge", "merged.h5", "copy.0-of-2.h5", "copy.1-of-2.h5", status=1).stderr
    assert "the input" in said and "differs" in said
