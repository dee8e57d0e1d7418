#!/usr/bin/env python3
"""Prints the time and peak memory per digi of raw data to clusters, for usual and extreme events.

Each kind of event comes in several sizes. If nothing is quadratic, a kind's figures do not rise
with its size. Memory is what the job takes beyond one on empty events, with one event in flight.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

USUAL_DIGIS = 36_000
EVENTS = 4

# The smaller sizes of a lit module and of a snake lie within one module.
CASES = [
    ("clusters", [], [36_000, 360_000]),
    ("clusters", ["--shuffle"], [36_000, 360_000]),
    ("lit", [], [6_656, 66_560, 665_600]),
    ("snake", [], [3_348, 33_488, 334_880]),
    ("snake", ["--shuffle"], [3_348, 33_488, 334_880]),
    ("repeated", [], [5_000, 50_000, 500_000]),
]


def call(*command: object, folder: str) -> None:
    result = subprocess.run(
        [str(word) for word in command], cwd=folder, capture_output=True, text=True, check=False
    )
    if result.returncode != 0:
        raise SystemExit(result.stderr)


def measure(args: argparse.Namespace, digis: int, options: list[str]) -> tuple[float, float]:
    """The least seconds per event of three runs, and the peak bytes of tables and scratch."""
    products = "{clusters: cluster.clusters, members: cluster.members}"
    with tempfile.TemporaryDirectory() as folder:
        size = ["--events", EVENTS, "--occupancy", digis / USUAL_DIGIS]
        call(args.weft, "generate", ".", *size, *options, folder=folder)
        command = [args.weft, "run", "job.yaml", "--backend", args.backend]
        command += ["--threads", 1, "--slots", 1, "--batch", 1, "--report", "report.json"]
        command += ["--set", f"outputs.out={{type: discard, products: {products}}}"]
        command += ["--set", "source.preload=true"]
        command += ["--set", f"source.repeat={1 + args.digis // (EVENTS * max(digis, 3000))}"]
        reports = []
        for _ in range(3):
            call(*command, "--force", folder=folder)
            reports.append(json.loads(Path(folder, "report.json").read_text()))
    best = max(reports, key=lambda report: report["events_per_second"])
    return 1 / best["events_per_second"], best["peak_device_bytes"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    built = Path(__file__).resolve().parents[2] / "build/bin/weft"
    parser.add_argument("--weft", type=lambda path: Path(path).resolve(), default=built)
    parser.add_argument("--backend", default="cpu", choices=["cpu", "cuda", "sim"])
    parser.add_argument("--digis", type=int, default=10_000_000, help="about how many per run")
    args = parser.parse_args()

    _, idle_bytes = measure(args, 0, [])
    print("| events | digis each | ns per digi | bytes per digi |\n|---|---|---|---|")
    for pattern, options, sizes in CASES:
        name = pattern + (", shuffled" if options else "")
        for digis in sizes:
            seconds, peak = measure(args, digis, ["--pattern", pattern, *options])
            nanoseconds, extra = seconds * 1e9 / digis, (peak - idle_bytes) / digis
            print(f"| {name} | {digis:,} | {nanoseconds:.1f} | {extra:.0f} |", flush=True)


if __name__ == "__main__":
    main()
