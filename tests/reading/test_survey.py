"""`weft inspect` on other programs' files."""

import json

import h5py
import numpy as np
import pytest
from drawn import Layout
from reading import Lists

COUNTS = np.array([2, 0, 3, 1])
ENDS = np.cumsum(COUNTS)
X, ENERGY = np.arange(6.0), np.arange(4.0)


@pytest.mark.parametrize(
    ("index", "keys"),
    [
        ({"info/n_hits": COUNTS}, {"counts"}),
        ({"info/hit_end": ENDS}, {"ends"}),
        ({"info/first_hit": ENDS - COUNTS}, {"starts"}),
        ({"info/first_hit": ENDS - COUNTS, "info/nhits": COUNTS}, {"starts", "counts"}),
        ({"hits/offsets": np.append(0, ENDS)}, {"offsets"}),
        ({"hits/event": np.repeat([3, 4, 7, 9], COUNTS), "info/event": [3, 4, 7, 9]}, {"group_by"}),
    ],
)
def test_the_usual_ties_are_found(reader, index, keys):
    reader.write({"hits/x": X, "info/energy": ENERGY, "geometry": np.zeros((5, 3)), **index})
    text = reader.suggest()
    tables = reader.source["tables"]
    assert tables["hits"].keys() - {"path", "columns"} == keys
    assert tables.keys() == {"hits", "info"} and "# Left out: /geometry" in text
    reader.out["products"] = {"hits": {"product": "source.hits", "columns": ["x"]}}
    reader.run()
    reader.holds({"hits": {"x": Lists(COUNTS, X)}})


def test_a_tie_that_the_data_does_not_bear_out_is_not_taken(reader):
    reader.write({"hits/x": X, "hits/event": [1, 1, 2, 1, 3, 3], "info/n_hits": COUNTS + 1})
    reader.suggest()
    assert reader.source["tables"] == {"hits": {"path": "/hits"}}


def test_any_name_stays_text(reader):
    names = ["a: b", "#c", "null", 'd"\\', "é.x", "[e]", "f\x1b[31m", "-"]
    reader.write({"g, h/lone": [1.0], **{f"g, h/{name}": X for name in names}})
    assert "\x1b" not in reader.suggest() + reader.weft("inspect", "in.h5").stdout
    reader.holds({"g_ h": {name.replace(".", "_"): X for name in names}})


@pytest.mark.parametrize("seed", range(18))
def test_the_source_for_a_drawn_layout_runs(reader, seed):
    Layout(seed).write(reader.folder / "in.h5", 40)
    reader.suggest()
    with h5py.File(reader.folder / "out.h5") as file:
        assert file["committed"][()] > 0


def test_any_file_is_listed(reader, weft):
    reader.write({"a/x": X.reshape(3, 2), "r": np.zeros(2, [("n", ">u2")])}, compression="gzip")
    with h5py.File(reader.folder / "in.h5", "r+") as file:
        file["total"] = 3
        file["a/x"].attrs["units"] = "mm"
    said = " ".join(weft("inspect", "in.h5").stdout.split())
    assert "/a/x 3 x f64[2] [mm]; chunks of 3x2, deflate /r/n 2 x u16" in said
    assert "/total it is a single value" in said
    listed = json.loads(weft("inspect", "in.h5", "--json").stdout)["datasets"]
    assert [(it["reference"], it.get("rows")) for it in listed] == [
        ("/a/x", 3),
        ("/r/n", 2),
        ("/total", None),
    ]


def test_a_file_with_no_column_has_no_source(reader, weft):
    reader.write({"total": 3})
    assert "in.h5: it has no dataset" in weft("inspect", "in.h5", "--source", status=1).stderr
