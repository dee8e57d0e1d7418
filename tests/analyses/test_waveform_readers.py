"""Runs the Python that the manual has for the digitiser, as it stands there."""

import awkward as ak
import lh5
import numpy as np
import pytest
from analyses import EXAMPLES, Triggers
from manual import blocks


@pytest.fixture
def triggers(weft, tmp_path, monkeypatch):
    made = Triggers(tmp_path / "data", per_file=260)
    weft("run", EXAMPLES / "digitiser/waveforms.yaml", "--backend", "cpu")
    monkeypatch.chdir(tmp_path)
    return made


def test_lh5_and_the_documented_reader_get_the_waveforms(triggers):
    kept = triggers.number % 100 == 0
    expected = triggers.waveforms[kept[triggers.event]]
    samples = lh5.read("events/waveforms/samples", "waveforms.h5").view_as("ak")
    np.testing.assert_array_equal(ak.num(samples), triggers.rows * kept)
    np.testing.assert_array_equal(ak.to_numpy(ak.flatten(samples)), expected)

    (code,) = (block.code for block in blocks("docs/examples/more.md") if "total" in block.code)
    names = {}
    exec(code, names)
    np.testing.assert_allclose(names["total"], expected.sum(axis=0, dtype="f8"), atol=1e-6)
