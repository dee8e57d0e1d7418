"""Runs chains of modules over detector events, on CPUs and GPUs.

A job has the same types, keys and messages as under the `weft` command. Messages go to the logger
`weft`. Jobs may run at once in several threads, and the interpreter's lock is free while they work.

    job = weft.Job()
    job.source("root", files=["*.root"])
    job.add("pt", "histogram", x="Jet.pt", bins=[100, 0, 500])
    hist.Hist(job.run()["pt"]).plot()
"""

from pathlib import Path

from weft._columns import Column, ColumnType, GpuColumn, ListColumn
from weft._core import version as __version__
from weft._errors import ConfigError, Error, JobError
from weft._files import File, StoredTable, open
from weft._histograms import Axis, Histogram
from weft._job import Job
from weft._modules import Module, Stream, analyzer, filter, producer
from weft._results import Result
from weft._running import Batches
from weft._tables import Batch, Table

__all__ = [
    "Axis",
    "Batch",
    "Batches",
    "Column",
    "ColumnType",
    "ConfigError",
    "Error",
    "File",
    "GpuColumn",
    "Histogram",
    "Job",
    "JobError",
    "ListColumn",
    "Module",
    "Result",
    "StoredTable",
    "Stream",
    "Table",
    "__version__",
    "analyzer",
    "filter",
    "open",
    "prefix",
    "producer",
]


def prefix() -> Path:
    """The folder with Weft's headers and libraries: a C plugin's CMAKE_PREFIX_PATH."""
    package = Path(__file__).parent
    # A wheel has them inside the package, and conda at the top of the environment.
    folders = (package, *package.parents)
    return next((folder for folder in folders if (folder / "lib/cmake/Weft").is_dir()), package)
