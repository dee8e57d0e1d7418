import pytest
from jobs import Job


@pytest.fixture
def job(weft, build, tmp_path, backend):
    """A small job in the test's folder, which a test may change before it runs."""
    made = Job(weft, build, tmp_path, backend)
    yield made
    for process in made.started:
        process.kill()
        process.wait()
