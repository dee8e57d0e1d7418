"""The built-in services, on a backend with devices."""

import json
import os
from collections import Counter, defaultdict

import pytest

MIB = 1 << 20
ODD = 'a "b" \\ é'


@pytest.fixture
def run(weft, tmp_path, backend):
    """Runs ten batches with one service, and gives the report and the messages."""

    def run(service, *flags, status=0, module=None, **options):
        job = {
            "plugins": ["weft_testmodules"],
            "options": {"backend": backend, "batch": 10, "threads": 2, "slots": 2},
            "source": {"type": "empty", "events": 100},
            "modules": {
                "host": {"type": "test_host_step"},
                ODD: {"input": "host"} | (module or {"type": "test_step"}),
            },
            "outputs": {"out": {"type": "discard", "to_host": True, "products": [ODD]}},
            "services": {"service": service},
        }
        (tmp_path / "job.yaml").write_text(json.dumps(job))
        result = weft("run", "job.yaml", "--report", "r.json", *flags, status=status, **options)
        return json.loads((tmp_path / "r.json").read_text("utf-8")), result.stderr

    return run


def test_device_setup_sets_limits_and_preallocates(run, backend):
    setup = {"type": "device_setup", "devices": 0, "stack": "4KiB", "heap": "32MiB"}
    blocks = {"device_blocks": 3, "device_block_size": "2MiB", "pinned_blocks": 2}
    report, messages = run(setup | blocks)
    device = report["device_setup"][f"{backend}0"]
    assert (device["stack"], device["heap"]) == (4096, 32 * MIB)
    assert device["preallocated_bytes"] >= 6 * MIB
    assert report["device_setup"]["pinned"]["preallocated_bytes"] >= 32 * MIB
    assert report["peak_device_bytes"] >= 6 * MIB
    assert f"service: {backend}0 is " in messages
    assert "warning" not in messages


def test_a_refused_limit_is_a_warning(run, backend):
    report, messages = run({"type": "device_setup", "stack": "1GiB"})
    refused = report["device_setup"][f"{backend}0"]["stack"] < 1 << 30
    assert refused == (backend == "cuda")
    assert ("refused a stack" in messages) == refused


def test_device_setup_chooses_devices(run):
    flags = ["--backend", "sim", "--set", "options.sim.devices=4"]
    report, _ = run({"type": "device_setup", "devices": [3, 1]}, *flags)
    assert report["devices"] == 2
    assert list(report["device_setup"]) == ["sim3", "sim1", "pinned"]


@pytest.mark.parametrize(
    ("devices", "message"), [([63], "63"), ([0, 0], "twice"), ([0.5], "whole"), ([], "none")]
)
def test_wrong_devices_are_refused(run, devices, message):
    assert message in run({"type": "device_setup", "devices": devices}, status=2)[1]


def test_device_setup_works_without_a_gpu(run):
    no_gpu = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    report, _ = run({"type": "device_setup", "stack": "4KiB"}, "--backend", "auto", env=no_gpu)
    assert report["backend"] == "cpu"
    assert "cpu0" in report["device_setup"]


def test_preallocation_stays_within_the_budget(run):
    setup = {"type": "device_setup", "device_blocks": 4}
    _, messages = run(setup, "--set", "options.device_memory=20MiB", status=1)
    assert "cannot preallocate 4 blocks" in messages


def test_the_memory_monitor_finds_the_module_that_takes_the_memory(run, backend):
    greedy = {"type": "test_fault", "bytes": "1MiB"}
    report, messages = run({"type": "memory_monitor"}, "--slots", 1, module=greedy)
    modules, device = report[f"memory_{backend}0"], report["memory"][f"{backend}0"]
    assert 10 * MIB <= modules[ODD]["peak_bytes"] < 11 * MIB
    assert modules[ODD]["live_bytes"] == 0
    assert modules["host"]["peak_bytes"] < MIB
    assert device["peak_bytes"] >= device["cached_bytes"] >= 10 * MIB
    assert device["misses"] < device["allocations"] / 2
    assert "MiB live" in messages


def test_timing_scales_its_sample_to_all_batches(run):
    slow = {"type": "test_step", "delay": 5000}
    report, _ = run({"type": "timing", "interval": 3600}, "--slots", 1, module=slow)
    assert report["timing"]["device"]["events_timed"] == 20
    assert report["modules"][ODD]["device_seconds"] >= 10 * 0.005 * 0.9
    assert report["modules"]["host"]["upload_seconds"] > 0


def slices(path):
    """Each track's slices, by the names of its group and itself. They must nest."""
    names, tracks, begun, latest = {}, defaultdict(list), defaultdict(list), defaultdict(float)
    for event in json.loads(path.read_text("utf-8"))["traceEvents"]:
        key = event["pid"], event.get("tid")
        if event["ph"] == "M":
            names[key] = event["args"]["name"]
            continue
        assert event["ts"] > latest[key]
        latest[key] = event["ts"]
        if event["ph"] == "B":
            begun[key].append(event)
        else:
            tracks[names[key[0], None], names[key]].append(begun[key].pop() | {"end": event["ts"]})
    assert not any(begun.values())
    return tracks


def test_the_trace_has_tracks_for_threads_slots_and_streams(run, tmp_path, backend):
    run({"type": "trace", "file": "t.json"}, module={"type": "test_step", "delay": 2000})
    groups = defaultdict(list)
    for (group, _), found in slices(tmp_path / "t.json").items():
        groups[group] += found
    assert set(groups) == {"host", "batches", f"{backend}0"}
    assert Counter(s["name"] for s in groups["host"])[ODD] == 10
    batches = {s["args"]["batch"]: s for s in groups["batches"]}
    assert sorted(batches) == list(range(10))
    on_device = groups[f"{backend}0"]
    assert {s["name"] for s in on_device} >= {ODD, "upload host", f"download {ODD}"}
    for number in batches:
        kernels = [s for s in on_device if (s["name"], s["args"]["batch"]) == (ODD, number)]
        assert sum(s["end"] - s["ts"] for s in kernels) >= 2000 * 0.9


def test_a_full_trace_is_still_whole(run, tmp_path):
    _, messages = run({"type": "trace", "file": "t.json", "max_size": "2kB"})
    assert "only the start of the job" in messages
    assert (tmp_path / "t.json").stat().st_size < 4000
    assert slices(tmp_path / "t.json")
