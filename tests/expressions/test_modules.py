"""What the drawn modules leave out."""

import json
import math

import h5py
import numpy as np
import pytest
from oracle import delta_phi


def define(**columns):
    return {"d": {"type": "define", "columns": columns}}


def select(table="A", **columns):
    return {"s": {"type": "select", "from": table, "columns": columns}}


def flat(events):
    return np.array([item for items in events for item in items])


def all_rows(runner, table="A"):
    return [row for event in runner.events for row in event[table]]


def test_functions_follow_numpy(runner):
    unary = "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 expm1 log log2 "
    unary += "log10 log1p cbrt degrees radians"
    calls = [f"{name}(x)" for name in unary.split()]
    calls += [f"{name}(x, eta)" for name in ["atan2", "pow", "hypot", "fmin", "fmax", "copysign"]]
    runner.run(select(**{f"c{n}": call for n, call in enumerate([*calls, "x ** eta"])}))
    given = {name: np.array([getattr(r, name) for r in all_rows(runner)]) for name in ["x", "eta"]}
    for n, call in enumerate([*calls, "pow(x, eta)"]):
        with np.errstate(all="ignore"):
            expected = eval(f"np.{call}", {"np": np, **given})
        np.testing.assert_allclose(
            flat(runner.read(f"events/s/c{n}")), expected, 1e-15, err_msg=call
        )


def test_sines_and_cosines_do_not_depend_on_the_other_rows(runner):
    """The CPU has a short way for many rows whose angles are all small."""
    angles = ["a.phi * k", "a.eta - k", "a.phi * k if k else 1e300"]
    calls = [f"{name}({angle})" for angle in angles for name in ("sin", "cos")]
    columns = {f"c{n}": call for n, call in enumerate(calls)}
    runner.run({"s": {"type": "select", "for": "a in A for k in range(9)", "columns": columns}})
    found = [flat(runner.read(f"events/s/{name}")).reshape(-1, 9) for name in columns]
    phi, eta = np.array([[[row.phi], [row.eta]] for row in all_rows(runner)]).transpose(1, 0, 2)
    k = np.arange(9)
    expected = [f(angle) for angle in (phi * k, eta - k) for f in (np.sin, np.cos)]
    np.testing.assert_allclose(found[:4], expected, 1e-15)
    for small, beside_large in zip(found[:2], found[4:], strict=True):
        assert small[:, 1:].tobytes() == beside_large[:, 1:].tobytes()


def test_four_vectors_and_angles(runner):
    names = ["px", "py", "pz", "energy", "pt", "eta", "phi", "mass"]
    columns = {name: f"(a + b).{name}" for name in names} | {"turn": "delta_phi(a, b)"}
    pairs = {"type": "select", "for": "a in A for b in B", "columns": columns}
    runner.run({"pairs": pairs, **define(mass="sum(A).mass")})
    rows = [(a, b) for event in runner.events for a in event["A"] for b in event["B"]]
    for name in columns:
        expected = [delta_phi(a, b) if name == "turn" else getattr(a + b, name) for a, b in rows]
        np.testing.assert_allclose(flat(runner.read(f"events/pairs/{name}")), expected, 1e-9)
    masses = [sum(e["A"][1:], e["A"][0]).mass if e["A"] else 0 for e in runner.events]
    np.testing.assert_allclose(runner.read("events/d/mass"), masses, 1e-9)


def test_a_column_that_is_passed_on_keeps_its_type_and_unit(runner):
    runner.run(select(same="pt", more="pt * 2", small="uint8(n + 3)", item="trio[1]", test="n > 0"))
    expected = {"same": "f4", "more": "f8", "small": "u1", "item": "i2", "test": "u1", "n": "i1"}
    with runner.open() as file:
        table = file["events/s"]
        types = {
            name: table[name]["flattened_data"].dtype.str[1:] for name in table if name in expected
        }
        assert table["same"].attrs["units"] == table["pt"].attrs["units"] == "GeV"
        assert "units" not in table["more"].attrs
    assert types == expected


def test_the_cut_strings_of_root(runner):
    pairs = [
        ("nA > 1 && A_pt[0] > 20 || !nB", "len(A) > 1 and A.pt[0] > 20 or not len(B)"),
        ("!E_n == 1", "(not E.n) == 1"),
        ("sum(A_pt > 9 && !A_ok)", "sum((A.pt > 9) & ~A.ok)"),
    ]
    runner.run(define(**{f"c{n}{k}": pair[k] for n, pair in enumerate(pairs) for k in (0, 1)}))
    for n in range(len(pairs)):
        assert runner.read(f"events/d/c{n}0") == runner.read(f"events/d/c{n}1")
        assert len(set(runner.read(f"events/d/c{n}0"))) > 1


def test_texts_are_compared_and_passed_on(runner):
    runner.run(
        define(short="E.name == 'mu'", either="E.name in ('muon', '', 'muons')", name="E.name")
    )
    assert runner.read("events/d/short") == [1, 0, 0] * 20
    assert runner.read("events/d/either") == [0, 1, 1] * 20
    assert runner.read("events/d/name") == [b"mu", b"muon", b""] * 20


def test_conditions_are_tables(runner):
    edges, factors = np.array([5, 20, np.inf]), np.array([0.5, 0.75, 1.25])
    with h5py.File(runner.folder / "scale.h5", "w") as file:
        file.update({"scale/edge": edges, "scale/factor": factors})
    scale = {"scale": {"type": "table", "file": "scale.h5", "path": "scale"}}
    modules = select(weight="scale.factor[searchsorted(scale.edge, pt)]")
    runner.run(
        modules | define(n="sum(r.factor for r in scale if r.edge > event)"), conditions=scale
    )
    expected = factors[np.searchsorted(edges, [row.pt for row in all_rows(runner)])]
    assert flat(runner.read("events/s/weight")).tolist() == expected.tolist()
    assert runner.read("events/d/n") == [factors[edges > n].sum() for n in range(1, 61)]


def test_a_failure_quotes_the_expression(runner):
    first = next(event["event"] for event in runner.events if len(event["A"]) < 2)
    message = runner.run(define(second="1 + A[1].pt"), status=1)
    assert f"1:1:{first}" in message
    assert "second: `A[1]`: the index is past the end" in message


def test_a_column_that_nobody_reads_fails_no_event(runner):
    runner.run(
        define(bad="A[9].pt", n="len(A)"), products={"d": {"product": "d", "columns": ["n"]}}
    )
    assert runner.read("events/d/n") == [len(event["A"]) for event in runner.events]


def test_an_event_that_a_filter_rejects_does_not_fail(runner):
    modules = {
        "some": {"type": "cut", "where": "len(A) > 0"},
        "d": {"type": "define", "require": "some", "columns": {"pt": "A[0].pt"}},
        "h": {"type": "histogram", "require": "some", "x": "A[0].n", "bins": [1, -9, 9]},
    }
    runner.run(modules, "--set=outputs.out.require=some")
    expected = [event["A"][0].pt for event in runner.events if event["A"]]
    assert runner.read("events/d/pt") == expected
    assert runner.counts("h").tolist() == [0, len(expected), 0]


def test_only_the_columns_that_are_read_are_copied(runner):
    def copied(x):
        modules = select() | {"h": {"type": "histogram", "x": x, "bins": [1, 0, 1]}}
        runner.run(modules, "--report=report.json", products=[], batch=60)
        return json.loads((runner.folder / "report.json").read_text())["bytes_to_device"]

    more = copied("s.big") - copied("s.n")
    rows = 0 if runner.backend == "cpu" else len(all_rows(runner))
    assert 6 * rows <= more <= 8 * rows


def test_histograms_with_weights_and_several_axes(runner):
    axes = [{"x": "pt", "edges": [0, 10, 30]}, {"x": "n", "categories": [1, -2], "label": "kind"}]
    angle = {"x": "A.phi", "where": "A.ok", "weight": "E.n", "bins": [4, "-pi", "pi"]}
    two = {"type": "histogram", "from": "A", "axes": axes, "weight": "n * 0.25", "where": "eta > 0"}
    runner.run({"two": two, "angle": {"type": "histogram", **angle}})
    plane, circle = np.zeros((4, 3)), np.zeros(6)
    for event in runner.events:
        for row in event["A"]:
            place = np.searchsorted([0, 10, 30], row.pt), {1: 0, -2: 1}.get(row.n, 2)
            plane[place] += row.n * 0.25 * (row.eta > 0)
            circle[math.floor(2 * row.phi / math.pi) + 3] += event["E"].n * row.ok
    assert runner.counts("two").tolist() == plane.tolist()
    assert runner.counts("angle").tolist() == circle.tolist()


def test_random_numbers_depend_on_the_event_the_label_and_the_row(runner):
    def draw(label, *options):
        columns = {"u": "random()", "v": "random()", "g": "gauss(5, 2)"}
        runner.run(
            {label: {"type": "select", "for": "i in range(100)", "columns": columns}}, *options
        )
        return np.array([runner.read(f"events/{label}/{name}") for name in columns])

    drawn = draw("a", "--validate=sim" if runner.backend == "cpu" else "--validate=cpu")
    assert np.array_equal(draw("a", "--batch=7", "--backend=cpu"), drawn)
    assert np.unique([drawn, draw("b")]).size == 2 * drawn.size
    assert drawn.mean(axis=(1, 2)) == pytest.approx([0.5, 0.5, 5], rel=0.03)
    assert drawn.std(axis=(1, 2)) == pytest.approx([12**-0.5, 12**-0.5, 2], rel=0.03)


def test_a_row_keeps_its_draw_whatever_is_kept(runner):
    def draws(**keys):
        runner.run({"s": select(g="random()")["s"] | keys})
        return set(
            zip(flat(runner.read("events/s/pt")), flat(runner.read("events/s/g")), strict=True)
        )

    everything = draws()
    for keys in [
        {"where": "pt < 25"},
        {"order_by": "pt", "where": "ok"},
        {"order_by": "pt", "limit": 1},
    ]:
        assert set() < draws(**keys) < everything


def test_a_loop_that_no_row_needs_is_left_out(runner):
    endless = "sum(1 for i in range(2 ** 40 if event % 2 else 3))"
    modules = {
        "s": select(n=endless)["s"] | {"where": "event % 2 == 0"},
        "t": select(n=f"{endless} if pt * (1 - event % 2) else 0")["s"],
    }
    runner.run(modules)
    rows = [(len(event["A"]), event["event"] % 2) for event in runner.events]
    assert runner.read("events/s/n") == [[] if odd else [3] * count for count, odd in rows]
    assert runner.read("events/t/n") == [[0 if odd else 3] * count for count, odd in rows]


def test_a_match_may_be_missing(runner):
    match = "B[argmin(delta_phi(phi, b) ** 2 for b in B)] if len(B) else -1"
    modules = select(match=match, found="match >= 0")
    runner.run(modules | define(pt="[r.match.pt for r in s if r.found]"))
    expected = [
        [min(e["B"], key=lambda b, a=a: abs(delta_phi(a, b))).pt for a in e["A"] if e["B"]]
        for e in runner.events
    ]
    assert runner.read("events/d/pt") == expected
    runner.run(select(pt=f"({match}).pt"), on_error="skip")
    assert runner.read("failed/event") == [
        e["event"] for e in runner.events if e["A"] and not e["B"]
    ]


def test_concat_keeps_units_and_leaves_out_links_to_different_tables(runner):
    modules = {
        f"to{t}": {"type": "select", "for": f"r in {t}", "columns": {"r": "r", "pt": "r.pt"}}
        for t in "BA"
    }
    runner.run(modules | {"both": {"type": "concat", "tables": list(modules)}})
    with runner.open() as file:
        assert set(file["events/both"]) == {"pt", "origin"}
        assert file["events/both/pt"].attrs["units"] == "GeV"
    assert "'r' is left out" in runner.weft("check", "job.yaml").stdout


def test_forms_that_are_easily_misread(runner):
    columns = {"one": ["nA"], "listed": f"event in ({','.join(map(str, range(30, 999)))})"}
    columns |= {"same": "only.pass == only", "low": "-.inf"}
    runner.run({"only": {"type": "define", "columns": {"pass": "nA > 1"}}} | define(**columns))
    assert runner.read("events/d/one") == [[len(event["A"])] for event in runner.events]
    assert runner.read("events/d/listed") == [0] * 29 + [1] * 31
    assert runner.read("events/d/same") == [1] * 60
    assert runner.read("events/d/low") == [-math.inf] * 60


def test_more_values_than_there_are_registers(runner):
    terms = [f"(n + {k})" for k in range(70)]
    runner.run(select(twice=f"({' + '.join(terms)}) * 1000 + ({' ^ '.join(terms)})"))
    n = np.array([row.n for row in all_rows(runner)])[:, None] + np.arange(70)
    expected = n.sum(axis=1) * 1000 + np.bitwise_xor.reduce(n, axis=1)
    assert flat(runner.read("events/s/twice")).tolist() == expected.tolist()


@pytest.mark.parametrize("tuning", ["best", "portable"])
def test_long_loops(runner, tuning):
    loop = "for i in range(event * 9 % 200)"
    columns = {
        "sum": f"sum(0.1 * i {loop})",
        "most": f"max((i * 37 % 101 {loop} if i % 3), default=-1)",
    }
    columns["some"] = f"any(i == 150 {loop})"
    runner.run(define(**columns), tuning=tuning, batch=60)
    for name, text in columns.items():
        expected = [float(eval(text, {"event": number})) for number in range(1, 61)]
        assert runner.read(f"events/d/{name}") == pytest.approx(expected, rel=1e-14)


def test_a_loop_too_long_for_any_batch_fails_its_event(runner):
    runner.run(define(n="sum(1 for i in range(2 ** 40 if event == 7 else 2))"), on_error="skip")
    assert runner.read("failed/event") == [7]
    assert runner.read("events/d/n") == [2] * 59


def test_links_stay_links_and_may_point_nowhere(runner):
    best = {"type": "select", "for": "a in A", "order_by": "-a.pt", "limit": 1}
    runner.run({"best": best}, products=["best", "source.A"])
    with h5py.File(runner.folder / "out.h5", "r+") as file:
        file["events/best/a/flattened_data"][0] = -1
    (runner.folder / "out.h5").rename(runner.folder / "first.h5")
    runner.source = {"type": "hdf5", "files": ["first.h5"]}
    hardest = [[max(event["A"].pt)] if event["A"] else [] for event in runner.events]
    broken = next(n for n, found in enumerate(hardest) if found)

    runner.run(select("best", pt="a.pt"), on_error="skip")
    assert runner.read("failed/event") == [broken + 1]
    runner.run(select("best", pt="a.pt if a >= 0 else 0"))
    assert runner.read("events/s/pt") == [*hardest[:broken], [0], *hardest[broken + 1 :]]


def test_a_link_is_not_stored_as_one_into_its_own_table(runner):
    every = {"type": "select", "for": "a in A", "columns": {"a": "a", "pt": "-1"}}
    runner.run({"every": every}, products=["every"])
    with runner.open() as file:
        assert file["events/every/a"].attrs["weft_row_of"] != "every"
        assert b"not all the rows" in file["provenance/warnings"][0]


def test_pixel_clusters_are_cut_and_histogrammed(weft, backend, tmp_path):
    weft("generate", "data", "--events=3", "--occupancy=0.05")
    weft(
        *("run", "data/job.yaml", "--backend", backend),
        "--set=modules.large={type: select, from: cluster.clusters, where: size > 2}",
        "--set=modules.charge={type: histogram, x: large.charge, bins: [8, 0, 131072]}",
    )
    with h5py.File(tmp_path / "data/pixels.h5") as file:
        size, charge = (
            file[f"events/clusters/{c}/flattened_data"][...] for c in ["size", "charge"]
        )
        expected = np.bincount(np.minimum(charge[size > 2] // 16384, 8) + 1, minlength=10)
        assert file["histograms/charge/storage/values"][...].tolist() == expected.tolist()
        assert expected.sum() > 100
