"""The conditions provider `table`."""

import shutil

import h5py
import numpy as np
import pytest
from jobs import assert_same, datasets


def calibrate_with(job, file, path):
    job.config["conditions"] = {"constants": {"type": "table", "file": file, "path": path}}
    job.modules["add"] = {"type": "test_calibrate", "input": "source.read", "table": "constants"}
    job.out.update(file="next.h5", products={"sum": "add.values", "kept": "constants"})


def added(job):
    with h5py.File(job.folder / "next.h5") as file:
        return set(file["events/sum/value"][:] - file["events/event"][:])


def test_reads_another_jobs_result(job):
    job.add_histogram()
    job.run()
    calibrate_with(job, "out.h5", "/job/hist_counts")
    job.run()
    assert added(job) == {100}


@pytest.mark.parametrize("compound", [False, True])
def test_reads_what_a_user_writes_with_h5py(job, compound):
    rows = np.array(
        [(True, 2**40, -1.5, -3), (False, 5, 2.25, 4)],
        [("good", "?"), ("value", ">u8"), ("gain", ">f4"), ("shift", "<i2")],
    )
    with h5py.File(job.folder / "mine.h5", "w") as file:
        if compound:
            file["a/b"] = rows
        for name in () if compound else rows.dtype.names:
            file.create_dataset(f"a/b/{name}", data=rows[name], compression="gzip")
    calibrate_with(job, "mine.h5", "a/b")
    job.run()
    assert added(job) == {2**40 + 5}
    types = {"good": "u1", "value": "u8", "gain": "f4", "shift": "i2"}
    with h5py.File(job.folder / "next.h5") as file:
        assert_same(datasets(file["job/kept"]), {n: rows[n].astype(t) for n, t in types.items()})


@pytest.mark.parametrize("saved_as", ["i8", "?", "f8", "u1"])
def test_a_column_gets_the_type_that_its_reader_declares(job, saved_as):
    values = np.array([1, 0, 1], saved_as)
    with h5py.File(job.folder / "mine.h5", "w") as file:
        file.update({"t/value": values, "t/unread": [0.1, 0.2, 0.3]})
    calibrate_with(job, "mine.h5", "t")
    job.run()
    assert added(job) == {2}
    with h5py.File(job.folder / "next.h5") as file:
        wanted = {"value": values.astype("u8"), "unread": np.array([0.1, 0.2, 0.3])}
        assert_same(datasets(file["job/kept"]), wanted)


@pytest.mark.parametrize("ends", [[], [2, 2, 5]])
def test_keeps_list_columns_and_empty_tables(job, ends):
    columns = {
        "value": np.ones(len(ends), "u8"),
        "shape/cumulative_length": np.array(ends, "i8"),
        "shape/flattened_data": np.arange(max(ends, default=0), dtype="f8"),
    }
    with h5py.File(job.folder / "mine.h5", "w") as file:
        file.update(columns)
    calibrate_with(job, "mine.h5", "/")
    job.run()
    with h5py.File(job.folder / "next.h5") as file:
        assert_same(datasets(file["job/kept"]), columns)


ONE = np.ones(3, "u8")


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ({"other/value": ONE}, "mine.h5: /t: there is no dataset or group 't'"),
        ({"t": ONE}, "neither a group of columns"),
        ({"t/a": ONE[:2], "t/value": ONE}, "/t/value: it has 3 rows, but /t/a has 2"),
        ({"t/value": np.ones((3, 2), "u8")}, "'value' is u64[2], not u64"),
        ({"t/value": np.zeros(2, "V4")}, "does not hold integers"),
        ({"t": np.zeros(2, [("value", "u8"), ("name", "V4")])}, "/t/name: it does not hold"),
        ({"t/l/cumulative_length": [4], "t/l/flattened_data": ONE}, "the offset 4 overruns"),
        ({"t/value": [1, -1]}, "'value' is read as u64, which cannot hold the -1 of row 1"),
        ({"t/value": [2.5]}, "'value' is read as u64, which cannot hold the 2.5 of row 0"),
        ({"t/value/cumulative_length": [3], "t/value/flattened_data": ONE}, "'value' is a list"),
        ({"t/valeu": ONE}, "no column 'value'"),
    ],
)
def test_a_table_that_does_not_do_is_refused_before_the_first_event(job, contents, message):
    with h5py.File(job.folder / "mine.h5", "w") as file:
        file.update(contents)
    calibrate_with(job, "mine.h5", "t")
    assert message in job.run(status=2 if "'value'" in message else 1)  # a misfit, or a bad file
    assert job.files() == ["mine.h5"]


@pytest.mark.parametrize("name", ["mine.h5", "own.so"])
@pytest.mark.parametrize("where", ["create", "begin_job"])
def test_a_file_that_is_replaced_while_the_job_starts_fails_it(job, name, where):
    with h5py.File(job.folder / "mine.h5", "w") as file:
        file["t/value"] = ONE
    calibrate_with(job, "mine.h5", "t")
    shutil.copy(job.config["plugins"][0], job.folder / "own.so")
    job.config["plugins"] = ["./own.so"]
    job.run("--max-events", 10)
    before = job.outputs()

    job.modules["pause"] = {"type": "test_pause", "in": where, "until": "go"}
    process = job.start("--force")
    assert any(b"paused" in line for line in process.stderr)
    shutil.copy2(job.folder / name, job.folder / "new").replace(job.folder / name)
    (job.folder / "go").touch()
    said = process.stderr.read().decode()
    assert process.wait() == 1 and f"{name} changed while the job was starting" in said
    assert job.outputs() == before
