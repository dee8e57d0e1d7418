#!/usr/bin/env python3
"""Times Weft against baselines that it measures in the same run, and prints Markdown tables."""

import argparse
import os
import platform
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import Bench, Failure, Rates, output_of
from rows import ROWS, Comparison, Result, Row, Rows

HEADINGS = [
    "work",
    "events/s",
    "against",
    "its events/s",
    "ratio",
    "goal",
    "host MiB",
    "device MiB",
]


def parse_arguments() -> argparse.Namespace:
    names = [row.name for row in ROWS]
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Rows: {', '.join(names)}.")
    add = parser.add_argument
    add("--build", type=Path, default=Path(__file__).resolve().parents[1] / "build")
    add("--data", type=Path, help="has raw.bin, cablingMap.bin and gain.bin (default: generated)")
    add("--scratch", type=Path, help="on the disk to measure (default: the build folder)")
    add("--rows", type=lambda text: text.split(","), help="such as digis,frd or gpu,cpu,files")
    add("--quick", action="store_true", help="one run each, a 2 GB file, no thread comparisons")
    add("--runs", type=int, help="timed runs per figure (default: 3)")
    add("--seconds", type=float, default=1.2, help="length of a timed run (default: 1.2)")
    add("--threads", type=int, default=min(len(os.sched_getaffinity(0)), 16), help="for 'many'")
    add("--frd-gb", type=float, help="size of the FRD file (default: 10)")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="passed to every job")
    add(
        "--peer",
        action="append",
        default=[],
        metavar="ROW=RATE|COMMAND",
        help="a rate to compare a row with, or a command that prints one as 'N events/s'",
    )
    options = parser.parse_args()

    options.peer = dict(peer.partition("=")[::2] for peer in options.peer)
    unknown = {*(options.rows or []), *options.peer} - {*names, "gpu", "cpu", "files"}
    if unknown:
        parser.error(f"no such row: {', '.join(sorted(unknown))}")
    if not (options.build / "bench/baselines/write_plain").exists():
        parser.error(f"{options.build} has no baselines: run scripts/test first")
    return options


def is_chosen(row: Row, options: argparse.Namespace) -> bool:
    if options.rows and row.name in options.rows:
        return True
    in_table = not options.rows or row.table.lower() in options.rows
    return in_table and (row.in_quick or not options.quick)


def judge(rates: Rates, comparison: Comparison) -> list[str]:
    baseline, goal = comparison.baseline, comparison.goal
    figure = rates.median / (baseline.median if baseline else 1)
    verdict = ""
    if goal is not None:
        best = max(rates.runs) / (min(baseline.runs) if baseline else 1)
        short = "short, but within the spread" if best >= goal else "MISSED"
        verdict = f"{goal:,g}: {'met' if figure >= goal else short}"
    return [comparison.name, str(baseline or ""), f"{figure:.2f}" if baseline else "", verdict]


def lines_of(work: str, result: Result | str) -> Iterator[list[str]]:
    if isinstance(result, str):
        yield [work, result, *[""] * 6]
        return
    timing = result.timing
    job = [work, str(timing.rates)]
    memory = [f"{timing.peak(name) >> 20:,}" for name in ("resident_bytes", "peak_device_bytes")]
    for comparison in result.comparisons or [Comparison("", None)]:
        yield [*job, *judge(timing.rates, comparison), *memory]
        job = memory = ["", ""]


def print_table(title: str, results: dict[str, Result | str]) -> None:
    lines = [HEADINGS, *(line for item in results.items() for line in lines_of(*item))]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    print(f"\n## {title}\n")
    for line in lines:
        print("|", " | ".join(map(str.ljust, line, widths)), "|")
    for work, result in results.items():
        if isinstance(result, Result) and result.note:
            print(f"\n{work}: {result.note}")
    sys.stdout.flush()


def describe(bench: Bench, rows: Rows) -> None:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores.")
    if rows.backend == "cuda":
        print(output_of("nvidia-smi", "--query-gpu=name", "--format=csv,noheader").strip() + ".")
    print(f"Input: {rows.sample.events} events of {rows.sample.event_bytes:,} bytes, repeated.")
    print(f"Medians of {bench.runs} run(s) of about {bench.seconds:g} s, with least and most.")
    print(
        f"Files are read and written with the {rows.backend} backend and {bench.threads} threads."
    )
    print("Memory is the peak: resident in the process, and in Weft's device allocators.")
    if bench.settings:
        print(f"Changed from the defaults: {' '.join(bench.settings)}")


def measure(row: Row, rows: Rows) -> Result | str:
    if row.table == "GPU" and rows.backend != "cuda":
        return "skipped: no GPU"
    print(row.name, file=sys.stderr)
    try:
        return row.measure(rows)
    except Failure as failure:
        print(failure, file=sys.stderr)
        return "FAILED"


def run(options: argparse.Namespace, scratch: Path) -> int:
    bench = Bench(
        build=options.build.resolve(),
        data=options.data or scratch / "data",
        scratch=scratch,
        seconds=options.seconds,
        runs=options.runs or (1 if options.quick else 3),
        threads=options.threads,
        frd_bytes=int(1e9 * (options.frd_gb or (2 if options.quick else 10))),
        settings=options.set,
        peers=options.peer,
    )
    if not options.data:
        output_of(bench.weft, "generate", bench.data, "--events", 100)
    rows = Rows(bench, "cuda" if bench.has_gpu() else "cpu")
    describe(bench, rows)

    chosen = [row for row in ROWS if is_chosen(row, options)]
    sizes = {"threads": bench.threads, "gigabytes": bench.frd_bytes / 1e9}
    failed = False
    for table in dict.fromkeys(row.table for row in chosen):
        results = {r.work.format(**sizes): measure(r, rows) for r in chosen if r.table == table}
        print_table(table, results)
        failed |= "FAILED" in results.values()
    return int(failed)


def main() -> int:
    options = parse_arguments()
    try:
        with tempfile.TemporaryDirectory(
            prefix="bench-", dir=options.scratch or options.build
        ) as at:
            return run(options, Path(at))
    except (Failure, OSError) as failure:
        print(failure, file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
