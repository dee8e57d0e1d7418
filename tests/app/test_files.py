"""No file of a job replaces another, and a job that is refused touches nothing."""

import os
import shutil
import subprocess

import pytest
from jobs import read_json, write_job

STORED = {"out": {"type": "hdf5", "file": "out.h5", "products": ["a.values"]}}
BOTH = ["--report", "r.json", "--trace", "t.json"]


def contents(folder):
    return {path: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def writing(kind, name):
    keys = {"output": "outputs.out.file", "service": "services.t.file"}
    if kind not in keys:
        return [f"--{kind}", name]
    return ["--set", f"{keys[kind]}={name}"] + ["--set", "services.t.type=trace"] * (
        kind == "service"
    )


@pytest.fixture
def refuse(weft, tmp_path):
    def run(*arguments, status=2):
        before = contents(tmp_path)
        said = weft("run", "job.yaml", *arguments, status=status).stderr
        assert contents(tmp_path) == before
        return said

    return run


@pytest.mark.parametrize("kind", ["report", "trace", "service", "output"])
@pytest.mark.parametrize("name", ["job.yaml", "./soft", "hard", "input.json"])
def test_nothing_replaces_what_the_job_reads(refuse, tmp_path, kind, name):
    (tmp_path / "input.json").write_text("{}")
    write_job(tmp_path, outputs=STORED, source={"type": "raw_file", "files": "input.json"})
    (tmp_path / "soft").symlink_to("job.yaml")
    os.link(tmp_path / "job.yaml", tmp_path / "hard")
    assert "is also an input" in refuse("--force", *writing(kind, name))


def test_no_output_replaces_a_plugin(refuse, build, tmp_path):
    shutil.copy(build / "lib/libweft_testmodules.so", tmp_path / "p.so")
    write_job(tmp_path, outputs=STORED, plugins=["./p.so"])
    assert "a plugin" in refuse("--force", *writing("output", "p.so"))


@pytest.mark.parametrize(
    "flags",
    [
        "--report x --trace ./x",
        "--report here/x --trace link",
        "--report out.h5",
        "--report here/out.h5.part",
        "--trace out.h5.lock",
        "--trace out.1-of-2.h5 --shard 1/2",
    ],
)
def test_no_two_write_one_file(refuse, tmp_path, flags):
    write_job(tmp_path, outputs=STORED)
    (tmp_path / "here").symlink_to(".")
    (tmp_path / "link").symlink_to("x")
    assert "is also written by" in refuse(*flags.split())


def test_any_number_may_write_to_a_device(weft, tmp_path):
    write_job(tmp_path)
    weft("run", "job.yaml", "--report", "/dev/null", "--trace", "/dev/null")


def test_a_mistaken_job_is_not_replaced_by_its_report(refuse, tmp_path):
    write_job(tmp_path)
    assert "left as it is" in refuse("--threads", "0", "--report", "job.yaml")


def test_a_refused_job_leaves_the_files_of_a_finished_one(weft, refuse, tmp_path):
    write_job(tmp_path, outputs=STORED)
    weft("run", "job.yaml", *BOTH)
    assert "out.h5 exists" in refuse(*BOTH)


def test_a_second_job_leaves_the_files_of_a_running_one(weft, build, tmp_path):
    pause = {"type": "test_pause", "in": "batch", "event": 50, "until": "go"}
    write_job(tmp_path, modules={"a": {"type": "test_step"}, "pause": pause}, outputs=STORED)
    (tmp_path / "r.json").write_text('{"status": "of an earlier job"}')
    command = [build / "bin/weft", "run", "job.yaml", *BOTH]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as first:
        try:
            assert any("paused" in line for line in first.stderr)
            assert "running job" in weft("run", "job.yaml", *BOTH, status=1).stderr
            other = ["--set", "modules.pause=null", "--max-events", 5, *writing("output", "b.h5")]
            assert weft("run", "job.yaml", *BOTH, *other).stderr.count("another job is") == 2
            assert (tmp_path / "r.json").read_text() == ""
        finally:
            (tmp_path / "go").touch()
        assert first.wait(60) == 0
    assert read_json(tmp_path / "r.json")["events_read"] == 100
    events = read_json(tmp_path / "t.json")["traceEvents"]
    assert sum(event.get("name") == "batch" for event in events) == 10
