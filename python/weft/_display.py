"""What a notebook shows: a progress bar, and a job's graph."""

from __future__ import annotations

import sys
import time
from collections.abc import Sequence
from html import escape
from typing import Any

from weft import _core


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return hasattr(ipython and ipython.get_ipython(), "kernel")


class Progress:
    """A bar in a notebook, and a line on standard error elsewhere."""

    def __init__(self, shown: bool) -> None:
        self._shown, self._start = shown, time.perf_counter()
        self._next = self._start
        self._display: Any = None
        if shown and in_notebook():
            self._display = sys.modules["IPython"].display.display({}, raw=True, display_id=True)

    def show(self, events: int, fraction: float) -> None:
        if self._shown and time.perf_counter() >= self._next:
            self._next = time.perf_counter() + 0.1
            self._write(events, fraction, "")

    def end(self, events: int, finished: bool) -> None:
        if self._shown:
            self._write(events, 1 if finished else 0, "\n")

    def _write(self, events: int, fraction: float, end: str) -> None:
        text = f"{events:,} events in {time.perf_counter() - self._start:.1f} s"
        if self._display is None:
            share = f", {fraction:.0%}" if fraction > 0 else ""
            print(f"\r{text}{share}", end=end, file=sys.stderr, flush=True)
            return
        value = f' value="{fraction:.3f}"' if fraction >= 0 else ""
        bar = f"<progress{value}></progress> {text}"
        self._display.update({"text/html": bar, "text/plain": text}, raw=True)


_WIDTH, _HEIGHT, _GAP, _ROW = 150, 52, 24, 100


def draw_graph(modules: Sequence[_core.Node], edges: Sequence[_core.Edge]) -> str:
    """SVG, in the colours of `weft graph`. A module stands one row below all that it reads."""
    levels: dict[int, int] = {}
    for index, (label, _, kind, _) in enumerate(modules):
        if kind != "service" and label != "_results":
            above = [levels[edge[0]] for edge in edges if edge[1] == index and edge[0] in levels]
            levels[index] = 1 + max(above, default=-1)
    rows = [[i for i in levels if levels[i] == level] for level in range(max(levels.values()) + 1)]
    # Each row is shifted a little, so that an edge which skips one is not hidden behind it.
    width = max(map(len, rows)) * (_WIDTH + _GAP) + _WIDTH
    places = {
        index: (width * (column + 0.5) / len(row) + (level % 2) * _WIDTH / 2, level * _ROW + 2)
        for level, row in enumerate(rows)
        for column, index in enumerate(row)
    }

    parts = []
    for source, target, product, is_decision, is_copied in edges:
        if target in places:
            (x1, y1), (x2, y2) = places[source], places[target]
            colour, dashes = "#c0392b" if is_copied else "#888", "5" if is_decision else "none"
            parts.append(
                f'<path d="M{x1},{y1 + _HEIGHT} C{x1},{y1 + _ROW} {x2},{y2 - _ROW / 2} {x2},{y2}" '
                f'fill="none" stroke="{colour}" stroke-dasharray="{dashes}">'
                f"<title>{escape(product)}</title></path>"
            )
    for index, (x, y) in places.items():
        label, type_name, _, place = modules[index]
        parts.append(
            f'<rect x="{x - _WIDTH / 2}" y="{y}" width="{_WIDTH}" height="{_HEIGHT}" rx="6" '
            f'stroke="#888" fill="{"#eeeeee" if place == "host" else "#cdeccd"}"/>'
            f'<text x="{x}" y="{y + 22}" font-weight="bold">{escape(label)}</text>'
            f'<text x="{x}" y="{y + 40}" font-size="11">{escape(type_name)}, {place}</text>'
        )
    size = f'width="{width + _WIDTH / 2}" height="{(len(rows) - 1) * _ROW + _HEIGHT + 4}"'
    style = 'font-family="Helvetica, sans-serif" font-size="13" text-anchor="middle"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>{"".join(parts)}</svg>'
