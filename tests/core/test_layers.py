"""The build's check that a folder of core/src includes none that comes after it."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def sources(tmp_path):
    return Path(shutil.copytree(ROOT / "core/src", tmp_path / "src"))


def check(sources):
    layers = re.search(r"set\(layers (.*)\)", (ROOT / "core/CMakeLists.txt").read_text())[1].split()
    command = ["cmake", f"-DLAYERS={';'.join(layers)}", f"-DROOT={sources}"]
    command += ["-P", ROOT / "cmake/CheckLayers.cmake"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_the_build_has_run_the_check(build, sources):
    assert (build / "core/layers_checked").exists()
    assert check(sources).returncode == 0


@pytest.mark.parametrize(
    ("file", "line", "cause"),
    [
        ("memory/scope.c", '#include "job/job.h"', "memory/scope.c includes job/job.h"),
        ("api/context.h", "#  include <scheduler/slot.h>", "includes scheduler/slot.h"),
        ("batch/batch.h", '#include "../api/context.h" /* hm */', "includes api/context.h"),
        ("new/thing.c", "", "new/thing.c is in none of the layers"),
    ],
)
def test_an_include_from_a_later_folder_is_named(sources, file, line, cause):
    (sources / file).parent.mkdir(exist_ok=True)
    with (sources / file).open("a") as source:
        print(line, file=source)
    result = check(sources)
    assert result.returncode != 0
    assert cause in " ".join(result.stderr.split())
