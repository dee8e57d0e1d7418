"""Fixtures for the tests that drive the `weft` program. CTest sets their environment."""

import os
import subprocess
from pathlib import Path

import pytest

SKIPPED = 77


@pytest.fixture(scope="session")
def build():
    return Path(os.environ["WEFT_TEST_BUILD"])


@pytest.fixture(scope="session")
def backend(build):
    """The backend that CTest chose for this run."""
    name = os.environ.get("WEFT_TEST_BACKEND", "any")
    if name == "cuda":
        probe = [build / "bin/weft", "devices", "--require", "cuda"]
        if subprocess.run(probe, capture_output=True, check=False).returncode != 0:
            pytest.skip("no usable GPU")
    return "cpu" if name == "any" else name


@pytest.fixture(scope="session")
def reference():
    """The folder with the reference pixel data, which is not part of the project."""
    folder = Path(os.environ["WEFT_TEST_DATA"]).resolve()
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{folder} is missing")
    return folder


@pytest.fixture
def weft(build, tmp_path):
    """Runs the program in the test's own folder, and checks its exit status."""

    def run(*arguments, status=0, **options):
        command = [build / "bin/weft", *map(str, arguments)]
        result = subprocess.run(
            command,
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
            **options,
        )
        assert result.returncode == status, result.stderr
        return result

    return run


def pytest_sessionfinish(session, exitstatus):
    """CTest sees one status for a file, so a skip anywhere in it shows the file as skipped."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if exitstatus == 0 and reporter.stats.get("skipped"):
        session.exitstatus = SKIPPED
