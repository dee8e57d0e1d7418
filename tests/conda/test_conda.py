"""The conda package, in the environment that has it. conda/recipe.yaml runs these."""

import os
import re
import subprocess
import sys
from pathlib import Path

import awkward as ak
import h5py
import numpy as np
import pytest

import weft

EXAMPLES = Path(__file__).parents[2] / "examples"
PREFIX = Path(sys.prefix).resolve()


def run(*command):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def stored(table):
    return weft.open("data/pixels.h5")[table].to_awkward()


@pytest.fixture(autouse=True)
def with_events(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("weft", "generate", "data", "--events", 5)


def test_it_is_what_the_recipe_asked_for():
    assert run("weft", "--version").split() == ["weft", os.environ["WEFT_TEST_VERSION"]]
    assert ("no CUDA support" in run("weft", "devices")) == (os.environ["WEFT_TEST_CUDA"] == "OFF")


def test_the_command_runs_a_generated_job():
    run("weft", "run", "data/job.yaml")
    assert len(stored("digis")[4]) > 1000


def test_python_makes_a_histogram():
    job = weft.Job()
    job.source({"x": np.array([0.5, 1.5, 1.5])})
    job.add("counts", "histogram", x="events.x", bins=[2, 0, 2])
    assert job.run()["counts"].values().tolist() == [1, 2]


@pytest.mark.parametrize("kind", ["root", "parquet"])
def test_the_command_reads(kind):
    if kind == "root":
        run(sys.executable, EXAMPLES / "python/make_root_file.py", "events.root")
    else:
        ak.to_parquet(ak.Array({"Jet": [[{"pt": 20.0}], []]}), "events.parquet")
    Path("job.yaml").write_text(f"""
source: {{type: {kind}, files: [events.{kind}]}}
modules:
  pt: {{type: histogram, x: Jet.pt, bins: [10, 0, 100]}}
outputs:
  out: {{type: hdf5, file: out.h5}}
""")
    run("weft", "run", "job.yaml")
    assert weft.open("out.h5").results["pt"].values().sum() > 0


def test_each_library_is_loaded_once_and_shared_with_h5py():
    weft.Job("data/job.yaml").run()
    # With one driver for both, HDF5 would refuse the second to open it: their locking differs.
    with h5py.File("data/pixels.h5") as file:
        assert file["events/digis/adc/flattened_data"][-1] == stored("digis").adc[-1, -1]
    paths = set(map(Path, re.findall(r"/\S+", Path("/proc/self/maps").read_text())))
    for name in ("weft", "weft_device", "hdf5", "yaml", "isal", "jansson", "zstd"):
        folders = [path.parent for path in paths if re.match(rf"lib{name}[-.]", path.name)]
        assert folders == [PREFIX / "lib"], name
    assert {path.parent for path in PREFIX.rglob("libweft*")} == {PREFIX / "lib"}


def test_a_plugin_builds_and_runs():
    assert weft.prefix().resolve() == PREFIX
    run("cmake", "-S", EXAMPLES / "hot_pixels", "-B", "build", "-G", "Ninja")
    run("cmake", "--build", "build")
    run("ctest", "--test-dir", "build", "--no-tests=error")
    Path("job.yaml").write_text((EXAMPLES / "hot_pixels/job.yaml").read_text())
    run("weft", "run", "job.yaml")
    assert "hot" in run("weft", "inspect", "hot.h5")


def test_a_c_program_links_with_pkg_config():
    flags = run("pkg-config", "--cflags", "--libs", "weft").split()
    run(os.environ["CC"], EXAMPLES / "embed/embed.c", *flags, f"-Wl,-rpath,{PREFIX}/lib")
    run("./a.out", "data/raw.bin", "data/cablingMap.bin")
