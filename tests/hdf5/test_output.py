"""What the output `hdf5` stores, and when it refuses to."""

import json
import signal

import h5py
import pytest
from jobs import assert_histogram, assert_holds, committed, upto, wait_for_events


@pytest.mark.parametrize("compression", ["deflate", "none"])
@pytest.mark.parametrize(("batch", "threads", "rows"), [(1, 1, 5), (7, 3, 131072), (64, 3, 16)])
def test_stores_every_event_whatever_the_batches(job, compression, batch, threads, rows):
    job.out.update(compression=compression, chunk_rows=rows, commit_events=30)
    job.modules["hits"]["type"] = "test_host_hits" if threads == 3 else "test_hits"
    job.run("--batch", batch, "--threads", threads)
    assert job.files() == ["out.h5"]
    assert_holds(job.folder / "out.h5", upto(100))
    with h5py.File(job.folder / "out.h5") as file:
        stored = file["events/hits/value/flattened_data"].compression
        assert stored == {"deflate": "gzip", "none": None}[compression]


def test_counts_rejected_events_and_lists_failed_ones(job):
    job.modules["fault"]["events"] = [1, 8, 9, 100]
    job.add_even_output()
    job.run()
    assert_holds(job.folder / "out.h5", upto(100, [1, 8, 9, 100]), [1, 8, 9, 100])
    assert_holds(job.folder / "even.h5", upto(100, [8, 100], step=2), [1, 8, 9, 100])
    with h5py.File(job.folder / "even.h5") as file:
        assert file["commits/rejected"][-1] == 48
        assert list(file["failed/run"]) == [1, 1, 1, 2]
        assert set(file["failed/cause"]) == {b"module 'fault': a planted fault"}


@pytest.mark.parametrize("label", ["é" * 120, "x" + "é" * 120], ids=["even", "odd"])
def test_a_long_cause_loses_its_middle_between_characters(job, label):
    job.modules[label] = {"type": "test_fault", "input": "source.read", "events": [2]}
    job.modules["fault"]["input"] = f"{label}.values"
    job.run()
    with h5py.File(job.folder / "out.h5") as file:
        cause = file["failed/cause"][0].decode()
    assert cause.startswith(f"module '{label[:9]}") and cause.endswith("é': a planted fault")
    assert "é...é" in cause


@pytest.mark.parametrize("batch", [7, 64])
def test_commits_at_least_as_often_as_asked(job, batch):
    job.out["commit_events"] = 20
    job.run("--batch", batch)
    with h5py.File(job.folder / "out.h5") as file:
        read = [0, *map(int, file["commits/read"])]
    assert read[-1] == 100
    assert all(0 < after - before <= 20 for before, after in zip(read, read[1:], strict=False))


def test_commits_by_time_while_no_batch_comes(job):
    job.out["commit_seconds"] = 0.1
    job.modules["fault"].update(events=[17], how="hang")
    job.options["slots"] = 1
    wait_for_events(job.folder / "out.h5.part", 16, job.start())
    assert committed(job.folder / "out.h5.part") == 16


def test_a_job_with_no_events_gives_an_empty_file(job):
    job.source["events"] = 0
    job.run()
    assert_holds(job.folder / "out.h5", [])
    with h5py.File(job.folder / "out.h5") as file:
        assert file["job"].attrs["datatype"] == "struct{}"


def test_stores_results_and_conditions_under_job(job):
    job.add_histogram()
    job.config["conditions"] = {"numbers": {"type": "test_conditions", "rows": 200000}}
    job.out["products"]["constants"] = "numbers"
    job.run()
    assert_histogram(job.folder / "out.h5", upto(100))
    with h5py.File(job.folder / "out.h5") as file:
        assert list(file["job/constants/value"][:]) == upto(200000)
        roles = {name: table.attrs["weft_role"] for name, table in file["job"].items()}
        assert file["job/hist_counts"].attrs["weft_origin"] == "hist.counts"
    assert roles == {
        "constants": "conditions",
        "hist_counts": "accumulator",
        "sum_total": "summary",
    }


@pytest.mark.parametrize("length", [1, 10, 30, 100])
def test_stores_many_results_and_one_with_many_columns(job, length):
    job.add_histogram()
    names = ["x" * length + str(i) for i in range(12)]
    job.modules.update(dict.fromkeys(names, job.modules["hist"]))
    with h5py.File(job.folder / "mine.h5", "w") as file:
        file.update(dict.fromkeys(names, [1, 2]))
    job.config["conditions"] = {"mine": {"type": "table", "file": "mine.h5", "path": "/"}}
    job.out["products"]["mine"] = "mine"
    job.run()
    with h5py.File(job.folder / "out.h5") as file:
        assert [file[f"job/{name}_counts/value"][:].sum() for name in names] == [100] * 12
        assert sorted(file["job/mine"]) == sorted(names)


def test_a_failed_job_keeps_what_came_before(job):
    job.source["breaks_at"] = 42
    assert "breaks off" in job.run(status=1)
    assert job.files() == ["out.h5.part"]
    assert_holds(job.folder / "out.h5.part", upto(41))


@pytest.mark.parametrize("name", ["out.h5", "out.h5.part"])
def test_replaces_a_file_only_by_force(job, name):
    (job.folder / name).write_text("precious")
    assert f"{name} exists" in job.run(status=2)
    assert (job.folder / name).read_text() == "precious"
    job.run("--force")
    assert job.files() == ["out.h5"]
    assert_holds(job.folder / "out.h5", upto(100))


def test_the_old_file_survives_a_forced_job_that_fails(job):
    job.run()
    job.source["breaks_at"] = 42
    job.run("--force", status=1)
    assert_holds(job.folder / "out.h5", upto(100))


def test_a_refused_job_leaves_nothing_of_its_other_output(job):
    job.add_even_output()
    (job.folder / "even.h5").touch()
    job.run(status=2)
    assert job.files() == ["even.h5"]


def test_a_second_job_is_refused_and_the_first_unharmed(job):
    job.slow_down(20000)
    job.source["events"] = 400
    job.out["commit_events"] = 8
    first = job.start()
    wait_for_events(job.folder / "out.h5.part", 1, first)
    first.send_signal(signal.SIGSTOP)
    for flags in [[], ["--force"], ["--resume"]]:
        assert "running job" in job.run(*flags, status=1)
    first.send_signal(signal.SIGCONT)
    assert first.wait(timeout=120) == 0
    assert_holds(job.folder / "out.h5", upto(400))


def test_two_outputs_cannot_share_a_file(job):
    job.add_even_output()["file"] = "./out.h5"
    assert "is also written by output" in job.run(status=2)
    assert job.files() == []


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("nowhere/out.h5", "its folder: No such file"),
        ("job.yaml/out.h5", "its folder: Not a directory"),
        (".", "it is not a regular file"),
    ],
)
def test_an_unwritable_output_is_named_by_run_and_check(job, weft, file, cause):
    job.out["file"] = file
    assert f"cannot write {file}: {cause}" in job.run("--force", status=2)
    assert f"cannot write {file}: {cause}" in weft("check", "job.yaml", status=2).stderr
    assert job.files() == []


@pytest.mark.parametrize("name", ["run", "lumi", "event", "a/b", "a,b", "a{b", "a}", "a.b"])
def test_refuses_names_that_would_break_the_layout(job, name):
    job.out["products"][name] = "source.read"
    assert name in job.run(status=2)
    assert job.files() == []


def test_quotes_backslashes_and_accents_stay_text(job, weft):
    name, path = 'dé"tec\\teur', 'ré "sul\\tat".h5'
    job.out.update(file=path, products={name: "hits.hits"})
    job.config["outputs"] = {name: job.out}
    job.run()
    with h5py.File(job.folder / path) as file:
        assert file["events"].attrs["datatype"] == f"table{{run,lumi,event,{name}}}"
        assert list(file["events"][name]) == ["samples", "value"]
        assert file["provenance/output"][()].decode() == name
    shown = json.loads(weft("inspect", path, "--json").stdout)
    assert (shown["file"], shown["tables"][0]["name"]) == (path, name)
    assert list(json.loads(weft("inspect", path, "--json", "--event", 3).stdout)["tables"]) == [
        name
    ]
