"""The report and the summary of `weft run`, on each backend."""

import pytest
from jobs import ODD, read_json, write_job


def test_report_and_summary_count_the_job(weft, tmp_path, backend):
    write_job(tmp_path, ODD)
    flags = ["--threads", 2, "--slots", 3, "--batch", 7, "--max-events", 70]
    result = weft("run", "job.yaml", "--backend", backend, "--report", "r.json", *flags)
    report = read_json(tmp_path / "r.json")
    assert (report["status"], report["backend"]) == ("WEFT_OK", backend)
    assert [report[key] for key in ("threads", "slots", "batch")] == [2, 3, 7]
    assert [report[f"events_{key}"] for key in ("read", "written", "failed")] == [70, 70, 0]
    assert report["events_per_second"] == pytest.approx(70 / report["seconds"])
    assert (report["bytes_to_host"] > 0) == (backend != "cpu")
    times = report["modules"][ODD]
    assert times["calls"] == 10
    assert times["host_seconds"] > 0
    assert (times["device_seconds"] > 0) == (backend != "cpu")
    assert (times["download_seconds"] > 0) == (backend != "cpu")
    assert "70 read, 70 written, 0 rejected, 0 failed" in result.stderr
    assert ODD in result.stderr
    assert "\r" not in result.stderr
    assert result.stdout == ""


def test_the_summary_names_the_module_that_limits_the_job(weft, tmp_path, backend):
    modules = {
        "quick": {"type": "test_step"},
        "a": {"type": "test_step", "input": "quick", "delay": 50_000},
        "last": {"type": "test_step", "input": "a"},
    }
    # The copy of `a` waits on a stream of its own, and that wait is not the link's.
    outputs = {"out": {"type": "discard", "to_host": True, "products": ["a", "last"]}}
    write_job(tmp_path, modules=modules, outputs=outputs)
    flags = ["--backend", backend, "--threads", 1, "--slots", 1, "--report", "r.json"]
    assert "Limited by    module 'a'" in weft("run", "job.yaml", *flags).stderr
    assert read_json(tmp_path / "r.json")["limited_by"] == "module"
    times = read_json(tmp_path / "r.json")["modules"]["a"]
    assert 0 <= times["download_seconds"] <= times["device_seconds"] / 2
