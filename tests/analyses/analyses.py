"""What the tests of the example analyses share."""

import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np

PROJECT = Path(__file__).resolve().parents[2]
EXAMPLES = PROJECT / "examples"
TRIGGER = np.dtype([("timestamp", "<u8"), ("fired", "<u8"), ("samples", "<u2", (16, 1000))])


def script(name, *arguments):
    subprocess.run([sys.executable, "-B", EXAMPLES / name, *map(str, arguments)], check=True)


def generate(build, folder, events, occupancy):
    sizes = ["--events", str(events), "--occupancy", str(occupancy)]
    subprocess.run([build / "bin/weft", "generate", folder, *sizes], check=True)


def settings(*pairs):
    return [word for pair in pairs for word in ("--set", pair)]


def read_table(path, name):
    """The rows of each event, and each column of all events. A list column is a 2-D array."""
    with h5py.File(path) as file:
        columns = {}
        for key, column in file["events"][name].items():
            rows = np.diff(column["cumulative_length"][:], prepend=0)
            values = column["flattened_data"]
            if isinstance(values, h5py.Group):
                (length,) = set(np.diff(values["cumulative_length"][:], prepend=0))
                values = values["flattened_data"][:].reshape(-1, length)
            columns[key] = values[:]
        return rows, columns


def assert_table(path, name, rows, **expected):
    """Holds a stored table to the expected one: names, types and values."""
    stored_rows, stored = read_table(path, name)
    np.testing.assert_array_equal(stored_rows, rows)
    assert stored.keys() == expected.keys()
    for key, values in expected.items():
        assert stored[key].dtype == values.dtype, key
        np.testing.assert_array_equal(stored[key], values, err_msg=key)


class Triggers:
    """Makes a digitiser's files, and works their waveforms out with numpy."""

    def __init__(self, folder, per_file):
        script("digitiser/make_triggers.py", folder, "--triggers", per_file)
        self.folder = folder
        files = sorted(folder.glob("*.dig"))
        triggers = np.concatenate([np.fromfile(file, TRIGGER, offset=24) for file in files])
        with h5py.File(folder / "constants.h5") as file:
            baseline, gain = file["constants/baseline"][:], file["constants/gain"][:]
        self.number = np.arange(len(triggers)) + 1
        self.timestamp = triggers["timestamp"]
        fired = triggers["fired"][:, None] >> np.arange(16, dtype="u8") & 1
        self.event, channel = np.nonzero(fired)
        self.rows = np.bincount(self.event, minlength=len(triggers))
        self.channel = channel.astype("u1")
        self.raw = triggers["samples"][self.event, channel]
        self.waveforms = (self.raw.astype("f4") - baseline[channel, None]) * gain[channel, None]
