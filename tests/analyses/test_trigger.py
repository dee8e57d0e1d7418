from collections import Counter

import h5py
import numpy as np
import pytest
from analyses import EXAMPLES, generate, script, settings

JOB = EXAMPLES / "trigger/trigger.yaml"
LUMIS, EVENTS_PER_LUMI, MONSTER = 4, 15, 23
HELIX = ["d0", "phi", "q_over_pt", "z0", "cot_theta"]
EVERY_EVENT = settings("paths.minimum_bias.prescale=1")


@pytest.fixture(scope="module")
def data(build, backend, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    generate(build, folder, 1, 0)
    sample = ["--lumis", LUMIS, "--events", EVENTS_PER_LUMI, "--monster", MONSTER]
    script("trigger/simulate.py", folder, *sample, "--seed", 1)
    return folder


@pytest.fixture
def run(weft, backend, data, tmp_path):
    (tmp_path / "data").symlink_to(data)
    job = ("run", JOB, "--backend", backend, "--force")
    return lambda *arguments, **options: weft(*job, *arguments, **options)


def read_events(path, name):
    """For each event's number, the columns of a table."""

    def values(column):
        inner = column["flattened_data"]
        if isinstance(inner, h5py.Dataset):
            return inner[:]
        flat = values(inner)
        return flat.reshape(len(inner["cumulative_length"]), -1, *flat.shape[1:])

    with h5py.File(path) as file:
        table = {
            key: np.split(values(column), column["cumulative_length"][:-1])
            for key, column in file["events"][name].items()
        }
        numbers = file["events/event"][:].tolist()
    return {n: {key: rows[i] for key, rows in table.items()} for i, n in enumerate(numbers)}


def read_bits(path):
    """For each path, the numbers of the events that it passed."""
    with h5py.File(path) as file:
        numbers = file["events/event"][:]
        return {key: set(numbers[bit[:] != 0].tolist()) for key, bit in file["events/bits"].items()}


def read_blocks(label, *paths):
    """A histogram's bins for each luminosity block, summed over rows and files."""
    blocks = {}
    for path in paths:
        with h5py.File(path) as file:
            rows = file["lumis"][label]
            for lumi, values in zip(rows["lumi"][:].tolist(), rows["values"][:], strict=True):
                blocks[lumi] = blocks.get(lumi, 0) + values
    return blocks


def compare_with_truth(path, data):
    """Returns the efficiency above 1 GeV, the share of fakes, and a row of pulls per track.

    A track has found a particle if its links lead to a cluster at each of the particle's four hits.
    """
    clusters, hits, tracks = (read_events(path, name) for name in ("clusters", "hits", "tracks"))
    with h5py.File(data / "truth.h5") as file:
        truth = file["particles"][:]
    found, fake, residuals, covariances = [], [], [], []
    for event, fitted in tracks.items():
        particles = truth[(truth["event"] == event) & (truth["module"] >= 0).all(axis=1)]
        own = {key: c[hits[event]["cluster"][fitted["hits"]]] for key, c in clusters[event].items()}
        t, p = np.nonzero((own["module"][:, None] == particles["module"]).all(axis=2))
        distance = np.stack([own["x"], own["y"]], axis=2)[t] - particles["place"][p]
        near = (abs(distance) < 1).all(axis=(1, 2))
        t, p = t[near], p[near]
        found.append(np.isin(np.flatnonzero(abs(particles["q_over_pt"]) < 1), p))
        fake.append(~np.isin(np.arange(len(fitted["pt"])), t))
        residuals.append(np.column_stack([fitted[k][t] - particles[k][p] for k in HELIX]))
        covariances.append(fitted["covariance"][t].astype("f8"))
    residuals, covariances = np.concatenate(residuals), np.concatenate(covariances)
    residuals[:, 1] = (residuals[:, 1] + np.pi) % (2 * np.pi) - np.pi
    pulls = residuals / np.sqrt(np.diagonal(covariances, axis1=1, axis2=2))
    # Five more, which have a width of 1 only if the correlations are right too.
    whitened = np.linalg.solve(np.linalg.cholesky(covariances), residuals[..., None])[..., 0]
    return np.concatenate(found).mean(), np.concatenate(fake).mean(), np.hstack([pulls, whitened])


def test_tracks_are_those_of_the_particles(run, data, tmp_path):
    run(*EVERY_EVENT)
    efficiency, fakes, pulls = compare_with_truth(tmp_path / "physics.h5", data)
    assert len(pulls) > 10_000
    assert efficiency >= 0.95
    assert fakes < 0.02
    np.testing.assert_allclose(pulls.std(axis=0), 1, atol=0.1)
    np.testing.assert_allclose(pulls.mean(axis=0), 0, atol=0.05)


def test_the_geometry_of_another_block_shifts_the_tracks(run, data, tmp_path):
    run(*EVERY_EVENT, *settings("conditions.geometry.1.path=/before"))
    _, _, pulls = compare_with_truth(tmp_path / "physics.h5", data)
    assert pulls[:, HELIX.index("z0")].mean() < -1


def test_the_bits_do_not_depend_on_backend_or_batch(run, weft, tmp_path):
    weft("run", JOB, "--backend", "cpu", "--batch", 1)
    (tmp_path / "physics.h5").rename(tmp_path / "cpu.h5")
    run("--batch", 7)
    weft("compare", "cpu.h5", "physics.h5")


def test_validation_is_silent(run, backend):
    lines = run("--validate", "sim" if backend == "cpu" else "cpu").stderr.splitlines()
    for label in ("hits", "doublets", "quadruplets", "fit"):
        assert any(f" {label}@validate" in line and line.endswith("agree") for line in lines)
    assert all("above its cap" in line for line in lines if "warning" in line)


def test_the_menu_keeps_the_events_that_its_cuts_describe(run, tmp_path):
    physics = tmp_path / "physics.h5"
    run(*EVERY_EVENT)
    clusters, tracks = read_events(physics, "clusters"), read_events(physics, "tracks")
    run()
    bits = read_bits(physics)
    assert bits["high_pt"] == {n for n in tracks if (tracks[n]["pt"] > 30).any()}
    assert bits["high_multiplicity"] == {
        n for n in tracks if len(clusters[n]["x"]) >= 2400 and (tracks[n]["pt"] > 1).sum() >= 120
    }
    assert all(0 < len(events) < len(tracks) / 2 for events in bits.values())
    assert read_events(physics, "tracks").keys() == set.union(*bits.values())


def test_blocks_add_up(run, tmp_path):
    run(*EVERY_EVENT)
    z0 = read_events(tmp_path / "physics.h5", "tracks")
    expected = {lumi: Counter() for lumi in range(1, LUMIS + 1)}
    for event, tracks in z0.items():
        bins = np.digitize(tracks["z0"], np.linspace(-15, 15, 61))
        expected[(event - 1) // EVENTS_PER_LUMI + 1].update(bins.tolist())
    expected = {lumi: [counts[b] for b in range(62)] for lumi, counts in expected.items()}
    np.testing.assert_equal(read_blocks("z0", tmp_path / "physics.h5"), expected)

    for shard in range(3):  # their ends lie inside blocks
        run(*EVERY_EVENT, "--shard", f"{shard}/3")
    shards = sorted(tmp_path.glob("physics.*-of-3.h5"))
    assert sum(len(read_blocks("z0", shard)) for shard in shards) > LUMIS
    np.testing.assert_equal(read_blocks("z0", *shards), expected)


def test_the_monster_fails_by_its_cap_and_can_be_run_again(run, data, tmp_path):
    run(*EVERY_EVENT)
    others = set(range(1, LUMIS * EVENTS_PER_LUMI + 1)) - {MONSTER}
    assert read_events(tmp_path / "physics.h5", "tracks").keys() == others
    with h5py.File(tmp_path / "errors.h5") as file:
        assert file["events/event"][:].tolist() == [MONSTER]
        (cause,) = file["failed/cause"][:]
        assert b"'doublets'" in cause and b"cap of 100000" in cause

    (tmp_path / "errors.h5").rename(tmp_path / "monsters.h5")
    again = settings("source={type: hdf5, files: [monsters.h5]}", "modules.doublets.cap=2_000_000")
    run(*EVERY_EVENT, *again)
    assert read_events(tmp_path / "physics.h5", "tracks").keys() == {MONSTER}
    efficiency, _, _ = compare_with_truth(tmp_path / "physics.h5", data)
    assert efficiency > 0.8  # more of its clusters merge


def test_a_geometry_that_lacks_modules_is_refused(run, data, tmp_path):
    with h5py.File(data / "geometry.h5") as whole, h5py.File(tmp_path / "short.h5", "w") as short:
        short["before"] = whole["before"][:-1]
    result = run(*settings("conditions.geometry.0.file=short.h5"), status=1)
    assert "the geometry has 1855 rows" in result.stderr
