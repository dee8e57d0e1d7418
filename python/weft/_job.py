"""The job, as a user builds it."""

from __future__ import annotations

import itertools
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

from weft import _core
from weft._display import draw_graph
from weft._errors import ConfigError, Error
from weft._modules import Module
from weft._plan import Plan, caller
from weft._results import Result
from weft._running import Batches, Run, RunOptions


def _keys(arguments: Mapping[str, object]) -> dict[str, object]:
    """`from_` and `for_` stand for keys that Python keeps for itself."""
    return {key.removesuffix("_"): value for key, value in arguments.items()}


class Job:
    """A job's configuration, which can be run any number of times.

    `configuration` is the path of a YAML file, or a dict of the same shape. The other arguments
    are options, such as `backend` and `threads`, and the list of `plugins`. Mistakes in keys and
    values are reported together, when the job is checked or run. At the end of a notebook's cell, a
    job is drawn as its graph.
    """

    def __init__(
        self,
        configuration: str | os.PathLike[str] | Mapping[str, Any] | None = None,
        /,
        *,
        plugins: Sequence[str | os.PathLike[str]] | None = None,
        **options: object,
    ) -> None:
        self._plan = Plan()
        if isinstance(configuration, Mapping):
            for section, value in configuration.items():
                if not section.startswith("x-"):
                    self.set(section, value)
        elif configuration is not None:
            _core.check_file(os.fsencode(configuration))
            self._plan = Plan(os.path.abspath(configuration))
        if plugins is not None:
            self.set("plugins", plugins)
        for key, value in options.items():
            self.set(f"options.{key}", value)

    def source(self, source: object, /, **parameters: object) -> Self:
        """Says where the events come from: a type such as `"root"`, or the data itself.

        Data is an Awkward array of events, a dict of Awkward or NumPy arrays, anything with
        `__arrow_c_stream__`, or an iterable of those. Each item of an iterable is many events, and
        a thread of the job asks for it when it is needed. A generator serves one run only, and no
        job on data in memory can be resumed. The parameters are then those of the type `arrays`.

        A field with lists of records becomes a table with any number of rows per event, and a
        record one with one row per event. Anything else is a column of the table `events`. A column
        holds numbers, bools or texts, fixed arrays of those, or a list of any of these. A null, or
        another type such as a time, is an error if the job reads that column. pandas converts all
        its columns, and NaN to null; pass `dict(frame.items())` to avoid both. A C module gets a
        column in the numeric type that it declares, and a value that does not fit stops the job.

        `"root"` and `"parquet"` read through uproot and pyarrow, from a mounted file system. They
        load only the columns that the job reads, on several threads, and can shard and resume. A
        member of a split ROOT object, such as `Jet.PT`, counts as `Jet_PT`. A batch has events of
        one run, so if yours are shuffled across runs, `ids={}` keeps the batches large.
        """
        if isinstance(source, os.PathLike) or (isinstance(source, str) and "." in source):
            raise ConfigError(f"{caller()}: name the file's type, as in source('root', files=...)")
        if isinstance(source, str):
            self._plan = replace(self._plan, arrays=None)
            return self.set("source", {"type": source, **_keys(parameters)})
        from weft._arrays import Arrays

        self._plan = replace(self._plan, arrays=Arrays(source))
        return self.set("source", {"type": "arrays", **_keys(parameters)})

    def add(self, label: str, type: str | Module, /, **parameters: object) -> Self:
        """Adds a module, conditions, an output or a service.

        `type` is a type's name or a decorated function. Write `from_` and `for_` for those keys.
        """
        module = self._with_names({"type": type, **_keys(parameters)})
        self._plan = self._plan.with_module(label, module)
        return self

    def set(self, key: str, value: object) -> Self:
        """Replaces or adds a key such as `"modules.jets.where"`. None removes it."""
        value = self._with_names(value)
        self._plan = self._plan.with_value(key, value)
        return self

    def check(self) -> None:
        """Raises `ConfigError` if the job has a mistake. It reads no events and writes nothing."""
        Run(self._plan, RunOptions())

    def run(
        self,
        *,
        force: bool = False,
        resume: bool = False,
        shard: tuple[int, int] | None = None,
        validate: str | None = None,
        tolerance: float = 0,
        progress: bool | None = None,
        client: Any = None,
        shards: int | None = None,
    ) -> Result:
        """Runs the job to its end.

        `force`, `resume`, `shard=(i, n)`, `validate` and `tolerance` are as for `weft run`.
        `progress` shows a bar, by default only in a notebook. A mistake raises `ConfigError`, and a
        failure `JobError`. Ctrl-C lets the batches in flight finish and then raises
        `KeyboardInterrupt`, so the job can be resumed.

        With a Dask `client`, the job runs as `shards` shards on its cluster, by default two for
        each thread there. They are merged, so the result has the bits of one job. If a worker is
        lost, only its shard runs again. The workers need this package, and must see the input files
        under the same paths; give conditions by absolute paths. Data in memory is sent whole to
        each shard. Only an `hdf5` output needs a shared folder: each shard writes beside it, and
        the merged file replaces those. After a failure, run again with `resume=True` and the same
        `shards`.
        """
        options = RunOptions(force, resume, shard or (0, 0), validate, tolerance, progress)
        if shard if client is not None else shards is not None:
            raise ConfigError("`shards` goes with `client`, and `shard` does not")
        if client is None:
            return Run(self._plan, options).finish()
        from weft._cluster import run_on_cluster

        return run_on_cluster(self._plan, options, client, shards)

    def iterate(
        self,
        *products: str | Mapping[str, Any],
        device: bool = False,
        require: str | Sequence[str] = (),
        veto: str | Sequence[str] = (),
        force: bool = False,
        shard: tuple[int, int] | None = None,
        progress: bool | None = None,
    ) -> Batches:
        """Runs the job, and gives the products batch by batch, in input order.

        A product is named as in an output: `"jets"`, `"unpack.digis"`, or a dict such as
        `{"jets": {"product": "Jet", "columns": ["pt"]}}`, for which no other columns are loaded. A
        batch has only the events that pass `require` and `veto`. With `device`, the tables stay on
        the GPU if the job runs on one; see `GpuColumn`. The other arguments are as for `run()`.

        A slow loop slows the job, which never runs more than `slots` batches ahead.
        `options.timeout` is off meanwhile.
        """
        if not all(isinstance(each, str | Mapping) for each in products):
            raise ConfigError(f"{caller()}: each product is an argument, as in iterate(*names)")
        names = {each: each.split(".", 1)[-1] for each in products if isinstance(each, str)}
        clashing = len({*names.values()}) < len(names)
        wanted: dict[str, Any] = {each if clashing else name: each for each, name in names.items()}
        for each in products:
            wanted |= {} if isinstance(each, str) else dict(each)
        kind = "_iterate_on_device" if device else "_iterate"
        module = {"type": kind, "products": wanted, "require": require, "veto": veto}
        # The watchdog cannot tell a slow reader from a module that hangs.
        plan = self._plan.with_value("modules._iterate", module).with_value("options.timeout", 0)
        options = RunOptions(force, shard=shard or (0, 0), progress=progress)
        return Batches(Run(plan, options), {} if clashing else names)

    def _with_names(self, value: object) -> object:
        """Notes the decorated functions in a value, and puts their names in their place."""
        if isinstance(value, Mapping):
            return {key: self._with_names(item) for key, item in value.items()}
        if isinstance(value, Module):
            # Functions from one factory, or from a notebook's cell that ran again, share a name.
            known = self._plan.modules
            names = (value.name if n == 1 else f"{value.name}_{n}" for n in itertools.count(1))
            name = next(name for name in names if known.get(name, value) is value)
            self._plan = replace(self._plan, modules={**known, name: value})
            return name
        if callable(value):
            raise ConfigError(
                f"{caller()}: {value!r} needs @weft.producer, @weft.filter or @weft.analyzer"
            )
        return value

    def _repr_svg_(self) -> str | None:
        """A job that is not complete yet has no graph."""
        try:
            modules, edges, _ = Run(self._plan, RunOptions()).outline()
        except Error:
            return None
        return draw_graph(modules, edges)
