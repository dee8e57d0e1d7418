"""How each kind of column lies in a file, and what Weft makes of other people's."""

import itertools
import json
import shutil

import h5py
import numpy as np
import pytest
from drawn import Column, expected, module, read_table, split

EVENTS = range(1, 13)
NAMES = np.array([b"inner", b"", b"third"])
MATRICES = np.arange(18).reshape(3, 2, 3)


def output(file, products, **more):
    return {"out": {"type": "hdf5", "file": file, "products": products, **more}}


def write_drawn(run, file, schema, extent="rows"):
    run(
        source={"type": "empty", "events": len(EVENTS)},
        modules={"t": module(schema, type="drawn", extent=extent)},
        outputs=output(file, {"t": "t"}),
    )


def copy_files(run, files, *arguments, status=0, **parameters):
    source = {"type": "hdf5", "files": files, **parameters}
    outputs = output("copy.h5", {"t": "source.t"})
    return run("--force", *arguments, source=source, outputs=outputs, status=status).stderr


def format_of(path):
    with h5py.File(path) as file:
        return file.attrs["weft_format"]


@pytest.fixture
def tracking(tmp_path):
    """A job with typed views. Its conditions are as numpy saves them, in other types."""
    with h5py.File(tmp_path / "geometry.h5", "w") as file:
        file["g/matrix"], file["g/name"], file["g/alive"] = MATRICES, NAMES, [True, True, False]
    return {
        "source": {"type": "empty", "events": len(EVENTS)},
        "conditions": {"geometry": {"type": "table", "file": "geometry.h5", "path": "/g"}},
        "modules": {
            "hits": {"type": "hit_maker"},
            "fit": {"type": "fitter", "hits": "hits", "geometry": "geometry"},
            "total": {"type": "covariance_sum", "tracks": "fit"},
        },
        "outputs": output("out.h5", {"points": "hits", "tracks": "fit"}),
    }


def assert_tracked(path):
    tracks = read_table(path, "events/tracks")
    assert tracks["name"][2] == [b"inner", b"", b"third"]
    assert tracks["cov"][2] == (MATRICES * [[[3]], [[4]], [[5]]]).tolist()
    assert (tracks["good"][2], tracks["inner"][2]) == ([1, 0, 0], [0, -1, -1])
    assert tracks["members"][2] == [[0], [0], [0, 2]]
    sums = np.zeros((2, 2, 3), int)
    for event in EVENTS:
        for row in range(event % 4):
            sums[int(row == 0)] += (event + row) * MATRICES[row]
    assert read_table(path, "job/total_sums") == {"sum": sums.tolist()}


def test_h5py_and_lh5_read_every_kind(run, tmp_path):
    lh5 = pytest.importorskip("lh5")

    def as_lists(column):
        if not hasattr(column, "flattened_data"):
            return column.nda.tolist()
        return split(as_lists(column.flattened_data), column.cumulative_length.nda.tolist())

    for kind in ["f4", "bool", "S5", "link"]:
        forms = itertools.product([(), (3,), (2, 1, 3)], [False, True])
        schema = {f"c{i}": Column(kind, *form) for i, form in enumerate(forms)}
        tables = {"events/rows": "rows", "events/per_event": "per_event"}
        job = {"modules": {e: module(schema, type="drawn", extent=e) for e in tables.values()}}
        if kind != "link":
            job["conditions"] = {"no_events": module(schema, type="drawn_conditions")}
            tables["job/no_events"] = "no_events"
        outputs = output(f"{kind}.h5", {name: name for name in tables.values()})
        run(source={"type": "empty", "events": len(EVENTS)}, outputs=outputs, **job)
        path = str(tmp_path / f"{kind}.h5")
        for name, extent in tables.items():
            wanted = expected(schema, extent, EVENTS)
            assert read_table(path, name) == wanted
            table = lh5.read(name, path)
            assert {key: as_lists(table[key]) for key in schema} == wanted
        events = lh5.read("events", path)
        assert events.per_event.c4.nda.shape == (len(EVENTS), 2, 1, 3)
        assert events.per_event.c0.nda.dtype == {"link": "i4"}.get(kind, kind)
        if kind != "S5":  # lh5's view of jagged texts needs them all equally long
            assert events.rows.view_as("ak").c5.tolist() == expected(schema, "rows", EVENTS)["c5"]


def test_typed_views_and_an_accumulator_of_arrays(tracking, run, weft, tmp_path):
    run("--validate", "sim", **tracking)
    assert_tracked(tmp_path / "out.h5")
    for shard in range(2):
        run("--shard", f"{shard}/2", "--max-events", 2, **tracking)
        run("--shard", f"{shard}/2", "--resume", **tracking)
    weft("merge", "merged.h5", "out.0-of-2.h5", "out.1-of-2.h5")
    assert_tracked(tmp_path / "merged.h5")
    with h5py.File(tmp_path / "merged.h5") as file:
        assert file["events/tracks/members"].attrs["weft_row_of"] == "points"

    plugin = json.loads((tmp_path / "job.yaml").read_text())["plugins"][0]
    described = weft("describe", "fitter", "--plugin", plugin).stdout
    inspected = weft("inspect", "out.h5").stdout
    for words in ["bool", "f32[2][3]", "text(8)", "list of row of "]:
        assert words in described
        assert words in inspected
    assert '[[0, 3, 6], [9, 12, 15]]     "inner"' in weft("inspect", "out.h5", "--event", 3).stdout


@pytest.mark.parametrize("form", ["fields", "variable"])
def test_conditions_in_other_forms(tracking, run, tmp_path, form):
    with h5py.File(tmp_path / "geometry.h5", "r+") as file:
        if form == "fields":
            fields = [("matrix", "f8", (2, 3)), ("name", "S20"), ("alive", "i8")]
            del file["g"]
            file["g"] = np.array(list(zip(MATRICES, NAMES, [1, 1, 0], strict=True)), fields)
        else:
            del file["g/name"]
            file["g/name"] = [name.decode() for name in NAMES]
    run(**tracking)
    assert_tracked(tmp_path / "out.h5")


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("name", [b"a", b"far too long", b"c"], "text(8), which cannot hold the 'far too long'"),
        ("alive", [1, 2, 0], "bool, which cannot hold the 2 of row 1"),
        ("matrix", np.ones((3, 3, 2), "f4"), "'matrix' is f32[3][2], not f32[2][3]"),
    ],
)
def test_conditions_that_do_not_fit(tracking, run, tmp_path, name, values, message):
    with h5py.File(tmp_path / "geometry.h5", "r+") as file:
        del file["g"][name]
        file["g"][name] = values
    assert message in run(status=2, **tracking).stderr


def test_format_2_is_only_for_arrays_and_texts(tracking, run, tmp_path):
    write_drawn(run, "plain.h5", {"a": Column("bool"), "b": Column("link", is_list=True)})
    write_drawn(run, "text.h5", {"a": Column("S1")})
    write_drawn(run, "array.h5", {"a": Column("u1", (1,))})
    run(**tracking | {"outputs": output("sums.h5", {"hits": "hits"})})
    formats = [format_of(tmp_path / f"{name}.h5") for name in ["plain", "text", "array", "sums"]]
    assert formats == [1, 2, 2, 2]


def test_an_old_module_gets_no_column_that_it_cannot_know(tracking, run):
    tracking["modules"]["even"] = {"type": "prescale", "every": 2}
    tracking["outputs"] = {"old": {"type": "old_output", "products": {"even": "even"}}}
    assert run(**tracking).stdout.startswith("even u8\n")
    assert "total" not in run(**tracking).stdout.split("\n")[1]
    for change in [{"table": "fit"}, {"products": {"t": "fit"}}, {"products": {"t": "total"}}]:
        outputs = {"old": tracking["outputs"]["old"] | change}
        assert ".any_columns" in run(**tracking | {"outputs": outputs}, status=2).stderr


def test_bools_go_with_the_u8_of_the_first_release(run, weft, tmp_path):
    job = {
        "source": {"type": "empty", "events": 6},
        "modules": {"t": {"type": "prescale", "every": 2}},
        "outputs": output("new.h5", {"t": "t"}),
    }
    run(**job)
    job["outputs"]["out"]["file"] = "old.h5"
    run("--max-events", 4, **job)
    with h5py.File(tmp_path / "old.h5", "r+") as file:
        assert file["events/t/pass"].attrs["datatype"] == "array<1>{bool}"
        file["events/t/pass"].attrs["datatype"] = "array<1>{real}"
    copy_files(run, ["old.h5", "new.h5"])
    copy_files(run, ["new.h5", "old.h5"])
    kept = output("kept.h5", {"t": "source.t"}, require="source.t")
    run(source={"type": "hdf5", "files": ["old.h5"]}, outputs=kept)
    assert read_table(tmp_path / "kept.h5", "events/t") == {"pass": [1, 1]}
    run("--resume", **job)
    weft("compare", "old.h5", "new.h5")
    with h5py.File(tmp_path / "old.h5", "r+") as file:
        file["events/t/pass"].attrs["datatype"] = "array<1>{real}"
    weft("compare", "old.h5", "new.h5")
    weft("compare", "new.h5", "old.h5")


def replace(file, path, values):
    del file[path]
    file[path] = values


def test_compare_names_the_item(run, weft, tmp_path):
    write_drawn(run, "a.h5", {"m": Column("u2", (2, 3)), "s": Column("S3")}, "per_event")
    for name, index, value, words in [
        ("m", (4, 1, 2), 7, "column 'm', row 0 [1][2]"),
        ("s", 4, b"xy", "against 'xy'"),
    ]:
        shutil.copy(tmp_path / "a.h5", tmp_path / "b.h5")
        with h5py.File(tmp_path / "b.h5", "r+") as file:
            file["events/t"][name][index] = value
        result = weft("compare", "a.h5", "b.h5", status=1)
        assert words in result.stdout + result.stderr


def test_texts_of_other_lengths(run, tmp_path):
    write_drawn(run, "short.h5", {"s": Column("S3")}, "per_event")
    shutil.copy(tmp_path / "short.h5", tmp_path / "any.h5")
    texts = ["é" * event for event in EVENTS]
    with h5py.File(tmp_path / "any.h5", "r+") as file:
        replace(file, "events/t/s", texts)
    assert "is text(256), not text(3)" in copy_files(run, ["short.h5", "any.h5"], status=1)
    assert "larger `max_text`" in copy_files(run, ["any.h5"], max_text=23, status=1)
    copy_files(run, ["short.h5", "any.h5"], max_text=24)
    wanted = read_table(tmp_path / "short.h5", "events/t")["s"] + [t.encode() for t in texts]
    assert read_table(tmp_path / "copy.h5", "events/t") == {"s": wanted}


def test_jagged_arrays_in_one_dataset_are_read_too(run, weft, tmp_path):
    write_drawn(run, "nested.h5", {"m": Column("f8", (2, 3))})
    shutil.copy(tmp_path / "nested.h5", tmp_path / "dense.h5")
    with h5py.File(tmp_path / "dense.h5", "r+") as file:
        column = file["events/t/m"]
        replace(
            column, "flattened_data", column["/".join(["flattened_data"] * 3)][:].reshape(-1, 2, 3)
        )
        del column.attrs["weft_shape"]
    copy_files(run, ["dense.h5"])
    weft("compare", "copy.h5", "nested.h5")
    for shape, message in [("3,2", "not all 3 long"), ("2,x", "not sizes"), ("1,2,3", "depth")]:
        with h5py.File(tmp_path / "nested.h5", "r+") as file:
            file["events/t/m"].attrs["weft_shape"] = shape
        assert message in copy_files(run, ["nested.h5"], status=1)


def test_a_file_that_has_lost_its_extent(run, weft, tmp_path):
    write_drawn(run, "a.h5", {"a": Column("f4"), "b": Column("u1", (2,))})
    shutil.copy(tmp_path / "a.h5", tmp_path / "b.h5")
    with h5py.File(tmp_path / "b.h5", "r+") as file:
        del file["events/t"].attrs["weft_extent"]
    weft("compare", "a.h5", "b.h5")
    with h5py.File(tmp_path / "b.h5", "r+") as file:
        replace(file, "events/t/b/cumulative_length", file["events/t/a/cumulative_length"][:])
    assert "no attribute weft_extent" in copy_files(run, ["b.h5"], status=1)


def test_units_that_differ_keep_files_apart(run, weft, tmp_path):
    write_drawn(run, "none.h5", {"e": Column("f4")})
    for unit in ["MeV", "keV"]:
        shutil.copy(tmp_path / "none.h5", tmp_path / f"{unit}.h5")
        with h5py.File(tmp_path / f"{unit}.h5", "r+") as file:
            file["events/t/e"].attrs["units"] = unit
    words = "has the unit 'keV', not 'MeV'"
    copy_files(run, ["none.h5", "MeV.h5"])
    assert words in copy_files(run, ["MeV.h5", "keV.h5"], status=1)
    assert words in copy_files(run, ["none.h5", "MeV.h5", "keV.h5"], status=1)
    result = weft("compare", "MeV.h5", "keV.h5", status=1)
    assert words in result.stdout + result.stderr


@pytest.mark.parametrize("extent", ["rows", "per_event"])
@pytest.mark.parametrize("shape", [(1,) * 30 + (2,), (700, 800)], ids=["deep", "wide"])
def test_the_largest_arrays_are_stored_and_resumed(run, weft, tmp_path, extent, shape):
    made = module({"m": Column("u8", shape)}, type="drawn", extent=extent)
    job = {"source": {"type": "empty", "events": 2}, "modules": {"t": made}}
    run(outputs=output("whole.h5", {"t": "t"}), **job)
    run("--max-events", 1, outputs=output("resumed.h5", {"t": "t"}), **job)
    run("--resume", outputs=output("resumed.h5", {"t": "t"}), **job)
    weft("compare", "whole.h5", "resumed.h5")
    with h5py.File(tmp_path / "resumed.h5") as file:
        wrappings = ["flattened_data"] * (1 + len(shape)) * (extent == "rows")
        items = file["/".join(["events/t/m", *wrappings])][:].ravel()
    size, row = np.prod(shape), int(extent == "rows")
    assert items[-1] == Column("u8").item(2 * 31 + row * 7 + size - 1, 0)
    assert len(items) == (2 + row) * size
