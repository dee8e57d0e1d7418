import h5py
import numpy as np
import pytest
from analyses import EXAMPLES, assert_table, generate, read_table, script, settings

EVENTS, WATCHED = 60, 24
SHAPE = (1856, 160, 416)
MASK = np.dtype([("module", "u2"), ("row", "u1"), ("col", "u2")])


@pytest.fixture(scope="module")
def data(build, backend, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    generate(build, folder, EVENTS, 0.1)
    script("noisy_pixels/add_noise.py", folder / "raw.bin", folder / "noisy.bin")
    return folder


@pytest.fixture
def run(weft, backend, data, tmp_path):
    (tmp_path / "data").symlink_to(data)

    def job(name, *arguments, **options):
        if name == "find":
            arguments = (*settings(f"modules.count.modules={WATCHED}"), *arguments)
        config = EXAMPLES / f"noisy_pixels/{name}.yaml"
        return weft("run", config, "--backend", backend, *arguments, **options)

    return job


@pytest.fixture
def digis(run, tmp_path):
    """All digis of the input: rows per event, columns, and the number of each one's pixel."""
    run("find", *settings("outputs.out.file=all.h5", "outputs.out.products={digis: unpack.digis}"))
    rows, columns = read_table(tmp_path / "all.h5", "digis")
    return rows, columns, pixel_numbers(columns)


def pixel_numbers(table):
    return np.ravel_multi_index([table[name][:] for name in MASK.names], SHAPE)


def assert_dropped(path, digis, masked):
    rows, columns, pixels = digis
    quiet = ~np.isin(pixels, masked)
    left = np.bincount(np.repeat(np.arange(EVENTS), rows)[quiet], minlength=EVENTS)
    assert_table(path, "digis", left, **{key: values[quiet] for key, values in columns.items()})


@pytest.mark.parametrize("batch", [1, 7, 64])
def test_the_mask_and_the_digis_left_equal_numpy(run, digis, tmp_path, batch):
    pixels = digis[2]
    watched = WATCHED * 160 * 416
    counts = np.bincount(pixels[pixels < watched], minlength=watched)
    noisy = np.flatnonzero(counts > 0.1 * EVENTS)
    assert len(noisy) > 10

    run("find", "--batch", batch)
    with h5py.File(tmp_path / "mask.h5") as file:
        np.testing.assert_array_equal(file["job/hits/count"], counts)
        assert list(file["job/events/count"]) == [EVENTS]
        np.testing.assert_array_equal(pixel_numbers(file["job/mask"]), noisy)
    run("drop", "--batch", batch)
    assert_dropped(tmp_path / "quiet.h5", digis, noisy)


def test_merged_shards_give_the_mask_of_one_job(run, weft, tmp_path):
    run("find")
    shards = [f"mask.{shard}-of-3.h5" for shard in range(3)]
    for shard in range(3):
        run("find", "--shard", f"{shard}/3")
    weft("merge", "merged.h5", *shards)

    def result(name, read):
        with h5py.File(tmp_path / name) as file:
            return read(file["job"]).tolist()

    def mask(job):
        return pixel_numbers(job["mask"])

    for read in (mask, lambda job: job["hits/count"][:], lambda job: job["events/count"][:]):
        assert result("merged.h5", read) == result("mask.h5", read)
    # So no joining of the shards' own masks would have done.
    assert {pixel for name in shards for pixel in result(name, mask)} != {*result("mask.h5", mask)}


def test_an_empty_mask_drops_nothing(run, digis, tmp_path):
    run("find", *settings("modules.find.max_rate=1"))
    run("drop")
    assert_dropped(tmp_path / "quiet.h5", digis, [])


@pytest.mark.parametrize("as_columns", [False, True])
def test_a_mask_written_with_h5py_works_in_any_order(run, digis, tmp_path, as_columns):
    masked = np.random.default_rng(1).choice(digis[2], 500)
    mask = np.rec.fromarrays(np.unravel_index(masked, SHAPE), dtype=MASK)
    with h5py.File(tmp_path / "mine.h5", "w") as file:
        if as_columns:
            file.update({f"bad/{name}": mask[name] for name in MASK.names})
        else:
            file["bad"] = mask
    run("drop", *settings("conditions.mask={type: table, file: mine.h5, path: bad}"))
    assert_dropped(tmp_path / "quiet.h5", digis, masked)


@pytest.mark.parametrize(
    ("mask", "status", "words"),
    [
        (np.array([(0, 0, 0), (5, 160, 0)], MASK), 1, "entry 1 of the mask is no pixel"),
        (np.zeros(1, MASK.descr[:2]), 2, "'col'"),
    ],
)
def test_a_bad_mask_is_refused(run, tmp_path, mask, status, words):
    with h5py.File(tmp_path / "mask.h5", "w") as file:
        file["job/mask"] = mask
    assert words in run("drop", status=status).stderr
    assert not (tmp_path / "quiet.h5").exists()
