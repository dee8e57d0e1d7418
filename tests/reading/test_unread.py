"""Rows and columns that a job does not read get a warning where a mistake is likely."""

import numpy as np
import pytest

X = np.arange(10.0)
NONE = np.zeros(0, int)


@pytest.mark.parametrize(
    ("index", "wanted"),
    [
        ({"ends": [2, 8]}, ["2 rows beyond"]),
        ({"counts": [2, 7]}, ["1 row beyond"]),
        ({"offsets": [0, 2, 8]}, ["2 rows beyond"]),
        ({"starts": [1, 4]}, ["1 row before"]),
        ({"offsets": [4, 6, 8]}, ["4 rows before", "2 rows beyond"]),
        ({"starts": [0, 2, 4], "counts": [1, 1, 1]}, ["5 rows beyond"]),
        ({"starts": [1, 4, 0], "counts": [3, 5, 0]}, ["1 row before", "1 row beyond"]),
        ({"starts": [-1, 3, 6], "ends": [-1, 5, 10]}, ["3 rows before"]),
        ({"starts": [0, 0], "counts": [0, 0]}, ["10 rows beyond"]),
        ({"starts": [0, 8], "counts": [2, 2]}, []),
        ({"starts": [2, 6], "ends": [4, 8]}, []),
        ({"starts": NONE, "counts": NONE}, ["10 rows beyond"]),
        *(({key: NONE}, ["10 rows beyond"]) for key in ["starts", "ends", "counts", "offsets"]),
    ],
)
def test_each_table_warns_of_rows_of_no_event(reader, index, wanted):
    reader.write({"a": X, "b": X, **index})
    reader.map({name: {"path": name, **{key: f"/{key}" for key in index}} for name in "ab"})
    warnings = reader.warnings()
    assert len(warnings) == 2 * len(wanted)
    for name in "ab":
        assert all(f"in.h5: /{name} has {text}" in "\n".join(warnings) for text in wanted)


def test_values_of_no_list_get_a_warning(reader):
    reader.write({"t/v/flattened_data": X, "t/v/cumulative_length": [1, 2, 7], "n": [2, 1]})
    reader.map({"t": {"path": "t", "counts": "/n"}})
    (warning,) = reader.warnings()
    assert "/t/v/flattened_data has 3 rows beyond the last offset" in warning


@pytest.mark.parametrize(
    ("other", "warns"),
    [
        (X[:9], True),
        (X[:5], True),
        (np.zeros(11), True),
        (np.zeros(10, "V3"), True),
        (X[:3], False),
        (np.zeros(100), False),
        (np.zeros(3, "V3"), False),
        (1.0, False),
    ],
)
@pytest.mark.parametrize("keys", [{"counts": "/n"}, {"group_by": "/key"}])
def test_a_dataset_that_looks_like_a_column_gets_a_warning(reader, other, warns, keys):
    reader.write({"t/a": X, "t/b": other, "n": [5, 5], "key": [1] * 5 + [2] * 5})
    reader.map({"t": {"path": "t", **keys}})
    assert ["table 't' leaves out /t/b" in it for it in reader.warnings()] == [True] * warns


def test_there_is_none_for_one_value_per_event_or_if_columns_are_picked(reader):
    reader.write({"t/a": X, "t/b": X, "t/energy": X[:8], "t/short": X[:9], "n": [1] * 7 + [3]})
    reader.map({"t": {"path": "t", "counts": "/n"}})
    (warning,) = reader.warnings()
    assert "/t/short" in warning
    reader.out["products"] = {"t": {"product": "source.t", "columns": ["a"]}}
    assert reader.warnings() == []


def test_a_length_that_only_most_columns_have_gets_a_warning(reader):
    reader.write({"t/a": X, "t/b": X, "t/short": X[:9]})
    reader.map({"t": {"path": "t"}})
    (warning,) = reader.warnings()
    assert "in.h5: table 't' leaves out /t/short" in warning
