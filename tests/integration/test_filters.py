"""Filters and gates, by example and then on random graphs against a model of one event."""

import os
import random

import pytest
from jobs import U64, digest, grown, histogram, hit_sums, hits, job, module, numbers

FILTERS = {
    "number": module("test_step"),
    "hits": module("test_hits", input="number.values", modulo=5),
    "even": module("prescale", every=2),
    "busy": module("count_filter", table="hits.hits", min=2, max=3),
}


def is_busy(number):
    return 2 <= number % 5 <= 3


def test_an_output_keeps_what_it_requires_and_does_not_veto(run):
    gate = {"require": ["busy"], "veto": ["even"]}
    result = run(job(40, FILTERS, {"hits": "hits.hits"}, output=gate))
    kept = [n for n in numbers(40) if is_busy(n) and n % 2]
    assert result["event"] == kept
    assert result["hits"] == [hits(n, n % 5) for n in kept]
    assert (result.report["events_written"], result.report["events_rejected"]) == (8, 32)


def test_a_stored_product_can_have_filters_of_its_own(run):
    products = {
        "all": "hits.hits",
        "busy": {"product": "hits.hits", "require": ["busy"]},
        "odd": {"product": "number.values", "veto": ["even"]},
    }
    result = run(job(40, FILTERS, products))
    assert result["all"] == [hits(n, n % 5) for n in numbers(40)]
    assert result["busy"] == [hits(n, n % 5) if is_busy(n) else [] for n in numbers(40)]
    assert result["odd"] == [n if n % 2 else 0 for n in numbers(40)]


@pytest.mark.parametrize("where", ["", "host_"])
def test_events_that_did_not_pass_get_zeros_or_no_rows(run, where):
    modules = FILTERS | {
        "step": module(f"test_{where}step", input="number.values", plus=1, require=["busy"]),
        "more": module(f"test_{where}hits", input="number.values", modulo=4, veto=["busy"]),
    }
    result = run(job(40, modules, {"step": "step.values", "more": "more.hits"}))
    assert result["step"] == [n + 1 if is_busy(n) else 0 for n in numbers(40)]
    assert result["more"] == [[] if is_busy(n) else hits(n, n % 4) for n in numbers(40)]


def test_a_filter_behind_a_filter_passes_only_what_both_do(run):
    modules = FILTERS | {"both": module("prescale", every=3, offset=1, require=["busy"])}
    result = run(job(40, modules, {"both": "both.decisions"}))
    assert result["both"] == [int(is_busy(n) and n % 3 == 1) for n in numbers(40)]


def test_a_module_is_not_called_for_a_batch_of_which_none_passed(run):
    modules = FILTERS | {
        "rare": module("prescale", every=20),
        "step": module("test_step", require=["rare"]),
        "sum": module("test_sum", hits="hits.hits", require=["even"], veto=["even"]),
        "box": module("test_box", input="number.values", require=["even"], veto=["even"]),
        "unbox": module("test_unbox", box="box.box"),
        "bins": module("test_histogram", input="number.values", require=["rare"]),
    }
    products = {"step": "step.values", "by_hit": "sum.by_hit", "unbox": "unbox.values"}
    result = run(job(40, modules, products), batch=5)
    calls = [result.count(label, "calls") for label in ("rare", "step", "sum", "box", "bins")]
    assert calls == [8, 2, 0, 0, 2]
    assert result["step"] == [0 if n % 20 else n for n in numbers(40)]
    assert (result["by_hit"], result["unbox"]) == ([[]] * 40, [0] * 40)
    assert result.job["bins_counts"] == histogram([20, 40], 8)


class RandomGraph:
    """Modules drawn at random, each with what it should give for every event."""

    def __init__(self, draw, events):
        self.draw, self.numbers = draw, numbers(events)
        self.modules, self.failing = {}, set()
        self.values = {"source.read": self.numbers, "source.values": [3 * n for n in self.numbers]}
        self.hits, self.sums, self.decisions = {}, {}, {}
        self.add_hits()
        self.add_prescale()
        kinds = [getattr(self, name) for name in dir(self) if name.startswith("add_")]
        for _ in range(12):
            draw.choice(kinds)()

    def pick(self, products):
        return self.draw.choice(list(products.items()))

    def gate(self):
        """The keys of a random gate, and whether each event gets through."""
        keys, passed = {}, [True] * len(self.numbers)
        for key in ("require", "veto"):
            if self.decisions and self.draw.random() < 0.4:
                name, decisions = self.pick(self.decisions)
                keys[key] = [name.split(".")[0]]
                pairs = zip(passed, decisions, strict=True)
                passed = [p and bool(d) == (key == "require") for p, d in pairs]
        return keys, passed

    def place(self, type_name, outputs, **keys):
        """`outputs` has, for each name, where to list it and its value if all events passed."""
        label = f"m{len(self.modules)}"
        gate, passed = self.gate()
        where = {"backend": "cpu"} if self.draw.random() < 0.25 else {}
        self.modules[label] = module(type_name, **keys, **gate, **where)
        for name, (products, values) in outputs.items():
            products[f"{label}.{name}"] = masked(values, passed)
        return passed

    def add_step(self):
        (first, a), (second, b) = self.pick(self.values), self.pick(self.values)
        type_name = self.draw.choice(["test_step", "test_host_step", "test_dual_step"])
        values = [(3 * x + 1 + y) % U64 for x, y in zip(a, b, strict=True)]
        outputs = {"values": (self.values, values)}
        self.place(type_name, outputs, input=first, other=second, times=3, plus=1)

    def add_waiting(self):
        name, values = self.pick(self.values)
        type_name, function, keys = self.draw.choice(
            [
                ("test_fetch", lambda value: 2 * value + 1, {}),
                ("test_loop", lambda value: grown(value, 100), {"target": 100}),
                ("test_outside", lambda value: value + 7, {}),
            ]
        )
        outputs = {"values": (self.values, [function(value) % U64 for value in values])}
        self.place(type_name, outputs, input=name, **keys)

    def add_hits(self):
        name, values = self.pick(self.values)
        rows = [hits(n, value % 7) for n, value in enumerate(values, 1)]
        type_name = self.draw.choice(["test_hits", "test_host_hits"])
        self.place(type_name, {"hits": (self.hits, rows)}, input=name, modulo=7)

    def add_sum(self):
        name, rows = self.pick(self.hits)
        sums = [hit_sums(event) for event in rows]
        outputs = {"by_hit": (self.sums, sums), "values": (self.values, [sum(s) for s in sums])}
        self.place("test_sum", outputs, hits=name)

    def add_prescale(self):
        every = self.draw.choice([2, 3, 11])
        decisions = [int(n % every == 1) for n in self.numbers]
        self.place("prescale", {"decisions": (self.decisions, decisions)}, every=every, offset=1)

    def add_count_filter(self):
        name, rows = self.pick(self.hits | self.sums)
        decisions = [int(len(event) >= 3) for event in rows]
        self.place("count_filter", {"decisions": (self.decisions, decisions)}, table=name, min=3)

    def add_fault(self):
        name, values = self.pick(self.values)
        events = self.draw.sample(self.numbers, 2)
        how = self.draw.choice(["fail_event", "fail_batch"])
        outputs = {"values": (self.values, values)}
        passed = self.place(
            "test_fault", outputs, input=name, events=events, how=how, bytes="64KiB"
        )
        self.failing |= {n for n in events if passed[n - 1]}


def masked(values, passed):
    return [value if p else type(value)() for value, p in zip(values, passed, strict=True)]


@pytest.mark.parametrize("seed", range(int(os.getenv("WEFT_TEST_GRAPHS", "8"))))
def test_random_graphs_give_what_a_model_of_one_event_does(run, seed, backend):
    draw = random.Random(f"{seed} {backend}")
    graph = RandomGraph(draw, 45)

    def surviving(values, passed):
        return [v for n, v in enumerate(values, 1) if passed[n - 1] and n not in graph.failing]

    output_gate, written = graph.gate()
    products, expected = {}, {"event": surviving(graph.numbers, written)}
    for name, values in (graph.values | graph.hits | graph.sums | graph.decisions).items():
        gate, passed = graph.gate()
        products[name.replace(".", "_")] = {"product": name, **gate}
        expected[name.replace(".", "_")] = surviving(masked(values, passed), written)
    name, values = graph.pick(graph.values)
    gate, seen = graph.gate()
    analyzers = {
        "bins": module("test_histogram", input=name, **gate),
        "digest": module("test_digest", input=name, **gate),
    }
    source = {"events": 45, "events_per_run": 20}
    config = job(source, graph.modules | analyzers, products, "test_source", output_gate)

    def shape():
        batch = draw.choice([1, 2, 3, draw.randint(4, 30)])
        return {"batch": batch, "slots": draw.randint(1, 6), "threads": draw.randint(1, 4)}

    for budget in ({}, {"device_memory": "1MiB"}):
        result = run(config, on_error="skip", **shape(), **budget)
        assert {name: result[name] for name in expected} == expected
        assert list(result.failed) == sorted(graph.failing)
        assert result.job["bins_counts"] == histogram(surviving(values, seen), 8)
        assert result.digest() == digest(surviving(values, seen))

    if graph.failing:
        result = run(config, status=1, **shape())
        before = sum(n < min(graph.failing) for n in expected["event"])
        assert f":{min(graph.failing)}: module" in result.log
        assert all(result[name] == values[:before] for name, values in expected.items())
