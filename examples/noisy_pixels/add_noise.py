"""Copies a raw.bin from `weft generate`, with one pixel of each FED firing again and again."""

import argparse
import random
import struct
from collections.abc import Iterator
from pathlib import Path

HEADER = TRAILER = 8  # bytes of a fragment
WORD = 4


def first_words(data: bytearray) -> Iterator[tuple[int, slice]]:
    """The FED of each fragment that has hits, and where its first hit lies."""
    at = 0
    while at < len(data):
        (fragments,) = struct.unpack_from("<I", data, at)
        at += 4
        for _ in range(fragments):
            fed, size = struct.unpack_from("<II", data, at)
            at += 8
            if size > HEADER + TRAILER:
                yield fed, slice(at + HEADER, at + HEADER + WORD)
            at += size


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clean", type=Path)
    parser.add_argument("noisy", type=Path, help="the file to make")
    args = parser.parse_args()
    data = bytearray(args.clean.read_bytes())
    chance = random.Random(1)
    noise: dict[int, tuple[bytearray, float]] = {}
    for fed, place in first_words(data):
        word, rate = noise.setdefault(fed, (data[place], chance.random()))
        if chance.random() < rate:
            data[place] = word
    with args.noisy.open("xb") as file:
        file.write(data)


if __name__ == "__main__":
    main()
