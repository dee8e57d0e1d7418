"""Charges in pixels become raw data: the inverse of what docs/reference/pixel-data.md describes."""

import struct
from pathlib import Path

import numpy as np
from geometry import COLS, ROWS, Floats
from numpy.typing import NDArray

Integers = NDArray[np.int64]

MODULES, LAYER1_MODULES = 1856, 96
CHIP_ROWS, CHIP_COLS = 80, 52


class Readout:
    """Knows the cabling map and the gains that `weft generate` wrote in a folder."""

    def __init__(self, folder: Path) -> None:
        cabling = np.fromfile(folder / "cablingMap.bin", "<u4", 6 * 57600).reshape(6, -1)
        cabled = ~np.isin(cabling[3], [0, 9999, 65534])
        fed, link, roc, detector_id, chip, module = cabling[:, cabled].astype(np.int64)
        self.fed, self.address = np.zeros((2, MODULES, 16), np.int64)
        self.fed[module, chip] = fed
        self.address[module, chip] = link << 26 | roc << 21
        self.flipped = np.zeros(MODULES, bool)
        self.flipped[module] = (module < LAYER1_MODULES) | (detector_id >> 2 & 0x3FF >= 5)

        gains = (folder / "gain.bin").read_bytes()
        self.ranges = np.frombuffer(gains, "<i4", 3 * MODULES, 8).reshape(-1, 3)
        self.scales = struct.unpack_from("<6fI", gains, 24008)
        self.codes = np.frombuffer(gains, "u1", offset=24052)

    def adc(self, module: Integers, row: Integers, col: Integers, charge: Floats) -> Integers:
        min_pedestal, _, min_gain, _, pedestal_step, gain_step, rows_per_block = self.scales
        begin, end, columns = self.ranges[module].T
        at = begin + col * ((end - begin) // columns) + 2 * (row // rows_per_block)
        gain = self.codes[at] * gain_step + min_gain
        pedestal = self.codes[at + 1] * pedestal_step + min_pedestal
        vcal = np.where(module < LAYER1_MODULES, (charge + 670) / 50, (charge + 60) / 47)
        return np.array(np.rint(vcal / gain + pedestal).clip(0, 255), np.int64)

    def pack(self, pixels: Integers, charge: Floats) -> bytes:
        """The fragments of an event. `pixels` has modules of the barrel, rows and columns."""
        module, row, col = pixels
        upper = row >= CHIP_ROWS
        chip = np.where(upper, col // CHIP_COLS, 15 - col // CHIP_COLS)
        chip ^= np.where(self.flipped[module], 0, 8)
        r = np.where(upper, ROWS - 1 - row, row)
        c = np.where(upper, col, COLS - 1 - col) % CHIP_COLS
        in_layer1, elsewhere = c << 7 | r, c // 2 << 8 | 2 * (CHIP_ROWS - r) | c % 2
        pixel = np.where(module < LAYER1_MODULES, in_layer1, elsewhere)
        words = self.address[module, chip] | pixel << 8 | self.adc(module, row, col, charge)
        feds = self.fed[module, chip]
        return b"".join(fragment(int(fed), words[feds == fed]) for fed in np.unique(feds))


def fragment(fed: int, words: Integers) -> bytes:
    payload = words.astype("<u4").tobytes() + bytes(len(words) % 2 * 4)
    header, trailer = 0x5 << 60 | fed << 8, 0xA << 60 | (len(payload) // 8 + 2) << 32
    return struct.pack("<Q", header) + payload + struct.pack("<Q", trailer)


def crc_of_byte(crc: int) -> int:
    for _ in range(8):
        crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    return crc


CRC_TABLE = [crc_of_byte(byte) for byte in range(256)]


def frd_event(run: int, lumi: int, event: int, fragments: bytes) -> bytes:
    """The fragments behind a header of version 6, which has their CRC-32C."""
    crc = 0xFFFFFFFF
    for byte in fragments:
        crc = CRC_TABLE[crc & 255 ^ byte] ^ crc >> 8
    return (
        struct.pack("<2H5I", 6, 0, run, lumi, event, len(fragments), crc ^ 0xFFFFFFFF) + fragments
    )
