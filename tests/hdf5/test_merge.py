"""`weft merge` where the files' jobs did not see the same world, and of whole jobs."""

import json
import os
import shutil
import struct

import h5py
import numpy as np
import pytest
from jobs import assert_histogram, assert_holds, copy_job, recorded_warnings, run_shards, upto


def merge_with_warning(job, text, *files):
    assert text in job.weft("merge", "merged.h5", *files).stderr
    (warning,) = recorded_warnings(job.folder / "merged.h5")
    assert text in warning


def refusal(job, *files):
    said = job.weft("merge", "merged.h5", *files, status=1).stderr
    assert not list(job.folder.glob("merged*"))
    return said


def ranges(job, name):
    shown = json.loads(job.weft("inspect", name, "--json").stdout)["provenance"]["ranges"]
    return [(it["job"], it["shard"], it["read"], it["covers"]) for it in shown]


def test_whole_shards_merge_with_no_warning(job, weft):
    job.options["max_events"] = 51
    assert "warning" not in weft("merge", "out.h5", *run_shards(job, 2)).stderr
    assert ranges(job, "out.h5") == [(0, 0, 50, "all"), (0, 1, 50, "all")]
    del job.options["max_events"]
    said = job.run("--resume")
    assert "complete already" in said
    assert "Events " in said and "Seconds " not in said  # no module has a time


def test_a_merge_of_cut_shards_warns_and_cannot_be_resumed(job):
    merge_with_warning(job, "max_events 10", *run_shards(job, 2, "--max-events", 10))
    assert ranges(job, "merged.h5") == [(0, 0, 10, "the start"), (0, 1, 10, "the start")]
    job.out["file"] = "merged.h5"
    assert "resume the shards" in job.run("--resume", status=2)
    assert_holds(job.folder / "merged.h5", [*upto(10), *range(51, 61)])


def test_one_cut_shard_among_whole_ones_is_refused_until_it_is_resumed(job, weft):
    shards = run_shards(job, 2)
    job.run("--shard", "1/2", "--max-events", 10, "--force")
    assert f"{shards[1]} ended at max_events 10" in refusal(job, *shards)
    job.run("--shard", "1/2", "--resume")
    weft("merge", "merged.h5", *shards)
    assert_holds(job.folder / "merged.h5", upto(100))


def write_constants(job, values):
    with h5py.File(job.folder / "constants.h5", "w") as file:
        file["table/value"] = np.array(values, "u8")
    job.config["conditions"] = {"k": {"type": "table", "file": "constants.h5", "path": "table"}}
    job.modules["sum"] = {"type": "test_total", "counts": "k"}


def test_summaries_are_not_derived_from_changed_conditions(job, weft):
    write_constants(job, [1, 2])
    shards = run_shards(job, 2)
    shutil.copy(job.folder / "constants.h5", job.folder / "saved.h5")
    write_constants(job, [1, 3])
    assert "constants.h5 has changed" in refusal(job, *shards)
    (job.folder / "constants.h5").write_text("no longer HDF5")
    assert "constants.h5" in refusal(job, *shards)
    shutil.copy(job.folder / "saved.h5", job.folder / "constants.h5")
    weft("merge", "merged.h5", *shards)
    with h5py.File(job.folder / "merged.h5") as file:
        assert list(file["job/sum_total/value"]) == [3]


@pytest.mark.parametrize("whole", [False, True])
def test_files_that_were_made_with_other_conditions_are_refused(job, whole):
    for part in range(2):
        write_constants(job, [part])
        job.source["events"] = 10 + part * whole
        job.out["file"] = f"out.{part}.h5" if whole else "out.h5"
        job.run(*([] if whole else ["--shard", f"{part}/2"]))
    assert "the input constants.h5 differs" in refusal(job, *job.folder.glob("out.*.h5"))


def test_an_input_that_was_touched_between_shards_gets_a_warning(job):
    job.run()
    copy_job(job, ["out.h5"], ["hits"])
    job.run("--shard", "0/2")
    os.utime(job.folder / "out.h5", (1, 1))
    job.run("--shard", "1/2")
    merge_with_warning(job, "out.h5 with different modification", *job.folder.glob("copy.*"))


@pytest.mark.parametrize("same", [True, False])
def test_copies_of_an_input_whose_samples_agree_are_compared_whole(job, weft, same):
    job.modules["fault"] = {"type": "test_step"}
    for shard, name in enumerate(["a.bin", "b.bin"]):
        payload = bytearray(40000)
        payload[9000] = 0 if same else shard
        (job.folder / name).write_bytes(struct.pack("<III", 1, 1200, len(payload)) + payload)
        os.utime(job.folder / name, (shard, shard))
        job.config["source"] = {"type": "raw_file", "files": [name]}
        job.run("--shard", f"{shard}/2")
    shards = list(job.folder.glob("out.*"))
    if same:
        assert "warning" not in weft("merge", "merged.h5", *shards).stderr
    else:
        assert ".bin differs: checksum" in refusal(job, *shards)


def use_own_plugin(job):
    shutil.copy(job.config["plugins"][0], job.folder / "own.so")
    job.config["plugins"] = ["./own.so"]


def rebuild_plugin(job):
    with open(job.folder / "own.so", "ab") as plugin:
        plugin.write(b"another build")


def test_other_code_between_shards_gets_a_warning(job):
    use_own_plugin(job)
    shards = run_shards(job, 2)
    rebuild_plugin(job)
    job.run("--shard", "1/2", "--force")
    merge_with_warning(job, "different builds of the plugin", *shards)


def test_other_code_for_the_summaries_gets_a_warning(job):
    use_own_plugin(job)
    job.add_histogram()
    shards = run_shards(job, 2)
    rebuild_plugin(job)
    merge_with_warning(job, "derived with another build", *shards)


def test_a_list_of_files_over_the_limit_of_a_configuration(job, weft):
    folder = job.folder.joinpath(*["x" * 250] * 14)
    folder.mkdir(parents=True)
    for number in range(2500):
        (folder / f"{number}.bin").write_bytes(bytes(4))
    job.config["source"] = {"type": "raw_file", "files": [f"{folder}/*.bin"], "format": "patatrack"}
    job.modules["fault"] = {"type": "test_step"}
    job.add_histogram()
    weft("merge", "merged.h5", *run_shards(job, 2))
    with h5py.File(job.folder / "merged.h5") as file:
        assert len(file["provenance/configuration"][()]) > 8 << 20
        assert list(file["job/sum_total/value"]) == [2500]


def test_each_of_many_tables_is_found_by_its_name(job, weft):
    steps = {f"t{plus}": plus for plus in range(120, 0, -1)}
    job.modules.clear()
    job.modules.update({name: {"type": "test_step", "plus": plus} for name, plus in steps.items()})
    job.source["events"] = 2
    job.out["products"] = {name: name for name in steps}
    weft("merge", "merged.h5", *run_shards(job, 2))
    copy_job(job, ["merged.h5"], sorted(steps))
    job.run()
    weft("compare", "merged.h5", "copy.h5")
    with h5py.File(job.folder / "copy.h5") as file:
        assert {name: file["events"][name]["value"][1] - 2 for name in steps} == steps


def run_whole(job, name, events):
    job.source["events"] = events
    job.out["file"] = name
    job.run()
    return name


def test_whole_jobs_are_joined_in_the_order_given(job, weft):
    job.modules["fault"]["events"] = [3]
    job.add_histogram()
    files = [run_whole(job, "b.h5", 20), run_whole(job, "empty.h5", 0), run_whole(job, "a.h5", 9)]
    said = weft("merge", "merged.h5", *files).stderr
    assert said.count("warning") == 1 and "skipped events: 2; /failed in merged.h5" in said
    numbers = upto(20, [3]) + upto(9, [3])
    assert_holds(job.folder / "merged.h5", numbers, [3, 3])
    assert_histogram(job.folder / "merged.h5", numbers)

    weft("merge", "again.h5", run_whole(job, "c.h5", 2), "merged.h5")
    assert_histogram(job.folder / "again.h5", upto(2) + numbers)
    assert ranges(job, "again.h5") == [(i, 0, read, "all") for i, read in enumerate([2, 20, 0, 9])]
    job.out["file"] = "again.h5"
    job.source["events"] = 2
    assert "joins the files of 4 jobs" in job.run("--resume", status=2)


def test_whole_jobs_must_agree_in_all_but_their_source(job):
    first = run_whole(job, "a.h5", 5)
    assert "given twice" in refusal(job, first, f"./{first}")
    job.modules["hits"]["modulo"] = 5
    assert "modulo" in refusal(job, first, run_whole(job, "b.h5", 6))


def test_whole_jobs_over_the_same_input_get_a_warning(job):
    merge_with_warning(job, "count twice", run_whole(job, "a.h5", 5), run_whole(job, "b.h5", 5))


@pytest.mark.parametrize("path", ["job/hist_counts/value", "events/number/value"])
@pytest.mark.parametrize("shard", [0, 1])
def test_a_damaged_file_is_refused(job, weft, path, shard):
    job.add_histogram()
    shards = run_shards(job, 2)
    with h5py.File(job.folder / shards[shard], "r+") as file:
        file[path][3] = 0
    said = refusal(job, *shards)
    assert f"{shards[shard]}: " in said and "does not match its checksum; run its job" in said
    with h5py.File(job.folder / shards[shard], "r+") as file:
        del file["checksums"]
    weft("merge", "merged.h5", *shards)


@pytest.mark.parametrize(
    "change",
    [
        {"files": ["./input0.bin"]},
        {"files": ["input1.bin", "copy.bin"]},
        {"format": "auto"},
    ],
)
def test_the_same_input_is_known_by_its_contents(job, change):
    first, _ = job.read_raw_files([5, 6])
    shutil.copy(first, job.folder / "copy.bin")
    job.source["files"] = [first.name]
    job.run()
    job.source.update(change)
    job.out["file"] = "other.h5"
    job.run()
    merge_with_warning(job, "count twice", "out.h5", "other.h5")


def test_a_whole_job_that_was_cut_gets_a_warning(job, weft):
    job.run("--max-events", 10)
    text = "out.h5 was merged although it ended at max_events 10"
    merge_with_warning(job, text, run_whole(job, "a.h5", 5), "out.h5")
    assert weft("merge", "again.h5", "merged.h5").stderr.count("warning") == 1
    copy_job(job, ["merged.h5"], ["hits"])
    assert text in job.run()


def set_version(job, name, version):
    with h5py.File(job.folder / name, "r+") as file:
        del file["provenance/version"]
        file["provenance/version"] = version


def test_another_version_between_shards_gets_a_warning(job):
    shards = run_shards(job, 3)
    set_version(job, shards[1], "0.0.9")
    merge_with_warning(job, "different versions of Weft, 0.0.9 and ", *shards)


def test_another_version_for_the_summaries_gets_a_warning(job):
    job.add_histogram()
    shards = run_shards(job, 2)
    for shard in shards:
        set_version(job, shard, "0.0.9")
    merge_with_warning(job, "and the job ran on 0.0.9", *shards)
