"""A job of test modules, and what its output must hold, worked out apart from them."""

import json
import os
import random
import struct
import subprocess
import time

import h5py
import numpy as np

FULL = bool(os.environ.get("WEFT_TEST_FULL"))
SANITIZED = bool(os.environ.get("WEFT_TEST_SANITIZE"))
MODULO = 7
EVENTS_PER_RUN = 50
BINS = 8
PAGE = 4096


class Job:
    def __init__(self, weft, build, folder, backend):
        self.weft = weft
        self.program, self.folder, self.started = build / "bin/weft", folder, []
        self.shim = build / "lib/libweft_bad_disk.so"
        self.source = {"type": "test_source", "events": 100, "events_per_run": EVENTS_PER_RUN}
        self.options = {"backend": backend, "threads": 2, "batch": 8, "on_error": "skip"}
        self.modules = {
            "fault": {"type": "test_fault", "input": "source.read"},
            "hits": {"type": "test_hits", "input": "fault.values", "modulo": MODULO},
        }
        products = {"hits": "hits.hits", "number": "fault.values"}
        self.out = {"type": "hdf5", "file": "out.h5", "chunk_rows": 64, "products": products}
        self.config = {
            "plugins": [str(build / "lib/libweft_testmodules.so")],
            "options": self.options,
            "source": self.source,
            "modules": self.modules,
            "outputs": {"out": self.out},
        }

    def add_even_output(self):
        self.modules["even"] = {"type": "prescale", "every": 2}
        even = {**self.out, "file": "even.h5", "require": ["even"]}
        self.config["outputs"]["second"] = even
        return even

    def add_histogram(self):
        self.modules["hist"] = {"type": "test_histogram", "input": "fault.values", "bins": BINS}
        self.modules["sum"] = {"type": "test_total", "counts": "hist.counts"}

    def read_raw_files(self, counts):
        """Returns the files, which have that many events each."""
        paths = [self.folder / f"input{i}.bin" for i in range(len(counts))]
        for path, count in zip(paths, counts, strict=True):
            path.write_bytes(
                b"".join(struct.pack("<7I", 1, 1200, 16, *[n] * 4) for n in range(count))
            )
        self.source.clear()
        self.source.update(type="raw_file", format="patatrack", files=[path.name for path in paths])
        self.modules["number"] = {"type": "test_step"}
        self.modules["fault"]["input"] = "number.values"
        self.out["products"]["raw"] = "source.raw"
        return paths

    def slow_down(self, microseconds):
        self.modules["fault"]["delay"] = microseconds
        self.options.update(threads=1, slots=1)  # so that the delays add up

    def save(self):
        (self.folder / "job.yaml").write_text(json.dumps(self.config, ensure_ascii=False), "utf-8")

    def command(self, *arguments):
        self.save()
        return [self.program, "run", "job.yaml", *map(str, arguments)]

    def run(self, *arguments, **options):
        """Returns what the job wrote to standard error."""
        self.save()
        return self.weft("run", "job.yaml", *arguments, **options).stderr

    def bad_disk(self, **fault):
        """The environment for a run with that fault; see bad_disk.c."""
        environment = {f"BAD_DISK_{key.upper()}": str(value) for key, value in fault.items()}
        environment |= {"LD_PRELOAD": str(self.shim), "ASAN_OPTIONS": "verify_asan_link_order=0"}
        return os.environ | environment

    def attempt(self, *arguments, **fault):
        """A run that may end in any way."""
        options = {"cwd": self.folder, "env": self.bad_disk(**fault), "timeout": 120}
        command = self.command(*arguments)
        return subprocess.run(command, capture_output=True, text=True, check=False, **options)

    def count_calls(self, *arguments, **fault):
        """Runs the job, and returns how many places for a fault it had."""
        log = self.folder / "calls"
        log.write_text("")
        self.run(*arguments, env=self.bad_disk(log=log, **fault))
        count = len(log.read_text().splitlines())
        log.unlink()
        return count

    def outputs(self):
        return {path.name: path.read_bytes() for path in self.folder.glob("*.h5*")}

    def put_outputs(self, contents):
        for path in self.folder.glob("*.h5*"):
            path.unlink()
        for name, data in contents.items():
            (self.folder / name).write_bytes(data)

    def start(self, *arguments):
        command = self.command(*arguments)
        self.started.append(subprocess.Popen(command, cwd=self.folder, stderr=subprocess.PIPE))
        return self.started[-1]

    def interrupt(self, signal, *arguments, after=1, name="out.h5.part"):
        """Sends a signal once that many events are committed, and returns the exit status."""
        process = self.start(*arguments)
        wait_for_events(self.folder / name, after, process)
        process.send_signal(signal)
        process.communicate(timeout=120)
        return process.returncode

    def files(self):
        return sorted(path.name for path in self.folder.iterdir() if path.name != "job.yaml")


def sample(cases, count, seed=1):
    cases = list(cases)
    assert cases
    if FULL:
        return cases
    return random.Random(seed).sample(cases, min(len(cases), count // 3 if SANITIZED else count))


def run_shards(job, count, *arguments, stem="out"):
    for shard in range(count):
        job.run("--shard", f"{shard}/{count}", *arguments)
    return [f"{stem}.{shard}-of-{count}.h5" for shard in range(count)]


def recorded_warnings(path):
    with h5py.File(path) as file:
        return [text.decode() for text in file["provenance/warnings"]]


def committed(part):
    with h5py.File(part, "r", swmr=True, locking=False) as file:
        return int(file["committed"][()])


def wait_for_events(part, count, process):
    while True:
        assert process.poll() is None, process.communicate()[1]
        try:
            if committed(part) >= count:
                return
        except OSError:
            pass  # not there yet
        time.sleep(0.005)


def datasets(group):
    """Every dataset under a group by its path, through each of its links."""
    found = {}
    for name, item in group.items():
        if isinstance(item, h5py.Group):
            found.update({f"{name}/{path}": data for path, data in datasets(item).items()})
        else:
            found[name] = item[()]
    return found


def expected_events(numbers, events_per_run=EVENTS_PER_RUN):
    numbers = np.asarray(numbers, np.int64)
    counts = numbers % MODULO
    rows = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    lengths = rows % 3
    within = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
    samples = "hits/samples/flattened_data"
    return {
        "run": (1 + (numbers - 1) // events_per_run).astype("u4"),
        "lumi": np.ones(len(numbers), "u4"),
        "event": numbers.astype("u8"),
        "number/value": numbers.astype("u8"),
        "hits/value/cumulative_length": counts.cumsum(),
        "hits/value/flattened_data": (np.repeat(numbers, counts) * 10000 + rows).astype("u8"),
        "hits/samples/cumulative_length": counts.cumsum(),
        f"{samples}/cumulative_length": lengths.cumsum(),
        f"{samples}/flattened_data": (np.repeat(rows, lengths) + within).astype("u2"),
    }


def assert_same(found, wanted):
    assert found.keys() == wanted.keys()
    for path, values in wanted.items():
        assert found[path].dtype == values.dtype, path
        assert found[path].tobytes() == values.tobytes(), path


def assert_holds(path, numbers, failed=(), without="none", **source):
    """The file is an ordinary one with just these events, and its counts agree."""
    numbers = list(numbers)
    wanted = {
        name: it for name, it in expected_events(numbers, **source).items() if without not in name
    }
    with h5py.File(path) as file:
        assert file["committed"][()] == len(numbers)
        assert_same(datasets(file["events"]), wanted)
        assert list(file["failed/event"]) == list(failed)
        commits = datasets(file["commits"])
    assert np.all(commits["read"] == commits["written"] + commits["rejected"] + commits["failed"])
    assert commits["written"].max(initial=0) == len(numbers)


def assert_histogram(path, numbers):
    numbers = np.asarray(numbers, int)
    with h5py.File(path) as file:
        assert list(file["job/hist_counts/value"]) == list(np.bincount(numbers % BINS, None, BINS))
        assert list(file["job/sum_total/value"]) == [len(numbers)]


def upto(last, without=(), step=1):
    return [number for number in range(step, last + 1, step) if number not in without]


def copy_job(job, files, products):
    """Makes the job one that reads these files and stores the tables again, in copy.h5."""
    job.config["source"] = {"type": "hdf5", "files": files}
    job.modules.clear()
    job.out.update(file="copy.h5", products={name: f"source.{name}" for name in products})
