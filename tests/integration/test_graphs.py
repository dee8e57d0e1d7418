"""The configurations of this folder give the right values, however the job is cut up."""

import pytest
from jobs import digest, grown, histogram, hit_sums, hits, job, module, numbers

SHAPES = [
    {"batch": 1, "slots": 1, "threads": 1},
    {"batch": 7, "slots": 5, "threads": 4},
    {"batch": 64, "slots": 2, "threads": 2},
]
shapes = pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: f"batch{shape['batch']}")


def check_branches(result):
    assert result["event"] == numbers(50)
    assert result["p3"] == [2 * (10 * n + 2) + 1 for n in numbers(50)]
    assert result["p4"] == [grown(10 * n, 300) for n in numbers(50)]
    assert result["p5"] == [5 * n for n in numbers(50)]


@shapes
def test_a_module_that_nothing_needs_does_not_run(run, shape):
    result = run("branches.yaml", **shape)
    check_branches(result)
    assert "p6" not in result.report["test_counter"]
    assert result.count("p2", "calls") == -(-50 // shape["batch"])


def test_an_analyzer_makes_it_run(run):
    result = run("branches.yaml", "--set", "modules.six={type: test_digest, input: p6.values}")
    check_branches(result)
    assert result.digest() == digest(5 * n + 6 for n in numbers(50))


def test_host_and_device_implementations_agree(run):
    check_branches(run("branches.yaml", "--set", "modules.p1.backend=cpu"))
    check_branches(run("branches.yaml", "--set", "modules.p2.backend=cpu"))


def test_a_product_is_copied_once_for_all_its_readers(run, backend):
    result = run("branches.yaml", "--set", "modules.p1.backend=cpu", batch=10)
    assert result.count("p1", "uploads") == (0 if backend == "cpu" else 5)
    assert result.count("p1", "downloads") == 0
    assert result.count("p2", "uploads") == result.count("p2", "downloads") == 0
    assert (result.count("p3", "downloads") > 0) == (backend != "cpu")
    if backend == "cpu":
        assert result.report["bytes_to_device"] == result.report["bytes_to_host"] == 0


@shapes
def test_a_join_waits_for_all_branches(run, shape):
    result = run("fork_join.yaml", **shape)
    join = [(3 * n + 1) * 1000 + 6 * n for n in numbers(50)]
    assert result["join"] == join
    assert result["last"] == [100 * j + n + 7 for n, j in enumerate(join, 1)]


@shapes
def test_modules_on_different_backends_work_together(run, shape):
    result = run("mixed.yaml", **shape)
    by_hit = [hit_sums(hits(n, 3 * n % 7)) for n in numbers(50)]
    assert result["by_hit"] == by_hit
    assert result["again"] == [2 * (sum(sums) + 1) for sums in by_hit]


@shapes
def test_every_kind_of_module_and_product(run, shape):
    result = run("everything.yaml", **shape)
    planned = [n + (1000 if n <= 25 else 4001) + 100 for n in numbers(60)]
    spawned = [value + 7 for value in planned]
    assert result["run"] == [1] * 25 + [2] * 25 + [3] * 10
    assert result["lumi"] == [1 + i % 25 // 10 for i in range(60)]
    assert result["spawned"] == spawned
    assert result["hits"] == [hits(n, value % 6) for n, value in enumerate(spawned, 1)]
    assert result["host_hits"] == result["hits"]
    counts = histogram(spawned, 7)
    assert result.job == {"bins_counts": counts, "host_bins_counts": counts, "all_total": [60]}
    assert result.digest() == digest(planned)
    workspaces = result.log.count("made a workspace")
    assert 1 <= workspaces <= shape["slots"] * result.report["devices"]


def test_a_service_sees_all_that_begins_end(run):
    counts = run("everything.yaml", batch=10).report["test_counter"]
    assert counts.pop("batches") == {"begun": 7, "ended": 7}
    assert {label: seen["unended"] for label, seen in counts.items()} == dict.fromkeys(counts, 0)
    assert counts["number"]["calls"] == 7
    assert counts["hits"]["calls"] == 14


def test_a_job_with_no_events_has_empty_tables_and_zero_results(run):
    result = run("everything.yaml", "--set", "source.events=0")
    assert result.finished
    assert result["event"] == result["spawned"] == result["hits"] == []
    assert result.job["bins_counts"] == [0] * 7
    assert result.job["all_total"] == [0]


@pytest.mark.parametrize("source", ["empty", "test_source"])
def test_max_events_and_events_pick_from_any_source(run, source):
    modules = {"a": module("test_step", times=2)}
    config = job({"events": 30, "events_per_run": 10}, modules, {"a": "a.values"}, source)
    assert run(config, "--max-events", 12)["a"] == [2 * n for n in numbers(12)]
    assert run(config, "--max-events", 0)["a"] == []
    picked = run(config, "--events", "3:1:22,1:1:3-5,1:1:9,2:1:4")
    assert (picked["run"], picked["a"]) == ([1, 1, 1, 1, 3], [6, 8, 10, 18, 44])


def test_picked_events_keep_their_own_rows_of_the_source(run):
    config = job(30, {}, {"read": "source.read", "made": "source.values"}, "test_source")
    result = run(config, "--events", "1:1:2,1:1:6-9,1:1:30")
    assert result["read"] == result["event"] == [2, 6, 7, 8, 9, 30]
    assert result["made"] == [3 * n for n in result["event"]]
