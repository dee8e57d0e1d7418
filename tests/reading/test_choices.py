"""What `weft inspect --source` makes of layouts that are easy to misread."""

import os

import h5py
import hdf5plugin
import numpy as np
import pytest
from reading import Lists

COUNTS = np.array([2, 1, 4, 3])
ENDS = np.cumsum(COUNTS)
STARTS = ENDS - COUNTS
NUMBERS = np.array([3, 4, 7, 9])
KEYS = np.repeat(NUMBERS, COUNTS)
X = np.arange(10.0)


def ties(reader):
    """The keys of each suggested table that tie its rows to events."""
    return {
        name: {key: it for key, it in table.items() if key not in ("path", "columns")}
        for name, table in reader.source["tables"].items()
    }


@pytest.mark.parametrize(
    "other",
    [
        {"ch1/raw/dr_start_pps": [0] * 4},
        {"ch1/raw/start": STARTS, "ch1/raw/n": COUNTS},
        {"ch1/trace/start": STARTS},
        {"ch1/drawn/start": STARTS},
        {"ch1/info/raw_start": [0] * 4},
    ],
)
def test_a_channel_takes_no_index_that_only_resembles_one(reader, other):
    reader.write({"ch0/raw/waveform": np.zeros((10, 9)), **other})
    reader.suggest()
    assert reader.source["tables"] == {"raw": {"path": "/ch0/raw"}}


@pytest.mark.parametrize(
    "name", ["info/firstHit", "info/hitsBegin", "info/firsthit", "hit_index/start"]
)
def test_an_index_may_be_named_after_its_table_in_any_style(reader, name):
    reader.write({"hits/x": X, name: STARTS})
    reader.suggest()
    assert ties(reader) == {"hits": {"starts": f"/{name}"}}


@pytest.mark.parametrize("base", [0, 1])
@pytest.mark.parametrize("ending", ["_hit", ""])
@pytest.mark.parametrize("counts", [COUNTS, np.array([2, 0, 8, 0])])
def test_inclusive_ends_lose_no_row(reader, base, ending, counts):
    last = np.cumsum(counts) - 1 + base
    reader.write(
        {"hits/x": X, f"info/first{ending}": last - counts + 1, f"info/last{ending}": last}
    )
    reader.suggest()
    reader.holds({"hits": {"x": Lists(counts, X)}})


def test_rows_that_a_pair_leaves_are_counted(reader):
    reader.write({"hits/x": X, "info/first_hit": [0, 4, 7], "info/last_hit": [2, 6, 10]})
    assert "leave 3 of these 10 rows unread" in reader.suggest()


def test_a_bank_may_have_as_many_neutrons_as_pulses(reader):
    counts = np.array([0, 3, 0, 1])
    bank = {
        "event_id": NUMBERS,
        "event_index": np.cumsum(counts) - counts,
        "event_time_zero": X[:4],
    }
    reader.write({f"entry/bank{n}/{name}": it for n in (1, 2) for name, it in bank.items()})
    with h5py.File(reader.folder / "in.h5", "r+") as file:
        for group in file["entry"].values():
            group.attrs["NX_class"] = "NXevent_data"
    reader.suggest()
    reader.holds(
        {
            "bank1_neutrons": {"event_id": Lists(counts, NUMBERS)},
            "bank2_pulses": {"event_time_zero": X[:4]},
        }
    )


def test_tables_of_one_length_must_have_the_same_numbers(reader):
    reader.write({"a/event": NUMBERS, "a/x": X[:4], "b/evt": NUMBERS, "c/event": NUMBERS[::-1]})
    assert "numbers in /c/event are not those of /a/event" in reader.suggest()
    assert ties(reader) == {"a": {}, "b": {}}


def test_a_table_of_some_events_may_call_their_numbers_otherwise(reader):
    reader.write({"info/evt_number": NUMBERS, "hits/event": KEYS, "dst/event": [4, 9]})
    reader.suggest()
    reader.holds({"dst": {"event": Lists([0, 1, 0, 1], np.array([4, 9]))}}, {"event": NUMBERS})


def test_a_table_of_some_events_goes_beside_grouped_hits(reader):
    reader.write({"hits/event": KEYS, "dst/event": [4, 9], "other/event": [100, 200]})
    assert "Left out: /other/event" in reader.suggest()
    reader.holds({"dst": {"event": Lists([0, 1, 0, 1], np.array([4, 9]))}}, {"event": NUMBERS})


def test_tables_of_one_name_are_tied_by_numbers_and_named_by_their_groups(reader):
    reader.write({"array/trigger/event_id": NUMBERS, "telescope/trigger/event_id": KEYS})
    reader.suggest()
    assert ties(reader) == {"array_trigger": {}, "telescope_trigger": {"group_by": "event_id"}}


@pytest.mark.parametrize("varies", [False, True])
def test_runs_that_group_by_ignores_are_pointed_out(reader, varies):
    reader.write({"hits/event": KEYS, "hits/run": 5 + (X > 4) * varies})
    assert ("/hits/run varies" in reader.suggest()) == varies


@pytest.mark.parametrize(
    ("varying", "fixed", "wanted"), [(256, 9, None), (5000, 9, 5000), (300, 400, 400)]
)
def test_max_text_fits_all_texts(reader, varying, fixed, wanted):
    texts = np.array(["b", "a" * varying], h5py.string_dtype())
    reader.write({"t/varying": texts, "t/fixed": np.array([b"c" * fixed, b""])})
    reader.suggest()
    assert reader.source.get("max_text") == wanted


def test_a_column_that_cannot_be_read_is_left_out_unless_it_only_lacks_a_plugin(reader):
    reader.write({"x": X}, "part.h5")
    with reader.create() as file:
        layout = h5py.VirtualLayout(X.shape, X.dtype)
        layout[:] = h5py.VirtualSource("part.h5", "x", X.shape)
        file.create_virtual_dataset("t/virtual", layout)
        file.create_dataset("t/ragged", X.shape, h5py.vlen_dtype("i4"))
        file.create_dataset("t/packed", data=np.zeros((10, 99)), **hdf5plugin.Blosc())
        file["t/x"], file["t/total"] = X, 3
    reader.config["outputs"] = {}
    text = reader.suggest(env=os.environ | {"HDF5_PLUGIN_PATH": str(reader.folder)})
    assert reader.source["tables"] == {"t": {"path": "/t", "columns": ["packed", "x"]}}
    assert "Cannot be read: /t/virtual" in text and "Cannot be read: /t/ragged" in text
    assert "total" not in text
