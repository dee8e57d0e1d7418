"""The example plugin, built outside the checkout against an installed Weft."""

import pytest
from hot_pixel_checks import ADC_SUM, check_job, check_output, generate
from outside import build_against_installed


@pytest.fixture(scope="module")
def project(build, backend, tmp_path_factory):
    return build_against_installed("hot_pixels", build, tmp_path_factory.mktemp("outside"))


@pytest.fixture(scope="module")
def adcs(project):
    return generate(project)


@pytest.mark.parametrize(("batch", "slots"), [(1, 1), (3, 4), (64, 2)])
def test_results_equal_numpy(project, adcs, backend, batch, slots):
    two_devices = "--set=options.sim.devices=2"
    check_job(project, adcs, backend, "--batch", batch, "--slots", slots, two_devices)


@pytest.mark.parametrize(("threshold", "least", "passing"), [(0, 0, 20), (255, 1, 0)])
def test_all_or_no_events_pass(project, adcs, backend, threshold, least, passing):
    settings = [f"--set=modules.hot.threshold={threshold}", f"--set=modules.busy.min={least}"]
    project.weft("run", "job.yaml", "--force", "--backend", backend, *settings)
    assert check_output(project.folder / "hot.h5", adcs, threshold, least).sum() == passing


def test_its_unit_test_passes(project, backend):
    project.run("build/test_hot_pixels", "build/libhot_pixels.so", backend)


def test_the_cuda_module_is_refused_elsewhere(project, adcs, backend):
    other = "cpu" if backend == "cuda" else backend
    refusal = project.weft("check", "job.yaml", "--backend", other, *ADC_SUM, status=2)
    assert "total" in refusal.stderr
