"""`--shard auto` under an MPI launcher."""

import os
import shutil
import subprocess

import pytest
from jobs import assert_histogram, assert_holds, upto
from mpi import PERMISSIONS

pytestmark = pytest.mark.skipif(not shutil.which("mpirun"), reason="no mpirun")

SHARDS = [f"out.{rank}-of-4.h5" for rank in range(4)]


def launch(job, *arguments):
    command = ["mpirun", "-n", "4", *job.command("--shard", "auto", *arguments)]
    options = {"capture_output": True, "text": True, "timeout": 300, "check": False}
    return subprocess.run(command, cwd=job.folder, env=os.environ | PERMISSIONS, **options)


def test_four_ranks_merged_equal_one_process(job, weft):
    job.add_histogram()
    job.run()
    result = launch(job)
    assert result.returncode == 0, result.stderr
    weft("merge", "merged.h5", *SHARDS)
    weft("compare", "merged.h5", "out.h5")
    assert_histogram(job.folder / "merged.h5", upto(100))


def test_after_a_rank_fails_the_same_command_resumes(job, weft):
    obstacle = job.folder / SHARDS[2]
    obstacle.mkdir()
    assert launch(job).returncode != 0  # and the launcher ends the others, wherever they are
    obstacle.rmdir()
    result = launch(job, "--resume")
    assert result.returncode == 0, result.stderr
    weft("merge", "merged.h5", *SHARDS)
    assert_holds(job.folder / "merged.h5", upto(100))
