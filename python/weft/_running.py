"""One run of a job. It has a thread of its own, so the caller's is free for Ctrl-C and batches."""

from __future__ import annotations

import atexit
import json
import logging
import os
import threading
import weakref
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, Self

from weft import _core
from weft._display import Progress, in_notebook
from weft._errors import ConfigError, Error, Failures, JobError, failure
from weft._extension import Extension
from weft._plan import Plan
from weft._results import Collector, Result
from weft._tables import Batch

_log = logging.getLogger("weft")
_LEVELS = logging.DEBUG, logging.INFO, logging.WARNING, logging.ERROR


class RunOptions(NamedTuple):
    force: bool = False
    resume: bool = False
    shard: tuple[int, int] = (0, 0)
    validate: str | None = None
    tolerance: float = 0
    progress: bool | None = False


class _Listener(Collector):
    def log(self, level: int, label: str | None, text: str) -> None:
        _log.log(_LEVELS[level], "%s%s", f"{label}: " if label else "", text)


class Run:
    def __init__(self, plan: Plan, options: RunOptions) -> None:
        if plan.arrays and options.resume:
            raise ConfigError("a job on data in memory cannot resume: it may be other data now")
        if min(options.shard) < 0:
            raise ConfigError(f"there is no shard {options.shard}; they count from 0")
        self._shows_progress = in_notebook() if options.progress is None else options.progress
        plan = plan.with_value("outputs._results", {"type": "_results"})
        plan = plan.with_value("services._timing", {"type": "timing"})
        if self._shows_progress:
            plan = plan.with_value("services._progress", {"type": "_progress"})
        # A module's section depends on its type, which may come from a plugin.
        edits = tuple(sorted(plan.edits, key=lambda edit: not edit[1].startswith("plugins")))
        level = next((i for i, each in enumerate(_LEVELS) if _log.isEnabledFor(each)), 3)
        self._failures, self._listener = Failures(), _Listener()
        self._ended, self._report = threading.Event(), ""
        extension = Extension(self._failures, plan.modules, plan.arrays)
        try:
            self._job = _core.job_create(
                extension, self._listener, level, os.fsencode(plan.path), edits, options[:5]
            )
        except Error as error:
            raise self._failures.with_cause(error.with_traceback(None))  # noqa: B904

    def outline(self) -> tuple[tuple[_core.Node, ...], tuple[_core.Edge, ...], str]:
        return _core.job_outline(self._job)

    def start(self) -> None:
        self._progress = Progress(self._shows_progress)
        self._starter = threading.current_thread()
        _running.add(self)
        threading.Thread(target=self._run, name="weft job", daemon=True).start()

    def _run(self) -> None:
        try:
            self._report = _core.job_run(self._job)
        finally:
            _running.discard(self)
            self._ended.set()

    def stop(self) -> None:
        """Waits until the batches in flight are done. A second Ctrl-C ends only the wait."""
        _core.job_stop(self._job)
        self._ended.wait()

    def abandon(self) -> None:
        """The garbage collector may call this on a thread of the job, which must not wait."""
        _core.job_stop(self._job)
        if threading.current_thread() is self._starter:
            self._ended.wait()

    def next_batch(self) -> _core.Batch | None:
        while (batch := _core.job_take(self._job)) == ():
            self._show_progress()
        self._show_progress()
        return batch

    def finish(self) -> Result:
        self.start()
        try:
            while not self._ended.wait(0.1):
                self._show_progress()
        finally:
            self.stop()
        return self.result()

    def result(self) -> Result:
        self._ended.wait()
        report: dict[str, Any] = json.loads(self._report)
        report["outputs"] = {k: v for k, v in report.get("outputs", {}).items() if k != "_results"}
        self._progress.end(report["events_read"], report["status"] == "WEFT_OK")
        if report["status"] == "WEFT_OK":
            self._listener.result.report = report
            return self._listener.result
        error = failure(report["status"], report["error"])
        if isinstance(error, JobError):
            error.report = report
        raise self._failures.with_cause(error)

    def _show_progress(self) -> None:
        self._progress.show(*_core.job_progress(self._job))


_running: set[Run] = set()
os.register_at_fork(after_in_child=_running.clear)


@atexit.register
def _stop_all() -> None:
    """A job's threads must not call into an interpreter that is ending."""
    for run in list(_running):
        run.stop()


class Batches(Iterator[Batch]):
    """The batches of a running job. Closing or dropping this stops the job.

    Leaving a loop over it drops it, unless you still hold it: then use `with` or `close()`. A job
    that is stopped leaves its outputs as `.part` files.
    """

    result: Result | None
    """The job's histograms and report, once all batches have been taken."""

    def __init__(self, run: Run, aliases: Mapping[str, str]) -> None:
        self._run, self._aliases, self.result = run, aliases, None
        run.start()
        self._on_drop = weakref.finalize(self, run.abandon)
        self._on_drop.atexit = False

    def __next__(self) -> Batch:
        if not self._on_drop.alive:
            raise StopIteration
        try:
            batch = self._run.next_batch()
        except BaseException:
            self.close()
            raise
        if batch is not None:
            return Batch(batch, self._aliases)
        self.close()
        self.result = self._run.result()
        raise StopIteration

    def close(self) -> None:
        """Stops the job, and waits for its end. The batches that were taken stay valid."""
        self._on_drop.detach()
        self._run.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
