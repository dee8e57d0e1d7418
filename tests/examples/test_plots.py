"""The plotting script draws what the file holds."""

import importlib
import sys

import h5py
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from outside import ROOT, read, run

SCRIPT = ROOT / "examples/plots/plot_pixels.py"


@pytest.fixture
def script(monkeypatch):
    pytest.importorskip("matplotlib")
    monkeypatch.syspath_prepend(SCRIPT.parent)
    return importlib.import_module(SCRIPT.stem)


def make_output(weft, folder, events, *options):
    weft("generate", "data", "--events", events, "--occupancy", 0.2)
    run(sys.executable, ROOT / "examples/skim/make_files.py", "data/raw.bin", "files", cwd=folder)
    weft("run", "data/job.yaml", "--backend=cpu", "--set=source.files=files/*.bin", *options)
    return folder / "data/pixels.h5"


def test_the_panels_equal_numpy(script, weft, tmp_path, monkeypatch):
    path = make_output(weft, tmp_path, 30)
    monkeypatch.setattr(script, "PIECE", 9973)
    with h5py.File(path) as file:
        hits, charges, errors = script.draw(file["events"], 5).axes[:3]
    module, row, col, charge, fed = (
        read(path, f"events/{name}/flattened_data")
        for name in ("digis/module", "digis/row", "digis/col", "clusters/charge", "errors/fed")
    )
    expected, *_ = np.histogram2d(row[module == 5], col[module == 5], [range(161), range(417)])
    assert expected.any() and len(set(fed)) > 1
    assert_array_equal(hits.images[0].get_array(), expected)
    counts, edges, _ = charges.patches[0].get_data()
    assert_array_equal(counts, np.histogram(charge, [*edges[:-1] * 1000, np.inf])[0])
    bars = {bar.get_center()[0]: bar.get_height() for bar in errors.patches if bar.get_height()}
    assert bars == dict(zip(*np.unique(fed, return_counts=True), strict=True))


@pytest.mark.parametrize("events", [0, 2])
def test_it_writes_a_picture(script, weft, tmp_path, events):
    path = make_output(weft, tmp_path, 2, "--max-events", events)
    run(sys.executable, SCRIPT, path, tmp_path / "pixels.png")
    assert (tmp_path / "pixels.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.h5", "out.png"], "missing.h5"),
        (["empty.h5", "out.png"], "empty.h5 has no table 'digis'"),
        (["empty.h5", "out.png", "--module=1856"], "from 0 to 1855"),
    ],
)
def test_bad_input_is_named(script, tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    h5py.File("empty.h5", "w").close()
    monkeypatch.setattr(sys, "argv", [SCRIPT.name, *arguments])
    with pytest.raises(SystemExit, match="2"):
        script.main()
    assert message in capsys.readouterr().err
