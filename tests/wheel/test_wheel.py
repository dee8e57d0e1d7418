"""The wheel that WEFT_TEST_WHEEL names, in a fresh environment outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from manual import code_run_by

ROOT = Path(__file__).parents[2]


def run(*command, status=0):
    env = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=env)
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout + result.stderr


@pytest.fixture(scope="module")
def bin(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", folder)
    run(folder / "bin/pip", "install", "--no-compile", os.environ["WEFT_TEST_WHEEL"])
    return folder / "bin"


@pytest.fixture(autouse=True)
def with_events(bin, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run(bin / "weft", "generate", ".", "--events", 5)


def test_the_main_job_loads_no_library_of_the_system(bin):
    program = """
import weft
assert weft.Job("job.yaml").run().report["events_written"] == 5
assert len(weft.open("pixels.h5")["digis"].to_awkward()[4]) > 1000
print(open("/proc/self/maps").read())
"""
    paths = set(re.findall(r"/\S+", run(bin / "python", "-c", program)))
    for name in ("hdf5", "yaml", "isal", "jansson"):
        loaded = [path for path in paths if Path(path).name.startswith(f"lib{name}")]
        assert loaded and all(Path(path).is_relative_to(bin.parent) for path in loaded), name


@pytest.mark.skipif(not shutil.which("nvcc"), reason="no nvcc")
def test_it_has_the_cuda_backend_and_needs_no_toolkit(bin):
    assert "no CUDA support" not in run(bin / "weft", "devices")
    (library,) = bin.parent.glob("lib/*/site-packages/weft/lib/libweft_device.so.*")
    assert "libcuda" not in run("ldd", library)


def test_missing_extras_are_named(bin):
    for kind in ("root", "parquet"):
        source = f"--set=source={{type: {kind}, files: [raw.bin]}}"
        said = run(bin / "weft", "run", "job.yaml", source, status=2)
        assert f"pip install 'weft-hep[{kind}]'" in said


def test_a_c_plugin_builds_against_it(bin):
    prefix = run(bin / "python", "-c", "import weft; print(weft.prefix())").strip()
    run("cmake", "-S", ROOT / "examples/hot_pixels", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "build", "--target", "hot_pixels")
    hot = "--set=modules.hot={type: hot_pixels, digis: unpack.digis}"
    plugin = "--set=plugins=[build/libhot_pixels.so]"
    run(bin / "weft", "run", "job.yaml", plugin, hot, "--set=outputs.out.products.hot=hot")
    assert "hot" in run(bin / "weft", "inspect", "pixels.h5")


def test_a_c_program_links_with_pkg_config(bin):
    (package,) = bin.parent.glob("lib/*/site-packages/weft")
    flags = run("pkg-config", f"--with-path={package}/lib/pkgconfig", "--cflags", "--libs", "weft")
    run("cc", ROOT / "examples/embed/embed.c", *flags.split(), f"-Wl,-rpath,{package}/lib")
    run("./a.out", "raw.bin", "cablingMap.bin")
    assert (package / "py.typed").exists() and (package / "_core.pyi").exists()


def test_the_documented_command_finds_the_wheel_and_its_extras(bin):
    (commands,) = code_run_by(__file__, "README.md")
    assert code_run_by(__file__, "docs/start/installing.md") == [commands]
    build, install = commands.splitlines()
    assert build == "scripts/wheel"  # which made this one
    Path("dist").symlink_to(Path(os.environ["WEFT_TEST_WHEEL"]).parent)
    said = run("bash", "-c", f"PATH={bin}:$PATH; {install} --dry-run")
    assert re.search(r"Would install .* hist-.* uproot-", said)


def test_the_script_explains_itself():
    assert "-DWEFT_CUDA=OFF" in run(ROOT / "scripts/wheel", "--help")
    assert "usage: " in run(ROOT / "scripts/wheel", "--no-such-option", status=2)
