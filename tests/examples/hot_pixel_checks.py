"""The modules of examples/hot_pixels, worked out again with numpy."""

import numpy as np
from numpy.testing import assert_array_equal
from outside import by_event, read

ADC_SUM = [
    "--set=modules.total={type: adc_sum, digis: unpack.digis}",
    "--set=outputs.out.products.total=total.sums",
]


def generate(project):
    """Returns each event's ADC values, as a job without the plugin unpacks them."""
    project.weft("generate", "data", "--events", 20)
    project.weft("run", "data/job.yaml", "--backend", "cpu")
    return by_event(project.folder / "data/pixels.h5", "digis/adc")


def check_output(path, adcs, threshold=200, least=6000):
    """Returns which events passed the filter."""
    counts = np.array([np.count_nonzero(adc > threshold) for adc in adcs])
    passed = counts >= least
    spectrum = np.array([np.bincount(adc // 8, minlength=32) for adc in adcs])[passed].sum(axis=0)
    assert_array_equal(read(path, "events/hot/count"), counts)
    assert_array_equal(read(path, "events/busy/pass"), passed)
    assert_array_equal(read(path, "histograms/spectrum/storage/values"), [0, *spectrum, 0])
    return passed


def check_sums(path, adcs):
    assert_array_equal(read(path, "events/total/sum"), [adc.sum(dtype="u8") for adc in adcs])


def check_job(project, adcs, backend, *options):
    """Runs job.yaml, and on a GPU the module that needs one."""
    extra = ADC_SUM if backend == "cuda" else []
    project.weft("run", "job.yaml", "--force", "--backend", backend, *extra, *options)
    passed = check_output(project.folder / "hot.h5", adcs)
    assert passed.any() and not passed.all()
    if backend == "cuda":
        check_sums(project.folder / "hot.h5", adcs)
