"""Histograms, as Scikit-HEP's UHI describes them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from weft import _core
from weft._errors import need


@dataclass(frozen=True)
class AxisTraits:
    discrete: bool
    circular: bool = False


class Axis:
    """A sequence of bins: pairs of edges, or the numbers of categories."""

    label: str
    """What it measures; may be empty."""
    unit: str
    """Such as `"GeV"`; may be empty."""
    edges: NDArray[np.float64]
    """One more than there are bins. With categories they count from 0."""

    def __init__(self, described: _core.Axis) -> None:
        self._described = described
        bins, low, high, label, unit, edges, categories = described
        self.label, self.unit = label or "", unit or ""
        self._categories = np.frombuffer(categories, np.int64).tolist() if categories else None
        low, high = (0, bins) if categories else (low, high)
        self.edges = np.frombuffer(edges) if edges else np.linspace(low, high, bins + 1)

    @property
    def traits(self) -> AxisTraits:
        """Whether it is `discrete` or `circular`."""
        return AxisTraits(discrete=self._categories is not None)

    def __len__(self) -> int:
        return len(self.edges) - 1

    def __getitem__(self, index: int) -> Any:
        if self._categories:
            return self._categories[index]
        return float(self.edges[:-1][index]), float(self.edges[1:][index])

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Axis) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"<weft.Axis {self.label}: {len(self)} bins from {self[0]} to {self[-1]}>"

    def _without_flow(self) -> slice:
        return slice(0 if self._categories else 1, -1)

    def _to_uhi(self) -> dict[str, Any]:
        bins, low, high, _, _, edges, _ = self._described
        metadata = {key: text for key, text in (("label", self.label), ("unit", self.unit)) if text}
        if self._categories:
            kind = {"type": "category_int", "categories": self._categories, "flow": True}
            return {**kind, "metadata": metadata}
        rest = {"underflow": True, "overflow": True, "circular": False, "metadata": metadata}
        if edges:
            return {"type": "variable", "edges": self.edges, **rest}
        return {"type": "regular", "bins": bins, "lower": low, "upper": high, **rest}


class Histogram:
    """A job's histogram. `hist.Hist(h)` and `mplhep.histplot(h)` take it as it is."""

    kind = "COUNT"
    """Tells libraries that follow UHI that its bins hold counts, not means."""
    name: str
    """Its name in the result or file."""
    axes: tuple[Axis, ...]
    """One for each dimension of `values()`."""

    def __init__(
        self, name: str, axes: tuple[_core.Axis, ...], words: NDArray[Any], sums: bytes | None
    ) -> None:
        self.name, self.axes = name, tuple(map(Axis, axes))
        shape = [len(axis) + 1 + axis._without_flow().start for axis in self.axes]
        self._weighted = sums is not None
        if sums is None:
            self._values = self._variances = np.asarray(words).view(np.int64).reshape(shape)
        else:
            self._values, self._variances = np.frombuffer(sums).reshape(2, *shape)

    def __repr__(self) -> str:
        bins = " x ".join(str(len(axis)) for axis in self.axes)
        return f"<weft.Histogram {self.name}: {bins} bins, sum {self._values.sum()}>"

    def values(self, flow: bool = False) -> NDArray[Any]:
        """The count or the sum of weights of each bin; with `flow`, underflow and overflow too."""
        return self._bins(self._values, flow)

    def variances(self, flow: bool = False) -> NDArray[Any]:
        """The sum of the squared weights of each bin."""
        return self._bins(self._variances, flow)

    def counts(self, flow: bool = False) -> NDArray[Any]:
        """The effective number of entries of each bin."""
        values, variances = self.values(flow), self.variances(flow)
        if not self._weighted:
            return values
        return np.asarray(
            np.divide(values**2, variances, np.zeros_like(values), where=variances != 0)
        )

    def _bins(self, bins: NDArray[Any], flow: bool) -> NDArray[Any]:
        return bins if flow else bins[tuple(axis._without_flow() for axis in self.axes)]

    def _to_uhi_(self) -> dict[str, Any]:
        storage = {"type": "int", "values": self._values}
        if self._weighted:
            storage |= {"type": "weighted", "variances": self._variances}
        axes = [axis._to_uhi() for axis in self.axes]
        return {"uhi_schema": 1, "axes": axes, "storage": storage}

    def _to_boost_histogram_(self) -> Any:
        return need("boost_histogram", "plot").Histogram(self._to_uhi_())
