"""Runs jobs, baselines and peers, and keeps what they measured."""

import json
import os
import re
import shlex
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

Job = dict[str, Any]

# Unless glibc keeps freed memory, the peer spends most of its time in page faults.
KEEP_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(4 << 30), "MALLOC_MMAP_THRESHOLD_": str(4 << 30)}


class Failure(Exception):
    """Something that a row needs did not run."""


@dataclass
class Rates:
    """Events per second, one figure per run."""

    runs: list[float] = field(default_factory=list)

    @property
    def median(self) -> float:
        return statistics.median(self.runs)

    def __str__(self) -> str:
        spread = f" ({min(self.runs):,.0f} to {max(self.runs):,.0f})" if len(self.runs) > 1 else ""
        return f"{self.median:,.0f}{spread}"


@dataclass
class Timing:
    """The timed runs of one job."""

    reports: list[dict[str, Any]]

    @property
    def rates(self) -> Rates:
        return Rates([report["events_per_second"] for report in self.reports])

    def per_event(self, name: str) -> float:
        return float(self.reports[-1][name] / self.reports[-1]["events_read"])

    def peak(self, name: str) -> int:
        return int(max(report[name] for report in self.reports))


def output_of(*command: object, environment: dict[str, str] | None = None) -> str:
    words = [str(word) for word in command]
    try:
        result = subprocess.run(words, capture_output=True, text=True, env=environment, check=False)
    except OSError as error:
        raise Failure(str(error)) from error
    if result.returncode != 0:
        raise Failure(f"{shlex.join(words)}: status {result.returncode}\n{result.stderr}")
    return result.stdout


@dataclass
class Bench:
    build: Path
    data: Path
    scratch: Path
    seconds: float
    runs: int
    threads: int
    frd_bytes: int
    settings: list[str]
    peers: dict[str, str]
    environment: dict[str, str] | None = None

    @property
    def weft(self) -> Path:
        return self.build / "bin/weft"

    @property
    def output(self) -> Path:
        """Where a job or baseline writes. It is removed before each run."""
        return self.scratch / "output.h5"

    def without_writes(self) -> "Bench":
        """The same, but that its jobs' chunks never reach the disk."""
        shim = self.build / "bench/baselines/drop_writes.so"
        return replace(self, environment={**os.environ, "LD_PRELOAD": str(shim)})

    def has_gpu(self) -> bool:
        command = [str(self.weft), "devices", "--require", "cuda"]
        return subprocess.run(command, capture_output=True, check=False).returncode == 0

    def run_job(self, job: Job, events: int | None = None) -> dict[str, Any]:
        """The job's report, with its peak of resident memory and the size of its output."""
        config, log, path = (self.scratch / name for name in ("job.yaml", "log", "report.json"))
        config.write_text(json.dumps(job, ensure_ascii=False), encoding="utf-8")
        self.output.unlink(missing_ok=True)
        command = [str(self.weft), "run", str(config), "--force", "--report", str(path)]
        command += ["--max-events", str(events)] if events else []
        command += [word for setting in self.settings for word in ("--set", setting)]
        begin = time.monotonic()
        with (
            log.open("w") as messages,
            subprocess.Popen(command, stderr=messages, env=self.environment) as process,
        ):
            _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            raise Failure(log.read_text(errors="replace") or f"weft ended with status {status}")

        report: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
        if report["events_failed"] or report["events_read"] != (events or report["events_read"]):
            raise Failure(f"the job did not process all of its {events} events")
        report["cores"] = (usage.ru_utime + usage.ru_stime) / (time.monotonic() - begin)
        report["resident_bytes"] = usage.ru_maxrss * 1024
        report["file_bytes"] = self.output.stat().st_size if self.output.exists() else 0
        return report

    def run_side_by_side(self, job: Job, events: int, count: int) -> float:
        """The summed rate of separate processes, which is all that the machine's cores give."""
        benches = [replace(self, scratch=self.scratch / f"job{n}") for n in range(count)]
        for bench in benches:
            bench.scratch.mkdir(exist_ok=True)
        with ThreadPoolExecutor(count) as pool:
            reports = list(pool.map(lambda bench: bench.run_job(job, events), benches))
        return float(sum(report["events_per_second"] for report in reports))

    def time_jobs(self, jobs: list[Job], guess: float) -> list[Timing]:
        """The jobs take turns, so that a machine's drift favours none.

        `guess`, in events per second, only sizes each job's first run. A short one is not counted.
        """
        timings, guesses = [Timing([]) for _ in jobs], [guess for _ in jobs]
        for run in range(self.runs):
            for n, (job, timing) in enumerate(zip(jobs, timings, strict=True)):
                while len(timing.reports) == run:
                    report = self.run_job(job, max(int(guesses[n] * self.seconds), 1))
                    guesses[n] = report["events_per_second"]
                    if report["seconds"] >= 0.6 * self.seconds:
                        timing.reports.append(report)
        for timing in timings:
            print(f"  {timing.rates} events/s", file=sys.stderr)
        return timings

    def time_job(self, job: Job, guess: float) -> Timing:
        return self.time_jobs([job], guess)[0]

    def baseline(self, program: str, *arguments: object) -> list[float]:
        path = self.build / "bench/baselines" / program
        return [float(word) for word in output_of(path, *arguments).split()]

    def repeat(self, rate: Callable[[], float]) -> Rates:
        return Rates([rate() for _ in range(self.runs)])

    def peer(self, row: str) -> Rates | None:
        """The rate given for this row, or what the command given for it prints."""
        given = self.peers.get(row)
        if given is None:
            return None
        if re.fullmatch(r"[\d.]+", given):
            return Rates([float(given)])

        def rate() -> float:
            text = output_of(*shlex.split(given), environment={**os.environ, **KEEP_MEMORY})
            figures = re.findall(r"([\d.e+]+) events/s", text)
            if not figures:
                raise Failure(f"{given}: it printed no figure in events/s")
            return float(figures[-1])

        return self.repeat(rate)
