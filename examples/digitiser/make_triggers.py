"""Writes the files of an imagined digitiser, and the constants of its channels."""

import argparse
import struct
from pathlib import Path

import h5py
import numpy as np

CHANNELS, SAMPLES = 16, 1000
TRIGGER = np.dtype(
    [("timestamp", "<u8"), ("fired", "<u8"), ("samples", "<u2", (CHANNELS, SAMPLES))]
)
RUN = 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--files", type=int, default=2)
    parser.add_argument("--triggers", type=int, default=500, help="in each file")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(1)

    baseline = random.uniform(900, 1100, CHANNELS).astype("f4")
    with h5py.File(args.folder / "constants.h5", "x") as constants:
        constants["constants/baseline"] = baseline
        constants["constants/gain"] = random.uniform(0.11, 0.13, CHANNELS).astype("f4")

    since_start = np.maximum(np.arange(SAMPLES) - 200, 0)
    pulse = np.exp(-since_start / 120) - np.exp(-since_start / 10)
    clock = 0
    for lumi in range(1, args.files + 1):
        triggers = np.zeros(args.triggers, TRIGGER)
        for trigger in triggers:
            clock += int(random.exponential(1e6)) + 1
            forced = random.random() < 0.2  # by the clock, with nothing in any channel
            fired = random.random(CHANNELS) < (0 if forced else 0.7)
            heights = fired * random.uniform(100, 8000, CHANNELS)
            noise = random.normal(baseline[:, None], 4, (CHANNELS, SAMPLES))
            trigger["timestamp"] = clock
            trigger["fired"] = np.sum(fired << np.arange(CHANNELS))
            trigger["samples"] = np.rint(heights[:, None] * pulse + noise)
        with (args.folder / f"triggers-{lumi:04}.dig").open("xb") as file:
            file.write(
                struct.pack("<8sIIQ", b"DIGITISE", RUN, lumi, (lumi - 1) * args.triggers + 1)
            )
            triggers.tofile(file)


if __name__ == "__main__":
    main()
