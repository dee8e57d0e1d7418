"""The Slurm commands of the manual, as they are written. Run it through `with-slurm`."""

import json
import os
import re
import subprocess
import time

import pytest
from manual import code_run_by

SCRIPT, SUBMIT, SRUN = code_run_by(__file__, "docs/guides/many-machines.md")

# The shard with event 600 waits there until the file `go` exists.
JOB = {
    "plugins": ["weft_testmodules"],
    "options": {"backend": "cpu", "threads": 1, "batch": 5},
    "source": {"type": "empty", "events": 640},
    "modules": {
        "step": {"type": "test_step", "times": 3},
        "bins": {"type": "test_histogram", "input": "step"},
        "pause": {"type": "test_pause", "in": "batch", "event": 600, "until": "go"},
    },
    "outputs": {"out": {"type": "hdf5", "file": "clusters.h5", "products": ["step"]}},
}


def wait_for(condition):
    deadline = time.monotonic() + 150
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


class Folder:
    """Holds the job, the batch script, and the result of a run with no shards."""

    def __init__(self, path, build):
        path.mkdir(exist_ok=True)
        self.path = path
        self.environment = os.environ | {"PATH": f"{build}/bin:{os.environ['PATH']}"}
        (path / "job.yaml").write_text(json.dumps(JOB))
        (path / "shards.sh").write_text(SCRIPT)
        self.run("touch go; weft run job.yaml; mv clusters.h5 whole.h5")

    def run(self, commands):
        options = {"cwd": self.path, "env": self.environment, "text": True, "timeout": 150}
        return subprocess.check_output(["bash", "-ec", commands], **options).strip()

    def wait_for_log(self, text):
        wait_for(lambda: any(text in log.read_text() for log in self.path.glob("slurm-*.out")))

    def wait_for_jobs(self):
        wait_for(lambda: str(self.path) not in self.run("squeue --noheader --format %Z").split())

    def start_and_pause(self, options):
        """Returns the id of the second of two shards."""
        array = self.run(f"rm go; sbatch --parsable --array=0-1 {options}")
        self.wait_for_log("paused")
        return f"{array}_1"

    def let_stop(self):
        self.wait_for_log("stopping")
        self.run("touch go")

    def assert_whole(self, shards):
        self.run(f"weft merge clusters.h5 clusters.*-of-{shards}.h5")
        self.run("weft compare clusters.h5 whole.h5")

    def assert_resumed(self):
        logs = "".join(log.read_text() for log in self.path.glob("slurm-*_1.out"))
        assert re.search(r"resuming \S+ after [1-9]", logs)
        self.assert_whole(2)


@pytest.fixture
def folder(tmp_path, build):
    return Folder(tmp_path, build)


def test_an_array_and_its_merge(folder):
    folder.run(SUBMIT)
    folder.wait_for_jobs()
    assert len(list(folder.path.glob("clusters.*-of-32.h5"))) == 32
    folder.run("weft compare clusters.h5 whole.h5")


def test_srun(folder):
    folder.run(SRUN)
    folder.assert_whole(32)


@pytest.mark.parametrize("tasks", [1, 3])
def test_an_array_submitted_from_a_step(folder, tasks):
    submit = f"sbatch --array=0-1 --ntasks={tasks} shards.sh"
    folder.run(f"srun -n 3 -m cyclic bash -c '[[ $SLURM_PROCID != 2 ]] || {submit}'")
    folder.wait_for_jobs()
    folder.assert_whole(2)


def test_a_requeued_shard_goes_on(folder):
    shard = folder.start_and_pause("shards.sh")
    folder.run(f"scontrol requeue {shard}")
    folder.let_stop()
    wait_for(lambda: folder.run(f"squeue --noheader --format %T --jobs {shard}") == "PENDING")
    assert (folder.path / "clusters.1-of-2.h5.part").exists()
    time.sleep(2)  # Slurm drops a job that starts again within the second in which it was ended
    folder.run(f"scontrol update JobId={shard} StartTime=now")
    folder.wait_for_jobs()
    folder.assert_resumed()


def test_shards_go_on_after_a_time_limit(tmp_path, build):
    """One gets the recipe's early signal, and one meets the limit. Slurm looks twice a minute."""
    warned, ended = Folder(tmp_path / "warned", build), Folder(tmp_path / "ended", build)
    warned.start_and_pause("--time=1 shards.sh")
    shard = ended.start_and_pause("--time=9 --wrap 'srun weft run job.yaml --shard auto'")
    ended.run(f"scontrol update JobId={shard} EndTime=now+1")
    ended.wait_for_log("DUE TO TIME LIMIT")
    for folder in (ended, warned):
        folder.let_stop()
        folder.wait_for_jobs()
        assert (folder.path / "clusters.1-of-2.h5.part").exists()
        folder.run("rm slurm-*.out; sbatch --wait --array=0-1 shards.sh")
        folder.assert_resumed()
