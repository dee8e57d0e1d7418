"""The program that embeds Weft, built with pkg-config against an installed Weft."""

import os

import numpy as np
import pytest
from outside import SANITIZE, Project, by_event, install, run

DATA = "data: [1]"  # would be a mistake if it were read as YAML


@pytest.fixture(scope="module")
def project(build, backend, tmp_path_factory):
    folder = tmp_path_factory.mktemp("outside")
    prefix = install(build, folder)
    project = Project("embed", folder, prefix / "bin/weft")
    environment = {**os.environ, "PKG_CONFIG_PATH": str(next(prefix.rglob("pkgconfig")))}
    flags = run("pkg-config", "--cflags", "--libs", "weft", env=environment).stdout.split()
    library = run("pkg-config", "--variable=libdir", "weft", env=environment).stdout.strip()
    project.run("cc", *SANITIZE, "embed.c", "-o", "embed", *flags, f"-Wl,-rpath,{library}")
    project.weft("generate", DATA, "--events", 150, "--occupancy", 0.02)
    return project


def test_its_module_and_logger_see_the_job(project, backend):
    project.weft("run", f"{DATA}/job.yaml", "--backend", "cpu")
    rows = np.array(
        [len(adc) for adc in by_event(project.folder / DATA / "pixels.h5", "digis/adc")]
    )
    result = project.run("./embed", f"{DATA}/raw.bin", f"{DATA}/cablingMap.bin", backend)
    assert result.stdout.splitlines() == [
        f"{rows.sum()} digis in 150 events, on {backend}",
        f"the most are {rows.max()}, in event {rows.argmax() + 1}",
    ]
    assert result.stderr.splitlines().count("[info] count: run 1 begins") == 1


def test_a_mistake_comes_back_as_a_status_and_a_message(project, backend):
    result = project.run("./embed", "missing.bin", f"{DATA}/cablingMap.bin", backend, status=1)
    assert result.stderr.startswith("WEFT_ERROR_CONFIG: ")
    assert "missing.bin" in result.stderr
