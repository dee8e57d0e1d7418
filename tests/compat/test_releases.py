"""What was written against each release, or by it, works today. See README.md."""

import json
import os
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
from installed import C_FLAGS, install, run

HERE = Path(__file__).parent


def frozen(pattern):
    """Runs the test for each such file of each release."""
    paths = [path.relative_to(HERE) for path in sorted(HERE.glob(f"*/{pattern}"))]
    assert paths
    return pytest.mark.parametrize("path", paths, ids=str)


@pytest.fixture(scope="module")
def built(build, tmp_path_factory):
    """A folder with Weft installed, and each release's sources built against it."""
    top = tmp_path_factory.mktemp("releases")
    prefix = install(build, top)
    flags = " ".join([*C_FLAGS, "-Wno-missing-field-initializers"])
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(prefix / "bin"), prepend=os.pathsep)
        for script in HERE.glob("*/inputs.sh"):
            folder = shutil.copytree(script.parent, top / script.parent.name)
            options = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_C_FLAGS={flags}"]
            run("cmake", "-B", "build", *options, cwd=folder)
            run("cmake", "--build", "build", "--parallel", 2, cwd=folder)
            run("./inputs.sh", cwd=folder)
        yield top


@pytest.fixture
def old(built, path, tmp_path, monkeypatch):
    """The frozen file, as seen from a fresh copy of its release's folder."""
    release = path.parts[0]
    for entry in (built / release).iterdir():
        (tmp_path / entry.name).symlink_to(entry)
    monkeypatch.chdir(tmp_path)
    return path.relative_to(release)


def job_of(file):
    return file.name.split(".")[0]


def results(file):
    """Read with h5py, so that a fault in Weft's reader cannot hide one in its writer."""
    found = {}

    def note(name, item):
        if isinstance(item, h5py.Dataset) and name != "failed/cause":
            found[name] = (item[()], item.attrs.get("units"))

    with h5py.File(file) as opened:
        opened.visititems(note)
    return {name: found[name] for name in found if name.startswith(("events/", "job/", "failed/"))}


def assert_same(new, old):
    new, old = results(new), results(old)
    assert len(old["events/event"][0]) > 0
    for name, (values, unit) in old.items():
        np.testing.assert_array_equal(new[name][0], values, err_msg=name, strict=True)
        assert new[name][1] == unit


@frozen("use.sh")
def test_programs_and_scripts_print_the_same(old):
    assert run(f"./{old}").stdout == Path("expected.txt").read_text()


@frozen("*.yaml")
@pytest.mark.parametrize("name", ["cpu", "sim"])
def test_jobs_give_the_same_tables(old, name):
    run("weft", "run", old, "--backend", name)
    assert_same(f"{old.stem}.h5", f"files/{old.stem}.h5")
    run("weft", "compare", f"{old.stem}.h5", f"files/{old.stem}.h5")


@frozen("*.yaml")
def test_a_recorded_configuration_runs(old):
    file = f"files/{old.stem}.h5"
    Path("recorded.yaml").write_text(run("weft", "inspect", file, "--config").stdout)
    run("weft", "run", "recorded.yaml")
    assert_same(f"{old.stem}.h5", file)


@frozen("*.yaml")
def test_resuming_leaves_a_finished_file(old):
    file = Path(f"{old.stem}.h5")
    shutil.copy("files" / file, file)
    run("weft", "run", old, "--resume")
    assert file.read_bytes() == ("files" / file).read_bytes()


@frozen("files/*.0-of-*.h5")
@pytest.mark.parametrize("first", ["old", "new"])
def test_shards_merge(old, first):
    job = job_of(old)
    shards = sorted(Path("files").glob(f"{job}.*-of-*.h5"))
    if first == "new":
        run("weft", "run", f"{job}.yaml", "--shard", f"0/{len(shards)}")
        shards[0] = old.name
    run("weft", "merge", "merged.h5", *shards)
    assert ("different versions" in run("weft", "inspect", "merged.h5").stdout) == (first == "new")
    assert_same("merged.h5", f"files/{job}.h5")


@frozen("files/*/*.part")
def test_an_unfinished_file_is_recovered(old):
    assert "Written by Weft" in run("weft", "inspect", old).stdout
    run("weft", "recover", old, "saved.h5")
    saved, whole = results("saved.h5"), results(f"files/{job_of(old)}.h5")
    with h5py.File(old, "r", swmr=True) as part:
        assert 0 < len(saved["events/event"][0]) == part["committed"][()]
    for name in whole:
        if name.startswith("events/"):
            values = saved[name][0]
            np.testing.assert_array_equal(values, whole[name][0][: len(values)], err_msg=name)


@frozen("files/*/*.part")
def test_an_unfinished_file_is_resumed(old):
    job = job_of(old)
    shutil.copy(old, old.name)
    run("weft", "run", f"{job}.yaml", "--resume", "--report", "report.json")
    assert_same(f"{job}.h5", f"files/{job}.h5")
    assert "different versions" in run("weft", "inspect", f"{job}.h5").stdout
    with h5py.File(f"{job}.h5") as whole, h5py.File(old, "r", swmr=True) as part:
        written_now = json.loads(Path("report.json").read_text())["events_written"]
        assert written_now == whole["committed"][()] - part["committed"][()]
