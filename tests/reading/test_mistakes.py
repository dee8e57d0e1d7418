"""Files and mappings that are wrong, and columns that cannot be read."""

import os
import subprocess
import sys

import h5py
import hdf5plugin
import numpy as np
import pytest
from reading import Lists

X = np.arange(6.0)
INFO = {"info": {"path": "info"}}
IDS = {"ids": {"event": "info.n"}}


@pytest.mark.parametrize(
    ("index", "message"),
    [
        ({"ends": [2, 1, 6]}, "/ends: the offsets fall from 2 to 1"),
        ({"ends": [2, 3, 7]}, "/ends: the offset 7 overruns the 6 rows of /t/x"),
        ({"ends": np.array([2, 3, 2**64 - 1], "u8")}, f"/ends: the offset {2**64 - 1} overruns"),
        ({"ends": [2.0, 3.0, 6.0]}, "/ends: it holds f64, and must hold an integer"),
        ({"starts": [0, 4, 3]}, "/starts: the offsets fall from 4 to 3"),
        ({"starts": [-1, 0, 3]}, "/starts: the offsets fall from 0 to -1"),
        ({"starts": [0, 4, 7]}, "/starts: the offset 7 overruns"),
        ({"offsets": [0, 4, 3, 6]}, "/offsets: the offsets fall from 4 to 3"),
        ({"counts": [2, -1, 5]}, "/counts: its row 1 has the count -1"),
        ({"counts": [2, 2, 3]}, "/counts: the offset 7 overruns"),
        ({"starts": [0, 1, 4], "counts": [2, 2, 2]}, "/starts: the offsets fall from 2 to 1"),
        ({"starts": [0, 2, 5], "counts": [2, 2, 2]}, "/counts: the offset 7 overruns"),
        ({"starts": [0, 2, 2**62], "counts": [2, 2, 2]}, f"/starts: the offset {2**62} overruns"),
        ({"starts": [0, 3, 4], "ends": [2, 2, 6]}, "/ends: the offsets fall from 3 to 2"),
        ({"starts": [0, 2, 4], "ends": [2, 4]}, "the tables disagree: /ends has 2 events"),
        ({"ends": [2, 6]}, "the tables disagree: /ends has 2 events, but /info/n has 3"),
        ({"group_by": [1, 1, 3, 3, 1, 5]}, "/group_by: its values fall from 3 to 1 at row 4"),
        ({"group_by": [1, 1, 2, 3, 3, 5]}, "/group_by: its row 2 has 2, which matches no event"),
        ({"group_by": [0, 1, 1, 3, 3, 5]}, "/group_by: its row 0 has 0, which matches no event"),
        ({"group_by": [1, 1, 3, 3, 5, 6]}, "/group_by: its row 5 has 6, which matches no event"),
        ({"group_by": [-2, 1, 3, 3, 5, 5]}, "/group_by: its row 0 has -2"),
        ({"group_by": [1, 1, 3, 3, 5]}, "/t/x: it has 6 rows, but /group_by has 5"),
    ],
)
@pytest.mark.parametrize("options", [("--batch", 1), ("--set", "source.preload=true")])
def test_a_bad_index_is_named(reader, index, message, options):
    reader.write({"t/x": X, "info/n": [1, 3, 5], **index})
    table = {"path": "t", "columns": ["x"], **{key: f"/{key}" for key in index}}
    reader.map({**INFO, "t": table}, **IDS)
    assert f"in.h5: {message}" in reader.run(*options, status=1)
    assert not (reader.folder / "out.h5").exists()


@pytest.mark.parametrize(
    ("numbers", "message"),
    [
        ([1, 1, 5], "/info/n: the events' numbers must rise for `group_by`, but 1 follows 1"),
        ([1, -3, 5], "/info/n: its row 1 has -3"),
        (np.zeros(0, int), "/t/key: it has rows, but there are no events"),
    ],
)
def test_bad_numbers_of_events_are_named(reader, numbers, message):
    reader.write({"t/key": [1, 5], "info/n": numbers})
    reader.map({**INFO, "t": {"path": "t", "group_by": "key"}}, **IDS)
    assert f"in.h5: {message}" in reader.run(status=1)


@pytest.mark.parametrize(
    ("tables", "ids", "status", "message"),
    [
        ({"t": {"path": "t", "end": "e"}}, None, 2, "unknown key 'end'; did you mean 'ends'?"),
        ({"t": {"ends": "e"}}, None, 2, "the table 't' needs a 'path'"),
        ({"t": "/t"}, None, 2, "expected a map such as {path: /t}"),
        ({"t": {"path": "t", "ends": "e", "counts": "c"}}, None, 2, "several ways"),
        ({"t": {"path": "t", "extent": "row"}}, None, 2, "expected rows or per_event"),
        ({"t": {"path": "t", "columns": []}}, None, 2, "'columns' is empty"),
        ({"t": {"path": "t", "columns": ["x", "x"]}}, None, 2, "would both be its column 'x'"),
        ({**INFO, "t": {"path": "t", "group_by": "key"}}, None, 2, "'ids' must name the column"),
        ({"t": {"path": "t", "group_by": "key"}}, {"event": "t.key"}, 2, "Leave 'ids' out"),
        (INFO, {"event": "inf.n"}, 2, "there is no table 'inf'; did you mean 'info'?"),
        (INFO, {"evnt": "info.n"}, 2, "did you mean 'event'?"),
        (INFO, {"event": "info.m"}, 1, "/info/m: there is no dataset or group 'm'"),
        ({"t": {"path": "infp"}}, None, 1, "no dataset or group 'infp'; did you mean 'info'?"),
        ({"t": {"path": "r", "columns": ["energi"]}}, None, 1, "no field 'energi'; did you mean"),
        ({"t": {"path": "t", "extent": "rows"}}, None, 1, "/t/key: it is no vector of vectors"),
        ({"t": {"path": "/", "columns": ["t/x", "info/n"]}}, None, 1, "it has 3 rows, but /t/x"),
        ({"t": {"path": "/", "columns": ["info", "r"]}}, None, 1, "say with `columns`"),
    ],
)
def test_a_wrong_mapping_is_refused_by_check(reader, tables, ids, status, message):
    records = np.zeros(2, [("energy", "f4")])
    reader.write({"t/x": X, "t/key": [1] * 6, "info/n": [1, 3, 5], "r": records})
    reader.map(tables, ids=ids)
    assert message in reader.command("check", status=status).stderr


def test_a_file_of_another_program_needs_a_mapping(reader):
    reader.write({"x": X})
    assert "`weft inspect --source`" in reader.run(status=1)


def test_check_lists_what_is_passed_over(reader):
    index = np.array([(0, 2), (2, 4)], [("index", "i8"), ("n", "i8")])
    reader.write({"t/x": X, "t/sub/y": X, "t/gain": [1.0] * 9, "t/total": 6, "t/i": index})
    with h5py.File(reader.folder / "in.h5", "r+") as file:
        file["t/sub/back"] = file["t"]
        file["t/far"] = h5py.ExternalLink("in.h5", "/t/x")
        file["t/dangling"] = h5py.SoftLink("/nowhere")
        file.create_dataset("t/ragged", (6,), h5py.vlen_dtype("i4"))
    reader.map({"t": {"path": "t", "starts": "i/index", "counts": "i/n"}})
    said = reader.command("check").stdout
    for text in [
        "/t/gain: it has 9 rows, not 6",
        "/t/total: it is a single value",
        "/t/i/index: it ties rows to events",
        "/t/far: it lies in another file",
        "/t/dangling",
        "/t/ragged: it holds HDF5's sequences",
    ]:
        assert f"table 't' leaves out {text}" in said
    (warning,) = reader.warnings()
    assert "table 't' leaves out /t/ragged" in warning
    reader.holds({"t": {"x": Lists([2, 4], X), "sub_y": Lists([2, 4], X)}})


def test_a_column_that_nobody_reads_is_no_reason_to_refuse(reader):
    reader.write({"t/x": X, "t/odd": np.zeros(6, "V3"), "t/short": X[:2]})
    with h5py.File(reader.folder / "in.h5", "r+") as file:
        file.create_dataset("t/packed", data=X, **hdf5plugin.Blosc())
    reader.map({"t": {"path": "t", "columns": ["odd", "short", "x", "absent", "packed"]}})
    no_plugins = os.environ | {"HDF5_PLUGIN_PATH": str(reader.folder)}
    reader.out["products"] = {"t": {"product": "source.t", "columns": ["x"]}}
    reader.run(env=no_plugins)
    reader.holds({"t": {"x": X}})
    for name, message in [
        ("odd", "/t/odd: it does not hold integers"),
        ("absent", "/t/absent: there is no dataset"),
        ("packed", "/t/packed: it needs HDF5's filter 32001 (Blosc), which is not installed. Get"),
    ]:
        reader.out["products"]["t"]["columns"] = [name]
        assert f"in.h5: {message}" in reader.command("check", status=1, env=no_plugins).stderr


@pytest.mark.parametrize(
    ("later", "message"),
    [
        ({"t/x": X.astype("f4")}, "/t/x: its column 'x' is f32, not f64"),
        ({"t/y": X}, "/t/x: there is no dataset or group 'x'"),
        ({"t/x": X, "t/y": X}, "table 't': its column /t/y is extra"),
    ],
)
def test_a_later_file_must_match_the_first(reader, later, message):
    reader.write({"t/x": X})
    reader.write(later, "later.h5")
    reader.map({"t": {"path": "t"}}, files=["in.h5", "later.h5"])
    assert f"later.h5 does not match in.h5: {message}" in reader.run(status=1)


def read_as_u64(reader):
    reader.map({"t": {"path": "t", "columns": {"value": "n"}}})
    reader.config["modules"] = {"same": {"type": "test_fault", "input": "source.t"}}
    reader.out["products"] = {"t": "same.values"}


def test_each_file_is_converted_to_the_type_that_its_reader_declares(reader):
    reader.write({"t/n": np.array([1, 2], ">i2")})
    reader.write({"t/n": [3.0, 2.0**60]}, "later.h5")
    read_as_u64(reader)
    reader.source["files"].append("later.h5")
    reader.run()
    reader.holds({"t": {"value": np.array([1, 2, 3, 2**60], "u8")}})


@pytest.mark.parametrize("preload", [False, True])
def test_a_value_that_does_not_fit_fails_its_event(reader, preload):
    reader.write({"t/n": [1, 2.5, 3, -4, 5]})
    read_as_u64(reader)
    reader.source["preload"] = preload
    said = reader.run("--batch", 2, status=1)
    assert "in.h5: /t/n: column 'value' is read as u64, which cannot hold the 2.5" in said
    assert "1:1:2" in said
    reader.run("--batch", 2, "--set", "options.on_error=skip")
    reader.holds({"t": {"value": np.array([1, 3, 5], "u8")}}, {"event": [1, 3, 5]})


def test_events_are_picked_by_their_ids(reader):
    reader.write({"t/x": X, "t/key": [3, 3, 8, 9, 9, 9]})
    reader.map({"t": {"path": "t", "group_by": "key", "columns": "x"}})
    reader.run("--events", "1:1:9")
    reader.holds({"t": {"x": Lists([3], X[3:])}}, {"event": [9]})


@pytest.mark.parametrize("later", [{"g/z": X, "n": [1] * 6}, {"g/z": X}, {}])
@pytest.mark.parametrize("keys", [{}, {"counts": "/n"}])
def test_a_later_file_may_lack_what_nobody_reads(reader, later, keys):
    reader.write({"a": X, "g/y": X, "g/z": X, "n": [1] * 6})
    reader.write({"a": X, **later}, "later.h5")
    reader.map({"g": {"path": "g", **keys}, "a": {"path": "a"}}, files=["in.h5", "later.h5"])
    reader.out["products"] = ["source.a"]
    assert reader.warnings() == []
    reader.holds({"a": {"values": np.tile(X, 2)}})


def test_some_column_must_count_a_later_files_events(reader):
    reader.write({"g/y": X, "g/z": X})
    reader.write({"g/z": X[:2]}, "later.h5")
    reader.map({"g": {"path": "g"}}, files=["in.h5", "later.h5"])
    reader.config["outputs"] = {}
    assert "8 read" in reader.run()
    reader.write({"other": X}, "later.h5")
    assert "none of the tables has a column that counts its events" in reader.run(status=1)


def test_a_file_whose_writer_died_needs_h5clear(reader):
    writer = (
        "import h5py, os; file = h5py.File('in.h5', 'w', libver='latest'); file['x'] = [1, 2];"
        "file.swmr_mode = True; file.flush(); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", writer], cwd=reader.folder, check=True)
    reader.map({"t": {"path": "x"}})
    assert "`h5clear -s`" in reader.weft("inspect", "in.h5", "--source").stdout
    assert "`h5clear -s`" in reader.run(status=1)
    subprocess.run(["h5clear", "-s", reader.folder / "in.h5"], check=True)
    reader.run()
    reader.holds({"t": {"values": np.array([1, 2])}})
