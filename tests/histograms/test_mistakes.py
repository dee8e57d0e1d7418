"""Axes that cannot be, and fills that do not suit their histogram."""

import pytest
from jobs import REGULAR


@pytest.mark.parametrize(
    ("axes", "message"),
    [
        ([], "axis 0: it cannot have 0 bins"),
        ([REGULAR, {"bins": [0, 0, 1]}], "axis 1: it cannot have 0 bins"),
        ([{"bins": [5, 1, 1]}], "its range must rise and be finite, but is from 1 to 1"),
        ([{"bins": [5, 0, "inf"]}], "its range must rise and be finite"),
        ([{"bins": [5, "nan", 1]}], "its range must rise and be finite"),
        ([{"edges": [0, 2, 2]}], "its edges must rise, but 2 is followed by 2"),
        ([{"edges": [0, "nan"]}], "its edges must rise"),
        ([{"categories": [3, 1, 3]}], "it has the category 3 twice"),
        ([{"categories": [2**31]}], "its category 2147483648 is beyond 32 bits"),
        ([{"bins": [1, 0, 1], "edges": [0, 1]}], "only one of a range, edges and categories"),
        ([{"bins": [65534, 0, 1]}] * 4, "it has over 1073741823 bins"),
    ],
)
def test_check_refuses_the_axes(job, weft, axes, message):
    job.give(a=[0])
    job.add("mine", *axes)
    job.save()
    refusal = weft("check", "job.yaml", status=2).stderr
    assert "module 'mine'" in refusal
    assert message in refusal


@pytest.mark.parametrize("where", ["cpu", "sim"])
@pytest.mark.parametrize("how", ["two_axes", "with_weight"])
def test_a_wrong_fill_fails_the_job(job, where, how):
    job.give(a=[0])
    job.add("mine", REGULAR, how=how)
    job.options["backend"] = where
    assert "its histogram 'bins', which takes 1 number and no weight" in job.run(status=1)
    assert not (job.folder / "out.h5").exists()


def test_counts_cannot_be_read_as_weights(job):
    job.give(a=[0])
    job.add("mine", REGULAR)
    job.modules["list"] = {"type": "test_sums", "histogram": "mine.bins"}
    assert "'mine.bins' cannot be its 'histogram'" in job.run(status=2)
