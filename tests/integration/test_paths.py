"""Paths, by example and then on random menus against a model that works one event at a time."""

import graphlib
import json
import os
import random
import re

import h5py
import pytest
from jobs import U64, hits, job, module, numbers


def mix(x):
    x = (x % U64 ^ x % U64 >> 30) * 0xBF58476D1CE4E5B9 % U64
    x = (x ^ x >> 27) * 0x94D049BB133111EB % U64
    return x ^ x >> 31


def passes_prescale(name, prescale, event, run=1, lumi=1):
    seed = 0
    for byte in name.encode():
        seed = mix(seed + byte)
    return prescale > 0 and mix(mix(seed + (run << 32 | lumi)) + event) <= (U64 - 1) // prescale


def seen_by(label, log):
    return sorted(int(n) for n in re.findall(rf"^{label} saw (\d+)", log, re.MULTILINE))


def columns(path, table):
    with h5py.File(path) as file:
        return {name: column[()].tolist() for name, column in file[table].items()}


NUMBER = {"number": module("test_step")}
FILTERS = NUMBER | {
    "for_even": module("test_witness", input="number"),
    "even": module("cut", where="for_even.value % 2 == 1"),
    "for_third": module("test_witness", input="number"),
    "third": module("cut", where="for_third.value % 3 == 1"),
}


def test_a_prescale_spares_the_work_behind_it(run, weft):
    paths = {"rare": {"prescale": 10, "filters": ["even", "third"]}}
    modules = FILTERS | {"stored": module("test_witness", input="number")}
    config = job(3000, modules, {"stored": "stored"}, output={"require": "rare"}, paths=paths)
    result = run(config, batch=500)
    reached = [n for n in numbers(3000) if passes_prescale("rare", 10, n)]
    even, sixth = ([n for n in reached if n % every == 0] for every in (2, 6))
    assert 250 < len(reached) < 350
    assert seen_by("for_even", result.log) == reached
    assert seen_by("for_third", result.log) == even
    assert seen_by("stored", result.log) == result["event"] == sixth
    steps = {
        "(prescale)": (3000, reached),
        "even": (len(reached), even),
        "third": (len(even), sixth),
    }
    figures = result.report["paths"]["rare"]
    for step, (came, passed) in steps.items():
        assert (figures[f"{step}.reached"], figures[f"{step}.passed"]) == (came, len(passed))
    assert figures["passed"] == len(sixth)
    remarks = weft("check", "job.yaml").stdout
    assert "for_third: runs only on events that pass even in the path rare" in remarks


def test_of_several_required_paths_the_first_limits_the_work(run):
    modules = FILTERS | {"stored": module("test_witness", input="number")}
    paths = {"a": {"filters": ["even"]}, "b": {"filters": ["third"]}}
    result = run(job(30, modules, {"it": "stored"}, output={"require": ["a", "b"]}, paths=paths))
    assert seen_by("stored", result.log) == list(range(2, 31, 2))
    assert result["event"] == list(range(6, 31, 6))


def test_validation_only_warns_of_a_module_that_no_path_reached(run, backend):
    paths = {"off": {"prescale": 0, "filters": ["even"]}}
    config = job(30, FILTERS, {}, output={"require": "off"}, paths=paths)
    result = run(config, "--validate", "sim" if backend == "cpu" else "cpu")
    assert result.finished and "nothing was compared" in result.log


def test_a_module_may_have_the_label_that_any_would_take(run):
    modules = FILTERS | {"any#1": module("cut", where="event > 2")}
    result = run(job(9, modules, {}, output={"require": [{"any": ["even", "third"]}, "any#1"]}))
    assert result["event"] == [3, 4, 6, 8, 9]


def test_modules_that_weft_adds_are_explained(run, weft):
    paths = {"either": {"filters": [{"any": ["even", "third"]}]}}
    run(job(9, FILTERS, {"bits": "paths.decisions"}, paths=paths))
    summary = weft("run", "job.yaml", "--force").stderr
    for text in summary, weft("check", "job.yaml").stdout:
        explained = re.findall(r"^  (\S+) .*\(added ", text, re.MULTILINE)
        assert sorted(explained) == ["any#1", "path_counts", "paths"]


def test_prescales_are_independent_and_0_turns_a_path_off(run):
    paths = {"a": {"prescale": 4}, "b": {"prescale": 4}, "off": {"prescale": 0}, "all": {}}
    bits = run(job(16000, {}, {"bits": "paths.decisions"}, paths=paths), batch=4000)["bits"]
    assert 900 < sum(a and b for a, b in zip(bits["a"], bits["b"], strict=True)) < 1100
    assert (sum(bits["off"]), sum(bits["all"])) == (0, 16000)


def test_where_demand_is_circular_all_that_passes_the_prescales_is_made(run):
    paths = {
        "one": {"prescale": 2, "filters": ["even", "third"]},
        "two": {"prescale": 3, "filters": ["third", "even"]},
    }
    result = run(job(200, FILTERS, {}, output={"require": {"any": ["one", "two"]}}, paths=paths))
    reached = [
        n for n in numbers(200) if passes_prescale("one", 2, n) or passes_prescale("two", 3, n)
    ]
    assert seen_by("for_even", result.log) == seen_by("for_third", result.log) == reached
    assert result["event"] == [n for n in reached if n % 6 == 0]


def test_what_else_needs_a_producer_gets_every_event(run):
    modules = FILTERS | {"bins": module("test_histogram", input="for_third")}
    paths = {"rare": {"prescale": 5, "filters": ["even", "third"]}}
    result = run(job(50, modules, {}, output={"require": "rare"}, paths=paths))
    assert seen_by("for_third", result.log) == numbers(50)


@pytest.mark.parametrize(("key", "kept"), [("require", True), ("veto", False)])
def test_any_takes_plain_filters_too(run, key, kept):
    result = run(job(30, FILTERS, {}, output={key: {"any": ["even", "third"]}}))
    assert result["event"] == [n for n in numbers(30) if (n % 2 == 0 or n % 3 == 0) == kept]


def test_an_event_that_no_path_reaches_cannot_fail(run):
    modules = NUMBER | {
        "fault": module("test_fault", input="number", events=numbers(40), how="fail_event"),
        "any_value": module("cut", where="fault.value > 0"),
    }
    paths = {"half": {"prescale": 2, "filters": ["any_value"]}}
    result = run(job(40, modules, {}, output={"require": "half"}, paths=paths), on_error="skip")
    assert list(result.failed) == [n for n in numbers(40) if passes_prescale("half", 2, n)]


def test_modules_behind_one_filter_share_a_copy_of_their_input(run, weft):
    def peak(lines):
        modules = NUMBER | {
            "hits": module("test_hits", input="number", modulo=2000),
            "half": module("prescale", every=2),
        }
        for i in range(lines):
            modules[f"line{i}"] = module("count_filter", table="hits", min=i, require="half")
        result = run(job(1000, modules, {f"l{i}": f"line{i}" for i in range(lines)}), **one_batch)
        assert result[f"l{lines - 1}"] == [
            int(n % 2 == 0 and n >= lines - 1) for n in numbers(1000)
        ]
        return result.report["peak_device_bytes"] + result.report["peak_host_bytes"]

    one_batch = {"batch": 1000, "slots": 1}
    assert 1.2 * peak(1) > peak(30)
    assert "'hits' is copied for 30 readers" in weft("check", "job.yaml").stdout


@pytest.mark.parametrize(
    ("paths", "cause"),
    [
        ({"p": {"filters": ["evn"]}}, "evn"),
        ({"p": {"filters": ["even", "even"]}}, "'even' twice"),
        ({"p": {"filters": ["number"]}}, "filter"),
        ({"p": {"filter": ["even"]}}, "did you mean 'filters'"),
        ({"p": {"prescale": -1}}, "out of range"),
        ({"p": {"filters": ["q"]}, "q": {"filters": ["p"]}}, "a cycle"),
        ({"even": {}}, "already used"),
    ],
)
def test_a_mistake_in_a_path_is_named(run, paths, cause):
    assert cause in run(job(1, FILTERS, {}, paths=paths), status=2).log


class Menu:
    """Producers, filters on them and paths of those, drawn at random."""

    def __init__(self, draw, events):
        self.events = numbers(events)
        self.modules, self.reads = dict(NUMBER), {"number": []}
        self.values = {"number": {n: n for n in self.events}}
        self.passes = {}
        for index in range(7):
            self.add_producer(draw, f"w{index}")
            self.add_filter(draw, f"f{index}", f"w{index}")
        self.paths = {
            f"p{index}": {
                "prescale": draw.choice([1, 1, 2, 3, 7]),
                "filters": draw.sample(list(self.passes), draw.randint(0, 3)),
            }
            for index in range(draw.randint(2, 4))
        }
        # Each is stored for the events that any of its paths passes, or for all if it has none.
        self.stored = {
            name: draw.sample(list(self.paths), draw.choice([0, 1, 1, 1, 2, 2]))
            for name in draw.sample(list(self.values)[1:], 2)
        }

    def add_producer(self, draw, label):
        source, times = draw.choice(["number", *self.values]), draw.choice([3, 5, 7])
        keys = {"backend": "cpu"} if draw.random() < 0.3 else {}
        self.reads[label] = [source]
        if self.passes and draw.random() < 0.2:
            keys["require"] = draw.choice(list(self.passes))
            self.reads[label].append(keys["require"])
        self.modules[label] = module("test_witness", input=source, times=times, **keys)
        self.values[label] = {
            n: self.is_let_in(label, n) * (self.values[source][n] * times + 1) for n in self.events
        }

    def add_filter(self, draw, label, producer):
        modulo = draw.choice([4, 11, 13])
        if draw.random() < 0.5:
            self.modules[label] = module("cut", where=f"{producer}.value % {modulo} >= 2")
            self.reads[label] = [producer]
        else:
            rows = f"{label}_hits"
            self.modules[rows] = module("test_hits", input=producer, modulo=modulo)
            self.modules[label] = module("count_filter", table=rows, min=2)
            self.reads |= {rows: [producer], label: [rows]}
        self.passes[label] = {n: self.values[producer][n] % modulo >= 2 for n in self.events}

    def is_let_in(self, label, n):
        gate = self.modules[label].get("require")
        return not gate or self.passes[gate][n]

    def needs(self, label):
        return {label}.union(*(self.needs(other) for other in self.reads[label]))

    def steps_passed(self, name, n):
        """The prescale is the first step."""
        path = self.paths[name]
        steps = [passes_prescale(name, path["prescale"], n)]
        steps += [self.passes[label][n] for label in path["filters"]]
        return [*steps, False].index(False)

    def accepts(self, name, n):
        return self.steps_passed(name, n) > len(self.paths[name]["filters"])

    def is_stored(self, label, n):
        return not self.stored[label] or any(self.accepts(p, n) for p in self.stored[label])

    def steps(self, name):
        """What is needed after each step of a path."""
        stored = [self.needs(label) for label, paths in self.stored.items() if name in paths]
        return [*map(self.needs, self.paths[name]["filters"]), set().union(*stored)]

    def always_needed(self):
        return set().union(*(self.needs(label) for label, of in self.stored.items() if not of))

    def seen(self, label, *, after_any_prescale=False):
        def is_reached(n):
            for name in self.paths:
                passed = self.steps_passed(name, n)
                steps = self.steps(name)[: None if after_any_prescale and passed else passed]
                if any(label in step for step in steps):
                    return True
            return label in self.always_needed()

        return {n for n in self.events if is_reached(n) and self.is_let_in(label, n)}

    def is_circular(self):
        waits_for = {label: set(reads) for label, reads in self.reads.items()}
        for name, path in self.paths.items():
            done = self.always_needed()
            for index, step in enumerate(self.steps(name)):
                for label in step - done:
                    waits_for[label] |= set(path["filters"][:index])
                done |= step
        try:
            graphlib.TopologicalSorter(waits_for).prepare()
        except graphlib.CycleError:
            return True
        return False

    def config(self):
        products = {"bits": "paths.decisions"}
        for label, paths in self.stored.items():
            products[label] = {"product": label, "require": {"any": paths} if paths else []}
        return job(len(self.events), self.modules, products, paths=self.paths)


@pytest.mark.parametrize("seed", range(int(os.getenv("WEFT_TEST_GRAPHS", "12"))))
def test_random_menus_decide_as_if_all_had_run_and_do_only_what_is_needed(
    weft, seed, backend, sim_options, tmp_path
):
    draw = random.Random(f"{seed} {backend}")
    circular = seed % 3 == 0
    while (menu := Menu(draw, 90)).is_circular() != circular:
        pass
    shards, log = draw.randint(1, 3), ""
    for shard in range(shards):
        options = {"batch": draw.choice([1, 5, 40]), "threads": draw.randint(1, 3)}
        options |= {"backend": backend, "sim": sim_options}
        (tmp_path / "job.yaml").write_text(json.dumps(menu.config() | {"options": options}))
        log += weft("run", "job.yaml", "--shard", f"{shard}/{shards}").stderr
    weft("merge", "all.h5", *(f"out.{shard}-of-{shards}.h5" for shard in range(shards)))

    decisions = {name: [menu.accepts(name, n) for n in menu.events] for name in menu.paths}
    assert columns(tmp_path / "all.h5", "events/bits") == decisions
    for label in menu.stored:
        values = [menu.values[label][n] * menu.is_stored(label, n) for n in menu.events]
        assert columns(tmp_path / "all.h5", f"events/{label}") == {"value": values}
    for name, counts in columns(tmp_path / "all.h5", "job/path_counts").items():
        passed = [menu.steps_passed(name, n) for n in menu.events]
        last = 1 + len(menu.paths[name]["filters"])
        assert counts == [sum(p >= min(row, last) for p in passed) for row in range(len(counts))]
    for label in list(menu.values)[1:]:
        seen = seen_by(label, log)
        if circular:
            assert menu.seen(label) <= set(seen) <= menu.seen(label, after_any_prescale=True)
        else:
            assert seen == sorted(menu.seen(label))


@pytest.mark.parametrize("batch", [1, 7, 100])
def test_an_event_over_its_cap_fails_by_itself(run, batch):
    modules = NUMBER | {"hits": module("test_hits", input="number", modulo=12, cap=9)}
    result = run(job(40, modules, {"hits": "hits"}), on_error="skip", batch=batch)
    assert list(result.failed) == [n for n in numbers(40) if n % 12 > 9]
    assert "10 rows" in result.failed[10] and "9" in result.failed[10]
    assert result["hits"] == [hits(n, n % 12) for n in result["event"]]


def test_nothing_is_allocated_for_an_event_over_its_cap(run):
    modules = {
        "huge": module("test_step", times=100_000_000),
        "hits": module("test_hits", input="huge", modulo=300_000_000, cap=1000),
    }
    result = run(job(9, modules, {"hits": "hits"}), on_error="skip")
    assert result["event"] == [3, 6, 9]
    assert result.report["peak_device_bytes"] + result.report["peak_host_bytes"] < 50e6
