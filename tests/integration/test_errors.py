"""Events that fail, modules that misbehave, and memory that runs short."""

import re

import pytest
from jobs import digest, histogram, job, module, numbers


def faulty(events=20, **keys):
    modules = {
        "culprit": module("test_fault", input="source.values", **keys),
        "after": module("test_fetch", input="culprit.values"),
        "fifth": module("prescale", every=5),
        "bins": module("test_histogram", input="after.values"),
        "digest": module("test_digest", input="source.read"),
    }
    products = {"after": "after.values", "read": "source.read"}
    return job(events, modules, products, "test_source", {"veto": ["fifth"]})


def failing_on(guilty, how):
    config = faulty(how="fail_batch" if how == "fail_batch" else "fail_event", delay=500)
    if how.startswith("fail"):
        config["modules"]["culprit"]["events"] = guilty
    else:
        keys = {"input": "source.values", "fail": guilty, "spawn": how == "spawned"}
        config["modules"]["culprit"] = module("test_outside", **keys)
    return config


def check_all_but(result, lost, events=20, added=0):
    survivors = [n for n in numbers(events) if n not in lost]
    written = [n for n in survivors if n % 5]
    assert result.finished
    assert result["event"] == result["read"] == written
    assert result["after"] == [2 * (3 * n + added) + 1 for n in written]
    assert list(result.failed) == lost
    assert result.job["bins_counts"] == histogram([2 * (3 * n + added) + 1 for n in survivors], 8)
    assert result.digest() == digest(survivors)
    counts = {
        "read": events,
        "written": len(written),
        "rejected": len(survivors) - len(written),
        "failed": len(lost),
    }
    assert {name: result.report[f"events_{name}"] for name in counts} == counts
    assert {name: result.totals[name] for name in counts} == counts


ways = pytest.mark.parametrize("how", ["fail_event", "fail_batch", "outside", "spawned"])


@ways
@pytest.mark.seeds
def test_stop_names_the_module_and_the_first_event_that_failed(run, how):
    result = run(failing_on([3, 7], how), status=1, batch=4)
    assert re.search(r"culprit.*1:1:3\b|1:1:3\b.*culprit", result.log)
    assert ("a planted fault" if how.startswith("fail") else "outside work failed") in result.log
    assert not result.finished
    assert result["event"] == [1, 2]


@ways
@pytest.mark.parametrize("batch", [1, 8])
@pytest.mark.seeds
def test_skip_loses_only_the_events_that_failed(run, how, batch):
    result = run(failing_on([3, 7], how), on_error="skip", batch=batch)
    check_all_but(result, [3, 7], added=0 if how.startswith("fail") else 7)
    assert all("culprit" in cause for cause in result.failed.values())


@pytest.mark.parametrize("how", ["fail_event", "fail_batch"])
def test_skip_gets_through_a_job_in_which_all_events_fail(run, how):
    check_all_but(run(failing_on(numbers(20), how), on_error="skip"), numbers(20))


@pytest.mark.parametrize("batch", [1, 8])
def test_skip_lists_once_an_event_that_fails_in_two_branches(run, batch):
    config = failing_on([3, 7], "outside")
    config["modules"]["culprit"]["delay"] = 2000
    config["modules"]["also"] = module(
        "test_fault", input="source.values", events=[3, 4], backend="cpu"
    )
    config["outputs"]["out"]["products"]["also"] = "also.values"
    check_all_but(run(config, on_error="skip", batch=batch), [3, 4, 7], added=7)


def test_a_broken_input_fails_the_job_after_what_came_before(run):
    config = faulty()
    config["source"]["breaks_at"] = 13
    result = run(config, status=1, on_error="skip")
    assert "the input breaks off at number 13" in result.log
    assert not result.finished
    assert result["event"] == [n for n in numbers(12) if n % 5]


def test_a_run_with_no_conditions_stops_the_job_even_if_it_skips(run):
    arguments = ["--set", "conditions.table.1.runs=[2, 2]"]
    result = run("everything.yaml", *arguments, status=1, on_error="skip")
    assert re.search(r"'table'.*run 3|run 3.*'table'", result.log)
    assert (result.finished, result.failed) == (False, {})


@pytest.mark.parametrize(
    ("how", "words"),
    [
        ("never_put", "'values'"),
        ("put_twice", "twice"),
        ("get_output", "'values'"),
        ("put_input", "'input'"),
        ("wrong_rows", "one row per event"),
        ("get_unset", "port"),
        ("accumulate", "accumulator"),
        ("get_early", "batch"),
    ],
)
def test_misuse_names_the_module_and_is_never_skipped(run, how, words):
    modules = {"culprit": module("test_misuse", input="source.values", how=how)}
    config = job(20, modules, {"values": "culprit.values"}, "test_source")
    result = run(config, status=1, on_error="skip")
    assert re.search(f"'culprit'.*{words}", result.log)
    assert (result.finished, result.failed) == (False, {})


@pytest.mark.parametrize("how", ["hang", "hang_kernel"])
def test_the_watchdog_names_what_never_returns_and_ends_the_job(run, how):
    config = faulty(how=how)
    config["modules"]["culprit"]["events"] = [9]
    result = run(config, status=1, timeout=1, batch=4, slots=1)
    assert re.search("1:1:9 to 1:1:12.*'culprit'", result.log)
    assert not result.finished
    assert result["event"] == [n for n in numbers(8) if n % 5]


def test_the_watchdog_times_each_call_and_not_the_job(run):
    check_all_but(run(faulty(delay=60000), timeout=1, batch=1, slots=1), [])
