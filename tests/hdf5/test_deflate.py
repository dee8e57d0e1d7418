"""Every chunk that the output compresses, against zlib. A device must give the host's bytes."""

import json
import zlib

import h5py
import numpy as np
import pytest

TYPES = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8"]


def steep(rng, count):
    """Bytes as frequent as Fibonacci's numbers, whose best code is deeper than deflate allows."""
    weights = [1, 2]
    while len(weights) < 20:
        weights.append(sum(weights[-2:]))
    rare = rng.permutation(np.repeat(np.arange(20), weights))[: count // 2 + 1]
    between = np.full(len(rare), 255)
    return np.resize(np.stack([rare, between], axis=1), count)


def runs(rng, count):
    """Of every length, up to three of deflate's longest matches."""
    lengths = rng.permutation(780) + 1
    return np.resize(np.repeat(np.arange(780), lengths), count)


PATTERNS = {
    "noise": lambda rng, count: rng.integers(0, 256, count),
    "constant": lambda _, count: np.full(count, 77),
    "short_runs": lambda rng, count: np.cumsum(rng.random(count) < 0.2),
    "densest_runs": lambda _, count: np.arange(count) // 5,
    "sparse": lambda rng, count: rng.integers(1, 256, count) * (rng.random(count) < 0.01),
    "runs": runs,
    "steep": steep,
}


def planes_in(dataset):
    """The byte planes of the dataset, as zlib inflates them."""
    chunks = []
    for first in range(0, len(dataset), dataset.chunks[0]):
        skipped, stream = dataset.id.read_direct_chunk((first,))
        assert skipped == 0
        chunks.append(np.frombuffer(zlib.decompress(stream), "u1").reshape(-1, dataset.chunks[0]))
    return np.hstack(chunks)[:, : len(dataset)]


def store(weft, folder, planes, backend="cpu", batch=2, **keys):
    """Each set of planes is a column of rows, since values per event have only small chunks."""
    (count,) = {each.shape[1] for each in planes.values()}
    with h5py.File(folder / "in.h5", "w") as file:
        file["ends"] = [0, count // 2 + 1, count // 2 + 1, count]
        for (name, kind), each in planes.items():
            file[f"t/{name}_{kind}"] = each.T.copy().view(kind).ravel()
    table = {"path": "/t", "ends": "/ends"}
    source = {"type": "hdf5", "files": ["in.h5"], "tables": {"t": table}}
    output = {
        "type": "hdf5",
        "file": "out.h5",
        "products": ["source.t"],
        "backend": backend,
        **keys,
    }
    job = {
        "options": {"backend": backend, "batch": batch},
        "source": source,
        "outputs": {"out": output},
    }
    (folder / "job.yaml").write_text(json.dumps(job))
    weft("run", "job.yaml", "--force", "--report", "report.json")
    return json.loads((folder / "report.json").read_text())


def streams_in(path):
    with h5py.File(path) as file:
        for name, column in file["events/t"].items():
            dataset = column["flattened_data"]
            for first in range(0, len(dataset), dataset.chunks[0]):
                yield name, first, dataset.id.read_direct_chunk((first,))


@pytest.mark.parametrize(
    ("compression", "chunk_rows"),
    [("deflate", rows) for rows in (1, 5, 64, 8191, 32769, 400000)] + [("smallest", 8191)],
)
def test_zlib_inflates_every_chunk(weft, backend, tmp_path, compression, chunk_rows):
    rng = np.random.default_rng(chunk_rows)
    count = 2 * chunk_rows + int(rng.integers(2, min(chunk_rows, 9000) + 3))
    kinds = TYPES if chunk_rows < 30000 else ["u1", "i2", "f8"] if chunk_rows < 400000 else ["u1"]
    planes = {
        (name, kind): np.array([draw(rng, count) for _ in range(int(kind[1]))]).astype("u1")
        for name, draw in PATTERNS.items()
        for kind in kinds
    }
    report = store(weft, tmp_path, planes, backend, compression=compression, chunk_rows=chunk_rows)
    assert (report["bytes_to_device"] > 0) == (backend != "cpu" and compression == "deflate")
    with h5py.File(tmp_path / "out.h5") as file:
        for (name, kind), wanted in planes.items():
            dataset = file[f"events/t/{name}_{kind}/flattened_data"]
            assert np.array_equal(planes_in(dataset), wanted), (name, kind)
    weft("merge", "again.h5", "out.h5")  # which inflates them with Weft's own reader
    weft("compare", "again.h5", "out.h5")
    if backend != "cpu":
        found = list(streams_in(tmp_path / "out.h5"))
        store(weft, tmp_path, planes, compression=compression, chunk_rows=chunk_rows)
        for own, wanted in zip(found, streams_in(tmp_path / "out.h5"), strict=True):
            assert own == wanted, own[:2]


def stored_bytes(path, name):
    with h5py.File(path) as file:
        return file[f"events/t/{name}_u1/flattened_data"].id.get_storage_size()


def test_sizes_follow_the_entropy_and_merging_keeps_the_setting(weft, backend, tmp_path):
    rng, count = np.random.default_rng(0), 1 << 18
    columns = {
        "noise": rng.integers(0, 256, count),
        "three_bits": rng.integers(0, 8, count),
        "constant": np.zeros(count),
        "pattern": np.resize(rng.integers(0, 256, 1000), count),
    }
    planes = {(name, "u1"): np.array([values], "u1") for name, values in columns.items()}
    store(weft, tmp_path, planes, backend, batch=4, chunk_rows=count)
    assert stored_bytes(tmp_path / "out.h5", "noise") < 1.02 * count
    assert stored_bytes(tmp_path / "out.h5", "three_bits") < 1.1 * count * 3 / 8
    assert stored_bytes(tmp_path / "out.h5", "constant") < count / 300

    store(weft, tmp_path, planes, chunk_rows=count, compression="smallest")
    weft("merge", "again.h5", "out.h5")
    assert stored_bytes(tmp_path / "again.h5", "pattern") < count / 4
