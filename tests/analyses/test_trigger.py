import h5py
import numpy as np
import pytest
from analyses import EXAMPLES, assert_table, generate, read_table, script, settings


@pytest.fixture(scope="module")
def data(build, backend, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    generate(build, folder, 20, 0.15)
    script("pairs/make_geometry.py", folder / "geometry.h5")
    return folder


@pytest.fixture(scope="module")
def geometry(data):
    with h5py.File(data / "geometry.h5") as file:
        return file["geometry"][:]


@pytest.fixture
def run(weft, backend, data, tmp_path):
    (tmp_path / "data").symlink_to(data)
    job = ("run", EXAMPLES / "pairs/pairs.yaml", "--backend", backend)
    return lambda *arguments, **options: weft(*job, *arguments, **options)


def hits_of(clusters, geometry):
    at = geometry[clusters["module"]]
    frames = dict(zip("xyz", at["frame"].transpose(1, 2, 0), strict=True))
    hits = {k: f[0] + clusters["x"] * f[1] + clusters["y"] * f[2] for k, f in frames.items()}
    return hits | {"r": np.sqrt(hits["x"] ** 2 + hits["y"] ** 2), "layer": at["layer"]}


def pairs_of(hits, inner, outer, max_dphi, max_z0):
    """Of one event."""
    layers = (np.flatnonzero(hits["layer"] == layer).astype("i4") for layer in (inner, outer))
    i, o = (grid.ravel() for grid in np.meshgrid(*layers, indexing="ij"))
    x, y, z, r = (hits[name] for name in "xyzr")
    z0 = (z[i] * r[o] - z[o] * r[i]) / (r[o] - r[i])
    dot, cross = x[i] * x[o] + y[i] * y[o], x[i] * y[o] - y[i] * x[o]
    good = (abs(cross) < np.float32(np.tan(max_dphi)) * dot) & (abs(z0) < max_z0)
    return i[good], o[good], z0[good]


def check(path, geometry, passed=lambda event: True, **cuts):
    """Holds the hits and pairs to those of the file's clusters. Returns the number of pairs."""
    rows, clusters = read_table(path, "clusters")
    hits = hits_of(clusters, geometry)
    assert_table(path, "hits", rows, **hits)
    cuts = {"inner": 1, "outer": 2, "max_dphi": 0.05, "max_z0": 12} | cuts
    events = []
    for event, end in enumerate(np.cumsum(rows)):
        own = slice(end - rows[event] if passed(event + 1) else end, end)
        events.append(pairs_of({key: values[own] for key, values in hits.items()}, **cuts))
    inner, outer, z0 = map(np.concatenate, zip(*events, strict=True))
    assert_table(
        path, "pairs", [len(event[0]) for event in events], inner=inner, outer=outer, z0=z0
    )
    return len(z0)


@pytest.mark.parametrize("batch", [1, 7, 64])
def test_hits_and_pairs_equal_numpy(run, geometry, tmp_path, batch):
    run("--batch", batch)
    assert check(tmp_path / "pairs.h5", geometry) > 1000


@pytest.mark.parametrize(
    ("cuts", "least", "most"),
    [
        ({"inner": 2, "outer": 4, "max_dphi": 1.5, "max_z0": 1000}, 100_000, np.inf),
        ({"max_dphi": 0}, 0, 0),
    ],
)
def test_the_table_fits_however_many_pairs_there_are(run, geometry, tmp_path, cuts, least, most):
    run(*settings(*(f"modules.pair.{key}={value}" for key, value in cuts.items())))
    assert least <= check(tmp_path / "pairs.h5", geometry, **cuts) <= most


def test_events_that_a_filter_rejects_have_no_pairs(run, geometry, tmp_path):
    run(*settings("modules.some={type: prescale, every: 3}", "modules.pair.require=[some]"))
    assert check(tmp_path / "pairs.h5", geometry, passed=lambda event: event % 3 == 0) > 0


def test_a_geometry_that_lacks_modules_is_refused(run, geometry, tmp_path):
    with h5py.File(tmp_path / "short.h5", "w") as file:
        file["geometry"] = geometry[:-1]
    result = run(*settings("conditions.geometry.file=short.h5"), status=1)
    assert "the geometry has 1855 rows" in result.stderr
