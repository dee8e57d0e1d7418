"""A job under `ulimit -v` or `ulimit -d`."""

import resource
import subprocess

import pytest

MIB = 1 << 20


@pytest.mark.parametrize("kind", [resource.RLIMIT_AS, resource.RLIMIT_DATA], ids=["-v", "-d"])
def test_a_limit_slows_a_job_and_does_not_end_it(weft, build, tmp_path, kind):
    weft("generate", ".", "--events", 100)
    job = ["run", "job.yaml", "--backend", "cpu", "--force", "--threads", "8"]
    weft(*job, "--set", "outputs.out.file=whole.h5")

    def limit(size):
        return lambda: resource.setrlimit(kind, (size, size))

    def fits_one_event(size):
        command = [build / "bin/weft", *job, "--slots", "1", "--batch", "1", "--max-events", "9"]
        options = {"capture_output": True, "timeout": 300, "check": False}
        return (
            subprocess.run(command, cwd=tmp_path, preexec_fn=limit(size), **options).returncode == 0
        )

    # What the libraries and stacks take differs from machine to machine.
    least = next(size for size in range(64 * MIB, 4096 * MIB, 16 * MIB) if fits_one_event(size))
    for spare in (32, 64, 128):
        said = weft(*job, preexec_fn=limit(least + spare * MIB)).stderr
        assert spare > 32 or "memory is short" in said
        weft("compare", "pixels.h5", "whole.h5")


def test_auto_takes_no_more_threads_than_the_memory_can_feed(weft, tmp_path):
    job = "{source: {type: empty, events: 9}, outputs: {out: {type: discard, products: []}}}"
    (tmp_path / "job.yaml").write_text(job)

    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (120 * MIB, 120 * MIB))

    said = weft("run", "job.yaml", "--backend", "cpu", preexec_fn=limit).stderr
    assert "1 thread, 2 slots" in said
