"""Chunks that zlib has made in every way that it can, inflated on a device."""

import json
import zlib

import h5py
import numpy as np
import pytest
from reading import Lists

TYPES = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8"]


def copies(rng, count):
    """Of earlier bytes, at every distance and length, so that matches copy from matches."""
    made = list(rng.integers(0, 256, 50))
    while len(made) < count:
        distance = min(int(2 ** rng.uniform(0, 15.1)), len(made))
        for _ in range(int(2 ** rng.uniform(1, 8.5))):
            made.append(made[-distance])
        made.append(rng.integers(256))
    return np.array(made[:count])


PATTERNS = {
    "noise": lambda rng, count: rng.integers(0, 256, count),
    "constant": lambda _, count: np.full(count, 77),
    "long_codes": lambda rng, count: rng.geometric(0.45, count),
    # Nearly all codes are equally long, so a wrong start seldom falls into step.
    "even_codes": lambda rng, count: rng.integers(0, 127, count),
    "period": lambda rng, count: np.resize(rng.integers(0, 256, 5), count),
    "copies": copies,
}


def deflater(level=6, window=15, memory=8, strategy=zlib.Z_DEFAULT_STRATEGY, flush=None):
    def deflate(data):
        state = zlib.compressobj(level, zlib.DEFLATED, window, memory, strategy)
        step = 3001 if flush else len(data)
        pieces = [data[at : at + step] for at in range(0, len(data), step)]
        parts = [state.compress(it) + state.flush(flush or zlib.Z_NO_FLUSH) for it in pieces]
        return b"".join(parts) + state.flush()

    return deflate


DEFLATERS = {
    "stored": deflater(0),
    "fast": deflater(1),
    "best": deflater(9, memory=9),
    "fixed": deflater(strategy=zlib.Z_FIXED),
    "literals": deflater(memory=9, strategy=zlib.Z_HUFFMAN_ONLY),
    "runs": deflater(strategy=zlib.Z_RLE),
    "small_blocks": deflater(window=9, memory=3),
    "empty_stored_blocks": deflater(flush=zlib.Z_SYNC_FLUSH),
    "empty_fixed_blocks": deflater(flush=zlib.Z_PARTIAL_FLUSH),
    "padded": lambda data: zlib.compress(data) + bytes(1000),
}


def write_streams(reader, streams, rows):
    """A column of bytes for each name, which has its streams as chunks. One event has them all."""
    with reader.create() as file:
        for name, chunks in streams.items():
            file.create_dataset(
                f"t/{name}", (rows * len(chunks),), "u1", chunks=(rows,), compression="gzip"
            )
            for number, chunk in enumerate(chunks):
                file["t"][name].id.write_direct_chunk((number * rows,), chunk)
        file["ends"] = [rows * len(chunks)]
    reader.map({"t": {"path": "/t", "ends": "/ends"}})


@pytest.fixture(autouse=True)
def on_device(reader, backend):
    """With the output on the host, nothing goes to the device but chunks to inflate."""
    reader.source["backend"] = backend
    reader.out.update(backend="cpu", compression="none")


def bytes_sent(reader, *arguments):
    reader.run("--report", "report.json", *arguments)
    return json.loads((reader.folder / "report.json").read_text())["bytes_to_device"]


@pytest.mark.parametrize("rows", [1, 17, 8193, 70001])
def test_every_kind_of_block_gives_zlibs_bytes(reader, rows):
    rng = np.random.default_rng(rows)
    plain = {name: draw(rng, rows).astype("u1") for name, draw in PATTERNS.items()}
    columns = {f"{name}_{way}": (it, way) for name, it in plain.items() for way in DEFLATERS}
    streams = {name: [DEFLATERS[way](it.tobytes())] for name, (it, way) in columns.items()}
    write_streams(reader, streams, rows)
    assert bytes_sent(reader) >= sum(len(chunks[0]) for chunks in streams.values())
    reader.holds({"t": {name: Lists(np.array([rows]), it) for name, (it, _) in columns.items()}})


@pytest.mark.parametrize("shuffle", [False, True])
@pytest.mark.parametrize("fletcher32", [False, True])
def test_every_type_in_batches_that_begin_anywhere(reader, shuffle, fletcher32):
    rng = np.random.default_rng(1)
    counts = rng.integers(0, 30, 200)
    rows = {kind: rng.integers(0, 100, counts.sum()).astype(kind) for kind in TYPES}
    rows["array"] = rng.normal(size=(counts.sum(), 3)).astype("f4")
    each = {"number": np.arange(200, dtype="i4")}
    with reader.create() as file:
        file["ends"] = counts.cumsum()
        for path, table, height in (("t", rows, 101), ("e", each, 9)):
            for name, values in table.items():
                storage = {"shuffle": shuffle, "fletcher32": fletcher32, "compression": "gzip"}
                chunks = (height, *values.shape[1:])
                file.create_dataset(f"{path}/{name}", data=values, chunks=chunks, **storage)
    reader.map({"t": {"path": "/t", "ends": "/ends"}, "e": {"path": "/e"}})
    wanted = {"t": {name: Lists(counts, values) for name, values in rows.items()}, "e": each}
    assert bytes_sent(reader, "--batch", 37) > 0
    reader.holds(wanted)
    reader.run_in_shards(2, "--batch", 23)
    reader.holds(wanted)

    # Part of a batch is inflated for each of these.
    reader.run("--events", "1:1:3-5,1:1:30,1:1:150-160")
    with h5py.File(reader.folder / "out.h5") as file:
        chosen = np.isin(each["number"] + 1, [3, 4, 5, 30, *range(150, 161)])
        assert list(file["events/e/number"]) == list(each["number"][chosen])
        assert list(file["events/t/u8/flattened_data"]) == list(rows["u8"][chosen.repeat(counts)])


def test_a_damaged_chunk_stops_the_job_by_name_even_if_events_may_be_skipped(reader):
    rng = np.random.default_rng(2)
    plain = copies(rng, 5000).astype("u1").tobytes()
    whole = zlib.compress(plain)
    faults = {whole[:-1]: "damaged", whole[:300]: "damaged", b"\x79" + whole[1:]: "damaged"}
    faults |= {zlib.compress(plain[1:]): "wrong size", zlib.compress(plain + b"x"): "damaged"}
    for at in (2, 9, 200, len(whole) - 2):
        faults[whole[:at] + bytes([whole[at] ^ 0x14]) + whole[at + 1 :]] = "damaged"
    reader.config["options"]["on_error"] = "skip"
    for stream, fault in faults.items():
        write_streams(reader, {"x": [whole, stream]}, len(plain))
        said = reader.run(status=1)
        assert "in.h5: /t/x: from row 5000: " in said and fault in said


def test_the_device_inflates_only_what_no_module_on_the_host_reads(reader, backend):
    del reader.source["backend"]
    reader.write({"e/x": np.zeros(50000, "f4")}, chunks=(1000,), compression="gzip")
    reader.map({"e": {"path": "/e"}})
    reader.config["modules"] = {"few": {"type": "cut", "where": "e.x > 0"}}
    reader.config["options"]["batch"] = 10000
    reader.out["require"] = "few"
    assert bytes_sent(reader) >= 4 * 50000
    reader.out["products"] = ["few"]
    assert 0 < bytes_sent(reader) < 2 * 50000


def test_the_host_inflates_what_does_not_fit_the_device(reader):
    counts = np.full(40, 5000)
    values = np.arange(counts.sum(), dtype="f8")
    reader.write({"ends": counts.cumsum()})
    with h5py.File(reader.folder / "in.h5", "a") as file:
        file.create_dataset("t/x", data=values, chunks=(100000,), compression="gzip")
    reader.map({"t": {"path": "/t", "ends": "/ends"}})
    reader.config["options"].update(batch=40, device_memory="1MiB", on_error="skip")
    reader.run()
    reader.holds({"t": {"x": Lists(counts, values)}})


def test_an_event_too_large_for_the_device_is_skipped(reader):
    counts = np.array([100, 300000, 100])
    values = np.ones(counts.sum(), "f8")
    reader.write({"ends": counts.cumsum(), "t/x": values}, chunks=True, compression="gzip")
    reader.map({"t": {"path": "/t", "ends": "/ends"}})
    reader.config["options"].update(device_memory="1MiB", on_error="skip")
    reader.config["modules"] = {"some": {"type": "cut", "where": "sum(t.x) > 0"}}
    reader.out["require"] = "some"
    assert "skipped event 1:1:2" in reader.run()
    reader.holds({"t": {"x": Lists(counts[::2], values[:200])}})


def test_an_event_that_failed_keeps_its_rows_for_the_output_of_such_events(reader):
    counts = np.full(10, 50)
    values = np.arange(counts.sum(), dtype="i4")
    reader.write({"ends": counts.cumsum(), "t/x": values}, chunks=(10,), compression="gzip")
    reader.map({"t": {"path": "/t", "ends": "/ends"}})
    reader.config["options"]["on_error"] = "skip"
    reader.config["modules"] = {"bad": {"type": "cut", "where": "1 // (event - 4) < 5"}}
    failed = {**reader.out, "events": "failed"}
    reader.config["outputs"] = {
        "out": failed,
        "rest": {"type": "discard", "products": ["source.t"], "require": "bad"},
    }
    assert bytes_sent(reader) > 0
    reader.holds({"t": {"x": Lists(counts[:1], values[150:200])}})


def test_tables_that_must_have_the_same_rows_are_still_compared(reader):
    values = np.arange(100, dtype="u8")
    contents = {"a/value": values, "b/value": values, "m": [50, 50], "n": [60, 40], "e/x": [1, 2]}
    reader.write(contents, chunks=(2,), compression="gzip")
    tables = {"a": {"path": "/a", "counts": "/m"}, "b": {"path": "/b", "counts": "/n"}}
    reader.map({**tables, "e": {"path": "/e"}})
    reader.config["modules"] = {"both": {"type": "test_alike", "first": "a", "second": "b"}}
    assert "in event 1:1:1 'source.b' has 60 and 'source.a' 50" in reader.run(status=1)
