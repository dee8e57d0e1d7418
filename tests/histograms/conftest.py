import pytest
from jobs import Job


@pytest.fixture
def job(weft, build, tmp_path, backend):
    return Job(weft, build, tmp_path, backend)
