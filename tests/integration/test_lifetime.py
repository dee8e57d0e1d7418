"""Memory outlives the work on it, and results never depend on what fresh memory holds."""

import pytest
from jobs import digest, hit_sums, hits, job, module, numbers

# Blocks of one size, so that any freed too early are soon in use here.
CHAIN = {
    "a": module("test_step", times=3),
    "b": module("test_step", input="a.values", plus=1),
    "c": module("test_fetch", input="b.values"),
}
CHAIN_VALUES = [2 * (3 * n + 1) + 1 for n in numbers(48)]
TIGHT = {"batch": 4, "slots": 2}


@pytest.mark.seeds
def test_a_slow_kernel_may_write_a_product_that_nobody_reads(run):
    """The kernel and its only reader run in alternate batches. If its block were freed early, one
    of the next batch's parts would get it, and be overwritten before the sum."""
    modules = {
        "odd": module("prescale", every=8, offset=1),
        "even": module("prescale", every=8, offset=5),
        "slow": module("test_step", times=0, plus=999, delay=3000, require=["odd"]),
        **{f"part{i}": module("test_step", input="source.values") for i in range(6)},
        "sum0": module("test_step", input="slow.values", require=["even"]),
    }
    for i in range(6):
        modules[f"sum{i + 1}"] = module(
            "test_step", input=f"part{i}.values", other=f"sum{i}.values"
        )
    result = run(job(48, modules, {"sum": "sum6.values"}, "test_source"), batch=4, slots=1)
    assert result.count("slow", "calls") == 6
    assert result["sum"] == [18 * n for n in numbers(48)]


@pytest.mark.seeds
def test_a_slow_kernel_may_run_on_in_a_rejected_batch(run):
    modules = CHAIN | {
        "slow": module("test_step", input="a.values", plus=999, delay=3000),
        "rare": module("prescale", every=8),
    }
    products = {"c": "c.values", "slow": "slow.values"}
    result = run(job(48, modules, products, output={"require": ["rare"]}), **TIGHT)
    assert result["c"] == CHAIN_VALUES[7::8]
    assert result["slow"] == [3 * n + 999 for n in range(8, 49, 8)]


@pytest.mark.seeds
def test_a_slow_reader_on_a_second_stream_still_finds_its_input(run):
    """Only an analyzer reads its result, and on the device, so the host never waits for it."""
    modules = CHAIN | {
        "slow": module("test_step", input="a.values", delay=3000),
        "digest": module("test_digest", input="slow.values"),
    }
    result = run(job(48, modules, {"c": "c.values"}), **TIGHT)
    assert result["c"] == CHAIN_VALUES
    assert result.digest() == digest(3 * n for n in numbers(48))


@pytest.mark.seeds
def test_a_reader_on_a_second_stream_waits_for_a_slow_producer(run):
    modules = {
        "slow": module("test_step", times=3, delay=3000),
        "first": module("test_step", input="slow.values", plus=1),
        "second": module("test_step", input="slow.values", plus=2),
    }
    result = run(job(48, modules, {"first": "first.values", "second": "second.values"}), **TIGHT)
    assert result["first"] == [3 * n + 1 for n in numbers(48)]
    assert result["second"] == [3 * n + 2 for n in numbers(48)]


@pytest.mark.parametrize("per_run", [32, 12])
@pytest.mark.seeds
def test_batches_that_start_together_share_one_upload_of_their_conditions(run, backend, per_run):
    rows = 50000
    ranges = [module("test_conditions", first=10**r, rows=rows, runs=[r, r]) for r in (1, 2, 3)]
    modules = {
        "number": module("test_step"),
        "slow": module("test_calibrate", input="number.values", table="table", delay=2000),
        "quick": module("test_calibrate", input="number.values", table="table"),
    }
    source = {"events": 32, "events_per_run": per_run}
    products = {"slow": "slow.values", "quick": "quick.values"}
    config = job(source, modules, products, conditions={"table": ranges})
    result = run(config, batch=2, slots=16, threads=8)

    totals = [sum(range(10**r, 10**r + rows)) for r in result["run"]]
    assert result["slow"] == result["quick"] == [n + t for n, t in enumerate(totals, 1)]
    uploads, runs = result.report["bytes_to_device"] // (rows * 8), len(set(result["run"]))
    if backend != "cpu":
        assert runs <= uploads <= runs * result.report["devices"]


def test_conditions_stay_on_the_device_for_a_batch_that_the_next_run_overtakes(run, backend):
    rows = 50000
    ranges = [module("test_conditions", rows=rows, runs=[r, r]) for r in (1, 2)]
    modules = {
        "second": module("prescale", every=4, offset=2),
        "lag": module("test_outside", input="source.read", delay=200000, require=["second"]),
        "sum": module("test_calibrate", input="lag.values", table="table"),
    }
    source = {"events": 4, "events_per_run": 2}
    config = job(source, modules, {"sum": "sum.values"}, "test_source")
    result = run(config | {"conditions": {"table": ranges}}, batch=1, slots=2, sim={"devices": 1})
    assert result["sum"] == [sum(numbers(rows)) + lag for lag in (0, 9, 0, 0)]
    uploads = result.report["bytes_to_device"] // (rows * 8)
    assert uploads == (0 if backend == "cpu" else 2 * min(result.report["devices"], 2))


@pytest.mark.parametrize("poison", [0x00, 0x5A, 0xA5])
def test_tables_of_awkward_sizes(run, poison):
    """Each event is a run, and so a batch, with as many rows as its conditions say."""
    sizes = [0, 1, 31, 32, 33, 1025, 0]
    ranges = [
        module("test_conditions", first=size, rows=int(size > 0), runs=[r, r])
        for r, size in enumerate(sizes, 1)
    ]
    modules = {
        "zero": module("test_step", times=0),
        "size": module("test_calibrate", input="zero.values", table="sizes"),
        "hits": module("test_hits", input="size.values"),
        "host_hits": module("test_host_hits", input="size.values"),
        "sum": module("test_sum", hits="hits.hits"),
        "host_sum": module("test_sum", hits="host_hits.hits"),
    }
    products = {"hits": "hits.hits", "by_hit": "sum.by_hit", "sum": "host_sum.values"}
    source = {"events": len(sizes), "events_per_run": 1}
    config = job(source, modules, products, conditions={"sizes": ranges})
    result = run(config, sim={"poison": poison})
    rows = [hits(n, size) for n, size in enumerate(sizes, 1)]
    assert result["hits"] == rows
    assert result["by_hit"] == [hit_sums(event) for event in rows]
    assert result["sum"] == [sum(hit_sums(event)) for event in rows]


@pytest.mark.parametrize("batch", [31, 32, 33, 1025])
def test_batches_of_awkward_sizes(run, batch):
    modules = CHAIN | {
        "hits": module("test_hits", input="c.values", modulo=5),
        "odd": module("prescale", every=2, offset=1),
        "sum": module("test_sum", hits="hits.hits", require=["odd"]),
    }
    result = run(job(batch + 1, modules, {"by_hit": "sum.by_hit"}), batch=batch)
    assert result["by_hit"] == [
        hit_sums(hits(n, (6 * n + 3) % 5)) if n % 2 else [] for n in numbers(batch + 1)
    ]
