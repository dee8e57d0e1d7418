"""`weft inspect`, `compare` and `recover`, on good and bad input."""

import json
import shutil

import h5py
import numpy as np
import pytest
from jobs import assert_holds, upto

VALUES = "events/hits/value/flattened_data"
SAMPLES = "events/hits/samples/flattened_data/flattened_data"


@pytest.fixture
def output(job):
    job.modules["fault"]["events"] = [70]
    job.add_histogram()
    job.run()
    return job.folder / "out.h5"


def test_inspect_shows_tables_counts_and_provenance(weft, output):
    rows = sum(number % 7 for number in upto(100, [70]))
    text = weft("inspect", output).stdout
    for part in ["99 events, finished", "1 failed", f"hits: {rows} rows", "list of u16 [ADC]"]:
        assert part in text
    shown = json.loads(weft("inspect", output, "--json").stdout)
    assert (shown["events"], shown["events_read"], shown["events_failed"]) == (99, 100, 1)
    tables = [(table["name"], table["rows"], table["per_event"]) for table in shown["tables"]]
    assert tables == [("hits", rows, False), ("number", 99, True)]
    assert [table["origin"] for table in shown["job"]] == ["hist.counts", "sum.total"]
    assert shown["provenance"]["backend"] == "cpu"


def test_inspect_prints_one_event(weft, output):
    assert "730002 [2, 3]" in weft("inspect", output, "--event", 73).stdout
    shown = json.loads(weft("inspect", output, "--event", "2:1:73", "--json").stdout)
    assert shown["index"] == 71
    assert shown["tables"] == {
        "hits": {"value": [730000, 730001, 730002], "samples": [[], [1], [2, 3]]},
        "number": {"value": [73]},
    }
    for absent in [70, "1:1:73"]:
        assert f"no event {absent}" in weft("inspect", output, "--event", absent, status=1).stderr
    for wrong in ["x", "1:2", "1:1:1:1", "", "4294967297:1:1"]:
        weft("inspect", output, "--event", wrong, status=2)


def test_inspect_gives_valid_json_for_any_number(weft, output):
    with h5py.File(output, "r+") as file:
        del file[VALUES]
        file[VALUES] = np.resize([np.nan, -np.inf, 0.1], 400)
        file["events/number/value"][1] = 2**64 - 1
    text = weft("inspect", output, "--event", 2, "--json").stdout
    tables = json.loads(text, parse_constant=pytest.fail)["tables"]
    assert (tables["hits"]["value"], tables["number"]["value"]) == (["-inf", 0.1], [2**64 - 1])


def test_the_stored_configuration_runs_the_job_again(weft, output):
    first = output.rename(output.with_name("first.h5"))
    output.with_name("again.yaml").write_text(weft("inspect", first, "--config").stdout)
    weft("run", "again.yaml")
    weft("compare", first, output)


def test_provenance_has_the_checksums_of_the_inputs(job, weft):
    with h5py.File(job.folder / "mine.h5", "w") as file:
        file["value"] = [1]
    job.config["conditions"] = {"mine": {"type": "table", "file": "mine.h5", "path": "/"}}
    job.out["products"]["mine"] = "mine"
    job.run()
    data, crc = (job.folder / "mine.h5").read_bytes(), 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ 0x82F63B78 * (crc & 1)
    inputs = json.loads(weft("inspect", "out.h5", "--json").stdout)["provenance"]["inputs"]
    wanted = {"label": "mine", "path": "mine.h5", "bytes": len(data), "crc32c": crc ^ 0xFFFFFFFF}
    assert {**wanted, "sampled": False} in inputs


def test_compare_ignores_how_a_file_is_stored(job, weft, output):
    job.out.update(file="other.h5", compression="none", chunk_rows=9, commit_events=5)
    job.out["products"] = dict(reversed(job.out["products"].items()))
    job.run()
    assert "same 99 events" in weft("compare", output, "other.h5").stdout


@pytest.mark.parametrize(
    ("path", "index", "message"),
    [
        (VALUES, 4, "'hits', event 1:1:3 (index 2), column 'value', row 1: 30001 against 30000"),
        (
            SAMPLES,
            3,
            "'hits', event 1:1:3 (index 2), column 'samples', row 2, value 1: 3 against 2",
        ),
        ("events/hits/value/cumulative_length", 1, "event 1:1:2 (index 1), 2 rows against 1"),
        ("events/number/value", 98, "'number', event 2:1:100 (index 98)"),
        ("events/lumi", 60, "index 60 has event 2:1:61 against 2:0:61"),
        ("job/hist_counts/value", 7, "'hist_counts' of the job, column 'value', row 7"),
        ("committed", (), "99 events against 98"),
    ],
)
def test_compare_names_one_flipped_bit(weft, output, path, index, message):
    other = shutil.copy(output, output.with_name("other.h5"))
    with h5py.File(other, "r+") as file:
        file[path][index] ^= file[path].dtype.type(1)
    assert message in weft("compare", output, other, status=1).stderr


def test_compare_sees_a_table_that_one_file_lacks(job, weft, output):
    job.out.update(file="other.h5", products={"number": "fault.values"})
    job.run()
    for pair in [("out.h5", "other.h5"), ("other.h5", "out.h5")]:
        assert "'hits' is only in out.h5" in weft("compare", *pair, status=1).stderr
    weft("compare", output, "other.h5", "--table", "number")
    assert "neither" in weft("compare", output, output, "--table", "nothing", status=2).stderr


def test_recover_replaces_a_file_only_by_force(job, weft):
    job.source["breaks_at"] = 30
    job.run(status=1)
    before = (job.folder / "out.h5.part").read_bytes()
    assert "Recovered 29 events" in weft("recover", "out.h5.part", "out.h5").stderr
    assert "exists" in weft("recover", "out.h5.part", "out.h5", status=2).stderr
    assert "itself" in weft("recover", "out.h5.part", "out.h5.part", "--force", status=2).stderr
    weft("recover", "out.h5.part", "out.h5", "--force")
    assert_holds(job.folder / "out.h5", upto(29))
    assert "29 events, unfinished" in weft("inspect", "out.h5").stdout
    assert (job.folder / "out.h5.part").read_bytes() == before
    assert job.files() == ["out.h5", "out.h5.part"]


@pytest.mark.parametrize(
    "command",
    [["inspect", "x"], ["compare", "x", "x"], ["recover", "x", "new"], ["merge", "new", "x"]],
)
def test_each_command_names_a_file_that_it_cannot_read(weft, tmp_path, command):
    def said():
        return weft(*command, status=1).stderr

    assert "x: it cannot be read: No such file" in said()
    (tmp_path / "x.part").write_text("some text")
    assert "x: its job has not finished; so far there is only x.part" in said()
    (tmp_path / "x.part").rename(tmp_path / "x")
    assert "x: it cannot be read as HDF5" in said()
    h5py.File(tmp_path / "x", "w").close()
    if command[0] != "inspect":  # which lists any HDF5 file
        assert "x: it is not Weft's output" in said()
    assert [path.name for path in tmp_path.iterdir()] == ["x"]
    weft(command[0], status=2)
    assert "Example" in weft(command[0], "--help").stdout


def test_compare_answers_in_json(job, weft, output):
    same = json.loads(weft("compare", output, output, "--json").stdout)
    assert same == {"same": True, "difference": ""}
    job.run("--max-events", 5, "--set", "outputs.out.file=five.h5")
    other = json.loads(weft("compare", output, "five.h5", "--json", status=1).stdout)
    assert other == {"same": False, "difference": "99 events against 5"}


def test_text_from_a_file_is_escaped(job, weft):
    name = "a\x1b[31m\x9b\x07b"
    job.out["products"][name] = "hits.hits"
    job.save = lambda: (job.folder / "job.yaml").write_text(json.dumps(job.config))
    job.run()
    shutil.copy(job.folder / "out.h5", job.folder / "other.h5")
    with h5py.File(job.folder / "out.h5", "r+") as file:
        table = file["events/number"]
        table.move("value", name)
        table.attrs["datatype"] = f"table{{{name}}}"
        table[name].attrs["units"] = name
        for text in ["configuration", "devices", "history", "output", "version"]:
            del file["provenance"][text]
            file["provenance"][text] = name
        file["provenance/warnings"].resize((1,))
        file["provenance/warnings"][0] = name.encode()
    views = [[], ["--json"], ["--config"], ["--event", 1], ["--event", 1, "--json"]]
    shown = [weft("inspect", "out.h5", *view).stdout for view in views]
    shown.append(weft("compare", "out.h5", "other.h5", status=1).stderr)
    for text in shown:
        assert "[31m" in text and text.replace("\n", "").isprintable()
    assert json.loads(shown[1])["provenance"]["warnings"] == [name]


def test_recover_escapes_what_it_says_of_damage(job, weft):
    name = "a\x1b[31mb"
    job.out["products"][name] = "hits.hits"
    job.out["compression"] = "none"
    job.save = lambda: (job.folder / "job.yaml").write_text(json.dumps(job.config))
    job.run()
    with h5py.File(job.folder / "out.h5", "r+") as file:
        file["events"][name]["value/cumulative_length"][-1] = -1
    said = weft("recover", "out.h5", name).stderr
    assert "kept an earlier commit" in said and "\x1b" not in said and said.count("[31mb") == 2
