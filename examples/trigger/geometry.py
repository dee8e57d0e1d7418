"""An ideal pixel detector: four barrel layers and six disks. Lengths are in cm."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Table = NDArray[np.void]

ROWS, COLS = 160, 416
PITCH = np.array([0.0100, 0.0150])  # of rows and of columns
BARREL = [(12, 2.9), (28, 6.8), (44, 10.9), (64, 16.0)]  # ladders, and radius
LADDER = (np.arange(8) - 3.5) * 6.7  # z of its modules
DISKS = [-29.1, -39.6, -51.6, 29.1, 39.6, 51.6]  # z of each, with two rings of 56 modules
BEAM = np.array([0.0, 0.0, 1.0])


def around(count: int) -> Iterator[tuple[Floats, Floats]]:
    """The outward and the tangential direction at `count` even steps around the beam."""
    for phi in np.arange(count) * 2 * np.pi / count:
        yield np.array([np.cos(phi), np.sin(phi), 0]), np.array([-np.sin(phi), np.cos(phi), 0])


def modules() -> Iterator[tuple[int, Floats, Floats, Floats]]:
    """The layer, the centre, and the directions of rows and of columns."""
    for layer, (ladders, radius) in enumerate(BARREL, start=1):
        for outward, tangent in around(ladders):
            for z in LADDER:
                yield layer, radius * outward + z * BEAM, tangent, BEAM
    for layer, z in enumerate(DISKS, start=5):
        for outward, tangent in around(56):
            for radius in (7.8, 12.9):
                yield layer, radius * outward + z * BEAM, tangent, outward


def make_geometry(shift: float) -> Table:
    """A row for each module, with the detector moved along the beam by `shift`."""
    rows = []
    for layer, centre, along_rows, along_cols in modules():
        row_step, col_step = PITCH[0] * along_rows, PITCH[1] * along_cols
        corner = centre + shift * BEAM - ROWS / 2 * row_step - COLS / 2 * col_step
        rows.append((layer, np.column_stack([corner, row_step, col_step])))
    return np.array(rows, [("layer", "u1"), ("frame", "f4", (3, 3))])
