"""Writes an idealised geometry of the pixel detector: four barrel layers and six disks."""

import argparse
from collections.abc import Iterator

import h5py
import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Module = tuple[int, Vector, Vector, Vector]  # layer, centre, directions of rows and of columns

ROWS, COLS = 160, 416
ROW_PITCH, COL_PITCH = 0.0100, 0.0150  # cm
BARREL = [(12, 2.9), (28, 6.8), (44, 10.9), (64, 16.0)]  # ladders of eight modules, and radius
DISKS = [-29.1, -39.6, -51.6, 29.1, 39.6, 51.6]  # z of each, with two rings of 56 modules
BEAM = np.array([0.0, 0.0, 1.0])


def around(count: int) -> Iterator[tuple[Vector, Vector]]:
    """The outward and the tangential direction at `count` even steps around the beam."""
    for phi in np.arange(count) * 2 * np.pi / count:
        yield np.array([np.cos(phi), np.sin(phi), 0]), np.array([-np.sin(phi), np.cos(phi), 0])


def modules() -> Iterator[Module]:
    for layer, (ladders, radius) in enumerate(BARREL, start=1):
        for outward, tangent in around(ladders):
            for z in (np.arange(8) - 3.5) * 6.7:
                yield layer, radius * outward + z * BEAM, tangent, BEAM
    for layer, z in enumerate(DISKS, start=5):
        for outward, tangent in around(56):
            for radius in (7.8, 12.9):
                yield layer, radius * outward + z * BEAM, tangent, outward


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="the HDF5 file to make")
    rows = []
    for layer, centre, along_rows, along_cols in modules():
        row_step, col_step = ROW_PITCH * along_rows, COL_PITCH * along_cols
        corner = centre - (ROWS - 1) / 2 * row_step - (COLS - 1) / 2 * col_step
        rows.append((layer, np.column_stack([corner, row_step, col_step])))
    with h5py.File(parser.parse_args().file, "x") as file:
        file["geometry"] = np.array(rows, [("layer", "u1"), ("frame", "f4", (3, 3))])


if __name__ == "__main__":
    main()
