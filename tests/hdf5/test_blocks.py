"""Histograms that are kept per run or lumi, against sums that are worked out apart from Weft."""

import json
import math
import signal
import time

import h5py
import numpy as np
import pytest
from jobs import SANITIZED, assert_same, datasets, run_shards, sample

BINS = 4
TABLES = ["lumis/counts", "lumis/weights", "runs/map"]
IN_ORDER = [(1, 1), (1, 2), (1, 5), (2, 1), (2, 2), (3, 7)]
JUMBLED = [(2, 1), (1, 2), (1, 1), (2, 1), (2, 3), (1, 2)]


def write_table(group, columns):
    group.attrs["datatype"] = "table{" + ",".join([*columns, *group]) + "}"
    for name, values in columns.items():
        group[name] = values


class Blocks:
    """Makes the job one over these blocks, of 10 to 30 events each."""

    def __init__(self, job, ids, sizes=None):
        rng = np.random.default_rng(1)
        sizes = sizes or rng.integers(10, 31, len(ids))
        self.run, self.lumi = np.repeat(np.array(ids, "u4"), sizes, axis=0).T
        self.count = len(self.run)
        numbers = np.arange(1, self.count + 1, dtype="u8")
        self.x = rng.uniform(-1, BINS + 1, self.count)
        self.w = rng.normal(size=self.count) * 10.0 ** rng.integers(-12, 12, self.count)
        self.counted = numbers != 3
        with h5py.File(job.folder / "input.hdf", "w") as file:
            write_table(file.create_group("events/read"), {"value": numbers})
            write_table(file.create_group("events/it"), {"x": self.x, "w": self.w})
            write_table(file["events"], {"run": self.run, "lumi": self.lumi, "event": numbers})
        job.config["source"] = {"type": "hdf5", "files": ["input.hdf"]}
        job.modules["fault"]["events"] = [3]
        axis = {"x": "it.x", "bins": [BINS, 0, BINS]}
        job.modules["counts"] = {"type": "histogram", **axis, "per": "lumi"}
        job.modules["weights"] = {"type": "histogram", **axis, "weight": "it.w", "per": "lumi"}
        sign = {"x": "it.w", "edges": [0, 1e99]}
        job.modules["map"] = {"type": "histogram", "axes": [axis, sign], "per": "run"}

    def expected(self, table, read):
        """For each block in the order of the ids: the id, the events, and the sums."""
        lumi = self.lumi * table.startswith("lumis")
        bins = np.clip(np.floor(self.x) + 1, 0, BINS + 1)
        for block in sorted(set(zip(self.run[:read], lumi[:read], strict=True))):
            own = (self.run == block[0]) & (lumi == block[1]) & (np.arange(self.count) < read)
            each = [self.w[own & self.counted & (bins == b)] for b in range(BINS + 2)]
            if table == "lumis/counts":
                sums = {"values": [len(w) for w in each]}
            elif table == "lumis/weights":
                sums = {"values": [math.fsum(w) for w in each]}
                sums["variances"] = [math.fsum(w * w) for w in each]
            else:
                sums = {"values": [[sum(w < 0), sum(w >= 0), 0] for w in each]}
            yield block, own.sum(), sums

    def check(self, path):
        """Returns how many events the file has read."""
        with h5py.File(path) as file:
            read = file["commits/read"][:].max(initial=0)
            assert file.attrs["weft_format"] == 2
            assert not [name for name in file if "sorted" in name]
            for table in TABLES:
                found, wanted = datasets(file[table]), list(self.expected(table, read))
                assert {len(column) for column in found.values()} == {len(wanted)}
                assert found["ends"].all() or not file["provenance/finished"][()]
                for row, (block, events, sums) in enumerate(wanted):
                    assert (found["run"][row], found.get("lumi", 0 * found["run"])[row]) == block
                    assert found["events"][row] == events
                    assert {name: found[name][row].tolist() for name in sums} == sums
        return read


def blocks_in(path):
    with h5py.File(path) as file:
        return {f"{t}/{name}": data for t in TABLES for name, data in datasets(file[t]).items()}


@pytest.mark.parametrize("ids", [IN_ORDER, JUMBLED])
@pytest.mark.parametrize("commit_events", [1, 7, 100000])
def test_a_finished_file_has_a_row_for_each_block(job, ids, commit_events):
    blocks = Blocks(job, ids)
    job.out["commit_events"] = commit_events
    job.run()
    assert blocks.check(job.folder / "out.h5") == blocks.count


def test_a_job_with_no_events_has_no_rows(job):
    blocks = Blocks(job, IN_ORDER)
    job.run("--max-events", 0)
    assert blocks.check(job.folder / "out.h5") == 0


def test_an_output_with_no_products_keeps_them_too(job, weft):
    blocks = Blocks(job, JUMBLED)
    del job.out["products"]
    blocks.counted[:] = True  # nothing needs the module that fails
    weft("merge", "out.h5", *run_shards(job, 2))
    assert blocks.check(job.folder / "out.h5") == blocks.count


@pytest.mark.parametrize("ids", [IN_ORDER, JUMBLED])
def test_shards_add_up_to_the_same_bits(job, weft, ids):
    Blocks(job, ids)
    job.run()
    weft("merge", "merged.h5", *run_shards(job, 5))
    assert_same(blocks_in(job.folder / "merged.h5"), blocks_in(job.folder / "out.h5"))
    weft("compare", "merged.h5", "out.h5")


@pytest.mark.parametrize("ids", [IN_ORDER, JUMBLED])
def test_a_finished_file_goes_on_in_mid_block(job, ids):
    blocks = Blocks(job, ids)
    job.out["commit_events"] = 10
    for limit in [45, 46, 90]:
        job.run("--resume", "--max-events", limit)
        assert blocks.check(job.folder / "out.h5") == limit
    assert "after 90 events" in job.run("--resume")
    assert blocks.check(job.folder / "out.h5") == blocks.count


@pytest.mark.parametrize("sent", [signal.SIGKILL, signal.SIGTERM])
def test_a_part_is_recovered_and_resumed(job, weft, sent):
    blocks = Blocks(job, JUMBLED)
    job.out["commit_events"] = 7
    job.run("--set", "outputs.out.file=whole.h5")
    job.slow_down(3000)
    job.interrupt(sent, after=30)
    weft("recover", "out.h5.part", "saved.h5")
    read = blocks.check(job.folder / "saved.h5")
    assert 30 <= read < blocks.count
    assert f"after {read} events" in job.run("--resume")
    assert_same(blocks_in(job.folder / "out.h5"), blocks_in(job.folder / "whole.h5"))


def test_a_kill_while_the_rows_are_sorted_loses_nothing(job):
    blocks = Blocks(job, JUMBLED)
    job.out.update(commit_events=60, commit_seconds=1000)
    job.options.update(threads=1, slots=1)
    job.run("--max-events", blocks.count - 1)
    before = job.outputs()
    calls = job.count_calls("--resume")
    for at in sample(range(calls - 330, calls), 9):
        job.put_outputs(before)
        job.attempt("--resume", fault="kill", at=at)
        log = job.run("--resume")
        assert "starting again" not in log, at
        assert "earlier commit" not in log, at
        assert blocks.check(job.folder / "out.h5") == blocks.count


def change_a_bin(path, row):
    with h5py.File(path, "r+") as file:
        file["lumis/counts/values"][row, 2] += 1


def test_damage_costs_the_commits_from_there_on(job):
    blocks = Blocks(job, IN_ORDER, sizes=20)
    job.out.update(commit_events=20, compression="none")
    job.modules["fault"]["events"] = [110]
    job.run("--set", "options.on_error=stop", status=1)
    with h5py.File(job.folder / "out.h5.part") as file:
        row = list(file["lumis/counts/lumi"]).index(5)
        kept = max(read for read in file["commits/read"] if read <= 40)
    change_a_bin(job.folder / "out.h5.part", row)
    log = job.run("--resume")
    assert f"row {row} of /lumis/counts does not match its checksum" in log
    assert f"after {kept} events" in log
    blocks.counted = np.arange(1, blocks.count + 1) != 110
    assert blocks.check(job.folder / "out.h5") == blocks.count


def test_a_changed_bin_is_refused_or_compared(job, weft):
    Blocks(job, IN_ORDER)
    shards = run_shards(job, 2)
    (job.folder / "same.h5").write_bytes((job.folder / shards[0]).read_bytes())
    change_a_bin(job.folder / shards[0], 1)
    assert "row 1 of /lumis/counts" in weft("merge", "all.h5", *shards, status=1).stderr
    with h5py.File(job.folder / shards[0], "r+") as file:
        del file["checksums"]
    weft("merge", "all.h5", *shards)
    assert "/lumis/counts, lumi 1:2" in weft("compare", shards[0], "same.h5", status=1).stderr
    weft("compare", shards[0], "same.h5", "--table", "weights")


def test_inspect_lists_them(job, weft):
    Blocks(job, IN_ORDER)
    job.run()
    assert "/lumis/weights: 6 rows" in weft("inspect", "out.h5").stdout
    listed = json.loads(weft("inspect", "out.h5", "--json").stdout)
    assert [(table["name"], table["rows"]) for table in listed["runs"]] == [("map", 3)]


def ended_blocks(table):
    """As docs/reference/file-format.md has it."""
    columns = [table[name] for name in ["run", "lumi", "ends", "values"]]
    sums, row = 0, 0
    while True:
        for column in columns:
            column.refresh()
        for run, lumi, ends, values in zip(*(column[row:] for column in columns), strict=False):
            sums, row = sums + values, row + 1
            if ends:
                yield (run, lumi), sums
                sums = 0
        time.sleep(0.01)


def test_a_monitor_reads_blocks_while_the_job_runs(job):
    blocks = Blocks(job, [(1, lumi) for lumi in range(1, 1000)])
    job.out["commit_seconds"] = 1000
    job.slow_down(2000)
    process = job.start()
    while not (job.folder / "out.h5.part").exists():
        assert process.poll() is None
        time.sleep(0.01)
    start = time.monotonic()
    with h5py.File(job.folder / "out.h5.part", "r", swmr=True, locking=False) as file:
        live, wanted = ended_blocks(file["lumis/counts"]), blocks.expected("lumis/counts", 1000)
        for _ in range(20):
            (block, values), (wanted_block, _, sums) = next(live), next(wanted)
            assert (block, values.tolist()) == (wanted_block, sums["values"])
        assert len(file["commits/read"]) <= 10 * (time.monotonic() - start) + 3
    assert process.poll() is None


def test_commits_at_the_ends_of_blocks_do_not_crowd_out_checkpoints(job):
    Blocks(job, [(1, lumi) for lumi in range(1, 300)])
    job.out["commit_seconds"] = 0.5
    job.slow_down(2000)
    process = job.start()
    while not (job.folder / "out.h5.part.acc").exists():
        assert process.poll() is None
        time.sleep(0.01)


@pytest.mark.skipif(SANITIZED, reason="a sanitizer keeps freed memory")
def test_memory_does_not_grow_with_the_blocks(job):
    def peak_megabytes(count):
        ids = [(1, lumi) for lumi in range(count)]
        Blocks(job, ids, sizes=20000 // count)
        job.modules["counts"]["bins"] = [1000, 0, BINS]  # 80 MB, if all rows were kept
        process = job.start("--force")
        peak = 0
        while process.poll() is None:
            with open(f"/proc/{process.pid}/status") as status:
                peak = max([peak] + [int(line.split()[1]) for line in status if "VmHWM" in line])
            time.sleep(0.005)
        assert process.returncode == 0
        with h5py.File(job.folder / "out.h5") as file:
            assert len(file["lumis/counts/values"]) == count
        return peak / 1000

    assert peak_megabytes(10000) < peak_megabytes(10) + 15


def test_an_accumulator_has_a_dataset_for_each_column(job, weft):
    blocks = Blocks(job, JUMBLED)
    job.modules["hist"] = {"type": "test_histogram", "input": "fault.values", "per": "lumi"}
    weft("merge", "out.h5", *run_shards(job, 3))
    numbers = np.arange(1, blocks.count + 1)
    with h5py.File(job.folder / "out.h5") as file:
        found = datasets(file["lumis/hist_counts"])
    assert list(zip(found["run"], found["lumi"], strict=True)) == sorted(set(JUMBLED))
    for run, lumi, value in zip(found["run"], found["lumi"], found["value"], strict=True):
        own = (blocks.run == run) & (blocks.lumi == lumi) & blocks.counted
        assert list(value) == list(np.bincount(numbers[own] % 8, None, 8))
