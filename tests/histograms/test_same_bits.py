"""Every bin is the exact sum, rounded once, however the job is run."""

import math
import sys

import h5py
import numpy as np
import pytest
from jobs import CATEGORIES, EDGES, REGULAR, expected

GREATEST, LEAST, INF = sys.float_info.max, 5e-324, math.inf


@pytest.fixture
def full(job):
    job.give_random(4000)
    job.add("counts", REGULAR)
    job.add("weights", REGULAR, weighted=True)
    job.add("counts4", REGULAR, EDGES, CATEGORIES, {"bins": [2, 0, 1]})
    job.add("weights3", EDGES, REGULAR, CATEGORIES, weighted=True)
    return job


@pytest.mark.parametrize(("batch", "threads"), [(1, 1), (7, 4), (100, 2)])
def test_any_batch_and_threads(full, batch, threads):
    full.options.update(batch=batch, threads=threads)
    full.run()
    full.assert_right()


def test_shards_merge_to_the_whole_with_its_summary(full, weft):
    full.modules["list"] = {"type": "test_sums", "histogram": "weights.bins"}
    full.run()
    for shard in range(3):
        full.run("--shard", f"{shard}/3")
    weft("merge", "merged.h5", *(f"out.{shard}-of-3.h5" for shard in (2, 0, 1)))
    full.assert_right("merged.h5")
    weft("compare", "out.h5", "merged.h5")
    with h5py.File(full.folder / "merged.h5") as file:
        sums, storage = file["job/list_sums"], file["histograms/weights/storage"]
        assert list(sums["weights"]) == list(storage["values"])
        assert list(sums["squares"]) == list(storage["variances"])


def test_weights_at_the_ends_of_a_double(job):
    bins = [
        [1e300, 1, -1e300],
        [GREATEST, GREATEST, -GREATEST],
        [GREATEST, GREATEST],
        [-GREATEST, -(2.0**970)],  # a tie, which rounds away to infinity
        [LEAST, LEAST, 2.0**-1022, 2.0**-1012],
        [-LEAST],
        [1, -1, -0.0],
        [1, 2.0**-53],  # a tie, which rounds down
        [1, 2.0**-53, LEAST],
        [1 + 2.0**-52, 2.0**-53],  # a tie, which rounds up
        [-1, LEAST],
        [INF, 1, INF],
        [-INF, 1],
        [INF, -INF],
        [math.nan, 1, INF],
    ]
    a = [index for index, weights in enumerate(bins) for _ in weights]
    job.give(len(a), a=a, weight=[weight for weights in bins for weight in weights])
    job.add("h", {"categories": list(range(len(bins)))}, weighted=True)
    job.options["batch"] = 1
    job.run()
    job.assert_right()


def test_many_weights_meet_in_one_bin(job):
    weight = np.random.default_rng(2).normal(size=30_000)
    job.give(a=np.zeros(len(weight)), weight=weight)
    job.add("h", {"bins": [1, -1, 1]}, weighted=True)
    job.options["batch"] = 50
    job.run()
    job.assert_right()


def test_the_formula_decides_on_the_edges(job):
    axes = [{"bins": bins} for bins in ([100, 0, 1], [49, -0.3, 1e5], [3, 0.1, 0.7])]
    axes.append({"edges": ["-inf", -1, 0, 0.1, "inf"]})
    on = np.concatenate(
        [np.linspace(low, high, n + 1) for n, low, high in (a["bins"] for a in axes[:3])]
    )
    job.give(a=[*on, *np.nextafter(on, INF), *np.nextafter(on, -INF), -1, -0.0, INF, -INF, 1e308])
    for index, axis in enumerate(axes):
        job.add(f"h{index}", axis)
    job.run()
    job.assert_right()


def test_a_value_between_categories_is_in_none(job):
    job.give(a=[2, 2.5, -0.5, -0.0, 1, math.nan, -1, -7])
    job.add("h", CATEGORIES)
    job.run()
    assert list(job.stored("h")["values"]) == [1, 1, 1, 5]


def test_histograms_that_are_declared_as_fields(job, weft):
    weft("generate", "data", "--events", 1)
    job.config["source"] = {"type": "raw_file", "files": ["data/raw.bin"]}
    job.config["conditions"] = {"cabling": {"type": "pixel_cabling", "file": "data/cablingMap.bin"}}
    job.modules["unpack"] = {"type": "pixel_unpack", "raw": "source.raw", "cabling": "cabling"}
    job.modules["plain"] = {"type": "test_adc", "digis": "unpack.digis"}
    job.modules["heavy"] = {**job.modules["plain"], "weighted": True}
    job.out["products"] = {"digis": "unpack.digis"}
    job.run()
    with h5py.File(job.folder / "out.h5") as file:
        assert set(file["histograms"]) == {
            f"{label}_{name}" for label in ("plain", "heavy") for name in ("counts", "weights")
        }
        adc, col = (file[f"events/digis/{name}/flattened_data"][:] for name in ("adc", "col"))
    points = {**dict.fromkeys("abcd", adc), "weight": 0.01 * col - 0.7}
    wanted = expected([{"bins": [100, 0, 256]}], points, weighted=True)
    np.testing.assert_equal(job.stored("heavy_weights"), wanted)
    counts = np.bincount(adc.astype(int) * 100 // 256 + 1, minlength=102)
    assert list(job.stored("plain_counts")["values"]) == list(counts)
