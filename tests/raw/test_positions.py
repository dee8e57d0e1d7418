"""Shards and resumed jobs see the events that one job would, and read and hold little."""

import os
import re
import resource
import subprocess
import sys
from pathlib import Path

import pytest
from raw_files import (
    crc32c,
    dump,
    fragment,
    frd,
    frd_event,
    frd_file,
    frd_records,
    in_order,
    patatrack,
    random_events,
)

EVENTS = random_events(20)
INPUTS = {
    "patatrack": {
        "a": patatrack(EVENTS[:7]),
        "b": patatrack(EVENTS[7:8]),
        "c": patatrack(EVENTS[8:]),
    },
    "frd": {"a": frd(EVENTS[:7]), "b": frd([]), "c": frd(EVENTS[7:], 8)},
    "mixed": {"a": patatrack(EVENTS[:7]), "b": frd(EVENTS[7:9]), "c": patatrack(EVENTS[9:])},
    "few": {"a": patatrack(EVENTS[:1])},
    "dump": {"a": dump([1, 2], [3]), "b": patatrack(EVENTS)},
}


@pytest.mark.parametrize("kind", INPUTS)
@pytest.mark.parametrize(("count", "repeat"), [(3, 1), (7, 3)])
def test_shards_add_up_to_one_job(reader, kind, count, repeat):
    whole = reader.read(INPUTS[kind], repeat=repeat)
    shards = [reader.shard(index, count) for index in range(count)]
    assert [id_ for shard in shards for id_ in shard.ids] == whole.ids
    assert [event for shard in shards for event in shard.events] == whole.events


@pytest.mark.parametrize(
    "damaged",
    [frd(EVENTS)[:-5], frd_file(frd_records(EVENTS), events=21), b"", patatrack(EVENTS)[:-5]],
    ids=["cut", "short", "empty", "patatrack"],
)
@pytest.mark.parametrize("last", [False, True])
def test_some_shard_reports_the_damage(reader, build, tmp_path, damaged, last):
    reader.configure({"a": frd(EVENTS), "bad": damaged, **({} if last else {"c": frd(EVENTS)})})
    command = [build / "bin/weft", "run", "job.yaml", "--shard"]
    options = {"cwd": tmp_path, "capture_output": True, "text": True}
    results = [subprocess.run([*command, f"{i}/4"], check=False, **options) for i in range(4)]
    failed = [result for result in results if result.returncode != 0]
    assert results[0].returncode == 0
    assert failed
    assert all(result.returncode == 1 and "bad, byte" in result.stderr for result in failed)


def test_resuming_stops_at_the_same_damage(reader):
    reader.refuse({"a": patatrack(EVENTS)[:-1]})
    assert "truncated" in reader.weft("run", "job.yaml", "--resume", status=1).stderr
    assert reader.recover().events == in_order(EVENTS[:-1])


def bytes_read():
    """By this process and its finished children."""
    return int(re.search(r"rchar: (\d+)", Path("/proc/self/io").read_text())[1])


def large_records(count, size):
    event = [fragment(1200, bytes(size))]
    crc = crc32c(event[0][1])
    return [frd_event(event, number, crc=crc) for number in range(count)]


@pytest.mark.parametrize("files", [1, 2000])
def test_an_frd_shard_reads_little_more_than_its_share(streamed, weft, tmp_path, files):
    records = large_records(2000, 32_000)
    each = len(records) // files
    for n in range(files):
        (tmp_path / f"{n:04}.raw").write_bytes(frd_file(records[n * each : (n + 1) * each]))
    streamed.configure({"*.raw": None})

    def few_descriptors():
        resource.setrlimit(resource.RLIMIT_NOFILE, (40, 40))

    before = bytes_read()
    weft("run", "job.yaml", "--shard", "2/4", preexec_fn=few_descriptors)
    share = sum(map(len, records)) / 4
    fingerprints = files * 3 * 4096  # which the output takes of all inputs, for its provenance
    assert 0.99 * share < bytes_read() - before - fingerprints < 1.1 * share


@pytest.mark.parametrize("kind", ["patatrack", "frd"])
def test_memory_stays_flat_over_a_job_ten_times_longer(reader, build, tmp_path, kind):
    events = random_events(200, fragments=20)
    # A child's peak starts at its parent's, so a small process must launch it.
    launcher = "import os, sys; print(os.wait4(os.spawnv(1, sys.argv[1], sys.argv[1:]), 0)[2][2])"
    sink = "outputs.out={type: discard, products: {raw: source.raw}}"

    def peak_kib(repeat):
        reader.configure({"a": frd(events) if kind == "frd" else patatrack(events)}, repeat=repeat)
        job = [build / "bin/weft", "run", "job.yaml", "--set", sink, "--report", f"{repeat}.json"]
        environment = {**os.environ, "ASAN_OPTIONS": "quarantine_size_mb=0"}
        peak = subprocess.check_output(
            [sys.executable, "-S", "-c", launcher, *job], cwd=tmp_path, env=environment
        )
        assert f'"events_read": {200 * repeat},' in (tmp_path / f"{repeat}.json").read_text()
        return int(peak)

    assert peak_kib(500) < peak_kib(50) + 4096
