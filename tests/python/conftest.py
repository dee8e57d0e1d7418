"""These test the package in the build, unless one is installed."""

import importlib.util
import os
import subprocess
import sys
from pathlib import Path

import pytest

if not importlib.util.find_spec("weft"):
    sys.path.insert(0, f"{os.environ['WEFT_TEST_BUILD']}/python")
    os.environ["PYTHONPATH"] = sys.path[0]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    """Runs the package's `weft` command."""

    def run(*arguments, status=0):
        words = [sys.executable, "-m", "weft", *map(str, arguments)]
        result = subprocess.run(words, capture_output=True, text=True, timeout=300, check=False)
        assert result.returncode == status, result.stderr
        return result

    return run


@pytest.fixture
def script():
    """Runs a program in an interpreter of its own, and gives what it prints."""

    def run(text):
        Path("script.py").write_text(text)
        words = [sys.executable, "-X", "faulthandler", "script.py"]
        env = {**os.environ, "PYTHONMALLOC": "debug"}  # which checks that the lock is held
        result = subprocess.run(words, capture_output=True, text=True, timeout=300, env=env)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    return run
