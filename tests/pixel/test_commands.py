"""`weft generate`, and what a user sees of bad conditions files."""

import resource

import numpy as np
import pytest
from pixel_jobs import assert_same_bits, pixel_job, read_tables, run_job


@pytest.fixture
def generated(weft, tmp_path):
    """Generates a folder, runs its job, and returns the tables."""

    def generate_and_run(folder, *options):
        weft("generate", folder, "--events", 3, *options)
        weft("run", f"{folder}/job.yaml", "--backend", "cpu")
        return read_tables(tmp_path / folder / "pixels.h5")

    return generate_and_run


@pytest.mark.parametrize("occupancy", [0.1, 1, 10])
def test_events_look_like_collisions(generated, occupancy):
    tables = generated("data", "--occupancy", occupancy)
    assert tables["digis"] == pytest.approx([36000 * occupancy] * 3, rel=0.02)
    assert not tables["errors"].any()
    assert tables["members.charge"].all()
    assert 3 < tables["clusters.size"].mean() < 6
    assert (tables["members.cluster"] >= 0).mean() > 0.9
    assert len(np.unique(tables["digis.module"])) > 1000


@pytest.mark.parametrize(
    ("pattern", "sizes"),
    [("lit", [66560, 5440]), ("snake", [33488] * 2 + [5024]), ("repeated", [])],
)
def test_extreme_patterns_give_their_clusters(generated, pattern, sizes):
    tables = generated("data", "--pattern", pattern, "--occupancy", 2, "--shuffle")
    assert list(tables["digis"]) == [72000] * 3
    assert list(tables["clusters.size"]) == sizes * 3


@pytest.mark.parametrize(("header", "event"), [("none", 5), (1, 5), (2, 6)])
def test_frd_holds_the_same_events(generated, tmp_path, header, event):
    options = ["--format", "frd", "--frd-header", header, "--frd-event", event]
    assert_same_bits(generated("frd", *options), generated("patatrack"))
    start = (tmp_path / "frd/events.raw").read_bytes()[:8]
    assert start.startswith(bytes([event, 0]) if header == "none" else b"RAW_000%d" % header)


def test_the_seed_decides_the_events(weft, tmp_path):
    for folder, seed in [("a", 7), ("b", 7), ("c", 8)]:
        weft("generate", folder, "--events", 2, "--seed", seed)
    a, b, c = ((tmp_path / folder / "raw.bin").read_bytes() for folder in "abc")
    assert a == b != c


def test_fed_ids_list_the_cabled_feds(weft, tmp_path):
    weft("generate", "data", "--events", 1)
    arrays = np.fromfile(tmp_path / "data/cablingMap.bin", "<u4", 6 * 57600).reshape(6, -1)
    feds = np.unique(arrays[0][~np.isin(arrays[3], [0, 9999])])
    assert list(np.fromfile(tmp_path / "data/fedIds.bin", "<u4")) == [108, *feds]


@pytest.mark.parametrize("folder", ["deep/er/", 'a "b": [c], #d\\e*\tü', "no"])
def test_the_job_runs_whatever_the_folder_is_called(generated, folder):
    assert len(generated(folder, "--occupancy", 0.01)["digis"]) == 3


def test_nothing_is_replaced_without_force(weft, tmp_path):
    (tmp_path / "gain.bin").write_text("mine")
    assert "gain.bin exists" in weft("generate", ".", status=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["gain.bin"]
    assert (tmp_path / "gain.bin").read_text() == "mine"
    weft("generate", ".", "--events", 1, "--force")
    assert (tmp_path / "gain.bin").stat().st_size > 1000


def test_a_failed_write_leaves_no_file(weft, tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))

    result = weft("generate", "data", status=1, preexec_fn=limit_files)
    assert "data/raw.bin: File too large" in result.stderr
    assert not list((tmp_path / "data").iterdir())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--format", "root"], "patatrack|frd"),
        (["--occupancy", 101], "--occupancy"),
        (["--frd-event", 5], "need --format frd"),
        (["--format", "frd", "--frd-header", 1, "--events", 65536], "at most 65535"),
    ],
)
def test_bad_options_are_refused(weft, tmp_path, options, message):
    assert message in weft("generate", "data", *options, status=2).stderr
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("gain.bin", lambda data: b"", "too short"),
        ("gain.bin", lambda data: data[:-1], "too short"),
        ("gain.bin", lambda data: data[:20] + bytes(12) + data[32:], "module 1: it has no gains"),
        ("gain.bin", lambda data: data[:15] + b"\x7f" + data[16:], "module 0: its range"),
        ("cablingMap.bin", lambda data: data[:-1], "truncated"),
    ],
)
def test_bad_conditions_stop_the_job_before_any_event(weft, tmp_path, name, damage, message):
    weft("generate", "data", "--events", 1)
    path = tmp_path / "data" / name
    path.write_bytes(damage(path.read_bytes()))
    result = run_job(weft, tmp_path, pixel_job(path.parent), status=1, backend="cpu")
    assert f"{path}: {message}" in result.stderr
    assert not list(tmp_path.glob("out.h5*"))


def test_no_events_are_written_only_in_a_format_that_can_say_so(weft, tmp_path):
    for empty in [[], ["--format", "frd", "--frd-header", "none"]]:
        assert "can hold no events" in weft("generate", "a", "--events", 0, *empty, status=2).stderr
    assert not (tmp_path / "a").exists()
    weft("generate", "a", "--events", 0, "--format", "frd")
    assert "0 read" in weft("run", "a/job.yaml").stderr
