"""Each row of the tables: a job, what it is compared with, and the goal."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import jobs
from jobs import CLUSTERS, DIGIS, discard
from measure import Bench, Rates, Timing


@dataclass
class Comparison:
    """Weft's rate, divided by the baseline's if there is one, should reach the goal."""

    name: str
    baseline: Rates | None
    goal: float | None = None


@dataclass
class Result:
    timing: Timing
    comparisons: list[Comparison]
    note: str = ""


@dataclass
class Sample:
    """One pass over the input."""

    events: int
    event_bytes: int


class Rows:
    """Measures rows on demand, and only once what several of them share."""

    def __init__(self, bench: Bench, backend: str) -> None:
        self.bench, self.backend = bench, backend
        self.copies = cache(self._copies)
        self.on_cpu = cache(self._on_cpu)

    @cached_property
    def sample(self) -> Sample:
        events = self.bench.run_job(jobs.one_pass(self.bench))["events_read"]
        self.bench.output.rename(self.bench.scratch / "sample.h5")
        return Sample(events, (self.bench.data / "raw.bin").stat().st_size // events)

    def _copies(self, to_host: int) -> Rates:
        bench, up = self.bench, self.sample.event_bytes
        return Rates(bench.baseline("copy_pinned", up, to_host, bench.seconds / 4, bench.runs))

    def on_gpu(self, guess: float, clusters: bool, to_host: bool, **options: int) -> Timing:
        output = discard(CLUSTERS if clusters else DIGIS, to_host)
        job = jobs.preloaded(self.bench, output, backend=self.backend, **options)
        return self.bench.time_job(job, guess)

    def _on_cpu(self, guess: float, clusters: bool, threads: int) -> Timing:
        output = discard(CLUSTERS if clusters else DIGIS)
        job = jobs.preloaded(self.bench, output, backend="cpu", threads=threads)
        return self.bench.time_job(job, guess)

    def against_peer(self, row: str, goal: float | None = None) -> list[Comparison]:
        peer = self.bench.peer(row)
        return [Comparison("the peer", peer, goal)] if peer else []

    def against_copies(self, row: str, timing: Timing, to_host: bool, goal: float | None) -> Result:
        down = round(timing.per_event("bytes_to_host")) if to_host else 0
        name = f"copies of {self.sample.event_bytes:,} bytes in, {down:,} out"
        return Result(timing, [Comparison(name, self.copies(down), goal), *self.against_peer(row)])

    def against_rate(self, row: str, timing: Timing, goal: float) -> Result:
        return Result(timing, [Comparison("", None, goal), *self.against_peer(row)])

    def digis(self) -> Result:
        return self.against_copies("digis", self.on_gpu(3e5, False, False), False, 0.95)

    def digis_back(self) -> Result:
        return self.against_copies("digis-back", self.on_gpu(1.8e5, False, True), True, 0.85)

    def clusters(self) -> Result:
        return self.against_copies("clusters", self.on_gpu(2.8e5, True, False), False, 0.87)

    def clusters_back(self) -> Result:
        return self.against_copies("clusters-back", self.on_gpu(7e4, True, True), True, 0.8)

    def against_no_histogram(self, weighted: bool, goal: float) -> Result:
        plain = jobs.preloaded(self.bench, discard(DIGIS), backend=self.backend)
        pair = [jobs.with_histogram(self.bench, plain, weighted), plain]
        filled, without = self.bench.time_jobs(pair, 3e5)
        return Result(filled, [Comparison("no histogram", without.rates, goal)])

    def histogram(self) -> Result:
        return self.against_no_histogram(False, 0.8)

    def histogram_weighted(self) -> Result:
        return self.against_no_histogram(True, 0.5)

    def batch_1(self) -> Result:
        return self.against_rate("batch-1", self.on_gpu(5e4, True, False, batch=1), 25_000)

    def tiny(self) -> Result:
        job = jobs.tiny_kernels(self.bench, backend=self.backend, batch=1)
        timing, bench = self.bench.time_job(job, 7e4), self.bench
        ways = {
            "graph": "a bare CUDA graph",
            "updated": "the graph with new arguments",
            "captured": "the graph captured anew",
            "launches": "bare launches",
        }
        bare = {
            way: bench.baseline("tiny_graph", way, bench.seconds / 8, bench.runs) for way in ways
        }
        return Result(timing, [Comparison(ways[way], Rates(rates)) for way, rates in bare.items()])

    def against_four_threads(self, guess: float, **options: int) -> Result:
        pair = [
            jobs.preloaded(
                self.bench, discard(CLUSTERS), backend=self.backend, threads=threads, **options
            )
            for threads in (self.bench.threads, 4)
        ]
        many, four = self.bench.time_jobs(pair, guess)
        return Result(many, [Comparison("4 threads", four.rates, 1)])

    def threads(self) -> Result:
        return self.against_four_threads(2.8e5)

    def threads_batch_1(self) -> Result:
        return self.against_four_threads(5e4, batch=1)

    def cpu_digis(self) -> Result:
        return Result(self.on_cpu(9000, False, 1), self.against_peer("cpu-digis", 10))

    def cpu_clusters(self) -> Result:
        return Result(self.on_cpu(1200, True, 1), self.against_peer("cpu-clusters", 10))

    def cpu_threads(self) -> Result:
        one, threads = self.on_cpu(1200, True, 1).rates, self.bench.threads
        many = self.on_cpu(one.median * threads, True, threads)
        job = jobs.preloaded(self.bench, discard(CLUSTERS), backend="cpu", threads=1)
        events = int(many.rates.median / threads * self.bench.seconds) + 1
        apart = self.bench.repeat(lambda: self.bench.run_side_by_side(job, events, threads))
        machine = Comparison(f"{threads} jobs of one thread at once", apart)
        return Result(many, [Comparison("one thread", one, 0.75 * threads), machine])

    def empty(self) -> Result:
        pair = [jobs.empty_events(prescaled) for prescaled in (True, False)]
        prescaled, bare = self.bench.time_jobs(pair, 3e8)
        return Result(
            prescaled,
            [Comparison("", None, 200e6), Comparison("the same with no module", bare.rates)],
            f"{1e9 / prescaled.rates.median:.2f} ns an event, and {1e9 / bare.rates.median:.2f} "
            "with no module. The goals are 5 and 2.",
        )

    @cached_property
    def frd_file(self) -> tuple[Path, float]:
        """A large file in the page cache, and its events."""
        bench, file = self.bench, self.bench.scratch / "large.raw"
        print(f"  writing {bench.frd_bytes / 1e9:g} GB", file=sys.stderr)
        (events,) = bench.baseline("make_frd", bench.data / "raw.bin", file, bench.frd_bytes)
        os.sync()  # or the kernel would write it out behind whatever follows
        return file, events

    def to_file(self, compression: str, threads: int) -> Timing:
        frd, _ = self.frd_file
        job = jobs.to_file(self.bench, compression, frd, backend=self.backend, threads=threads)
        return self.bench.time_job(job, 8000 if self.backend == "cuda" else 1000 * threads)

    def write(self, program: str, *arguments: object) -> list[float]:
        self.bench.output.unlink(missing_ok=True)
        return self.bench.baseline(program, *arguments)

    def against_write(self, timing: Timing, goal: float | None) -> Comparison:
        events, size = (timing.reports[-1][name] for name in ("events_read", "file_bytes"))
        output = self.bench.output
        rates = self.bench.repeat(lambda: events / self.write("write_plain", output, size)[0])
        return Comparison(f"plain write of {size / 1e9:.1f} GB", rates, goal)

    @cached_property
    def zlib_alone(self) -> tuple[Rates, float]:
        """Its rate on one thread, and the digis of an event."""
        bench, events = self.bench, self.sample.events
        digis, *seconds = bench.baseline("zlib_alone", bench.scratch / "sample.h5", bench.runs)
        return Rates([events / each for each in seconds]), digis / events

    def hdf5(self, compression: str = "deflate", threads: int = 2) -> Result:
        timing = self.to_file(compression, threads)
        goal = 0.9 if self.backend == "cuda" else None
        size = timing.per_event("file_bytes") / self.zlib_alone[1]
        cores = timing.reports[-1]["cores"]
        return Result(
            timing,
            [self.against_write(timing, goal)],
            f"{size:.2f} bytes a digi, with {cores:.1f} cores busy.",
        )

    def hdf5_smallest(self) -> Result:
        return self.hdf5("smallest", self.bench.threads)

    def hdf5_plain(self) -> Result:
        return self.hdf5("none", self.bench.threads)

    def hdf5_dropped(self) -> Result:
        job = jobs.to_file(self.bench, "deflate", backend=self.backend, threads=2)
        timing = self.bench.without_writes().time_job(job, 1e5)
        return self.against_copies("hdf5-dropped", timing, True, None)

    def hdf5_cpu(self) -> Result:
        job = jobs.to_file(self.bench, "deflate", backend="cpu", threads=1)
        timing = self.bench.without_writes().time_job(job, 2000)
        return Result(timing, [Comparison("zlib level 1 alone", self.zlib_alone[0], 8)])

    def from_hdf5(self) -> Result:
        bench, digis = self.bench, self.bench.scratch / "digis.h5"
        events = int(bench.frd_bytes / 5 / self.sample.event_bytes)
        bench.run_job(jobs.to_file(bench, "deflate", backend=self.backend), events)
        bench.output.rename(digis)
        job = jobs.clusters_from(bench, digis, backend=self.backend, threads=4)
        timing = bench.time_job(job, 5e4 if self.backend == "cuda" else 1500)
        digis.unlink()
        return Result(timing, [Comparison("", None, 70_000)] if self.backend == "cuda" else [])

    def frd(self) -> Result:
        bench, (file, events) = self.bench, self.frd_file
        event_bytes = file.stat().st_size / events
        arguments = ("read_parallel", file, bench.threads, bench.seconds / 2)
        limits = {
            "parallel pread": bench.repeat(lambda: bench.baseline(*arguments)[0] / event_bytes)
        }
        if self.backend == "cuda":
            limits["copies"] = self.copies(0)
        lesser = min(limits, key=lambda name: limits[name].median)
        job = jobs.streamed(bench, file, backend=self.backend, threads=bench.threads)
        guess = 0.7 * limits[lesser].median if self.backend == "cuda" else 5000 * bench.threads
        timing = bench.time_job(job, guess)
        return Result(
            timing, [Comparison(n, r, 0.7 if n == lesser else None) for n, r in limits.items()]
        )


@dataclass
class Row:
    name: str
    table: str
    work: str
    measure: Callable[[Rows], Result]
    in_quick: bool = True


ROWS = [
    Row("digis", "GPU", "raw → digis", Rows.digis),
    Row("digis-back", "GPU", "raw → digis, copied back", Rows.digis_back),
    Row("clusters", "GPU", "raw → clusters", Rows.clusters),
    Row("clusters-back", "GPU", "raw → all four tables, copied back", Rows.clusters_back),
    Row("histogram", "GPU", "raw → digis → 100 bins of ADC", Rows.histogram),
    Row("histogram-weighted", "GPU", "the same, weighted", Rows.histogram_weighted),
    Row("batch-1", "GPU", "raw → clusters, batch 1", Rows.batch_1),
    Row("tiny", "GPU", "four tiny kernels and a read-back, batch 1", Rows.tiny),
    Row("threads", "GPU", "raw → clusters, {threads} threads", Rows.threads, False),
    Row("threads-batch-1", "GPU", "the same, batch 1", Rows.threads_batch_1, False),
    Row("cpu-digis", "CPU", "raw → digis, one thread", Rows.cpu_digis),
    Row("cpu-clusters", "CPU", "raw → clusters, one thread", Rows.cpu_clusters),
    Row("cpu-threads", "CPU", "raw → clusters, {threads} threads", Rows.cpu_threads),
    Row("empty", "CPU", "empty events and a prescale, one thread", Rows.empty),
    Row("hdf5-cpu", "CPU", "raw → compressed digis, one thread, writes dropped", Rows.hdf5_cpu),
    Row(
        "hdf5-dropped",
        "GPU",
        "raw → compressed digis, 2 threads, writes dropped",
        Rows.hdf5_dropped,
    ),
    Row("hdf5", "Files", "FRD → digis in compressed HDF5, 2 threads", Rows.hdf5),
    Row("hdf5-smallest", "Files", "the same, smallest, {threads} threads", Rows.hdf5_smallest),
    Row("hdf5-plain", "Files", "the same, uncompressed, {threads} threads", Rows.hdf5_plain),
    Row("from-hdf5", "Files", "digis in compressed HDF5 → clusters, 4 threads", Rows.from_hdf5),
    Row("frd", "Files", "{gigabytes:g} GB of FRD in the page cache → digis", Rows.frd),
]
