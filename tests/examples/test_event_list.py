"""An output in a plugin shards and resumes, on the installed headers alone."""

import json
import signal
import subprocess
import time

import pytest
from outside import build_against_installed

EVENTS = 600
JOB = """
plugins: [build/libevent_list.so, {modules}]
options: {{backend: cpu, batch: 10, threads: 1}}
source: {{type: empty, events: {events}, events_per_lumi: 250}}
modules:
  slow: {{type: test_step, delay: 20000}}
  third: {{type: prescale, every: 3}}
outputs:
  list: {{type: event_list, file: {name}, commit_every: 25, require: third}}
  rest: {{type: discard, products: slow.values}}
"""
WHOLE = [f"1:{(number - 1) // 250 + 1}:{number}" for number in range(3, EVENTS + 1, 3)]


@pytest.fixture(scope="module")
def project(build, tmp_path_factory):
    return build_against_installed("event_list", build, tmp_path_factory.mktemp("outside"))


def write_job(project, build, name):
    text = JOB.format(modules=build / "lib/libweft_testmodules.so", events=EVENTS, name=name)
    (project.folder / f"{name}.yaml").write_text(text)
    return f"{name}.yaml"


def stop_after_a_commit(project, build, arguments, commit, how):
    with subprocess.Popen([build / "bin/weft", *arguments], cwd=project.folder) as job:
        while not (project.folder / commit).exists():
            assert job.poll() is None
            time.sleep(0.002)
        job.send_signal(how)
    assert job.returncode != 0


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL], ids=lambda how: how.name)
def test_shards_that_are_stopped_resume_and_add_up(project, build, how):
    job, listed = write_job(project, build, how.name), []
    for shard in range(2):
        arguments = ["run", job, "--shard", f"{shard}/2"]
        path = project.folder / f"{how.name}.{shard}-of-2"
        stop_after_a_commit(project, build, arguments, f"{path.name}.commit", how)
        with path.open("a") as file:
            file.write("1:1:99")  # as if the kill had come in the middle of a line
        project.weft(*arguments, "--resume", "--report", "report.json")
        assert 0 < json.loads((project.folder / "report.json").read_text())["events_read"] < 300
        listed += path.read_text().split()
    assert listed == WHOLE


def test_a_list_is_neither_replaced_nor_resumed_by_another_job(project, build):
    run = ["run", write_job(project, build, "kept"), "--set=modules.slow.delay=0"]
    project.weft(*run)
    project.weft(*run, "--resume")
    for more, cause in [
        ([], "exists"),
        (["--resume", "--set=modules.third.every=4"], "another job"),
    ]:
        refused = subprocess.run(
            [build / "bin/weft", *run, *more],
            cwd=project.folder,
            capture_output=True,
            text=True,
            check=False,
        )
        assert refused.returncode != 0
        assert cause in refused.stderr
    assert (project.folder / "kept").read_text().split() == WHOLE
