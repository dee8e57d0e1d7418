import pytest
from raw_files import Reader


@pytest.fixture(params=[False, True], ids=["streamed", "preloaded"])
def reader(request, weft, tmp_path):
    return Reader(weft, tmp_path, preload=request.param)


@pytest.fixture
def streamed(weft, tmp_path):
    return Reader(weft, tmp_path, preload=False)
