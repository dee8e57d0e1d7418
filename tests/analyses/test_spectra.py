import numpy as np
import pytest
from analyses import EXAMPLES, Triggers, read_table, settings

TOLERANCE = 1e-5  # of a spectrum's largest magnitude


@pytest.fixture(scope="module")
def triggers(backend, tmp_path_factory):
    return Triggers(tmp_path_factory.mktemp("data"), per_file=160)


@pytest.mark.parametrize(("batch", "every"), [(1, 100), (7, 3), (256, 1), (256, 100)])
def test_spectra_equal_numpy_within_the_tolerance(weft, backend, triggers, tmp_path, batch, every):
    (tmp_path / "data").symlink_to(triggers.folder)
    options = ["--backend", backend, "--batch", batch, *settings(f"modules.sample.every={every}")]
    weft("run", EXAMPLES / "digitiser/spectra.yaml", *options)

    kept = triggers.number % every == 0
    own = kept[triggers.event]
    expected = abs(np.fft.rfft(triggers.waveforms[own].astype("f8"))) / 1000
    rows, spectra = read_table(tmp_path / "spectra.h5", "spectra")
    np.testing.assert_array_equal(rows, triggers.rows[kept])
    np.testing.assert_array_equal(spectra["channel"], triggers.channel[own])
    largest = expected.max(axis=1, keepdims=True)
    np.testing.assert_allclose(
        spectra["magnitude"] / largest, expected / largest, rtol=0, atol=TOLERANCE
    )
