"""Goes through each page's fenced blocks as a reader would. CONTRIBUTING.md has the rules."""

import os
import re
import shutil
import site
import sys
import tomllib
from pathlib import Path

import pytest
import yaml
from installed import C_FLAGS, install, run
from manual import ROOT, Block, blocks, read, written_by_hand
from mpi import PERMISSIONS

PAGES = written_by_hand("*.md", "docs/**/*.md")
NOTES = {"docs/performance.md": "not run: the benchmarks take minutes"}
SAVED = re.compile(r"(?:#|/\*) ([\w-]+\.\w+)(?: \*/)?\n")
ENVIRONMENT = {
    "CUDA_VISIBLE_DEVICES": "",  # other tests cover the GPU
    "MPLBACKEND": "agg",
    **PERMISSIONS,
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONUSERBASE": site.getuserbase(),
}


def unindented(text):
    return "".join(f"\n{line.strip()}" for line in text.splitlines()) + "\n"


EXAMPLES = [unindented(path.read_text("utf-8", "replace")) for path in ROOT.glob("examples/*/*.*")]


def check_left_to(test, page):
    assert page in read(test) and "code_run_by" in read(test), f"{test} does not read {page}"


def check_without_running(code):
    """What the commands name must exist: scripts, options, extras and system packages."""
    run("bash", "-n", input=code)
    for script in re.findall(r"(?<![\w/])(?:scripts|bench|\.ci)/[\w./-]+", code):
        assert os.access(ROOT / script, os.X_OK), script
    for option in re.findall(r"-D(WEFT_\w+)", code):
        assert f"({option} " in read("CMakeLists.txt"), option
    extras = tomllib.loads(read("pyproject.toml"))["project"]["optional-dependencies"]
    for names in re.findall(r"pip install .*\[(.*)\]", code):
        assert set(names.split(",")) <= set(extras), names
    needed = re.search(r"build_packages=\((.*?)\)", read("scripts/setup.sh"), re.DOTALL)[1]
    for names in re.findall(r"apt install (.*)", code.replace("\\\n", "")):
        assert set(names.split()) == set(needed.split()) - {"ninja-build"}


def run_over_the_job(code):
    """Runs job.yaml with these entries added, in a copy of the folder."""
    job = yaml.safe_load(Path("job.yaml").read_text())
    for section, entries in yaml.safe_load(code).items():
        job[section] = entries if section == "source" else job.get(section, {}) | entries
    if "source" in yaml.safe_load(code):  # the job's modules are for another source
        job = {"source": job["source"]}
    shutil.copytree(".", "../copy", symlinks=True, copy_function=os.link)
    Path("../copy/changed.yaml").write_text(yaml.safe_dump(job, sort_keys=False))
    run("weft", "run", "changed.yaml", "--force", cwd="../copy")
    shutil.rmtree("../copy")


def follow(page, page_blocks):
    variables = {"__name__": "example"}
    for index, block in enumerate(page_blocks):
        print(block.place)  # shown after a failure
        code, note = block.code, block.note or NOTES.get(page, "")
        if block.language == "text":
            continue
        if note.startswith("run by "):
            check_left_to(note.removeprefix("run by "), page)
        elif note.startswith("not run: ") and block.language == "sh":
            check_without_running(code)
        elif saved := SAVED.match(code):
            uses = rf"{saved[1]}|from {Path(saved[1]).stem} import"
            assert any(re.search(uses, later.code) for later in page_blocks[index + 1 :])
            Path(saved[1]).write_text(code)
        elif block.language != "sh" and any(unindented(code) in text for text in EXAMPLES):
            continue
        elif block.language == "sh":
            run("bash", "-euxo", "pipefail", "-c", code, timeout=200)
        elif block.language == "python":
            exec(compile(code, block.place, "exec"), variables)
        elif block.language == "yaml":
            run_over_the_job(code)
        elif block.language == "c":
            include = f"-I{Path.home()}/weft-install/include"
            run("cc", "-std=c11", "-fsyntax-only", *C_FLAGS, include, "-xc", "-", input=code)
        else:
            raise AssertionError(f"nothing accounts for the block at {block.place}")


@pytest.fixture(scope="module")
def home(build, tmp_path_factory):
    """Has an installed Weft, and the command as the Python package installs it."""
    folder = tmp_path_factory.mktemp("home")
    install(build, folder).rename(folder / "weft-install")
    (folder / "weft").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m weft "$@"\n')
    (folder / "weft").chmod(0o755)
    return folder


@pytest.fixture
def checkout(build, home, tmp_path, monkeypatch):
    folder = tmp_path / "checkout"
    folder.mkdir()
    (folder / "build").symlink_to(build)
    (folder / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(folder)
    monkeypatch.syspath_prepend(build / "python")
    monkeypatch.syspath_prepend(folder)
    own = {"HOME": str(home), "PYTHONPATH": str(build / "python")}
    for name, value in (ENVIRONMENT | own).items():
        monkeypatch.setenv(name, value)
    for programs in (Path(sys.executable).parent, build / "bin"):
        monkeypatch.setenv("PATH", str(programs), prepend=":")
    yield
    shutil.rmtree(folder)


@pytest.mark.parametrize("page", [page for page in PAGES if any(blocks(page))])
def test_the_page_works(page, checkout, home, monkeypatch):
    if "type: root" in read(page):
        monkeypatch.setenv("PATH", str(home), prepend=":")
    follow(page, list(blocks(page)))


@pytest.mark.parametrize(
    ("language", "code", "note"),
    [
        ("", "weft devices\n", ""),
        ("cmake", "weft_add_plugin(not_an_example)\n", ""),
        ("c", "int f(void) { return weft_missing(); }\n", ""),
        ("sh", "weft missing\ntrue\n", ""),
        ("yaml", "# unused.yaml\nsource: {type: empty}\n", ""),
        ("sh", "scripts/missing\n", "not run: it is slow"),
        ("sh", "true\n", "run by tests/conftest.py"),
    ],
)
def test_a_bad_block_fails(checkout, language, code, note):
    with pytest.raises(AssertionError):
        follow("README.md", [Block("here", language, code, note)])
