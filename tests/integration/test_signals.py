"""Signals, each sent while test_pause holds the job at a known point."""

import json
import signal
import subprocess
from contextlib import contextmanager

import pytest
from jobs import Result, histogram, job, module, numbers

POINTS = ["create", "begin_job", "batch", "end_job"]
EVENTS = 400


@pytest.fixture
def paused(build, backend, tmp_path):
    @contextmanager
    def start(point, **options):
        modules = {
            "step": module("test_step", times=3),
            "bins": module("test_histogram", input="step.values"),
            "pause": module("test_pause", until="go", event=21, **{"in": point}),
        }
        config = job(EVENTS, modules, {"step": "step.values"})
        config["options"] = {"backend": backend, "batch": 4, "slots": 3}
        (tmp_path / "job.yaml").write_text(json.dumps(config))
        command = [build / "bin/weft", "run", "job.yaml"]
        options |= {"cwd": tmp_path, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, **options) as process:
            try:
                assert any("paused" in line for line in process.stderr)
                yield process
            finally:
                process.kill()

    return start


OPTIONAL = [signal.SIGHUP, signal.SIGXCPU, signal.SIGUSR1, signal.SIGUSR2]


def inheriting(handler):
    return lambda: [signal.signal(number, handler) for number in [signal.SIGINT, *OPTIONAL]]


@pytest.mark.parametrize(
    ("point", "number"),
    [(point, number) for point in POINTS for number in (signal.SIGINT, signal.SIGTERM)]
    + [("batch", number) for number in OPTIONAL],
)
def test_signals_drain_the_job(paused, weft, tmp_path, point, number):
    with paused(point, preexec_fn=inheriting(signal.SIG_DFL)) as process:
        process.send_signal(number)
        assert any("stopping" in line for line in process.stderr)
        for later in {signal.SIGINT, *OPTIONAL} - {number} | {signal.SIGTERM}:
            process.send_signal(later)
        (tmp_path / "go").touch()
        result = Result(tmp_path, process.communicate(timeout=60)[1])
    assert process.returncode == 128 + number
    done = len(result.events.get("event", []))
    assert done in {"batch": range(24, EVENTS), "end_job": [EVENTS]}.get(point, [0])
    assert result.events.get("step", []) == [3 * n for n in numbers(done)]
    assert not result.finished or done == EVENTS

    weft("run", "job.yaml", "--resume")
    resumed = Result(tmp_path, "")
    assert resumed.finished
    assert resumed["step"] == [3 * n for n in numbers(EVENTS)]
    assert resumed.job["bins_counts"] == histogram(resumed["step"], 8)


@pytest.mark.parametrize("point", POINTS)
def test_a_second_interrupt_ends_the_job_at_once(paused, tmp_path, point):
    with paused(point, preexec_fn=inheriting(signal.SIG_IGN)) as process:
        process.send_signal(signal.SIGINT)
        assert any("stopping" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 128 + signal.SIGINT
    assert point == "end_job" or not (tmp_path / "out.h5").exists()


def test_ignored_signals_stay_ignored(paused, tmp_path):
    with paused("batch", preexec_fn=inheriting(signal.SIG_IGN)) as process:
        for number in OPTIONAL:
            process.send_signal(number)
        (tmp_path / "go").touch()
        assert Result(tmp_path, process.communicate(timeout=60)[1]).finished
    assert process.returncode == 0
