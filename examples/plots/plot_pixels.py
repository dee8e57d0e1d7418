"""Draws a module's hit map, the cluster charge spectrum and the errors per FED of a pixel job."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import h5py
import numpy as np
import numpy.typing as npt
from matplotlib.axes import Axes
from matplotlib.figure import Figure

Counts = npt.NDArray[np.int64]

MODULES, ROWS, COLS = 1856, 160, 416
FEDS = np.arange(1200, 1350)
CHARGE_BIN, CHARGE_BINS = 2000, 100  # electrons; the last bin takes all above it
PIECE = 1 << 22


def pieces(table: h5py.Group, *columns: str) -> Iterator[list[Counts]]:
    """The rows of all events, a piece at a time, so that a file of any size fits in memory."""
    data = [table[column]["flattened_data"] for column in columns]
    for begin in range(0, len(data[0]), PIECE):
        yield [values[begin : begin + PIECE].astype(np.int64) for values in data]


def draw_hits(axes: Axes, digis: h5py.Group, module: int) -> None:
    hits = np.zeros((ROWS, COLS), np.int64)
    for modules, rows, cols in pieces(digis, "module", "row", "col"):
        np.add.at(hits, (rows[modules == module], cols[modules == module]), 1)
    image = axes.imshow(
        hits, origin="lower", interpolation="nearest", vmin=0, vmax=max(hits.max(), 1)
    )
    axes.figure.colorbar(image, label="hits")
    axes.set(title=f"Module {module}", xlabel="column", ylabel="row")


def draw_charges(axes: Axes, clusters: h5py.Group) -> None:
    counts = np.zeros(CHARGE_BINS, np.int64)
    for (charges,) in pieces(clusters, "charge"):
        np.add.at(counts, np.minimum(charges // CHARGE_BIN, CHARGE_BINS - 1), 1)
    axes.stairs(counts, np.arange(CHARGE_BINS + 1) * CHARGE_BIN / 1000, fill=True)
    axes.set(
        title="Cluster charge (last bin: overflow)",
        xlabel="charge (1,000 electrons)",
        ylabel="clusters",
    )


def draw_errors(axes: Axes, errors: h5py.Group) -> None:
    counts = np.zeros(len(FEDS), np.int64)
    for (feds,) in pieces(errors, "fed"):
        np.add.at(counts, feds - FEDS[0], 1)
    axes.bar(FEDS, counts, width=1)
    axes.set(title=f"{counts.sum():,} errors", xlabel="FED", ylabel="errors", ylim=(0, None))


def draw(events: h5py.Group, module: int) -> Figure:
    figure = Figure(figsize=(9, 6.5), layout="constrained")
    figure.suptitle(f"{len(events['event']):,} events")
    axes = figure.subplot_mosaic([["hits", "hits"], ["charges", "errors"]])
    draw_hits(axes["hits"], events["digis"], module)
    draw_charges(axes["charges"], events["clusters"])
    draw_errors(axes["errors"], events["errors"])
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="an output with digis, clusters and errors")
    parser.add_argument("picture", type=Path, help="such as pixels.png or pixels.pdf")
    parser.add_argument("--module", type=int, default=0, help="whose hits to draw (0)")
    args = parser.parse_args()
    if not 0 <= args.module < MODULES:
        parser.error(f"--module must be from 0 to {MODULES - 1}")
    try:
        file = h5py.File(args.file)
    except OSError as error:
        parser.error(f"{args.file}: {error}")
    with file:
        for table in ("digis", "clusters", "errors"):
            if f"events/{table}" not in file:
                parser.error(f"{args.file} has no table '{table}'")
        figure = draw(file["events"], args.module)
    try:
        figure.savefig(args.picture)
    except (OSError, ValueError) as error:
        parser.error(f"{args.picture}: {error}")


if __name__ == "__main__":
    main()
