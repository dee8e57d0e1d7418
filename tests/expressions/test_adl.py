"""The queries of IRIS-HEP's benchmark."""

import json
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest

EXAMPLE = Path(__file__).parents[2] / "examples/adl"


def histograms(path):
    with h5py.File(path) as file:
        return {q[1:]: h["storage/values"][...].tolist() for q, h in file["histograms"].items()}


@pytest.mark.parametrize("job", ["example", "reference"])
@pytest.mark.parametrize("batch", ["auto", 333])
def test_real_events_give_the_histograms_of_root(weft, backend, reference, tmp_path, job, batch):
    (tmp_path / "events.h5").symlink_to(reference / "adl/events.h5")
    path = EXAMPLE / "job.yaml" if job == "example" else reference / "adl/queries.yaml"
    weft("run", path, "--backend", backend, "--batch", batch, "--set=outputs.out.file=out.h5")
    expected = json.loads((reference / "adl/expected.json").read_text())
    assert histograms(tmp_path / "out.h5") == expected


def test_generated_events_give_the_same_bits_however_they_are_run(weft, backend, tmp_path):
    command = [sys.executable, EXAMPLE / "make_events.py", "events.h5", "--events=3000"]
    subprocess.run(command, cwd=tmp_path, check=True)
    job = (
        "run",
        EXAMPLE / "job.yaml",
        "--set=outputs.out.products=[dimuons, trijet, extra, Lepton]",
    )
    weft(*job, "--backend=cpu", "--set=options.tuning=portable", "--set=outputs.out.file=plain.h5")
    weft(
        *job,
        "--backend",
        backend,
        "--batch=100",
        "--set=source.preload=true",
        "--validate",
        "sim" if backend == "cpu" else "cpu",
    )
    weft("compare", "plain.h5", "histograms.h5")
    assert all(sum(counts) > 100 for counts in histograms(tmp_path / "histograms.h5").values())


def best_trijet(pt, eta, phi, mass):
    p = np.array(
        [np.hypot(pt * np.cosh(eta), mass), pt * np.cos(phi), pt * np.sin(phi), pt * np.sinh(eta)]
    )
    found = []
    for i in range(len(pt) - 2):
        j, k = (i + 1 + side for side in np.triu_indices(len(pt) - i - 1, 1))
        e, *rest = p[:, [i]] + p[:, j] + p[:, k]
        off = abs(np.sqrt(e**2 - sum(part**2 for part in rest)) - 172.5)
        found.append((off.min(), [i, j[off.argmin()], k[off.argmin()]]))
    return min(found)[1]


def test_events_with_300_jets_fit_in_1_gib(weft, backend, tmp_path):
    random = np.random.default_rng(2)
    counts = random.integers(3, 7, 200)
    counts[[50, 51, 130]] = 300
    limits = {"pt": (15, 90), "eta": (-2, 2), "phi": (-3, 3), "mass": (1, 9)}
    jets = {name: random.uniform(*limit, counts.sum()) for name, limit in limits.items()}
    with h5py.File(tmp_path / "events.h5", "w") as file:
        file.update({"nJet": counts, **{f"Jet/{name}": jets[name] for name in jets}})
    (tmp_path / "job.yaml").write_text("""
        source: {type: hdf5, files: [events.h5], tables: {Jet: {path: /Jet, counts: /nJet}}}
        modules:
          top:
            type: select
            for: a, b, c in combinations(Jet, 3)
            order_by: abs((a + b + c).mass - 172.5)
            limit: 1
        outputs: {out: {type: hdf5, file: out.h5, products: [top]}}
        """)
    weft("run", "job.yaml", "--backend", backend, "--set=options.device_memory=1GiB")
    with h5py.File(tmp_path / "out.h5") as file:
        found = np.array([file[f"events/top/{name}/flattened_data"] for name in "abc"]).T
    events = zip(*(np.split(values, counts.cumsum()[:-1]) for values in jets.values()), strict=True)
    assert found.tolist() == [best_trijet(*event) for event in events]
