"""A job as shards on a Dask cluster. Their files are merged, so the bits are those of one job."""

from __future__ import annotations

import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from weft import _core
from weft._display import Progress, in_notebook
from weft._errors import ConfigError, Failures, need
from weft._extension import Extension
from weft._files import results_in
from weft._plan import Plan
from weft._results import Result
from weft._running import Run, RunOptions

_SUMMED = "events_read events_written events_rejected events_failed bytes_to_device bytes_to_host"


def _shard_path(path: str, shard: int, shards: int) -> str:
    return _core.shard_path(os.fsencode(path), shard, shards)


def _run_shard(plan: Plan, options: RunOptions, has_file: bool) -> tuple[dict[str, Any], bytes]:
    """A job with no file of its own sends its results back in one, and needs no shared folder."""
    if has_file:
        return Run(plan, options).finish().report, b""
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/results.h5"
        plan = plan.with_value("outputs._shard", {"type": "hdf5", "file": path})
        report = Run(plan, options).finish().report
        return report, Path(_shard_path(path, *options.shard)).read_bytes()


def _plan_for_workers(plan: Plan, options: RunOptions) -> tuple[Plan, list[str]]:
    """With its patterns expanded here, so that all shards read the same files; and its outputs."""
    yaml = need("yaml", "dask")
    job = yaml.load(Run(plan, options._replace(progress=False)).outline()[2], yaml.BaseLoader)
    if job["options"]["max_events"] != "auto":
        raise ConfigError("`max_events` counts in each shard, so it does not go with `client`")
    if plan.arrays and plan.arrays.is_iterator:
        raise ConfigError("the events come from an iterator, which cannot be sent to a cluster")
    if job["options"]["threads"] == "auto":
        job["options"]["threads"] = 1
    if "files" in job["source"]:
        job["source"]["files"] = [os.path.abspath(path) for path in job["source"]["files"]]
    if "plugins" in job:
        job["plugins"] = [os.path.abspath(p) if os.path.isfile(p) else p for p in job["plugins"]]
    stored = [output for output in job.get("outputs", {}).values() if output["type"] == "hdf5"]
    for output in stored:
        output["file"] = os.path.abspath(output["file"])
        if os.path.exists(output["file"]) and not options.force:
            raise ConfigError(f"{output['file']} exists; force=True replaces it")
    whole = replace(plan, path="", edits=())
    for section, value in job.items():
        whole = whole.with_value(section, value)
    return whole, [output["file"] for output in stored]


def _merge(plan: Plan, path: str, shards: int) -> None:
    parts = [_shard_path(path, shard, shards) for shard in range(shards)]
    extension = Extension(Failures(), plan.modules)
    _core.merge(extension, os.fsencode(path), tuple(map(os.fsencode, parts)), True)


def run_on_cluster(plan: Plan, options: RunOptions, client: Any, shards: int | None) -> Result:
    distributed, start = need("distributed", "dask"), time.perf_counter()
    if options.resume and not shards:
        raise ConfigError("resuming on a cluster needs `shards`, as many as there were")
    if shards is not None and shards < 1:
        raise ConfigError(f"a job has at least one shard, not {shards}")
    shards = shards or 2 * max(sum(client.nthreads().values()), 1)
    plan, files = _plan_for_workers(plan, options)
    progress = Progress(in_notebook() if options.progress is None else options.progress)

    # A shard that is run again, after its worker was lost, replaces what that one left.
    each = options._replace(force=not options.resume, progress=False)
    futures = [
        client.submit(_run_shard, plan, each._replace(shard=(i, shards)), bool(files), pure=False)
        for i in range(shards)
    ]
    reports = []
    with tempfile.TemporaryDirectory() as folder:
        results = files[0] if files else f"{folder}/results.h5"
        try:
            for future in distributed.as_completed(futures):
                report, contents = future.result()
                future.release()  # or the loss of its worker would run it again
                if contents:
                    Path(_shard_path(results, futures.index(future), shards)).write_bytes(contents)
                reports.append(report)
                progress.show(sum(r["events_read"] for r in reports), len(reports) / shards)
        finally:
            client.cancel(futures)
        for path in files or [results]:
            _merge(plan, path, shards)
        result = results_in(results)
    for part in {_shard_path(path, i, shards) for path in files for i in range(shards)}:
        os.remove(part)

    result.report = {key: sum(report[key] for report in reports) for key in _SUMMED.split()}
    result.report |= {"seconds": time.perf_counter() - start, "shards": reports}
    progress.end(result.report["events_read"], True)
    return result
