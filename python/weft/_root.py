"""The source `root`. A piece is some clusters of a TTree or an RNTuple."""

from __future__ import annotations

import contextlib
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from weft._arrow import Wanted, from_layout, records, unsupported
from weft._errors import ConfigError, JobError, need
from weft._sources import FileSource, Task

_PIECE_BYTES = 8 << 20
_PIECE_EVENTS = 1 << 16  # of an RNTuple, which does not tell its fields' sizes


def _ranges(
    boundaries: Iterable[int], first: int, end: int, step: int, most: int
) -> Iterator[tuple[int, int]]:
    """Joins clusters to pieces of `step` events, or `most`. Each piece of a cluster that is cut
    decodes all of it, so only huge ones are cut, and into larger pieces."""
    for boundary in sorted({*boundaries, end}):
        if boundary <= first or (boundary - first < min(step, most) and boundary != end):
            continue
        parts = 1 if boundary - first < 16 * step else math.ceil((boundary - first) / (2 * step))
        cuts = (first + (boundary - first) * part // parts for part in range(parts + 1))
        yield from itertools.pairwise(cuts)
        first = boundary


def _branches_of(tree: Any) -> dict[str, Any]:
    """A member of a split object, such as Jet.PT, is named as NanoAOD would name it."""
    leaves = (branch for branch in tree.itervalues() if not branch.branches)
    return {branch.name.replace(".", "_"): branch for branch in leaves}


def _read_branches(branches: dict[str, Any], wanted: Wanted, start: int, stop: int) -> list[Any]:
    arrays = {
        name: branch.array(entry_start=start, entry_stop=stop, array_cache=None)
        for name, branch in branches.items()
    }
    return [records({k: from_layout(v.layout, wanted[k]) for k, v in arrays.items()}, stop - start)]


def _read_fields(ntuple: Any, wanted: Wanted, start: int, stop: int) -> list[Any]:
    paths = {f"{field}.{member}" for field, members in wanted.items() for member in members}
    paths |= {field for field, members in wanted.items() if not members}

    def is_wanted(field: Any) -> bool:
        parts = field.path.split(".")
        return any(".".join(parts[:count]) in paths for count in range(1, len(parts) + 1))

    if not paths:
        return [records({}, stop - start)]
    limits = {"entry_start": start, "entry_stop": stop}
    return [from_layout(ntuple.arrays(filter_field=is_wanted, array_cache=None, **limits).layout)]


class RootFiles(FileSource):
    def __init__(self, files: Sequence[str], tree: str | None = None) -> None:
        self._uproot = need("uproot", "root")
        super().__init__(files)
        self._name = tree
        self._first: Any = None

    def _open(self, path: str) -> Any:
        """The file is closed when its tree is dropped."""
        if path == self.files[0] and self._first is not None:
            return self._first
        options = {"handler": self._uproot.MemmapSource, "array_cache": None, "object_cache": None}
        file = self._uproot.open({Path(path): None}, **options)
        if self._name is None or self._name not in file:
            kinds = file.classnames(cycle=False)
            trees = [
                k for k, kind in kinds.items() if kind in ("TTree", "TNtuple", "ROOT::RNTuple")
            ]
            if self._name or ("Events" not in trees and len(trees) != 1):
                problem = f"it has no tree '{self._name}'" if self._name else "name its `tree`"
                raise ConfigError(f"{problem}; it has {trees or 'none'}")
            self._name = "Events" if "Events" in trees else trees[0]
        tree = file[self._name]
        if not hasattr(tree, "num_entries"):
            raise ConfigError(f"'{self._name}' is neither a TTree nor an RNTuple")
        return tree

    def schema_of(self, path: str) -> Any:
        tree = self._first = self._open(path)
        if not hasattr(tree, "branches"):
            return from_layout(tree.to_akform()[0].length_zero_array()).schema
        models: dict[str, Any] = {}  # a thousand branches have but a few types
        fields = {}
        for name, branch in _branches_of(tree).items():
            key = branch.typename + branch.interpretation.cache_key
            fields[name] = models[key] = models[key] if key in models else self._model(branch)
        return records(fields, 0).schema

    def _model(self, branch: Any) -> Any:
        try:
            return from_layout(branch.interpretation.awkward_form(branch.file).length_zero_array())
        except Exception:  # uproot has many ways to say that it cannot read a class
            return unsupported(branch.typename, 0)

    def count_of(self, path: str) -> int:
        if path != self.files[0] and hasattr(self._first, "branches"):
            # This skips the descriptions of the branches, which take most of the time.
            with contextlib.suppress(KeyError):  # which an RNTuple gives
                for *_, count in self._uproot.num_entries({Path(path): self._name}):
                    return int(count)
        return int(self._open(path).num_entries)

    def tasks_of(self, path: str, wanted: Wanted, first: int, most: int) -> list[Task]:
        tree = self._open(path)
        if not hasattr(tree, "branches"):
            tree.to_akform()  # uproot fills its caches on first use, which threads must not share
            clusters = [cluster.num_first_entry for cluster in tree.cluster_summaries]
            ranges = _ranges(clusters, first, tree.num_entries, _PIECE_EVENTS, most)
            return [partial(_read_fields, tree, wanted, *each) for each in ranges]

        present = _branches_of(tree)
        if missing := [name for name in wanted if name not in present]:
            raise JobError(f"it has no column '{missing[0]}'")
        branches = {name: present[name] for name in wanted}
        size = sum(branch.uncompressed_bytes for branch in branches.values())
        step = 1 + _PIECE_BYTES * tree.num_entries // max(size, 1)
        baskets = [set(branch.entry_offsets) for branch in branches.values()]
        ranges = _ranges(set.intersection(*baskets or [set()]), first, tree.num_entries, step, most)
        return [partial(_read_branches, branches, wanted, *each) for each in ranges]
