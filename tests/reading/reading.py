"""Jobs that copy other programs' files, and what their output must hold."""

import json
from dataclasses import dataclass

import h5py
import numpy as np
import yaml


@dataclass
class Lists:
    """A column with a list in each row."""

    lengths: np.ndarray
    values: "np.ndarray | Lists"

    def __len__(self):
        return len(self.lengths)


def take(column, rows):
    if not isinstance(column, Lists):
        return column[rows]
    starts = np.cumsum(column.lengths) - column.lengths
    return Lists(
        column.lengths[rows], take(column.values, spread(starts[rows], column.lengths[rows]))
    )


def spread(starts, counts):
    """The indices of all these ranges, end to end."""
    counts = np.asarray(counts, int)
    return np.arange(counts.sum()) + np.repeat(
        np.asarray(starts, int) - counts.cumsum() + counts, counts
    )


def join(parts):
    if not isinstance(parts[0], Lists):
        return np.concatenate(parts)
    return Lists(np.concatenate([p.lengths for p in parts]), join([p.values for p in parts]))


def load(item):
    """A dataset, or an LH5 vector of vectors."""
    if isinstance(item, h5py.Dataset):
        return item[:]
    ends = item["cumulative_length"][:].astype(int)
    return Lists(np.diff(ends, prepend=0), load(item["flattened_data"]))


def assert_column(found, wanted, name):
    if isinstance(wanted, Lists):
        assert list(found.lengths) == list(wanted.lengths), name
        return assert_column(found.values, wanted.values, name)
    for size in wanted.shape[1:]:  # Weft stores wrapped arrays as nested lists
        if isinstance(found, Lists):
            assert set(found.lengths) <= {size}, name
            found, wanted = found.values, wanted.reshape(-1, *wanted.shape[2:])
    if wanted.dtype.kind in "SO":
        assert found.tolist() == wanted.tolist(), name
        return None
    kind = {"b1": "u1", "f2": "f4"}.get(wanted.dtype.str[1:], wanted.dtype.str[1:])
    assert (found.dtype, found.shape) == (np.dtype(kind), wanted.shape), name
    assert found.tobytes() == wanted.astype(kind).tobytes(), name
    return None


def assert_stored(path, tables, ids=None):
    """`tables` has each table's columns by event: those with rows are Lists."""
    with h5py.File(path) as file:
        for key, values in (ids or {}).items():
            assert file["events"][key][:].tolist() == list(values), key
        for table, columns in tables.items():
            assert set(file["events"][table]) == set(columns), table
            for name, wanted in columns.items():
                assert_column(load(file["events"][table][name]), wanted, f"{table}.{name}")


class Reader:
    def __init__(self, weft, build, folder, backend):
        self.weft, self.folder = weft, folder
        self.source = {"type": "hdf5", "files": ["in.h5"]}
        self.out = {"type": "hdf5", "file": "out.h5"}
        self.config = {
            "plugins": [str(build / "lib/libweft_testmodules.so")],
            "options": {"backend": backend, "threads": 3},
            "source": self.source,
            "outputs": {"out": self.out},
        }

    def create(self, name="in.h5", **options):
        return h5py.File(self.folder / name, "w", **options)

    def write(self, contents, name="in.h5", **storage):
        with self.create(name) as file:
            for path, values in contents.items():
                file.create_dataset(path, data=values, **storage)

    def map(self, tables, **keys):
        """Reads these tables, and stores them all."""
        self.source.update(tables=tables, **keys)
        self.out["products"] = [f"source.{name}" for name in tables]

    def command(self, name, *arguments, **options):
        (self.folder / "job.yaml").write_text(json.dumps(self.config, ensure_ascii=False), "utf-8")
        return self.weft(name, "job.yaml", *arguments, **options)

    def run(self, *arguments, **options):
        """Returns what the job wrote to standard error."""
        force = [] if "--resume" in arguments else ["--force"]
        return self.command("run", *force, *arguments, **options).stderr

    def suggest(self, **options):
        """Runs the source that `weft inspect` prints for in.h5, and returns its text."""
        text = self.weft("inspect", "in.h5", "--source", **options).stdout
        self.map(**yaml.safe_load(text)["source"])
        self.run()
        return text

    def warnings(self):
        """Runs the job, and returns the warnings that its output has recorded."""
        self.run()
        with h5py.File(self.folder / "out.h5") as file:
            return [it.decode() for it in file["provenance/warnings"]]

    def run_in_shards(self, count, *arguments):
        for shard in range(count):
            self.run("--shard", f"{shard}/{count}", *arguments)
        self.weft("merge", "out.h5", *(f"out.{s}-of-{count}.h5" for s in range(count)), "--force")

    def holds(self, tables, ids=None):
        assert_stored(self.folder / "out.h5", tables, ids)
