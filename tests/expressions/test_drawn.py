"""Seeded modules give what Python gives, and fail the events for which it raises."""

import math
import os

import numpy as np
import pytest
from drawn import Job, Rows
from oracle import run_modules

FIRST, LAST = map(int, os.environ.get("WEFT_TEST_SEEDS", "0-119").split("-"))
STEP = 6 if os.environ["WEFT_TEST_SANITIZE"] or os.environ["WEFT_TEST_BACKEND"] == "cuda" else 1


def spelt(value):
    """So that NaN equals NaN, -0 differs from 0, and a float from an integer."""
    if isinstance(value, list):
        return [spelt(item) for item in value]
    return repr(float(value)) if isinstance(value, float) else int(value)


def bin_of(x):
    at = 16 * (float(x) + 8) / 16
    return 0 if at < 0 else math.floor(at) + 1 if at < 16 else 17


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1, STEP))
def test_drawn_modules_equal_python(runner, seed):
    job = Job(seed)
    print(*job.modules.items(), sep="\n")
    runner.run(
        job.modules,
        on_error="skip",
        batch=job.pick("auto", 7, 60),
        tuning=job.pick("best", "best", "avx2", "baseline", "portable"),
    )

    results = [run_modules(job.modules, event) for event in runner.events]
    assert runner.read("failed/event") == [n for n, names in enumerate(results, 1) if not names]
    results = [names for names in results if names]
    for label, module in job.modules.items():
        if module["type"] == "histogram":
            bins = np.array([bin_of(x) for names in results for x in names[label]], int)
            assert runner.counts(label).tolist() == np.bincount(bins, minlength=18).tolist()
        elif module["type"] == "cut":
            assert runner.read(f"events/{label}/pass") == [names[label] for names in results]
        for name, kind in job.tables.get(label, dict.fromkeys(module.get("columns", []))).items():
            expected = [getattr(names[label], name) for names in results]
            if isinstance(kind, Rows):
                expected = [
                    [names[kind.table].index(row) for row in rows]
                    for names, rows in zip(results, expected, strict=True)
                ]
            assert spelt(runner.read(f"events/{label}/{name}")) == spelt(expected), (label, name)
