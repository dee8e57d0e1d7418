#!/usr/bin/env python3
"""Times jobs on ROOT files, Parquet files and Awkward arrays against their baselines, in turns."""

import argparse
import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import awkward as ak
import h5py
import pyarrow
import pyarrow.parquet
import uproot

import weft

Timer = Callable[[], float]

MUONS = [f"Muon_{name}" for name in ("pt", "eta", "phi", "mass", "charge")]
PAIRS = {"for_": "a, b in combinations(Muon, 2)", "where": "a.charge != b.charge"}
QUERIES: dict[str, tuple[dict[str, str], list[str]]] = {
    "the jets' pt": ({"x": "Jet.pt"}, ["Jet_pt"]),
    "central jets": ({"from_": "Jet", "where": "abs(eta) < 1", "x": "pt"}, ["Jet_pt", "Jet_eta"]),
    "muon pairs": ({**PAIRS, "x": "(a + b).mass"}, MUONS),
}
LONGER = 10  # the array in memory has so many times the events of a file
TABLES = {name: {"path": name, "counts": f"/n{name}"} for name in ("Jet", "Muon")}


def load(path: Path) -> Any:
    with h5py.File(path) as file:
        rows = {name: ak.zip({k: v[:] for k, v in file[name].items()}) for name in TABLES}
        return ak.Array({name: ak.unflatten(rows[name], file[f"n{name}"][:]) for name in TABLES})


def write(events: Any, folder: Path, files: int) -> None:
    step = 100_000
    with uproot.recreate(folder / "events.root") as file:
        tree = file.mktree("Events", {name: events[name].type.content for name in TABLES})
        for first in range(0, len(events), step):
            tree.extend({name: events[name][first : first + step] for name in TABLES})
    flat = ak.Array({f"{t}_{c}": events[t][c] for t in TABLES for c in events[t].fields})
    ak.to_parquet(flat, folder / "events.parquet", row_group_size=step, extensionarray=False)
    for path in [*folder.iterdir()]:
        for copy in range(1, files):
            shutil.copy(path, path.with_stem(f"copy{copy}"))


def enlarge(events: Any, times: int, path: Path) -> Any:
    """One long array of the columns that the queries read. The HDF5 file gets the same."""
    read = {"Jet": events.Jet[["pt", "eta"]], "Muon": events.Muon[[m[5:] for m in MUONS]]}
    long = ak.Array({name: ak.concatenate([rows] * times) for name, rows in read.items()})
    with h5py.File(path, "w") as file:
        for name in TABLES:
            file[f"n{name}"] = ak.num(long[name])
            file.update({f"{name}/{c}": ak.flatten(long[name][c]) for c in long[name].fields})
    return long


def whole(work: Callable[[], object]) -> Timer:
    def seconds() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return seconds


def as_reported(job: weft.Job) -> Timer:
    """From its first batch to its last, which leaves out preloading."""
    return lambda: float(job.run().report["seconds"])


def row(name: str, long: Any, folder: Path, options: argparse.Namespace) -> list[str]:
    histogram, columns = QUERIES[name]
    root, parquet, passes = [*folder.glob("*.root")], [*folder.glob("*.parquet")], options.passes

    def job(source: object, **parameters: object) -> weft.Job:
        made = weft.Job(backend="cpu", threads=options.threads).source(source, **parameters)
        return made.add("h", "histogram", bins=[100, 0, 200], **histogram)

    def read_root() -> None:
        with ThreadPoolExecutor(options.threads) as pool:
            for path in root:
                with uproot.open(path) as file:
                    file["Events"].arrays(columns, decompression_executor=pool, array_cache=None)

    def read_parquet() -> None:
        for path in parquet:
            pyarrow.parquet.read_table(path, columns=columns)

    in_c = job("hdf5", files=folder / "long.h5", tables=TABLES, preload=True, repeat=passes)
    pairs: list[tuple[int, Timer, Timer]] = [
        (len(root), whole(job("root", files=root).run), whole(read_root)),
        (len(parquet), whole(job("parquet", files=parquet).run), whole(read_parquet)),
        (passes * LONGER, as_reported(job([long] * passes)), as_reported(in_c)),
    ]
    cells = [name]
    for times, ours, baseline in pairs:
        rounds = [(ours(), baseline()) for _ in range(options.runs + 1)][1:]
        rate = times * len(long) / LONGER / statistics.median(own for own, _ in rounds)
        cells += [f"{rate / 1e6:,.1f}", f"{statistics.median(b / own for own, b in rounds):.2f}"]
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("events", type=Path, help="a file such as examples/adl/make_events.py writes")
    add("--threads", type=int, default=min(len(os.sched_getaffinity(0)), 16))
    add("--files", type=int, default=24, help="copies of the events")
    add("--passes", type=int, default=10, help="over the arrays in memory")
    add("--runs", type=int, default=9)
    options = parser.parse_args()
    pyarrow.set_cpu_count(options.threads)

    print(f"Millions of events a second, on {options.threads} threads:\n")
    print("| histogram of | ROOT | to uproot | Parquet | to pyarrow | Awkward | to C alone |")
    print("|---" * 7 + "|")
    events = load(options.events)
    with tempfile.TemporaryDirectory() as folder:
        write(events, Path(folder), options.files)
        long = enlarge(events, LONGER, Path(folder) / "long.h5")
        for name in QUERIES:
            print("|", " | ".join(row(name, long, Path(folder), options)), "|", flush=True)


if __name__ == "__main__":
    main()
