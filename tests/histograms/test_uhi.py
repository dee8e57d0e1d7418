"""`hist` reads the stored histograms, and they equal boost-histogram's."""

import boost_histogram as bh
import h5py
import hist
import lh5
import numpy as np
import pytest
import uhi.io.hdf5
from jobs import CATEGORIES, EDGES, REGULAR

LARGE = {"bins": [500, -2, 3]}


def read(job, label):
    with h5py.File(job.folder / "out.h5") as file:
        return hist.Hist(uhi.io.hdf5.read(file[f"histograms/{label}"]))


def boost_axis(axis):
    if "categories" in axis:
        return bh.axis.IntCategory(axis["categories"])
    return bh.axis.Variable(axis["edges"]) if "edges" in axis else bh.axis.Regular(*axis["bins"])


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    "axes", [[REGULAR], [EDGES], [LARGE, EDGES], [REGULAR, EDGES, CATEGORIES, REGULAR]]
)
def test_equal_to_boost_histogram(job, axes, weighted):
    random = np.random.default_rng(3)
    a, b, d = random.normal(0.7, 1.2, (3, 3000))
    for column in (a, b, d):
        column[random.integers(3000, size=9)] = [np.nan, np.inf, -np.inf] * 3
    c = random.integers(-2, 4, 3000)
    weight = random.integers(-4000, 4000, 3000) / 1024  # which boost too sums exactly
    weight[:3] = [np.nan, np.inf, -np.inf]
    job.give(a=a, b=b, c=c, d=d, weight=weight)
    job.add("h", *axes, weighted=weighted)
    job.run()

    storage = bh.storage.Weight() if weighted else bh.storage.Int64()
    wanted = bh.Histogram(*map(boost_axis, axes), storage=storage)
    wanted.fill(*[a, b, c, d][: len(axes)], weight=weight if weighted else None)
    found = read(job, "h")
    assert found.storage_type == wanted.storage_type
    for ours, theirs in zip(found.axes, wanted.axes, strict=True):
        assert list(ours) == list(theirs)
        assert ours.traits == theirs.traits
    np.testing.assert_array_equal(found.values(flow=True), wanted.values(flow=True))
    np.testing.assert_array_equal(found.variances(flow=True), wanted.variances(flow=True))


def test_labels_and_units(job):
    job.give_random(10)
    job.add("h", REGULAR, EDGES)
    job.run()
    mass, eta = read(job, "h").axes
    assert (mass.label, mass.unit, eta.label) == ("mass", "GeV", "η")


def test_lh5_still_reads_the_rest(job):
    job.give_random(10)
    job.add("h", REGULAR, weighted=True)
    job.modules["list"] = {"type": "test_sums", "histogram": "h.bins"}
    job.run()
    assert list(lh5.read("job", str(job.folder / "out.h5")).keys()) == ["list_sums"]


def test_a_histogram_that_a_user_adds_is_left_alone(job, weft):
    job.give_random(10)
    job.add("h", REGULAR)
    job.run()
    with h5py.File(job.folder / "out.h5", "r+") as file:
        uhi.io.hdf5.write(file.create_group("histograms/mine"), hist.Hist.new.Bool().Double())
    assert "/histograms/h" in weft("inspect", "out.h5").stdout
