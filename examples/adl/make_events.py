#!/usr/bin/env python3
"""Writes random events for job.yaml. They have a collider's multiplicities, and no physics."""

import argparse

import h5py
import numpy as np

# The mean number in an event, the least pt, and the mass.
KINDS = {"Jet": (3.2, 15, None), "Muon": (1.4, 3, 0.1057), "Electron": (0.3, 5, 0.000511)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--events", type=int, default=100_000)
    options = parser.parse_args()

    random = np.random.default_rng(1)
    with h5py.File(options.file, "w") as file:
        file["MET/pt"] = random.gamma(2, 15, options.events).astype("f4")
        file["MET/phi"] = random.uniform(-np.pi, np.pi, options.events).astype("f4")
        for name, (mean, least_pt, mass) in KINDS.items():
            counts = random.geometric(1 / (1 + mean), options.events)
            counts = (counts - 1 if mass is None else random.poisson(mean, len(counts))).astype(
                "u4"
            )
            rows = counts.sum()
            columns = {
                "pt": least_pt + random.exponential(25, rows),
                "eta": random.normal(0, 1.5, rows),
                "phi": random.uniform(-np.pi, np.pi, rows),
                "mass": np.full(rows, mass) if mass else random.gamma(3, 2, rows),
            }
            file[f"n{name}"] = counts
            for column, values in columns.items():
                file[f"{name}/{column}"] = values.astype("f4")
            if mass:
                file[f"{name}/charge"] = random.choice([-1, 1], rows).astype("i4")
            else:
                file[f"{name}/btag"] = random.random(rows, "f4")


if __name__ == "__main__":
    main()
