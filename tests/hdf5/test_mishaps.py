"""Random jobs meet random mishaps. Each must end equal to an unbroken run, or in a refusal or a
recorded warning that names the cause. WEFT_TEST_SEEDS=100-199 chooses other seeds."""

import os
import random
import signal
import subprocess

import h5py
import pytest
from jobs import PAGE, SANITIZED, assert_same, datasets, recorded_warnings

FIRST, LAST = map(int, os.environ.get("WEFT_TEST_SEEDS", "1-8" if SANITIZED else "1-24").split("-"))
STOPS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1]


def contents(path):
    with h5py.File(path) as file:
        assert file["provenance/finished"][()] == 1
        groups = [name for name in ["events", "failed", "job", "lumis", "runs"] if name in file]
        found = {f"{g}/{k}": v for g in groups for k, v in datasets(file[g]).items()}
        found |= {name: data[-1:] for name, data in datasets(file["commits"]).items()}
        found["committed"] = file["committed"][()]
        for table in file["job"].values():
            assert table.attrs.get("weft_read", found["read"]) == found["read"]
    return found


class Story:
    """A job, and what happens to it."""

    def __init__(self, job, weft, seed):
        self.job, self.weft, self.rng = job, weft, random.Random(seed)
        self.causes = set()  # of the refusals and warnings that would be fair
        self.draw_source()
        self.draw_modules()
        self.draw_outputs()
        self.shards = self.rng.choice([1, 1, 1, 2, 3])
        if self.rng.random() < 0.25:
            job.options["max_events"] = self.rng.randrange(1, self.events)

    def draw_source(self):
        counts = [self.rng.randrange(30, 300) for _ in range(self.rng.randint(1, 3))]
        self.events = self.job.source["events"] = sum(counts)
        self.inputs = self.job.read_raw_files(counts) if self.rng.random() < 0.6 else []

    def draw_modules(self):
        rng, modules = self.rng, self.job.modules
        if count := rng.choice([0, 1, 5]):
            modules["fault"]["events"] = rng.sample(range(1, self.events + 1), count)
        modules["some"] = {"type": "prescale", "every": rng.choice([2, 3, 50])}
        if rng.random() < 0.7:
            self.job.add_histogram()
        if rng.random() < 0.3:
            wide = {"type": "test_histogram", "input": "fault.values", "bins": 3000}
            modules["wide"] = wide | self.draw_filter()
        for per in rng.choice([[], ["run"], ["lumi"], ["run", "lumi"]]):
            weighted = {"type": "histogram", "x": "event % 5", "weight": "event / 7"}
            modules[f"per_{per}"] = weighted | {"bins": [5, 0, 5], "per": per} | self.draw_filter()

    def draw_filter(self):
        return self.rng.choice([{}, {}, {"require": ["some"]}, {"veto": ["some"]}])

    def draw_outputs(self):
        rng, products = self.rng, sorted(self.job.out["products"].items())
        self.stems = ["a", "b", "c"][: rng.randint(1, 3)]
        self.job.config["outputs"] = {
            stem: {
                "type": "hdf5",
                "file": f"{stem}.h5",
                "products": dict(rng.sample(products, rng.randint(1, len(products)))),
                "compression": rng.choice(["deflate", "none"]),
                "commit_events": rng.choice([20, 50, 150, 100000]),
                "chunk_rows": rng.choice([50, 1000, 8192]),
                **self.draw_filter(),
            }
            for stem in self.stems
        }
        if rng.random() < 0.3:
            self.stems.append("errors")
            errors = {"type": "hdf5", "file": "errors.h5", "events": "failed", "commit_events": 50}
            errors["products"] = ["source.raw" if self.inputs else "source.read"]
            self.job.config["outputs"]["errors"] = errors

    def names(self, shard):
        middle = f".{shard}-of-{self.shards}" if self.shards > 1 else ""
        return [f"{stem}{middle}.h5" for stem in self.stems]

    def flags(self, shard):
        rng = self.rng
        flags = ["--batch", rng.choice([5, 16, 64]), "--threads", rng.randint(1, 3)]
        flags += ["--backend", rng.choice(["cpu", "cpu", "sim"])]
        return flags + ["--shard", f"{shard}/{self.shards}"] * (self.shards > 1)

    def run_unbroken(self):
        """Notes what each file must hold, and leaves the job's files as they were."""
        before, self.wanted = self.job.outputs(), {}
        self.job.put_outputs({})
        for shard in range(self.shards):
            self.writes = self.job.count_calls(*self.flags(shard))
            self.wanted |= {name: contents(self.job.folder / name) for name in self.names(shard)}
        self.wanted_merged = self.merged()
        self.job.put_outputs(before)

    def merged(self):
        if self.shards == 1:
            return {}
        self.weft("merge", "merged.h5", *(self.names(shard)[0] for shard in range(self.shards)))
        return contents(self.job.folder / "merged.h5")

    def resume(self, shard, *flags, ends=(), cause=None, **fault):
        """Returns whether the run was refused or failed, which it may only for a known cause."""
        result = self.job.attempt("--resume", *self.flags(shard), *flags, **fault)
        print("$", *result.args[3:], fault, "->", result.returncode, "\n" + result.stderr)
        if result.returncode in (0, *ends):
            return False
        assert result.returncode in (1, 2)
        assert any(text in result.stderr for text in self.causes | {cause} - {None})
        return True

    def some_write(self):
        return self.rng.randrange(self.writes)

    def stop(self, shard):
        sent = self.rng.choice(STOPS)
        self.resume(
            shard, ends=[128 + sent], fault="signal", at=self.some_write(), signal=int(sent)
        )

    def kill(self, shard):
        fault = {"fault": self.rng.choice(["kill", "tear", "cut", "cut"]), "at": self.some_write()}
        self.resume(shard, ends=[-signal.SIGKILL], pages=self.rng.randint(1, 4), **fault)

    def fill_disk(self, shard):
        self.resume(shard, cause="No space left on device", fault="full", at=self.some_write())

    def fail_read(self, shard):
        self.resume(shard, cause="Input/output error", fault="read", at=self.rng.randrange(150))

    def stop_at_bad_event(self, shard):
        self.resume(shard, "--set", "options.on_error=stop", cause="a planted fault")

    def lower_limit(self, shard):
        self.causes.add("max_events")
        limit = self.rng.randrange(self.job.options.get("max_events", self.events))
        self.resume(shard, "--max-events", limit)

    def lose_page(self, shard):
        self.rng.choice([self.stop, self.kill])(shard)
        for path in sorted(self.job.folder.glob("*.part*")):
            if (size := path.stat().st_size) and self.rng.random() < 0.7:
                offset = self.rng.randrange(0, size, PAGE)
                print("zeros in", path.name, "at", offset)
                with path.open("r+b") as file:
                    file.seek(offset)
                    file.write(bytes(min(PAGE, size - offset)))

    def recover(self, shard):
        self.rng.choice([self.stop, self.kill])(shard)
        name = self.rng.choice(self.names(shard))
        part = self.job.folder / f"{name}.part"
        command = [self.job.program, "recover", part, part.with_suffix(""), "--force"]
        if part.exists() and subprocess.run(command, check=False).returncode == 0:
            part.unlink()

    def cut_input(self, shard):
        path = self.rng.choice(self.inputs)
        whole, facts = path.read_bytes(), path.stat()
        self.causes.add(path.name)
        path.write_bytes(whole[: self.rng.randrange(1, len(whole))])
        self.resume(shard)
        path.write_bytes(whole)
        os.utime(path, ns=(facts.st_atime_ns, facts.st_mtime_ns))

    def change_input(self, _):
        path = self.rng.choice(self.inputs)
        data = bytearray(path.read_bytes())
        event = self.rng.randrange(0, len(data), 28)
        data[event + 20] ^= 1
        path.write_bytes(self.rng.choice([data, data + data[event : event + 28]]))
        print("changed", path.name)
        self.causes.add(path.name)
        self.run_unbroken()

    def go_wrong(self):
        mishaps = [self.stop, self.kill, self.lose_page, self.fail_read] * 2
        mishaps += [self.fill_disk, self.stop_at_bad_event, self.lower_limit, self.recover]
        mishaps += [self.cut_input, self.change_input] * bool(self.inputs)
        for _ in range(self.rng.randint(2, 5)):
            self.rng.choice(mishaps)(self.rng.randrange(self.shards))

    def finish(self, shard):
        start_again = self.resume(shard)
        for name in [] if start_again else self.names(shard):
            warnings = recorded_warnings(self.job.folder / name)
            assert all(any(cause in warning for cause in self.causes) for warning in warnings)
            if not warnings:
                assert_same(contents(self.job.folder / name), self.wanted[name])
            start_again |= bool(warnings)
        if start_again:
            self.job.run("--force", *self.flags(shard))
            for name in self.names(shard):
                assert_same(contents(self.job.folder / name), self.wanted[name])


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_a_job_ends_right_or_says_why(job, weft, seed):
    story = Story(job, weft, seed)
    story.run_unbroken()
    story.go_wrong()
    for shard in range(story.shards):
        story.finish(shard)
    assert job.outputs().keys() == story.wanted.keys()
    assert_same(story.merged(), story.wanted_merged)
