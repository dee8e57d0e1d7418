#!/usr/bin/env python3
"""Times each query of a job in a job of its own, on events that are held in memory.

A query is the histograms whose labels are equal up to their last digit, such as q6a and q6b.
"""

import argparse
import json
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parents[2]
Json = dict[str, Any]


def queries_of(job: Json) -> dict[str, Json]:
    """Weft itself leaves out the modules that a query does not need."""
    modules = job["modules"]
    query = {
        label: re.sub(r"(?<=\d)\D+$", "", label)
        for label, module in modules.items()
        if module["type"] == "histogram"
    }
    return {
        name: {**job, "modules": {k: v for k, v in modules.items() if query.get(k, name) == name}}
        for name in query.values()
    }


def compared(pairs: list[tuple[float, float]]) -> list[str]:
    rate = statistics.median(own for own, _ in pairs)
    return [f"{rate / 1e6:,.0f}", f"{statistics.median(own / other for own, other in pairs):.2f}"]


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options, self.folder = options, folder
        self.weft = options.build / "bin/weft"

    def start(
        self, job: Json, name: str, passes: int, **options: object
    ) -> subprocess.Popen[bytes]:
        source = {**job["source"], "files": [str(self.options.events.resolve())]}
        source.pop(
            "ids", None
        )  # events drawn at random change runs all the time, and a batch has one
        job = {
            "options": options,
            "source": {**source, "preload": True, "repeat": passes},
            "modules": job["modules"],
            "outputs": {"out": {"type": "discard", "products": {}}},
        }
        path = self.folder / f"{name}.yaml"
        path.write_text(json.dumps(job))
        settings = [word for setting in self.options.set for word in ("--set", setting)]
        command = [self.weft, "run", path, "--report", path.with_suffix(".json"), *settings]
        return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)

    def reports(self, job: Json, passes: int, jobs: int, **options: object) -> list[Json]:
        for process in [self.start(job, str(n), passes, **options) for n in range(jobs)]:
            errors = process.communicate()[1]
            if process.returncode:
                sys.exit(errors.decode())
        return [json.loads((self.folder / f"{n}.json").read_text()) for n in range(jobs)]

    def timed(self, job: Json, jobs: int = 1, **options: object) -> Iterator[tuple[float, Json]]:
        """Runs with enough passes to fill the time: events a second of all jobs, and a report."""
        passes, wanted = 4, self.options.seconds
        while True:
            run = self.reports(job, passes, jobs, **options)
            if run[0]["seconds"] >= 0.7 * wanted:
                yield sum(report["events_per_second"] for report in run), run[0]
            else:
                passes = math.ceil(passes * max(wanted / run[0]["seconds"], 2))

    def copies(self, report: Json) -> float:
        """Events a second, if only their columns were copied."""
        group = 1024  # events, which the baseline takes for one, so that its copies are large
        size = round(group * report["bytes_to_device"] / report["events_read"])
        command = [self.options.build / "bench/baselines/copy_pinned", str(size), "0", "0.2", "1"]
        return group * float(subprocess.check_output(command))

    def row(self, job: Json) -> list[str]:
        """A baseline runs right after each run, since a machine's speed drifts."""
        cells, threads, runs = [], self.options.threads, self.options.runs
        if "one" in self.options.columns:
            alone = islice(self.timed(job, backend="cpu", threads=1), runs)
            cells += [f"{statistics.median(rate for rate, _ in alone) / 1e6:,.1f}"]
        if "many" in self.options.columns:
            many = islice(self.timed(job, backend="cpu", threads=threads), runs)
            apart = self.timed(job, threads, backend="cpu", threads=1)
            cells += compared([(rate, next(apart)[0]) for rate, _ in many])
        if "cuda" in self.options.columns:
            on_gpu = islice(self.timed(job, backend="cuda"), runs)
            cells += compared([(rate, self.copies(report)) for rate, report in on_gpu])
        return cells

    def startup(self, job: Path) -> float:
        """Seconds for a whole process that runs all queries on one event."""
        output = f"outputs.out.file={self.folder}/out.h5"
        source = f"source.files=[{self.options.events.resolve()}]"
        command = [self.weft, "run", job, "--backend", "cpu", "--max-events", "1", "--force"]
        start = time.perf_counter()
        subprocess.run(
            [*command, "--set", source, "--set", output], check=True, capture_output=True
        )
        return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("events", type=Path, help="a file such as examples/adl/make_events.py writes")
    add("--job", type=Path, default=ROOT / "examples/adl/job.yaml")
    add("--build", type=Path, default=ROOT / "build")
    add("--columns", nargs="+", choices=["one", "many", "cuda"], default=["one", "many"])
    add("--queries", nargs="+", help="only these")
    add("--threads", type=int, default=min(len(os.sched_getaffinity(0)), 16))
    add("--seconds", type=float, default=1, help="of each run")
    add("--runs", type=int, default=3)
    add("--set", action="append", default=[], help="as for `weft run`")
    options = parser.parse_args()

    titles = {
        "one": ["one thread"],
        "many": [f"{options.threads} threads", "to as many jobs"],
        "cuda": ["GPU", "to bare copies"],
    }
    head = ["query", *(t for key, some in titles.items() if key in options.columns for t in some)]
    print("Millions of events a second:\n\n|", " | ".join(head), "|\n" + "|---" * len(head) + "|")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options, Path(folder))
        for name, job in queries_of(yaml.safe_load(options.job.read_text())).items():
            if name in (options.queries or [name]):
                print("|", " | ".join([name, *bench.row(job)]), "|", flush=True)
        seconds = statistics.median(bench.startup(options.job) for _ in range(5))
        print(f"\nA job of all queries starts and ends in {seconds:.3f} s.")


if __name__ == "__main__":
    main()
