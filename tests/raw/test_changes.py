"""Files that change while a job reads them."""

import json
import os
import subprocess

import pytest
from raw_files import Stored, in_order, patatrack, random_events

EVENTS = random_events(20, fragments=3)
OTHERS = random_events(40, seed=2, fragments=3)


def run_and_change(reader, build, change, where="batch"):
    """Calls `change` with the input's path while the job waits. Returns its status and messages."""
    folder = reader.folder
    reader.configure({"in.bin": patatrack(EVENTS)})
    os.utime(folder / "in.bin", (1, 1))
    job = json.loads((folder / "job.yaml").read_text())
    job["plugins"] = [str(build / "lib/libweft_testmodules.so")]
    job["modules"] = {"pause": {"type": "test_pause", "in": where, "until": "go"}}
    (folder / "job.yaml").write_text(json.dumps(job))
    command = [build / "bin/weft", "run", "job.yaml", "--slots", "1"]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any("paused" in line for line in process.stderr)
            change(folder / "in.bin")
        finally:
            (folder / "go").touch()
        said = process.stderr.read()
    return process.returncode, said


def replace(path):
    path.with_name("new").write_bytes(path.read_bytes())
    os.utime(path.with_name("new"), (1, 1))
    path.with_name("new").replace(path)


CHANGES = {
    "been replaced": replace,
    "been modified": lambda path: path.write_bytes(patatrack(EVENTS[::-1])),
    "been rewritten": lambda path: path.write_bytes(patatrack(OTHERS)),
    "shrunk": lambda path: path.write_bytes(patatrack(EVENTS[:10])),
}


@pytest.mark.parametrize("how", CHANGES)
def test_a_changed_file_fails_the_job_and_adds_no_event(streamed, build, how):
    status, said = run_and_change(streamed, build, CHANGES[how])
    assert status == 1 and "in.bin" in said and f"the file has {how}" in said
    assert streamed.recover().events == in_order(EVENTS[:4])


@pytest.mark.parametrize("where", ["create", "begin_job"])
def test_a_file_is_watched_from_the_first_look(reader, build, where):
    status, said = run_and_change(reader, build, replace, where)
    assert status == 1 and "the file has been replaced" in said


def test_a_file_that_grows_gets_a_warning(reader, build):
    def append(path):
        with open(path, "ab") as file:
            file.write(patatrack(OTHERS))

    status, said = run_and_change(reader, build, append)
    assert status == 0 and "in.bin grew" in said
    assert "in.bin grew" in reader.weft("inspect", "out.h5").stdout
    assert Stored(reader.folder / "out.h5").events == in_order(EVENTS)
