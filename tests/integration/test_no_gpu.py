"""A machine with no GPU, which any machine is when its GPUs are hidden."""

import h5py
import pytest
from jobs import numbers


@pytest.fixture(autouse=True)
def hide_gpus(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")


@pytest.mark.parametrize("key", ["options.backend", "modules.p1.backend"])
def test_cuda_is_refused_before_the_first_event(run, tmp_path, key):
    result = run("branches.yaml", "--set", f"{key}=cuda", status=1)
    assert "cuda" in result.log
    assert list(tmp_path.glob("out.h5*")) == []


def test_auto_runs_on_cpu_says_why_and_records_it(run, tmp_path):
    result = run("branches.yaml", backend="auto")
    assert result["p5"] == [5 * n for n in numbers(50)]
    reason = result.report["backend_reason"]
    assert result.report["backend"] == "cpu"
    assert reason
    assert reason in result.log
    with h5py.File(tmp_path / "out.h5") as file:
        assert file["provenance/backend"][()].decode() == "cpu"
        assert file["provenance/backend_reason"][()].decode() == reason
