#!/usr/bin/env python3
"""Writes random events in the style of NanoAOD, for trying Weft where no real ones are at hand.

Each has a particle that decays into two muons. Three in four are a Z boson, and the others have a
mass from a falling spectrum. The jets and the missing energy have no physics in them.
"""

import argparse

import awkward as ak
import numpy as np
import uproot


def muons(random: np.random.Generator, count: int) -> ak.Array:
    z = 91.19 + 2.495 / 2 * random.standard_cauchy(count)
    mass = np.where(random.random(count) < 0.75, z, 20 + random.exponential(40, count))
    mass = mass.clip(1, 1000)[:, None]

    # Back to back in the particle's frame, boosted along the beam, and smeared by 2%.
    eta = np.arctanh(random.uniform(-0.98, 0.98, (count, 1)))
    columns = {
        "pt": mass / 2 / np.cosh(eta) * random.normal(1, 0.02, (count, 2)),
        "eta": eta * [1, -1] + random.normal(0, 1, (count, 1)),
        "phi": random.uniform(-np.pi, 0, (count, 1)) + [0, np.pi],
        "mass": np.full((count, 2), 0.1057),
        "charge": np.tile([1, -1], (count, 1)),
    }
    return ak.from_regular(ak.zip(columns))


def jets(random: np.random.Generator, count: int) -> ak.Array:
    counts = random.poisson(3, count)
    rows = counts.sum()
    columns = {
        "pt": 15 + random.exponential(25, rows),
        "eta": random.normal(0, 1.5, rows),
        "phi": random.uniform(-np.pi, np.pi, rows),
        "mass": random.gamma(3, 2, rows),
    }
    return ak.unflatten(ak.zip(columns), counts)


def generate(path: str, count: int = 50_000) -> str:
    """Writes the tree `Events`, and returns the file's path."""
    random = np.random.default_rng(1)
    branches = {
        "Muon": muons(random, count),
        "Jet": jets(random, count),
        "MET_pt": ak.Array(random.gamma(2, 15, count)),
    }
    with uproot.recreate(path) as file:
        types = {name: values.type.content for name, values in branches.items()}
        file.mktree("Events", types).extend(branches)
    return path


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    generate(parser.parse_args().file)
