import numpy as np
import pytest
from analyses import EXAMPLES, read_table, settings

JOB = EXAMPLES / "tracks/tracks.yaml"


def test_the_fit_finds_the_true_helices_within_its_errors(weft, backend, tmp_path):
    weft("run", JOB, "--backend", backend)
    rows, true = read_table(tmp_path / "tracks.h5", "particles")
    _, fitted = read_table(tmp_path / "tracks.h5", "tracks")
    assert list(rows) == [20] * 500
    assert len(np.unique(true["x"], axis=0)) == 10_000

    # The limits are five standard errors. A helix has 5 parameters, and its hits 16 coordinates.
    pulls = (fitted["q_over_pt"] - true["q_over_pt"]) / fitted["q_over_pt_error"]
    assert abs(pulls.mean()) < 0.05 and abs(pulls.std() - 1) < 0.035
    assert abs(fitted["chi2"].mean() - 11) < 0.24
    assert abs(np.angle(np.exp(1j * (fitted["phi"] - true["phi"])))).max() < 2e-3
    assert abs(fitted["eta"] - true["eta"]).max() < 1e-3
    assert abs(fitted["z0"] - true["z0"]).max() < 0.02 and abs(fitted["d0"]).max() < 0.02


@pytest.mark.parametrize("batch", [1, 37])
def test_the_bits_are_those_of_cpu_at_any_batch_size(weft, backend, batch):
    weft("run", JOB, "--backend", "cpu", *settings("outputs.out.file=cpu.h5"))
    weft("run", JOB, "--backend", backend, "--batch", batch)
    weft("compare", "cpu.h5", "tracks.h5")


def test_another_seed_gives_other_particles(weft, backend):
    weft("run", JOB, "--backend", backend)
    other = settings("modules.gun.seed=2", "outputs.out.file=other.h5")
    weft("run", JOB, "--backend", backend, *other)
    weft("compare", "other.h5", "tracks.h5", status=1)
