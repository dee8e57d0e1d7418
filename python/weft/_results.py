"""What a job leaves that has no events: histograms, accumulators and summaries."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from weft import _core
from weft._histograms import Histogram
from weft._tables import Table, look_up


class Result(Mapping[str, Any]):
    """A job's histograms, as `Histogram`, and its accumulators and summaries, as `Table`.

    They have the names that they would have in a file. `result["label.name"]` finds one too, and
    `result["label"]` does if the module has only one.
    """

    report: dict[str, Any]
    """What `weft run --report` writes, such as `events_read` and `seconds`."""

    def __init__(self) -> None:
        self.report = {}
        self._items: dict[str, Any] = {}
        self._names: dict[str, str] = {}

    def __getitem__(self, name: str) -> Any:
        own = [its for origin, its in self._names.items() if name in (origin, origin.split(".")[0])]
        alias = own[0] if len(own) == 1 and name not in self._items else name
        return look_up(self._items, alias, "result")

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return f"<weft.Result of {self.report.get('events_read')} events: {', '.join(self)}>"


class Collector:
    """Copies the results that C shows it."""

    def __init__(self) -> None:
        self.result = Result()

    def take_result(
        self,
        origin: str | None,
        described: _core.Table,
        axes: tuple[_core.Axis, ...] = (),
        sums: bytes | None = None,
    ) -> None:
        table = Table(described, None)
        words = table[next(iter(table))] if axes else None
        item = table if words is None else Histogram(table.name, axes, words, sums)
        self.result._items[table.name] = item
        self.result._names[origin or table.name] = table.name
