"""Conditions that change within a run, and masks of luminosity blocks."""

import json
import re

import pytest
from jobs import job, module, numbers

# Three runs of ten blocks of three events.
SOURCE = {"events": 90, "events_per_run": 30, "events_per_lumi": 3}
BLOCKS = [(1 + e // 30, 1 + e % 30 // 3) for e in range(90)]


def added(run, conditions, table, *arguments, source=SOURCE, **options):
    """A job that stores, for each event, the sum of the conditions that it was given."""
    modules = {
        "zero": module("test_step", times=0),
        "sum": module("test_calibrate", input="zero", table=table),
    }
    return run(job(source, modules, {"sum": "sum"}, conditions=conditions), *arguments, **options)


def loads(label, log):
    return [int(value) for value in re.findall(rf"^{label} loaded (\d+)", log, re.MULTILINE)]


RANGES = [
    module("test_conditions", first=7, lumis=["1:1", "1:4"]),
    module("test_conditions", first=8, lumis=["1:5", "2:2"]),
    module("test_conditions", first=9, lumis=["2:3", "2:10"]),
    module("test_conditions", first=10, runs=3),
]


def in_ranges(block):
    return 7 + sum(block >= first for first in [(1, 5), (2, 3), (3, 0)])


def in_period(block, lumis):
    return block[0] * 1000 + block[1] // lumis * lumis


@pytest.mark.parametrize("batch", [1, 7, 100])
def test_conditions_change_at_any_block(run, batch):
    result = added(run, {"beam": RANGES[::-1]}, "beam", batch=batch)
    assert result["sum"] == [in_ranges(block) for block in BLOCKS]


def test_a_provider_is_called_once_for_each_interval_that_it_chooses(run):
    result = added(run, {"beam": module("test_periodic", lumis=4)}, "beam")
    wanted = [in_period(block, 4) for block in BLOCKS]
    assert result["sum"] == wanted
    assert loads("beam", result.log) == sorted(set(wanted))


@pytest.mark.seeds
def test_derived_conditions_follow_theirs(run):
    conditions = {
        "both": module("test_derived", left="beam", right="alignment"),
        "beam": RANGES,
        "alignment": module("test_periodic", lumis=4),
    }
    result = added(run, conditions, "both")
    wanted = [in_ranges(block) * in_period(block, 4) for block in BLOCKS]
    assert result["sum"] == wanted
    assert loads("both", result.log) == list(dict.fromkeys(wanted))


def test_memory_does_not_grow_with_the_intervals(run):
    def peak(intervals):
        source = {"events": 1000, "events_per_lumi": 1000 // intervals}
        conditions = {"beam": module("test_periodic", rows=4096)}
        result = added(run, conditions, "beam", source=source, batch=1, slots=2)
        assert len(set(result["sum"])) == intervals
        return result.report["peak_host_bytes"] + result.report["peak_device_bytes"]

    assert peak(1000) < peak(10) + 8 * 4096 * 8


def test_a_block_that_nothing_covers_is_named(run):
    result = added(run, {"beam": [RANGES[0], *RANGES[2:]]}, "beam", status=1)
    assert "do not cover run 1, lumi 5" in result.log


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"lumis": ["1:4", "1:9"]}, "overlap"),
        ({"lumis": ["5:9", "5:4"]}, "is after the last"),
        ({"lumis": [5, 6]}, "RUN:LUMI"),
        ({"lumis": ["5:1", "5:4294967296"]}, "RUN:LUMI"),
        ({"lumis": ["5:1", "5:2"], "runs": 5}, "runs"),
    ],
)
def test_a_mistake_in_a_range_is_named(run, keys, cause):
    ranges = [RANGES[0], module("test_conditions", **keys)]
    assert cause in added(run, {"beam": ranges}, "beam", status=2).log


def masked(run, tmp_path, text, **options):
    (tmp_path / "golden.json").write_bytes(text.encode())
    good = {"good": module("lumi_mask", file="golden.json")}
    return run(job(SOURCE, good, {}, output={"require": "good"}), **options)


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_mask_passes_the_blocks_that_it_lists(run, tmp_path, saved):
    runs = {"3": [[9, 4294967295], [1, 6], [2, 3]], "1": [[2, 2], [5, 7]], "2": [], "8": [[1, 9]]}
    good = [any(a <= lumi <= b for a, b in runs[str(number)]) for number, lumi in BLOCKS]
    result = masked(run, tmp_path, saved(json.dumps(runs, indent=1)))
    assert result["event"] == [n for n in numbers(90) if good[n - 1]]


def test_an_empty_mask_passes_nothing(run, tmp_path):
    assert masked(run, tmp_path, "{}")["event"] == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "golden.json:1"),
        ('{"1": [[1, 2]],\n"1": [[4, 5]]}', "golden.json:2: duplicate"),
        ("[[1, 2]]", "it must look like"),
        ('{"run 1": []}', "'run 1' is no run number"),
        ('{"4294967296": []}', "is no run number"),
        ('{"1": 5}', "run 1 must have a list"),
        ('{"1": [1, 5]}', "range 1 of run 1"),
        ('{"1": [[1, 2], [5, 4]]}', "range 2 of run 1"),
        ('{"1": [[1, 2, 3]]}', "range 1 of run 1"),
    ],
)
def test_a_mistake_in_a_mask_is_named(run, tmp_path, text, cause):
    assert cause in masked(run, tmp_path, text, status=2).log
