"""NVTX ranges, as a profiler gets them. Needs no GPU."""

import os

JOB = """\
plugins: [weft_testmodules]
options: {backend: sim, batch: 10}
source: {type: empty, events: 30}
modules: {step: {type: test_step}}
outputs: {out: {type: discard, products: [step]}}
"""


def test_modules_and_batches_are_ranges_only_on_request(weft, build, tmp_path):
    (tmp_path / "job.yaml").write_text(JOB)
    profiled = os.environ | {"NVTX_INJECTION64_PATH": str(build / "lib/libnvtx_recorder.so")}
    calls = weft("run", "job.yaml", "--nvtx", env=profiled).stdout.splitlines()
    assert calls.count("push step") == 3
    assert sum(call.startswith("push") for call in calls) == calls.count("pop")
    assert {"start batch 0", "start batch 1", "start batch 2"} <= set(calls)
    assert calls.count("end") == 3
    assert weft("run", "job.yaml", env=profiled).stdout == ""
