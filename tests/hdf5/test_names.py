"""The files that go with an output never replace another file of the job."""

import fcntl

import pytest
from jobs import assert_holds, upto

ENDINGS = ["", ".part", ".part.new", ".part.acc", ".acc.new", ".lock"]


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("linked", [False, True])
def test_none_may_be_an_input(job, ending, linked):
    (path,) = job.read_raw_files([10])
    name = job.folder / f"out.h5{ending}"
    if linked:
        name.symlink_to(path.name)
    else:
        job.source["files"] = [path.rename(name).name]
    before = job.outputs()
    assert "is also an input of 'source'" in job.run("--force", status=2)
    assert job.outputs() == before


@pytest.mark.parametrize("ending", ENDINGS[1:])
def test_none_may_be_another_output(job, ending):
    job.add_even_output()["file"] = f"out.h5{ending}"
    said = job.run("--force", status=2)
    assert ("also written by" if ending == ".part" else "temporary files end in") in said
    assert job.files() == []


@pytest.mark.parametrize("command", ["recover", "merge"])
@pytest.mark.parametrize("ending", [".part.new", ".lock"])
def test_none_may_be_what_a_command_reads(job, weft, command, ending):
    job.run()
    source = (job.folder / "out.h5").rename(job.folder / f"new.h5{ending}").name
    before = job.outputs()
    operands = [source, "new.h5"] if command == "recover" else ["new.h5", source]
    assert "is also an input" in weft(command, *operands, status=2).stderr
    assert job.outputs() == before


def test_a_symbolic_link_is_followed(job):
    (job.folder / "big").mkdir()
    (job.folder / "out.h5").symlink_to("big/there.h5")
    job.run("--max-events", 30)
    assert "big/there.h5 exists" in job.run(status=2)
    job.run("--resume")
    assert (job.folder / "out.h5").is_symlink()
    assert [path.name for path in (job.folder / "big").iterdir()] == ["there.h5"]
    assert_holds(job.folder / "big/there.h5", upto(100))


def test_two_outputs_cannot_share_a_file_through_a_link(job):
    (job.folder / "even.h5").symlink_to("out.h5")
    job.add_even_output()
    assert "also written by" in job.run(status=2)
    assert job.files() == ["even.h5"]


def test_a_loop_of_links_is_refused(job):
    (job.folder / "out.h5").symlink_to("out.h5")
    assert "Too many levels" in job.run(status=2)


@pytest.mark.parametrize("flag", ["--force", "--resume"])
def test_a_job_that_a_later_output_refuses_leaves_the_part_of_the_first(job, flag):
    job.add_histogram()
    job.add_even_output()
    job.source["breaks_at"] = 70
    job.run(status=1)
    with (job.folder / "even.h5.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        before = job.outputs()
        assert "running job" in job.run(flag, status=1)
    assert job.outputs() == before
