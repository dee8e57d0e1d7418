"""Every public C and Python name is documented, and the committed pages say what the sources do.

names-RELEASE.txt lists the C names that a release had. Never change one. For a new release, write
the keys of `headers.versions()` to another.
"""

import re
import shutil
import subprocess
from pathlib import Path

import c_pages
import headers
import pytest
import python_page

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PAGES = ROOT / "docs/reference"
STALE = "run scripts/reference"


@pytest.fixture(scope="module")
def c():
    return headers.read_headers(ROOT)


def changed(path, old, new):
    """All headers, with one edit."""
    sources = {name: file.read_text() for name, file in headers.header_files(ROOT).items()}
    assert sources[path].count(old) == 1
    sources[path] = sources[path].replace(old, new)
    return [headers.parse(*each) for each in sources.items()]


def committed_c_pages():
    return {f"c/{file.name}": file.read_text() for file in PAGES.glob("c/*.md")}


def wrong_versions(c):
    """A name is since the first release that had it, or else since the coming one."""
    version = (ROOT / "utilities/include/weft/version.h").read_text()
    coming = ".".join(re.findall(r"#define WEFT_VERSION_M..OR (\d+)", version))
    lists = {file.stem.removeprefix("names-"): file for file in HERE.glob("names-*.txt")}
    first = {}
    for release in sorted(lists, key=lambda text: [*map(int, text.split("."))], reverse=True):
        first |= dict.fromkeys(lists[release].read_text().split(), release)
    said = headers.versions(c)
    return {name for name in said | first if said.get(name) != first.get(name, coming)}


@pytest.fixture(scope="module")
def exported(build):
    """The libraries' symbols that the installed headers declare, as the compiler reads those."""
    folders = [folder for folder in ROOT.glob("*/include") if folder.parent.name != "testmodules"]
    files = [file for folder in folders for file in folder.glob("weft/*.h")]
    source = "".join(f'#include "{file}"\n' for file in files if file.name != "cuda.h")
    command = ["cc", "-E", "-P", *(f"-I{folder}" for folder in folders), "-"]
    text = subprocess.check_output(command, input=source, text=True)
    text += (ROOT / "backends/include/weft/cuda.h").read_text()  # which needs CUDA's to compile
    libraries = [build / f"lib/lib{name}.so" for name in ("weft", "weft_device")]
    symbols = subprocess.check_output(["nm", "-D", "--defined-only", *libraries], text=True)
    found = set(re.findall(r"^\w+ \w (\w+)", symbols, re.MULTILINE)) & set(re.findall(r"\w+", text))
    return {name for name in found if not name.endswith("_")}


def without_heading(names, pages):
    return names - set(re.findall(r"^#+ (\w+)$", "\n".join(pages.values()), re.MULTILINE))


def test_every_c_name_is_documented(c):
    assert [*headers.problems(c), *c_pages.problems(c)] == []


def test_every_python_name_is_documented():
    assert python_page.problems(python_page.read_package(ROOT / "python/weft")) == []


def test_the_c_pages_are_current(c):
    assert committed_c_pages() == c_pages.pages(c), STALE


def test_the_python_page_is_current():
    written = python_page.write(python_page.read_package(ROOT / "python/weft"))
    assert (PAGES / "python.md").read_text() == written, STALE


def test_since_is_true(c):
    assert wrong_versions(c) == set()


def test_every_exported_call_has_a_heading(exported):
    assert {"weft_job_run", "weft_alloc", "weft_sinf"} <= exported
    assert without_heading(exported, committed_c_pages()) == set()


# Each check can fail.

LAST_CALL = "const char *key, const char *text);\n"


@pytest.mark.parametrize(
    ("added", "problem"),
    [
        ("WEFT_API void weft_new(void);", "weft_new has no comment"),
        ("static inline int weft_new(void) {\n  return 1;\n}", "weft_new has no comment"),
        ("#define WEFT_NEW(x) x", "WEFT_NEW has no comment"),
        ("#define unprefixed 1", "unprefixed has no comment"),
        ("enum { WEFT_NEW = 1 };", "WEFT_NEW has no comment"),
        ("/* Both. */\nenum { WEFT_A, WEFT_B_ };\nenum { WEFT_C };", "WEFT_C has no comment"),
        ("typedef struct weft_new weft_new;", "weft_new has no comment"),
        ("typedef void (*weft_new)(void);", "weft_new has no comment"),
        ("WEFT_API const int weft_new;", "weft_new has no comment"),
        ("/* New. */\nstruct weft_new {\n  int a;\n};", "weft_new.a has no comment"),
        (
            "/* New. */\ntypedef struct weft_new {\n  int a; /* one */\n  int b;\n} weft_new;",
            "weft_new.b has no comment",
        ),
        (
            "/* New. */\ntypedef enum weft_new {\n  WEFT_A, /* one */\n  WEFT_B\n} weft_new;",
            "weft_new.WEFT_B has no comment",
        ),
        (
            "/* Has `a`. */\n#define T_COLUMNS(X) X(bool, a) X(bool, b)\nWEFT_TABLE(t, T_COLUMNS);",
            "the comment of t lacks `b`",
        ),
        ("/* New. */\nWEFT_API char *weft_new(void);", "weft_new lacks `Pointers:`"),
        ("/* New. */\nWEFT_API void weft_new(char **text);", "weft_new lacks `Pointers:`"),
    ],
)
def test_an_undocumented_c_name_is_found(added, problem):
    c = changed("config.h", LAST_CALL, f"{LAST_CALL}{added}\n")
    assert list(headers.problems(c)) == [f"config.h: {problem}"]


@pytest.mark.parametrize("fact", headers.FACTS)
def test_a_missing_fact_is_found(fact):
    others = " ".join(f"{each}: said." for each in headers.FACTS if each != fact)
    source = f"/* A header. */\n\n/* New. {others} */\nWEFT_API void weft_new(void);\n"
    problems = headers.problems([headers.parse("new.h", source)])
    assert list(problems) == [f"new.h: weft_new lacks `{fact}:`"]


def test_a_comment_that_mentions_no_public_name_is_found():
    c = changed("config.h", "weft_job_create()", "weft_job_make()")
    assert c_pages.problems(c) == ["a comment mentions weft_job_make, which is not public"]


def test_a_changed_comment_makes_its_page_stale():
    pages = c_pages.pages(changed("config.h", "Accepts null.", "Refuses null."))
    assert {name for name, _ in pages.items() - committed_c_pages().items()} == {"c/config.md"}


@pytest.mark.parametrize(
    ("old", "new", "wrong"),
    [
        ("Accepts null.", "Since: 0.2.", "weft_config_destroy"),
        (LAST_CALL, f"{LAST_CALL}/* New. */\nWEFT_API void weft_new(void);\n", "weft_new"),
        ("WEFT_API void weft_config_destroy(weft_config *config);", "", "weft_config_destroy"),
    ],
    ids=["too late", "too early", "removed"],
)
def test_a_wrong_version_is_found(old, new, wrong):
    assert wrong_versions(changed("config.h", old, new)) == {wrong}


def test_a_call_that_a_macro_makes_is_missed_if_no_comment_lists_it(exported):
    pages = c_pages.pages(changed("math.h", "float weft_erff(float x);", ""))
    assert without_heading(exported, pages) == {"weft_erff"}


@pytest.mark.parametrize(
    ("file", "added", "name"),
    [
        ("_job.py", "    def new(self): ...\n", "Job.new"),
        ("_job.py", "    new: int\n", "Job.new"),
        ("_job.py", "    def _set(self):\n        self.new = 1\n", "Job.new"),
        ("__init__.py", "def prefix(): ...\n", "prefix"),
    ],
)
def test_an_undocumented_python_name_is_found(tmp_path, file, added, name):
    package = shutil.copytree(ROOT / "python/weft", tmp_path / "weft")
    (package / file).write_text((package / file).read_text() + added)
    problems = python_page.problems(python_page.read_package(package))
    assert problems == [f"Python: {name} has no docstring"]
