"""Splits the raw.bin of `weft generate` into many files, and plants FED errors in it."""

import argparse
import itertools
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import numpy.typing as npt

Words = npt.NDArray[np.uint32]

EVENTS_PER_FILE = 5
FAULTY_EVENTS = 0.2
LINK_BITS = 0xFC000000
DISABLED_CHANNEL = 25 << 21
FAULTS = [28 << 21, 29 << 21 | 1 << 20, 31 << 21]  # FIFO nearly full, timeout, event number


def events_of(words: Words) -> Iterator[tuple[Words, list[Words]]]:
    """Views of each event, and of its fragments without their headers and trailers."""
    at = 0
    while at < len(words):
        begin, at, payloads = at, at + 1, []
        for _ in range(words[begin]):
            end = at + 2 + int(words[at + 1]) // 4
            payloads.append(words[at + 4 : end - 2])
            at = end
        yield words[begin:at], payloads


def plant_errors(payloads: list[Words], draw: random.Random) -> None:
    """One channel is always disabled. Now and then a FED sends a burst of errors."""
    payloads[0][0] = payloads[0][0] & LINK_BITS | DISABLED_CHANNEL
    if draw.random() < FAULTY_EVENTS:
        burst = draw.choice(payloads)[: draw.randint(1, 100)]
        burst[:] = burst & LINK_BITS | draw.choice(FAULTS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("raw", type=Path)
    parser.add_argument("folder", type=Path, help="a new folder")
    args = parser.parse_args()
    try:
        events = events_of(np.fromfile(args.raw, np.uint32))
        args.folder.mkdir()
    except OSError as error:
        parser.error(str(error))
    draw = random.Random(1)
    for number in itertools.count():
        part = list(itertools.islice(events, EVENTS_PER_FILE))
        if not part:
            break
        for _, payloads in part:
            if payloads:
                plant_errors(payloads, draw)
        np.concatenate([words for words, _ in part]).tofile(args.folder / f"{number:06}.bin")


if __name__ == "__main__":
    main()
