import pytest
from reading import Reader


@pytest.fixture
def reader(weft, build, tmp_path, backend):
    """A job in the test's folder that stores again what the source `hdf5` reads."""
    return Reader(weft, build, tmp_path, backend)
