"""What only a device with memory of its own can show."""

import re

import pytest
from jobs import job, module, numbers
from test_errors import check_all_but, faulty

MIB = 2**20


@pytest.mark.seeds
def test_two_devices_give_what_one_does(run, backend):
    """On cuda this takes whatever GPUs there are. The digest passes through one pinned block."""
    one = run("everything.yaml", backend="sim", sim={"devices": 1}, batch=2)
    two = run("everything.yaml", sim={"devices": 2}, batch=2)
    assert backend == "cuda" or two.report["devices"] == 2
    assert (two.events, two.job, two.digest()) == (one.events, one.job, one.digest())


def trapping():
    config = faulty(40, how="trap", delay=2000)
    config["modules"]["culprit"]["events"] = [18]
    return config


def listed(ranges):
    found = re.findall(r"1:1:(\d+)(?:-(\d+))?", ranges)
    return [n for first, last in found for n in range(int(first), int(last or first) + 1)]


@pytest.mark.parametrize("on_error", ["stop", "skip"])
@pytest.mark.seeds
def test_a_trap_gives_one_message_and_a_way_to_find_the_module(run, on_error):
    result = run(trapping(), status=1, batch=4, on_error=on_error)
    assert len(re.findall("^weft:", result.log, re.MULTILINE)) == 1
    assert not re.search(r" -\d+\.\d+", result.log), "a negative time in the summary"
    counts = [result.report[f"events_{name}"] for name in ("written", "rejected", "failed")]
    assert result.report["events_read"] == sum(counts)
    assert (result.finished, result.failed, result.job) == (False, {}, {})
    assert result["after"] == [6 * n + 1 for n in numbers(16) if n % 5][: len(result["event"])]

    (in_flight,) = re.findall(r"--events[ =]'?([\d:,-]+)", result.log)
    assert "--diagnose" in result.log
    assert 18 in listed(in_flight)
    diagnosis = run(trapping(), "--diagnose", "--events", in_flight, status=1)
    assert re.search(r"culprit.*1:1:18\b|1:1:18\b.*culprit", diagnosis.log)
    assert diagnosis.events == {}


def test_a_trap_ends_a_job_whose_waits_are_brief(run):
    config = faulty(400, how="trap")
    config["modules"]["culprit"]["events"] = [300]
    result = run(config, status=1, batch=1, slots=2)
    (in_flight,) = re.findall(r"--events[ =]'?([\d:,-]+)", result.log)
    assert 300 in listed(in_flight)
    assert not result.finished


@pytest.mark.parametrize("budget", [3, 12, 40])
@pytest.mark.seeds
def test_a_small_budget_slows_the_job_and_loses_nothing(run, budget):
    """Four batches would take 64 MiB."""
    config = faulty(100, bytes="1MiB", delay=200)
    result = run(config, batch=16, device_memory=f"{budget}MiB")
    check_all_but(result, [], 100)
    assert MIB <= result.report["peak_device_bytes"] <= budget * MIB * result.report["devices"]


def hoarding():
    config = faulty(how="hoard")
    config["modules"]["culprit"]["events"] = [6]
    return config


def test_an_event_that_can_never_fit_follows_on_error(run):
    result = run(hoarding(), device_memory="8MiB", on_error="skip")
    check_all_but(result, [6])
    assert "memory" in result.failed[6]
    result = run(hoarding(), device_memory="8MiB", status=1)
    assert re.search(r"culprit.*1:1:6\b|1:1:6\b.*culprit", result.log)


def test_the_device_may_run_short_with_no_budget(run):
    result = run(hoarding(), sim={"memory": 8 * MIB}, on_error="skip")
    check_all_but(result, [6])


def test_conditions_count_towards_the_budget_and_make_way_for_the_next_run(run):
    rows = 2 * MIB // 8
    ranges = [module("test_conditions", first=r, rows=rows, runs=[r, r]) for r in (1, 2, 3)]
    modules = {"sum": module("test_calibrate", input="source.values", table="table")}
    source = {"events": 6, "events_per_run": 2}
    config = job(source, modules, {"sum": "sum.values"}, "test_source")
    config["conditions"] = {"table": ranges}
    result = run(config, device_memory="3MiB")
    totals = [sum(range(r, r + rows)) for r in (1, 1, 2, 2, 3, 3)]
    assert result["sum"] == [3 * n + total for n, total in enumerate(totals, 1)]
    for on_error in ("stop", "skip"):  # conditions that do not fit are no event's fault
        log = run(config, device_memory="1MiB", on_error=on_error, status=1).log
        assert "memory" in log
        assert "skipped" not in log


def test_no_event_is_lost_for_the_room_that_another_run_s_conditions_take(run):
    """The first table of run 2 fits only once the second table of run 1 is gone."""
    large = 2 * MIB // 8
    modules = {
        "half": module("test_calibrate", input="source.values", table="grows"),
        "sum": module("test_calibrate", input="half.values", table="shrinks"),
    }
    config = job({"events": 4, "events_per_run": 2}, modules, {"sum": "sum.values"}, "test_source")
    config["conditions"] = {
        name: [module("test_conditions", rows=n, runs=[r, r]) for r, n in enumerate(rows, 1)]
        for name, rows in {"grows": (1, large), "shrinks": (large, 1)}.items()
    }
    result = run(config, device_memory="3MiB", on_error="skip", slots=1)
    assert result["sum"] == [3 * n + 1 + sum(numbers(large)) for n in numbers(4)]


def test_validation_passes_where_backends_agree(run):
    result = run("everything.yaml", "--validate", "cpu")
    assert result.events == run("everything.yaml").events
    check_all_but(run(faulty(), "--validate", "cpu"), [])


def test_validation_catches_one_flipped_bit_where_it_arises(run):
    config = faulty(how="flip")
    config["modules"]["culprit"]["events"] = [11]
    log = run(config, "--validate", "cpu", status=1, on_error="skip").log
    (line,) = [line for line in log.splitlines() if "against" in line]
    assert all(words in line for words in ("culprit", "1:1:11", "'value', row 0: 32 against 33"))
    assert "'after'" not in line


@pytest.mark.parametrize(
    "arguments",
    [
        ["--max-events", 0],
        ["--events", "9:9:9"],
        ["--set", "modules.step.require=[none]"],
        ["--set", "modules.step.type=test_host_step"],
    ],
    ids=["no_events", "none_picked", "none_passed", "no_device_module"],
)
def test_validation_that_compares_nothing_fails(run, arguments):
    modules = {"step": module("test_step"), "none": module("prescale", every=1000)}
    config = job(20, modules, {"step": "step.values"})
    status = 2 if "modules.step.type=test_host_step" in arguments else 1
    result = run(config, "--validate", "cpu", *arguments, status=status)
    assert "validat" in result.log
