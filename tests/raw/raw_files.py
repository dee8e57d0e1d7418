"""Builds raw data files from docs/reference/raw-files.md, and reads back what a job made of them.

An event is a list of (fed, bytes) pairs.
"""

import itertools
import json
import random
import struct

import h5py

CABLING_BYTES = 1_440_128


def crc_of_byte(value):
    for _ in range(8):
        value = value >> 1 ^ (0x82F63B78 if value & 1 else 0)
    return value


CRC_TABLE = [crc_of_byte(value) for value in range(256)]


def crc32c(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc = crc >> 8 ^ CRC_TABLE[(crc ^ byte) & 0xFF]
    return crc ^ 0xFFFFFFFF


def fragment(fed, payload=b"", length=None):
    length = len(payload) // 8 + 2 if length is None else length
    header, trailer = 5 << 60 | 1 << 32 | fed << 8, 0xA << 60 | length << 32
    return fed, struct.pack("<Q", header) + payload + struct.pack("<Q", trailer)


def random_events(count, seed=1, fragments=None):
    """FEDs of all detectors, in no order."""
    rng = random.Random(seed)
    return [
        [
            fragment(fed, rng.randbytes(8 * rng.randrange(12)))
            for fed in rng.sample(range(4096), fragments or rng.randrange(8))
        ]
        for _ in range(count)
    ]


def patatrack_event(event):
    parts = [struct.pack("<II", fed, len(data)) + data for fed, data in event]
    return struct.pack("<I", len(event)) + b"".join(parts)


def patatrack(events):
    return b"".join(map(patatrack_event, events))


def frd_event(event, number, run=7, lumi=3, version=6, flags=0, crc=None):
    payload = b"".join(data for _, data in event)
    crc = crc32c(payload) if crc is None else crc
    return struct.pack("<HHIIIII", version, flags, run, lumi, number, len(payload), crc) + payload


def frd_file(records, header=2, padding=0, events=None, size=None):
    """`header` is the file header's version, or 0 for none."""
    body = b"".join(records)
    if header == 0:
        return body
    start = {1: 24, 2: 32}[header] + padding
    events = len(records) if events is None else events
    size = start + len(body) if size is None else size
    if header == 1:
        head = struct.pack("<8sHHIQ", b"RAW_0001", start, events, 3, size)
    else:
        head = struct.pack("<8sHHIIIQ", b"RAW_0002", start, 0, events, 7, 3, size)
    return head + bytes(padding) + body


def frd_records(events, first=1, **options):
    return [frd_event(event, number, **options) for number, event in enumerate(events, first)]


def frd(events, first=1):
    return frd_file(frd_records(events, first))


def dump(words, owners):
    cabling = struct.pack("<I", 9999).ljust(CABLING_BYTES, b"\0")
    return cabling + struct.pack(f"<I{len(words)}I", len(words), *words) + bytes(owners)


def in_order(events):
    return [sorted(event) for event in events]


def split(values, ends):
    return [values[begin:end] for begin, end in itertools.pairwise([0, *ends])]


class Stored:
    """The ids, fragments and failures in an output file."""

    def __init__(self, path):
        with h5py.File(path) as file:
            ids = [file["events"][name][:].tolist() for name in ("run", "lumi", "event")]
            self.ids = list(zip(*ids, strict=True))
            table = file["events/raw"]
            lists = table["words/flattened_data"]
            words = split(lists["flattened_data"][:], lists["cumulative_length"][:])
            feds = table["fed/flattened_data"][:].tolist()
            rows = [(fed, values.tobytes()) for fed, values in zip(feds, words, strict=True)]
            self.events = split(rows, table["fed/cumulative_length"][:])
            causes = [cause.decode() for cause in file["failed/cause"][:]]
            self.failed = dict(zip(file["failed/event"][:].tolist(), causes, strict=True))


class Reader:
    """Runs a job that stores what `raw_file` gives."""

    def __init__(self, weft, folder, preload):
        self.weft, self.folder, self.preload = weft, folder, preload

    def configure(self, files, on_error="stop", **source):
        """`files` maps names to contents; None leaves that file as it is."""
        for name, data in files.items():
            if data is not None:
                (self.folder / name).write_bytes(data)
        job = {
            "options": {"backend": "cpu", "threads": 2, "batch": 4, "on_error": on_error},
            "source": {"type": "raw_file", "files": list(files), "preload": self.preload, **source},
            "outputs": {
                "out": {"type": "hdf5", "file": "out.h5", "products": {"raw": "source.raw"}}
            },
        }
        (self.folder / "job.yaml").write_text(json.dumps(job))

    def run(self, *arguments, status=0):
        return self.weft("run", "job.yaml", "--force", *arguments, status=status).stderr

    def read(self, files, *arguments, **source):
        self.configure(files, **source)
        self.messages = self.run(*arguments)
        return Stored(self.folder / "out.h5")

    def refuse(self, files, status=1, **source):
        self.configure(files, **source)
        return self.run(status=status)

    def recover(self):
        (self.folder / "saved.h5").unlink(missing_ok=True)
        self.weft("recover", "out.h5.part", "saved.h5")
        return Stored(self.folder / "saved.h5")

    def shard(self, index, count):
        self.run("--shard", f"{index}/{count}")
        return Stored(self.folder / f"out.{index}-of-{count}.h5")
