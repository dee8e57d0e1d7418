"""Writes the pixel job, and reads its tables back."""

import json

import h5py
import numpy as np

TABLES = {
    "digis": "unpack.digis",
    "errors": "unpack.errors",
    "clusters": "cluster.clusters",
    "members": "cluster.members",
}


def pixel_job(folder, events="raw.bin", products=None):
    return {
        "source": {"type": "raw_file", "files": [str(folder / events)]},
        "conditions": {
            "cabling": {"type": "pixel_cabling", "file": str(folder / "cablingMap.bin")},
            "gains": {"type": "pixel_gains", "file": str(folder / "gain.bin")},
        },
        "modules": {
            "unpack": {"type": "pixel_unpack", "raw": "source.raw", "cabling": "cabling"},
            "cluster": {"type": "pixel_cluster", "digis": "unpack.digis", "gains": "gains"},
        },
        "outputs": {"out": {"type": "hdf5", "file": "out.h5", "products": products or TABLES}},
    }


def run_job(weft, folder, job, status=0, **options):
    (folder / "job.yaml").write_text(json.dumps({"options": options, **job}))
    return weft("run", "job.yaml", "--force", "--report", "report.json", status=status)


def read_tables(path, events=None, tables=TABLES):
    """Each column of the first events, and each table's rows per event."""
    columns = {}
    with h5py.File(path) as file:
        for table in tables:
            for name, column in file["events"][table].items():
                ends = column["cumulative_length"][:events]
                columns[table] = np.diff(ends, prepend=0)
                columns[f"{table}.{name}"] = column["flattened_data"][: ends[-1]]
    return columns


def assert_same_bits(got, expected):
    assert got.keys() == expected.keys()
    for name, values in expected.items():
        assert got[name].dtype == values.dtype, name
        bits = f"u{values.itemsize}"
        np.testing.assert_array_equal(got[name].view(bits), values.view(bits), err_msg=name)
