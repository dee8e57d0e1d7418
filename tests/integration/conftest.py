import json
import os
import zlib
from pathlib import Path

import pytest
from jobs import Result


def pytest_configure(config):
    config.addinivalue_line("markers", "seeds: on sim, run the test with several seeds")


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("seeds") and os.getenv("WEFT_TEST_BACKEND") == "sim":
        metafunc.parametrize("sim_seed", [1, 2, 3], ids="seed{}".format)


@pytest.fixture
def sim_seed(request):
    """A test with one seed takes it from its name."""
    return zlib.crc32(request.node.name.encode())


@pytest.fixture
def sim_options(sim_seed):
    return {"seed": sim_seed, "poison": sim_seed * 85 % 256, "devices": 1 + sim_seed % 2}


@pytest.fixture
def run(weft, backend, sim_options, tmp_path):
    """Runs a file of this folder or a dictionary. Other keywords are the job's options."""

    def run_job(config, *arguments, status=0, **options):
        for old in [*tmp_path.glob("out.h5*"), *tmp_path.glob("report.json")]:
            old.unlink()
        path = tmp_path / "job.yaml"
        if isinstance(config, dict):
            path.write_text(json.dumps(config, indent=1))
        else:
            path = Path(__file__).with_name(config)
        options = {"backend": backend, "threads": 3, "slots": 4, "batch": 7, **options}
        options["sim"] = sim_options | options.get("sim", {})
        settings = [f"--set=options.{key}={json.dumps(value)}" for key, value in options.items()]
        settings += ["--report", "report.json", "--log-level", "info"]
        return Result(tmp_path, weft("run", path, *settings, *arguments, status=status).stderr)

    return run_job
