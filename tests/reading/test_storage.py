"""Ways of storing values that the drawn layouts lack, and damage to them."""

import json
import os
import subprocess
import sys

import h5py
import hdf5plugin
import numpy as np
import pytest

X = np.arange(5000, dtype="i4") % 1000
WHOLE = {"t": {"path": "t"}}


@pytest.mark.parametrize(
    "storage",
    [hdf5plugin.Blosc(), {"compression": "lzf", "shuffle": True}, {"scaleoffset": 0}],
    ids=["Blosc", "LZF", "scale-offset"],
)
def test_other_filters_go_through_hdf5(reader, storage):
    reader.write({"t/x": X, "t/square": X.reshape(-1, 1).repeat(3, 1)}, chunks=True, **storage)
    reader.map(WHOLE)
    reader.run("--batch", 700)
    reader.holds({"t": {"x": X, "square": X.reshape(-1, 1).repeat(3, 1)}})


def create(file, values, *steps):
    """A dataset with these calls made on its creation properties, in this order."""
    properties = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    for name, *arguments in steps:
        getattr(properties, name)(*arguments)
    space, kind = h5py.h5s.create_simple(values.shape), h5py.h5t.py_create(values.dtype)
    h5py.h5d.create(file.id, b"t", kind, space, properties).write(space, space, values)


CHUNKS, SHUFFLE, DEFLATE = ("set_chunk", (333,)), ("set_shuffle",), ("set_deflate", 1)
CHECKSUM, COMPACT = ("set_fletcher32",), ("set_layout", h5py.h5d.COMPACT)


@pytest.mark.parametrize("kind", ["u1", "i4", "f8"])
@pytest.mark.parametrize(
    "steps",
    [
        (CHUNKS, CHECKSUM, SHUFFLE, DEFLATE),
        (CHUNKS, DEFLATE, SHUFFLE),
        (CHUNKS, SHUFFLE, CHECKSUM, DEFLATE, DEFLATE),
        (COMPACT,),
    ],
)
def test_filters_may_come_in_any_order(reader, steps, kind):
    values = np.frombuffer(np.random.default_rng(1).bytes(8000), kind)
    with reader.create() as file:
        create(file, values, *steps)
    reader.map(WHOLE)
    reader.run()
    reader.holds({"t": {"values": values}})


def test_a_chunk_may_skip_a_filter(reader):
    with reader.create() as file:
        values = file.create_dataset("t", data=X, chunks=(1000,), shuffle=True, compression="gzip")
        values.id.write_direct_chunk((1000,), X[1000:2000].tobytes(), filter_mask=3)
    reader.map(WHOLE)
    reader.run()
    reader.holds({"t": {"values": X}})


@pytest.mark.parametrize("threads", [1, 4])
@pytest.mark.parametrize(
    ("storage", "damage", "message"),
    [
        ({"compression": "gzip"}, "flip", "its compressed data is damaged"),
        ({"fletcher32": True}, "flip", "its chunk does not match its Fletcher32 checksum"),
        (hdf5plugin.Zstd(), "cut", "its compressed data is damaged"),
        ({"shuffle": True}, "cut", "its chunk has the wrong size"),
        ({"compression": "lzf", "fletcher32": True}, "flip", ""),
    ],
)
def test_a_damaged_chunk_is_named(reader, storage, damage, message, threads):
    with reader.create() as file:
        values = file.create_dataset("t/x", data=X, chunks=(1000,), **storage)
        mask, chunk = values.id.read_direct_chunk((3000,))
        chunk = bytearray(chunk[:-9] if damage == "cut" else chunk)
        chunk[len(chunk) // 2] ^= 4 * (damage == "flip")
        values.id.write_direct_chunk((3000,), bytes(chunk), mask)
    reader.map(WHOLE)
    assert f"in.h5: /t/x: from row 3000: {message}" in reader.run("--threads", threads, status=1)
    reader.run("--threads", threads, "--max-events", 3000)
    reader.holds({"t": {"x": X[:3000]}})


@pytest.mark.parametrize("chunks", [None, (1000,)])
def test_what_was_never_written_is_the_fill_value_and_gets_a_warning(reader, chunks):
    with reader.create() as file:
        values = file.create_dataset("t/x", X.shape, X.dtype, chunks=chunks, fillvalue=-7)
        if chunks:
            values[:1000] = X[:1000]
        wanted = values[:]
    reader.map(WHOLE)
    assert "in.h5: parts of /t/x were never written" in reader.run()
    reader.holds({"t": {"x": wanted}})


def test_texts_of_any_kind_and_nested_records(reader):
    names = np.array([b"mu", b"", "π0".encode()], h5py.string_dtype())
    records = np.zeros(3, [("n", ">u2"), ("name", names.dtype), ("at", [("x", "f4"), ("z", "c8")])])
    records["n"], records["name"], records["at"]["z"] = [1, 2, 3], names, [1j, 2, 3 + 4j]
    with reader.create() as file:
        file.create_dataset("t/name", data=names, chunks=(2,))
        file["t/r"] = records
        padded = h5py.h5t.C_S1.copy()
        padded.set_size(4)
        padded.set_strpad(h5py.h5t.STR_SPACEPAD)
        space = h5py.h5s.create_simple((3,))
        h5py.h5d.create(file.id, b"t/fortran", padded, space).write(
            space, space, np.array([b"a   ", b"    ", b"a bc"]), padded
        )
        bits = h5py.h5d.create(file.id, b"t/flag", h5py.h5t.STD_B8LE, space)  # PyTables' bool
        bits.write(space, space, np.array([1, 0, 1], "u1"), h5py.h5t.STD_B8LE)
    reader.map(WHOLE)
    reader.run()
    at = records["at"]
    columns = {"r_n": records["n"], "r_name": names, "r_at_x": at["x"]}
    columns |= {"r_at_z_r": at["z"].real, "r_at_z_i": at["z"].imag, "name": names}
    columns |= {"fortran": np.array([b"a", b"", b"a bc"]), "flag": np.array([1, 0, 1], "u1")}
    reader.holds({"t": columns})
    said = reader.run("--set", "source.max_text=2", status=1)
    assert "needs a larger `max_text`" in said


def test_units_and_bools_are_kept(reader, weft):
    reader.write({"t/x": X, "t/ok": X > 3, "t/odd": X})
    with h5py.File(reader.folder / "in.h5", "r+") as file:
        file["t/x"].attrs["units"] = np.bytes_("µs".encode())
        file["t/odd"].attrs["units"] = [1.0, 2.0]
    reader.map(WHOLE)
    reader.run()
    said = " ".join(weft("inspect", "out.h5").stdout.split())
    assert "odd i32 ok bool x i32 [µs]" in said


@pytest.mark.skipif(bool(os.environ["WEFT_TEST_SANITIZE"]), reason="sanitizers hold on to memory")
@pytest.mark.parametrize("rule", [{"ends": "/ends"}, {"group_by": "key"}])
def test_memory_stays_flat_over_a_file_ten_times_longer(reader, build, rule):
    def peak(events):
        records = np.zeros(4 * events, [("key", "i8"), ("x", "f8", 3)])
        records["key"] = np.arange(4 * events) // 4
        ends = np.arange(1, events + 1) * 4
        reader.write({"t": records, "ends": ends}, chunks=(8192,), **hdf5plugin.Zstd(1))
        reader.map({"t": {"path": "t", **rule}})
        reader.config["outputs"] = {"out": {"type": "discard", "products": ["source.t"]}}
        (reader.folder / "job.yaml").write_text(json.dumps(reader.config))
        # A child's peak counts what it had before exec, so a small process must start it.
        measure = (
            "import os, sys; print(os.wait4(os.spawnv(1, sys.argv[1], sys.argv[1:]), 0)[2][2])"
        )
        command = [sys.executable, "-c", measure, build / "bin/weft", "run", "job.yaml"]
        result = subprocess.run(
            command, cwd=reader.folder, capture_output=True, text=True, check=True
        )
        assert f"{events:,} read" in result.stderr
        return int(result.stdout) << 10

    assert peak(2_000_000) - peak(200_000) < 16 << 20  # the longer decodes to 270 MB
