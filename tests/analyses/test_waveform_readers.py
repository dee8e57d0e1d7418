"""Runs the Python of the digitiser's page, as it stands there."""

import re

import awkward as ak
import lh5
import numpy as np
import pytest
from analyses import EXAMPLES, PROJECT, Triggers


@pytest.fixture
def triggers(weft, tmp_path, monkeypatch):
    made = Triggers(tmp_path / "data", per_file=260)
    weft("run", EXAMPLES / "digitiser/waveforms.yaml", "--backend", "cpu")
    monkeypatch.chdir(tmp_path)
    return made


def test_lh5_and_the_documented_readers_get_the_waveforms(triggers):
    kept = triggers.number % 100 == 0
    expected = triggers.waveforms[kept[triggers.event]]
    samples = lh5.read("events/waveforms/samples", "waveforms.h5").view_as("ak")
    np.testing.assert_array_equal(ak.num(samples), triggers.rows * kept)
    np.testing.assert_array_equal(ak.to_numpy(ak.flatten(samples)), expected)

    page = (PROJECT / "docs/examples/digitiser.md").read_text()
    with_h5py, with_lh5 = re.findall(r"```python\n(.*?)```", page, re.DOTALL)[-2:]
    for code in (with_h5py, with_lh5):
        names = {}
        exec(code, names)
        np.testing.assert_allclose(names["total"], expected.sum(axis=0, dtype="f8"), atol=1e-6)
