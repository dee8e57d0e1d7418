"""Other people's programs read the output, with no code of ours."""

import re
import shutil
import subprocess

import h5py
import pytest
from jobs import MODULO, upto

ak = pytest.importorskip("awkward")
lh5 = pytest.importorskip("lh5")

NUMBERS = upto(100, [5])
SAMPLES = [[list(range(r, r + r % 3)) for r in range(n % MODULO)] for n in NUMBERS]


@pytest.fixture(params=["deflate", "none"])
def output(job, request):
    job.modules["fault"]["events"] = [5]
    job.out.update(compression=request.param, commit_events=16)
    job.add_histogram()
    job.run()
    return str(job.folder / "out.h5")


@pytest.mark.skipif(not shutil.which("h5dump"), reason="no h5dump")
def test_h5dump(output):
    everything = subprocess.run(["h5dump", output], capture_output=True, text=True, check=True)
    assert everything.stderr == ""
    command = ["h5dump", "-A", "0", "-y", "-d", "/events/number/value", output]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert [int(word) for word in re.findall(r"\d+", text.split("DATA {")[1])] == NUMBERS


def test_h5py_with_awkward(output):
    def read(item):
        if isinstance(item, h5py.Dataset):
            return item[:]
        ends = item["cumulative_length"][:]
        return ak.unflatten(read(item["flattened_data"]), ends - [0, *ends[:-1]])

    with h5py.File(output) as file:
        assert read(file["events/hits/samples"]).tolist() == SAMPLES


def test_lh5(output):
    events = lh5.read("events", output)
    assert events.hits.samples.view_as("ak").tolist() == SAMPLES
    assert events.hits.samples.attrs["units"] == "ADC"
    assert list(events.number.value.nda) == list(events.event.nda) == NUMBERS
    piece = lh5.read("events/hits/samples", output, start_row=30, n_rows=20)
    assert piece.view_as("ak").tolist() == SAMPLES[30:50]
    assert b"planted" in lh5.read("failed", output).cause.nda[0]
    assert lh5.read("commits", output).written.nda[-1] == 99
    assert list(lh5.read("job", output).sum_total.value.nda) == [99]
    assert lh5.read("provenance", output).finished.value == 1
