"""What may be a mistake in a job, but may be meant: the job runs, and its file says so."""

import ctypes
import json
import os
import shutil
import struct

import pytest

EVENT = struct.pack("<7I", 1, 1200, 16, 0, 0, 0, 0)
JOB = {
    "options": {"backend": "cpu"},
    "source": {"type": "raw_file", "files": "d/*/a.bin"},
    "outputs": {"out": {"type": "hdf5", "file": "o.h5", "products": {"raw": "source"}}},
}


@pytest.fixture
def warnings(weft, tmp_path):
    """Runs a job with these overrides, and gives the warnings, which its file must have too."""
    for folder in ("d/1", "d/2", "d/empty"):
        (tmp_path / folder).mkdir(parents=True)
    for file in ("d/1/a.bin", "d/2/a.bin", "d/notes"):
        (tmp_path / file).write_bytes(EVENT)
    (tmp_path / "job.yaml").write_text(json.dumps(JOB))

    def run(*overrides, **options):
        flags = [word for override in overrides for word in ("--set", override)]
        said = weft("run", "job.yaml", "--force", *flags, **options).stderr.splitlines()
        found = [line.split("job: ", 1)[1] for line in said if "warning" in line]
        recorded = weft("inspect", "o.h5").stdout
        assert all(warning in recorded for warning in found)
        return "\n".join(found)

    return run


def without_privileges():
    """Root reads any folder, unless it has no capabilities."""
    drop_from_bounding_set, override, read_search = 24, 1, 2
    for capability in (override, read_search):
        ctypes.CDLL(None).prctl(drop_from_bounding_set, capability, 0, 0, 0)


@pytest.mark.parametrize("pattern", ["d/*/*.bin", "d/*/a.bin", "*/[12]/a.???"])
def test_a_folder_that_a_pattern_cannot_read(warnings, weft, tmp_path, pattern):
    files = f"source.files='{pattern}'"
    assert warnings(files) == ""
    (tmp_path / "d/2").chmod(0)
    said = warnings(files, preexec_fn=without_privileges)
    assert "cannot read 'd/2" in said
    assert "Permission denied" in said
    only = ["check", "job.yaml", "--set", "source.files=d/2/*"]
    assert "Permission denied" in weft(*only, status=2, preexec_fn=without_privileges).stderr
    (tmp_path / "d/2").chmod(0o700)


def test_a_link_to_a_folder_that_is_gone(warnings, tmp_path):
    shutil.rmtree(tmp_path / "d/2")
    (tmp_path / "d/2").symlink_to("unmounted")
    assert "cannot read 'd/2'" in warnings()


@pytest.mark.parametrize("again", ["d/1/a.bin", "./d/2/../1/a.bin", "soft", "hard"])
def test_one_file_named_twice(warnings, tmp_path, again):
    (tmp_path / "soft").symlink_to("d/1/a.bin")
    os.link(tmp_path / "d/1/a.bin", tmp_path / "hard")
    assert f"'{again}' is the same file as 'd/1/a.bin'" in warnings(
        f"source.files=[d/*/*, {again}]"
    )


def test_an_override_that_removes_nothing(warnings):
    added = "modules.p={type: prescale, every: 2}"
    assert warnings(added, "modules.p=null", "options.batch=null") == ""
    assert "modules.q: null removes nothing" in warnings(added, "modules.q=null")
    assert "products.war: null removes nothing" in warnings("outputs.out.products.war=null")


def test_a_list_with_nothing_after_its_colon(warnings):
    assert warnings("outputs.out.require=[]", "outputs.out.products=[]") == ""
    assert "outputs.out.products: nothing is given" in warnings("outputs.out.products=")
