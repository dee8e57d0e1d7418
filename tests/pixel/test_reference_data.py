"""The pixel modules give the reference results, however the job is run."""

import json

import h5py
import numpy as np
import pytest
from pixel_jobs import TABLES, assert_same_bits, pixel_job, read_tables, run_job

SHAPES = [
    {"batch": 1, "threads": 1, "slots": 1},
    {"batch": 1, "threads": 4, "slots": 8},
    {"batch": 7, "threads": 1, "slots": 3, "tuning": "portable"},
    {"batch": 7, "threads": 4, "slots": 5, "tuning": "avx2"},
    {"batch": 64, "threads": 1, "slots": 1, "tuning": "baseline"},
    {"batch": 64, "threads": 4, "slots": 2},
]


@pytest.fixture
def run(weft, tmp_path, backend):
    """Runs a job on the backend under test, and returns its output's path."""

    def run_on_backend(job, **options):
        run_job(weft, tmp_path, job, backend=backend, **options)
        return tmp_path / job["outputs"]["out"]["file"]

    return run_on_backend


def assert_expected(output, folder, events=None):
    expected = read_tables(folder / "expected.h5", events)
    assert_same_bits(read_tables(output, len(expected["digis"])), expected)


def assert_counts(output, folder, events):
    counts = np.loadtxt(folder / "counts.csv", delimiter=",", skiprows=1, dtype=int)[:events]
    got = read_tables(output, tables=["digis", "clusters"])
    np.testing.assert_array_equal(got["digis"], counts[:, 1])
    np.testing.assert_array_equal(got["clusters"], counts[:, 2])


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("name", ["events", "faults"])
def test_all_tables_equal_the_expected_ones(run, reference, backend, name, shape):
    # sim is slow, so it takes all events only in the largest batches.
    events = 10 if backend == "sim" and name == "events" and shape != SHAPES[-1] else 100
    for _ in range(10 if backend == "cuda" and shape == SHAPES[-1] else 1):
        output = run(pixel_job(reference / name), max_events=events, **shape)
        assert_expected(output, reference / name)
        if name == "events":
            assert_counts(output, reference / name, events)


def test_frd_gives_the_same_as_raw_bin(run, reference):
    assert_expected(run(pixel_job(reference / "events", "first5.raw")), reference / "events")


def test_a_dump_gives_the_first_event_and_the_cabling(run, reference):
    job = pixel_job(reference / "events", "../dump.bin")
    job["conditions"]["cabling"]["file"] = str(reference / "dump.bin")
    assert_expected(run(job), reference / "events", events=1)


@pytest.mark.parametrize("name", ["events", "faults"])
def test_clusters_from_stored_digis_equal_those_of_one_job(run, reference, name):
    first = pixel_job(reference / name, products={key: TABLES[key] for key in ["digis", "errors"]})
    first["outputs"]["out"]["file"] = "digis.h5"
    run(first, max_events=28)
    second = pixel_job(reference / name)
    second["source"] = {"type": "hdf5", "files": ["digis.h5"]}
    del second["modules"]["unpack"]
    second["modules"]["cluster"]["digis"] = "source.digis"
    second["outputs"]["out"]["products"] = {
        **TABLES,
        "digis": "source.digis",
        "errors": "source.errors",
    }
    assert_expected(run(second, batch=5), reference / name)


def test_only_a_device_needs_copies(run, reference, backend, tmp_path):
    run(pixel_job(reference / "events"), max_events=5)
    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["bytes_to_device"] == 0) == (backend == "cpu")
    assert (report["bytes_to_host"] == 0) == (backend == "cpu")


def test_an_output_keeps_the_detector_ids(run, reference):
    products = {"digis": "unpack.digis", "modules": "cabling.modules"}
    with h5py.File(run(pixel_job(reference / "events", products=products), max_events=1)) as file:
        ids = file["job/modules/detector_id"][:]
    arrays = np.fromfile(reference / "events/cablingMap.bin", "<u4", 6 * 57600).reshape(6, -1)
    cabled = ~np.isin(arrays[3], [0, 9999, 65534])
    assert len(ids) == 1856
    np.testing.assert_array_equal(ids[arrays[5][cabled]], arrays[3][cabled])
