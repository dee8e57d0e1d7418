"""What an output stores, and `inspect`, `compare`, `merge` and `--validate` on histograms."""

import json
import shutil

import h5py
import numpy as np
import pytest
from jobs import CATEGORIES, EDGES, REGULAR

TWO = {"bins": [2, 0, 2], "label": "mass", "unit": "GeV"}


def test_with_no_products_only_results_and_failures_are_stored(job):
    job.config["source"] = {"type": "test_source", "events": 50}
    job.modules["fault"] = {"type": "test_fault", "input": "source.read", "events": [7]}
    job.modules["tally"] = {"type": "test_histogram", "input": "fault.values", "bins": 1}
    job.options["on_error"] = "skip"
    job.run()
    with h5py.File(job.folder / "out.h5") as file:
        assert list(file["job/tally_counts/value"]) == [49]
        assert [len(column) for column in file["events"].values()] == [0, 0, 0]
        assert list(file["failed/event"]) == [7]
        assert (file["committed"][()], file["commits/read"][-1]) == (0, 50)
        assert file.attrs["weft_format"] == 1
        assert "histograms" not in file


def test_empty_products_still_keep_the_ids(job):
    job.give_random(10)
    job.out["products"] = {}
    job.run()
    with h5py.File(job.folder / "out.h5") as file:
        assert len(file["events/event"]) == 100


def test_each_output_has_it_and_a_table_may_share_its_name(job, weft):
    job.give_random(100)
    job.add("mass", REGULAR)
    job.out["products"] = {"mass": "source.points"}
    job.config["outputs"]["named"] = {**job.out, "file": "named.h5", "products": {"m": "mass.bins"}}
    job.run()
    job.assert_right()
    np.testing.assert_equal(job.stored("m", "named.h5"), job.stored("mass"))
    assert json.loads(weft("inspect", "out.h5", "--json").stdout)["format"] == 2


def test_many_histograms_with_texts_of_many_lengths(job):
    """HDF5 lays each of them out in another way."""
    job.give_random(20)
    for n in range(1, 40):
        axes = [{**axis, "label": "x" * n} for axis in (CATEGORIES, TWO, EDGES)]
        job.add("h" * n, *axes[n % 3 :], weighted=n % 2 == 0)
    job.run()
    job.assert_right()


def test_inspect_draws_each_axis(job, weft):
    job.give(a=[0, 1, 1, 1, 1, 5], b=[2, 2, 2, 0, 0, 0], weight=[-3, 1, 1, 1, 1, np.nan])
    job.add("counts", TWO, CATEGORIES)
    job.add("weights", TWO, weighted=True)
    job.run()

    def drawn(label):
        lines = weft("inspect", "out.h5", "--histogram", label).stdout.splitlines()
        return [" ".join(line.split()) for line in lines if line]

    assert drawn("counts") == [
        "/histograms/counts: counts of counts.bins",
        "mass [GeV]: 2 bins from 0 to 2, summed over the other axes",
        "underflow 0 |",
        "[0, 1) 1 |" + "#" * 10,
        "[1, 2) 4 |" + "#" * 40,
        "overflow 1 |" + "#" * 10,
        "axis: 3 categories, summed over the other axes",
        "2 3 |" + "#" * 40,
        "-1 0 |",
        "0 3 |" + "#" * 40,
        "overflow 0 |",
    ]
    assert drawn("weights")[3:] == [
        "[0, 1) -3 +- 3 |" + "-" * 30,
        "[1, 2) 4 +- 2 |" + "#" * 40,
        "overflow nan +- nan |",
    ]
    found = json.loads(weft("inspect", "out.h5", "--histogram", "weights", "--json").stdout)
    assert found["axes"] == [{"label": "mass", "unit": "GeV", "bins": 2, "low": 0, "high": 2}]
    assert (found["values"], found["variances"]) == ([0, -3, 4, "nan"], [0, 9, 4, "nan"])
    assert "/histograms/weights: weights of weights.bins" in weft("inspect", "out.h5").stdout
    refused = weft("inspect", "out.h5", "--histogram", "count", status=2)
    assert "no histogram 'count'; did you mean 'counts'?" in refused.stderr


@pytest.mark.parametrize(
    ("a", "weight", "axis", "weighted", "difference"),
    [
        (5, 2, TWO, False, "histogram 'h', bin [1, 2): 1 against 0"),
        (1, 3, TWO, True, "bin [1, 2), sum of weights: 2 against 3"),
        (1, 2, {**TWO, "unit": "MeV"}, True, "axis 0 differs: the unit 'GeV' against 'MeV'"),
    ],
)
def test_compare_names_the_difference(job, weft, a, weight, axis, weighted, difference):
    job.give(a=[1], weight=[2])
    job.add("h", TWO, weighted=weighted)
    job.run()
    (job.folder / "out.h5").rename(job.folder / "first.h5")
    job.give(a=[a], weight=[weight])
    job.add("h", axis, weighted=weighted)
    job.run()
    result = weft("compare", "first.h5", "out.h5", status=1)
    assert difference in result.stdout + result.stderr


def test_several_devices(job):
    job.give_random(500)
    job.add("h", CATEGORIES, EDGES, weighted=True)
    job.options.update(backend="sim", sim={"devices": 3}, slots=6)
    assert "3 devices" in job.run()
    job.assert_right()


def test_validation(job):
    job.give_random(500)
    job.add("h", REGULAR, EDGES, weighted=True)
    assert "cpu and sim agree" in job.run("--validate", "sim")
    job.give(a=[1])
    job.add("h", TWO, how="twice_on_device")
    assert "bin [1, 2): 1 against 2" in job.run("--force", "--validate", "sim", status=1)


def set_attribute(path, name, value):
    return lambda group: group[path].attrs.modify(name, value)


def set_first(path, value):
    return lambda group: group[path].__setitem__(0, value)


def test_merging_refuses_other_axes_and_damage(job, weft):
    """The shards' settings are equal, as they are if a module computes its axes."""
    job.give_random(100)
    job.add("h", REGULAR, EDGES, CATEGORIES, weighted=True)
    for shard in range(2):
        job.run("--shard", f"{shard}/2")
    for change, message in [
        (set_attribute("ref_axes/axis_0", "upper", 3.0), "has other axes"),
        (set_attribute("ref_axes/axis_0/metadata", "unit", "MeV"), "the unit 'MeV' against 'GeV'"),
        (set_first("ref_axes/axis_1/edges", -2), "axis 1 differs: the edge -2 against -1"),
        (set_first("ref_axes/axis_2/categories", 9), "the category 9 against 2"),
        (set_attribute("ref_axes/axis_0", "bins", 8), "weft_exact: it cannot have"),
        (set_attribute("ref_axes/axis_0", "bins", 0), "axis 0: it cannot have 0 bins"),
        (set_first("storage/values", 5), "storage/values does not match weft_exact"),
        (lambda group: group.parent.pop("h"), "/histograms/h is missing"),
    ]:
        shutil.copy(job.folder / "out.1-of-2.h5", job.folder / "changed.h5")
        with h5py.File(job.folder / "changed.h5", "r+") as file:
            change(file["histograms/h"])
            del file["checksums"]
        assert message in weft("merge", "all.h5", "out.0-of-2.h5", "changed.h5", status=1).stderr
        assert not (job.folder / "all.h5").exists()


def test_counts_have_64_bits(job, weft):
    job.give(a=[1] * 100)
    job.add("h", TWO)
    for shard in range(2):
        job.run("--shard", f"{shard}/2")
    with h5py.File(job.folder / "out.0-of-2.h5", "r+") as file:
        file["histograms/h/storage/values"][2] = 2**60 - 1
        del file["checksums"]
    weft("merge", "all.h5", "out.0-of-2.h5", "out.1-of-2.h5")
    assert job.stored("h", "all.h5")["values"][2] == 2**60 + 49
