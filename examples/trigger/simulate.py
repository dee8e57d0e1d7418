"""Sends helices through the barrel, and writes events.raw, geometry.h5 and truth.h5."""

import argparse
from pathlib import Path

import h5py
import numpy as np
from geometry import BARREL, COLS, LADDER, PITCH, ROWS, Floats, Table, make_geometry
from readout import Integers, Readout, frd_event

BEND = -0.00299792458 * 3.8  # the curvature at q / pt = 1 / GeV, in 1 / cm
RESOLUTION = np.array([0.0010, 0.0020])  # cm, around and along the beam
CHARGE, THRESHOLD = 22_000, 100  # electrons: of a hit, and the least that a pixel reports
MOVED_FROM_LUMI, MOVED_BY = 3, 0.02  # the detector slips along the beam during the run, in cm

HELIX = [(name, "f8") for name in ("d0", "phi", "q_over_pt", "z0", "cot_theta")]
# In each layer: the module or -1, and the hit's place on it, in rows and columns.
PARTICLE = np.dtype([("event", "u8"), *HELIX, ("module", "i8", 4), ("place", "f8", (4, 2))])


def shoot(random: np.random.Generator, count: int) -> Table:
    particles = np.zeros(count, PARTICLE)
    pt = 0.5 * (1 + random.pareto(2, count))
    particles["q_over_pt"] = random.choice([-1, 1], count) / pt
    particles["phi"] = random.uniform(-np.pi, np.pi, count)
    particles["cot_theta"] = np.sinh(random.uniform(-1.3, 1.3, count))
    particles["d0"] = random.normal(0, 0.003, count)
    particles["z0"] = random.normal(0, 3.5, count)
    return particles


def cross(particles: Table, ladders: int, radius: float) -> tuple[Integers, Floats]:
    """The ladder of a layer that each helix meets, and the point where it crosses its plane."""
    d0, phi, q_over_pt, z0, cot_theta = (particles[name] for name, _ in HELIX)
    curvature, step = BEND * q_over_pt, 2 * np.pi / ladders
    ladder = np.rint((phi + np.arcsin(curvature * radius / 2)) / step).astype(np.int64)
    start = phi - ladder * step  # the direction, from the ladder's normal
    turn = np.arcsin(np.sin(start) + curvature * (radius + d0 * np.sin(start))) - start
    x = -d0 * np.sin(phi) + (np.sin(phi + turn) - np.sin(phi)) / curvature
    y = d0 * np.cos(phi) - (np.cos(phi + turn) - np.cos(phi)) / curvature
    return ladder % ladders, np.column_stack([x, y, z0 + cot_theta * turn / curvature])


def leave_hits(random: np.random.Generator, particles: Table, geometry: Table) -> None:
    for layer, (ladders, radius) in enumerate(BARREL):
        ladder, point = cross(particles, ladders, radius)
        nearest = abs(point[:, 2:] - LADDER).argmin(axis=1)
        module = np.flatnonzero(geometry["layer"] == layer + 1)[ladder * len(LADDER) + nearest]
        frame = geometry["frame"][module]
        place = np.einsum("pk,pki->pi", point - frame[:, :, 0], frame[:, :, 1:]) / PITCH**2
        place += random.normal(0, RESOLUTION / PITCH, place.shape)
        inside = ((place > 0.5) & (place < np.array([ROWS, COLS]) - 0.5)).all(axis=1)
        particles["module"][:, layer] = np.where(inside, module, -1)
        particles["place"][:, layer] = place


def share_charge(particles: Table) -> tuple[Integers, Floats]:
    """Each hit lights the four pixels around it, so that their centre of charge is its place."""
    hit = particles["module"] >= 0
    module, place = particles["module"][hit], particles["place"][hit] - 0.5
    shape = (module.max(initial=0) + 1, ROWS, COLS)
    pixels, charges = [], []
    for corner in np.ndindex(2, 2):
        pixel = place.astype(np.int64) + corner
        pixels.append(np.ravel_multi_index((module, *pixel.T), shape))
        charges.append(CHARGE * (1 - abs(place - pixel)).prod(axis=1))
    lit, which = np.unique(np.concatenate(pixels), return_inverse=True)  # hits may overlap
    charge = np.bincount(which, np.concatenate(charges)).astype(np.float64)
    return np.array(np.unravel_index(lit[charge > THRESHOLD], shape)), charge[charge > THRESHOLD]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="one that `weft generate` has written")
    parser.add_argument("--lumis", type=int, default=4, help="luminosity blocks")
    parser.add_argument("--events", type=int, default=50, help="in each block")
    parser.add_argument("--particles", type=int, default=500, help="in the average event")
    parser.add_argument("--monster", type=int, metavar="EVENT", help="gets ten times as many")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    readout, before, after = Readout(args.folder), make_geometry(0), make_geometry(MOVED_BY)
    with h5py.File(args.folder / "geometry.h5", "x") as file:
        file["before"], file["after"] = before, after

    truth = []
    with open(args.folder / "events.raw", "xb") as raw:
        for event in range(1, args.lumis * args.events + 1):
            lumi = (event - 1) // args.events + 1
            random = np.random.default_rng([args.seed, event])
            occupancy = 10 if event == args.monster else random.uniform(0.5, 1.5)
            particles = shoot(random, round(occupancy * args.particles))
            particles["event"] = event
            leave_hits(random, particles, before if lumi < MOVED_FROM_LUMI else after)
            raw.write(frd_event(1, lumi, event, readout.pack(*share_charge(particles))))
            truth.append(particles)
    with h5py.File(args.folder / "truth.h5", "x") as file:
        file["particles"] = np.concatenate(truth)


if __name__ == "__main__":
    main()
