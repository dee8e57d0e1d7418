import json

import pytest


@pytest.fixture
def run(weft, build, tmp_path, backend):
    """Runs a job with this folder's plugin. Keywords are the job's sections."""

    def run_job(*arguments, status=0, **job):
        job["plugins"] = [str(build / "lib/libcolumns_plugin.so")]
        job["options"] = {"backend": backend, "threads": 2, **job.get("options", {})}
        (tmp_path / "job.yaml").write_text(json.dumps(job))
        return weft("run", "job.yaml", *arguments, status=status)

    return run_job
