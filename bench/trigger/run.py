#!/usr/bin/env python3
"""Times the trigger example, what a prescale saves, and what a filter before many lines costs.

The events are in memory, and nothing is written. The jobs take turns, and each figure is a median.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import yaml

PROJECT = Path(__file__).resolve().parents[2]
EXAMPLE = PROJECT / "examples/trigger"
LUMIS, LINES, PRESCALE = 4, 100, 100

Tree = dict[str, Any]


def call(*command: object, folder: Path) -> None:
    words = [str(word) for word in command]
    result = subprocess.run(words, cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise SystemExit(result.stderr)


def discarding(products: object, **keys: object) -> Tree:
    return {"outputs": {"out": {"type": "discard", "products": products, **keys}}}


def whole_menu(example: Tree) -> Tree:
    physics = example["outputs"]["physics"]
    return example | discarding(physics["products"], require=physics["require"], to_host=True)


def only_reading(example: Tree) -> Tree:
    return {"source": example["source"]} | discarding(["source.raw"])


def one_path(example: Tree, prescale: int) -> Tree:
    """The path needs the whole reconstruction, and the monitoring is behind it."""
    path = {"prescale": prescale, "filters": ["some_clusters", "some_tracks"]}
    modules = example["modules"] | {"some_tracks": {"type": "cut", "where": "len(tracks) > 0"}}
    output = discarding(["paths.decisions"], require="minimum_bias", to_host=True)
    return example | {"modules": modules, "paths": {"minimum_bias": path}} | output


def many_lines(example: Tree, require: list[str]) -> Tree:
    """The lines count digis, the largest table, and have little else to hide behind."""
    line = {"type": "count_filter", "table": "unpack.digis", "require": require}
    lines = {f"line{n}": line | {"min": 100 * n} for n in range(LINES)}
    before = {"unpack": example["modules"]["unpack"], "half": {"type": "prescale", "every": 2}}
    return {
        "source": example["source"],
        "conditions": {"cabling": example["conditions"]["cabling"]},
        "modules": before | lines,
    } | discarding({label: label for label in lines})


def measure(args: argparse.Namespace, jobs: dict[str, Tree], folder: Path) -> dict[str, list[Tree]]:
    """The reports of each job."""
    command = [args.weft, "run", "job.json", "--backend", args.backend, "--report", "report.json"]
    command += ["--threads", 1] if args.backend == "cpu" else []
    command += [word for setting in args.set for word in ("--set", setting)]
    reports: dict[str, list[Tree]] = {name: [] for name in jobs}
    for _ in range(args.runs):
        for name, job in jobs.items():
            (folder / "job.json").write_text(json.dumps(job))
            call(*command, folder=folder)
            reports[name].append(json.loads((folder / "report.json").read_text()))
    return reports


def show(reports: dict[str, list[Tree]]) -> None:
    def median(key: str) -> dict[str, float]:
        return {name: statistics.median(r[key] for r in runs) for name, runs in reports.items()}

    rate, seconds, peak = map(median, ("events_per_second", "seconds", "peak_device_bytes"))
    print("| job | events/s | least to most | peak device MB |\n|---|---|---|---|")
    for name, runs in reports.items():
        rates = [report["events_per_second"] for report in runs]
        spread = f"{min(rates):,.0f} to {max(rates):,.0f}"
        print(f"| {name} | {rate[name]:,.0f} | {spread} | {peak[name] / 1e6:,.1f} |")

    kept = median("events_written")["prescaled"] / median("events_read")["prescaled"]
    share = (seconds["prescaled"] - seconds["reading"]) / (seconds["one path"] - seconds["reading"])
    print(
        f"\nA prescale of {PRESCALE} kept {kept:.2%}"
        f" of the events, in {share:.1%} of the time beyond reading."
    )
    print(
        f"Behind a filter, {LINES} lines ran at {rate['filtered lines'] / rate['lines']:.2f} times"
        f" the rate, in {peak['filtered lines'] / peak['lines']:.2f} times the memory."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    built = PROJECT / "build/bin/weft"
    parser.add_argument("--weft", type=lambda path: Path(path).resolve(), default=built)
    parser.add_argument("--backend", default="cpu", choices=["cpu", "cuda"])
    parser.add_argument("--events", type=int, default=2000, help="how many different ones")
    parser.add_argument("--repeat", type=int, help="passes over them: 1 on cpu, 200 on cuda")
    parser.add_argument("--runs", type=int, default=3, help="of each job")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="in each")
    args = parser.parse_args()

    example = yaml.safe_load((EXAMPLE / "trigger.yaml").read_text())
    repeat = args.repeat or (1 if args.backend == "cpu" else 200)
    example["source"] |= {"preload": True, "repeat": repeat}
    jobs = {
        "the example": whole_menu(example),
        "reading": only_reading(example),
        "one path": one_path(example, 1),
        "prescaled": one_path(example, PRESCALE),
        "lines": many_lines(example, []),
        "filtered lines": many_lines(example, ["half"]),
    }
    with tempfile.TemporaryDirectory() as name:
        folder, sample = Path(name), ["--lumis", LUMIS, "--events", args.events // LUMIS]
        call(args.weft, "generate", "data", "--events", 1, folder=folder)
        call(sys.executable, "-B", EXAMPLE / "simulate.py", "data", *sample, folder=folder)
        show(measure(args, jobs, folder))


if __name__ == "__main__":
    main()
