#!/usr/bin/env python3
"""Times the source `hdf5` against h5py, on files that it writes and that stay in the page cache."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import hdf5plugin
import numpy as np

Array = np.typing.NDArray[Any]

READ = ["energy", "time", "channel"]
HIT = [
    ("event", "i8"),
    ("energy", "f4"),
    ("time", "f8"),
    ("channel", "u2"),
    ("x", "f4"),
    ("y", "f4"),
]
DEFLATE = {"compression": "gzip", "compression_opts": 1, "shuffle": True}
ZSTD = {**hdf5plugin.Zstd(1), "shuffle": True}
CHUNK_BYTES = 1 << 20

# A child's peak memory counts what it had before exec, so a small process must start it.
PEAK = "import os, sys; print(os.wait4(os.spawnv(1, sys.argv[1], sys.argv[1:]), 0)[2][2])"


@dataclass
class Case:
    name: str
    filters: dict[str, Any]
    records: bool = False
    rule: str = "ends"


CASES = [
    Case("columns, contiguous", {}),
    Case("columns, deflate", DEFLATE),
    Case("columns, Zstd", ZSTD),
    Case("records, contiguous", {}, records=True),
    Case("records, deflate", DEFLATE, records=True),
    Case("records, deflate, `group_by`", DEFLATE, records=True, rule="group_by"),
]


def store(file: h5py.File, name: str, values: Array, filters: dict[str, Any]) -> None:
    chunks = (min(CHUNK_BYTES // values.itemsize, len(values)),) if filters else None
    file.create_dataset(name, data=values, chunks=chunks, **filters)


def make_hits(events: int) -> tuple[Array, Array]:
    random = np.random.default_rng(1)
    counts = 1 + random.poisson(7, events)
    hits = np.zeros(counts.sum(), HIT)
    hits["event"] = np.repeat(np.arange(events), counts)
    hits["channel"] = random.integers(0, 2000, len(hits))
    hits["time"] = random.exponential(25, len(hits)).round().cumsum()
    for name in ["energy", "x", "y"]:
        hits[name] = random.standard_exponential(len(hits), "f4")
    return hits, np.cumsum(counts)


def write(path: Path, case: Case, hits: Array, ends: Array) -> dict[str, Any]:
    """Returns the table that reads the file."""
    with h5py.File(path, "w") as file:
        store(file, "ends", ends, case.filters)
        if case.records:
            store(file, "hits", hits, case.filters)
        for name in [] if case.records else READ:
            store(file, f"hits/{name}", hits[name], case.filters)
    return {
        "path": "hits",
        case.rule: "event" if case.rule == "group_by" else "/ends",
        "columns": READ,
    }


def read_with_h5py(path: Path, case: Case, step: int) -> float:
    """Seconds for the same columns, in pieces of that many rows."""
    start = time.perf_counter()
    with h5py.File(path, rdcc_nbytes=8 * CHUNK_BYTES) as file:
        hits, fields = file["hits"], READ + ["event"] * (case.rule == "group_by")
        arrays = [hits.fields(fields)] if case.records else [hits[name] for name in READ]
        for array in arrays + [file["ends"]] * (case.rule == "ends"):
            for first in range(0, len(array), step):
                array[first : first + step]
    return time.perf_counter() - start


def time_command(*command: object) -> float:
    start = time.perf_counter()
    subprocess.run([str(word) for word in command], check=True, capture_output=True)
    return time.perf_counter() - start


class Weft:
    def __init__(self, program: Path, folder: Path) -> None:
        self.program, self.folder = program, folder
        self.loading = min(time_command(program, "--version") for _ in range(5))

    def command(
        self, path: Path, table: dict[str, Any], threads: int, repeat: int = 1
    ) -> list[str]:
        job = {
            "options": {"backend": "cpu", "threads": threads},
            "source": {
                "type": "hdf5",
                "files": [str(path)],
                "tables": {"t": table},
                "repeat": repeat,
            },
            "outputs": {
                "out": {
                    "type": "discard",
                    "products": {"t": {"product": "source.t", "columns": READ}},
                }
            },
        }
        (self.folder / "job.yaml").write_text(json.dumps(job))
        return [str(self.program), "run", str(self.folder / "job.yaml"), "--log-level", "error"]

    def seconds(self, path: Path, table: dict[str, Any], threads: int, repeat: int = 1) -> float:
        """For one pass. It leaves out loading the program, as h5py's time does its import."""
        return (time_command(*self.command(path, table, threads, repeat)) - self.loading) / repeat

    def peak(self, path: Path, table: dict[str, Any], threads: int) -> str:
        command = [sys.executable, "-S", "-c", PEAK, *self.command(path, table, threads)]
        return f"{int(subprocess.check_output(command, stderr=subprocess.DEVNULL)) >> 10} MiB"


def medians(runs: int, *timers: Callable[[], float]) -> list[float]:
    """The timers take turns, so that a machine's drift favours none."""
    times = [[timer() for timer in timers] for _ in range(runs)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def compare(weft: Weft, case: Case, hits: Array, ends: Array, options: argparse.Namespace) -> None:
    path = weft.folder / "hits.h5"
    table = write(path, case, hits, ends)
    whole, pieces, one, many = medians(
        options.runs,
        lambda: read_with_h5py(path, case, len(hits)),
        lambda: read_with_h5py(path, case, 1 << 19),
        lambda: weft.seconds(path, table, 1),
        lambda: weft.seconds(path, table, options.threads, repeat=options.threads // 2 or 1),
    )
    rates = [f"{len(hits) / 1e6 / seconds:,.0f}" for seconds in (whole, pieces, one, many)]
    ratios = [f"{whole / one:.2f}", f"{pieces / one:.2f}", f"{one / many:.1f}"]
    print(
        "|", " | ".join([case.name, *rates[:3], *ratios[:2], rates[3], ratios[2]]), "|", flush=True
    )


def compare_widths(weft: Weft, hits: Array, options: argparse.Namespace) -> None:
    """The other columns hold only their first chunk, so that the file fits on a disk."""
    narrow, wide = weft.folder / "narrow.h5", weft.folder / "wide.h5"
    for path, others in [(narrow, 0), (wide, 997)]:
        with h5py.File(path, "w") as file:
            for name in READ:
                store(file, f"hits/{name}", hits[name], DEFLATE)
            for n in range(others):
                file.create_dataset(f"hits/other{n}", len(hits), "f4", chunks=1024, **DEFLATE)[
                    :1024
                ] = 1
    named, found = {"path": "hits", "columns": READ}, {"path": "hits"}
    three, by_name, by_use = medians(
        options.runs,
        lambda: weft.seconds(narrow, found, 1),
        lambda: weft.seconds(wide, named, 1),
        lambda: weft.seconds(wide, found, 1),
    )
    print(
        f"\nA file of 3 columns takes {three:.3f} s. 3 of 1,000 take {by_name:.3f} s if the source"
    )
    print(f"names them, and {by_use:.3f} s if it has to find all.")


def compare_lengths(weft: Weft, hits: Array, ends: Array, options: argparse.Namespace) -> None:
    path = weft.folder / "hits.h5"
    for events in [len(ends) // 10, len(ends)]:
        table = write(path, CASES[2], hits[: ends[events - 1]], ends[:events])
        one, many = weft.peak(path, table, 1), weft.peak(path, table, options.threads)
        print(
            f"Peak memory for {events:,} events: {one} on one thread, {many} on {options.threads}."
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--build", type=Path, default=Path(__file__).resolve().parents[2] / "build")
    add("--events", type=int, default=4_000_000, help="of 8 hits on average")
    add("--runs", type=int, default=3)
    add("--threads", type=int, default=min(len(os.sched_getaffinity(0)), 16))
    options = parser.parse_args()

    hits, ends = make_hits(options.events)
    print(f"Millions of rows a second, of {len(hits):,}:\n")
    print("| file | h5py, whole | h5py, in pieces | one thread | to whole | to pieces ", end="")
    print(f"| {options.threads} threads | to one |\n" + "|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as folder:
        weft = Weft(options.build / "bin/weft", Path(folder))
        for case in CASES:
            compare(weft, case, hits, ends, options)
        compare_widths(weft, hits, options)
        compare_lengths(weft, hits, ends, options)


if __name__ == "__main__":
    main()
