"""Writes the fuzzers' first inputs: python3 seeds.py FOLDER gives FOLDER/TARGET/seed-N."""

import random
import struct
import sys
import zlib
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "raw"))

from raw_files import CABLING_BYTES, dump, fragment, frd_file, frd_records, patatrack, random_events

JOB = """
options: {backend: sim, threads: 2, batch: 7, device_memory: 2GiB, on_error: skip}
source:
  type: raw_file  # a comment
  files: [a.bin, "*.bin"]
  preload: yes
conditions:
  cabling: {type: pixel_cabling, file: &file a.bin}
  gains:
    - {type: pixel_gains, file: *file, runs: [1, 9]}
    - {type: pixel_gains, file: b.bin, runs: [10, 99]}
modules:
  unpack: {type: pixel_unpack, raw: source.raw, cabling: cabling}
  cluster: {type: pixel_cluster, digis: unpack.digis, gains: gains, backend: cpu}
  busy: {type: count_filter, table: cluster.clusters, min: 100}
outputs:
  out:
    type: hdf5
    file: out.h5
    require: [busy]
    products: {digis: unpack.digis, clusters: {product: cluster.clusters, veto: busy}}
"""
SMALL_JOB = """\ufeffoptions: {events: "1:1:2-5", max_events: 1e3, timeout: 0.5}\r
source: {type: empty, events: 0x10}\r
modules: {some: &p {type: prescale, every: 2}, more: {<<: *p, require: [some]}}\r
outputs: {out: {type: discard, products: {kept: more.decisions}}}\r
"""
EXPRESSIONS = [
    b"(a + b).mass\na, b in combinations(A, 2) if a.n\nnot a == b\n-delta_r(a, b)",
    b"[w * 2 for w in a.wave[1:] if w]\na in A[A.pt > 1]\n0 < a.n <= 3 or E.x in (1, .5e1)",
    b"max((q.a.pt for q in P), default=0) if nA > 1 && !A_n[-1] else 0x1f % 3 ** 2 << run",
    b"uint8(argmin(p.a.wave)) // len(P)\np in P for i in (1, 2)\nany(abs(A.n) != i)\ngauss(0, 1)",
    b"searchsorted(A.pt, sum(A).eta, side='right') + mean(range(3)) + A.pt[A.n][random() < 1]",
]


def hits(fed_step, fed, count):
    """A fragment for the target `pixel`, with hits close enough together to touch."""
    rng = random.Random(fed)
    words = [
        link << 26 | 1 << 21 | rng.randrange(3) << 16 | rng.randrange(2, 12) << 8 | 200
        for link in (1, 2)
        for _ in range(count)
    ]
    _, data = fragment(fed, struct.pack(f"<{len(words)}I", *words))
    return bytes([fed_step, len(data) // 8]) + data


def changes(*pairs):
    """For the targets `cabling` and `gains`."""
    return bytes(4) + b"".join(struct.pack("<2I", *pair) for pair in pairs)


def deflated(size, level, strategy):
    """For the target `inflate`: bytes of uneven frequency, with runs and repeats."""
    rng = random.Random(size)
    words = [
        bytes([int(rng.expovariate(0.3)) % 256]) * rng.choice([1, 1, 2, 40]) for _ in range(60)
    ]
    plain = b"".join(rng.choices(words, k=size))[:size]
    state = zlib.compressobj(level, strategy=strategy)
    first = state.compress(plain[:50]) + state.flush(zlib.Z_SYNC_FLUSH)
    return struct.pack("<H", size - 1) + first + state.compress(plain[50:]) + state.flush()


def seeds():
    events = random_events(4)
    return {
        "patatrack": [patatrack(events), patatrack(random_events(2, fragments=6))],
        "frd": [frd_file(frd_records(events, version=5 + n % 2), header=n) for n in range(3)],
        "cabling": [changes(), changes((0, 0), (20_000, 1856), (80_000, 16), (140_000, 9999))],
        "gains": [changes(), changes((4, 160), (5, 0x7FC00000)), changes((999, 1), (1000, 1))],
        "pixel": [hits(1, 1200, 9) + hits(99, 1300, 12) + hits(255, 1200, 2), hits(50, 1249, 200)],
        "config": [JOB.encode(), SMALL_JOB.encode()],
        "inflate": [deflated(100, 0, 0)]
        + [deflated(size, 6, strategy) for size in (300, 9000) for strategy in range(5)],
        "expressions": EXPRESSIONS,
        "dump": [dump(range(8), [0, 7, 7, 0])[CABLING_BYTES:]],
    }


if __name__ == "__main__":
    for target, inputs in seeds().items():
        folder = Path(sys.argv[1], target)
        folder.mkdir(parents=True, exist_ok=True)
        for number, data in enumerate(inputs):
            (folder / f"seed-{number}").write_bytes(data)
