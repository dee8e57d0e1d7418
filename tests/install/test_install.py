"""What `cmake --install` gives is whole, and works after it has been moved."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
SANITIZE = [f"-fsanitize={kinds}" for kinds in [os.environ["WEFT_TEST_SANITIZE"]] if kinds]
PROGRAM = """
#include <weft/weft.h>
int main(void) {
  weft_config *config;
  weft_status status = weft_config_load("missing.yaml", &config);
  return status == WEFT_OK || weft_message()[0] == 0;
}
"""


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def prefix(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", build, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def headers_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def test_all_public_headers_are_installed_and_no_others(prefix):
    folders = set(ROOT.glob("*/include")) - {ROOT / "testmodules/include"}
    in_tree = {header for folder in folders for header in headers_in(folder)}
    public = {header for header in in_tree if "internal" not in header.parts}
    assert headers_in(prefix / "include") == public != in_tree


@pytest.mark.parametrize("compiler", [["cc", "-xc", "-std=c11"], ["c++", "-xc++", "-std=c++11"]])
def test_each_header_compiles_alone(prefix, tmp_path, compiler):
    headers = {path.name for path in prefix.glob("include/weft/*.h")} - {"cuda.h"}  # needs CUDA's
    assert "weft.h" in headers
    for name in headers:
        (tmp_path / f"{name}.c").write_text(f"#include <weft/{name}>\n" * 2 + "int not_empty;\n")
    run(*compiler, *STRICT, "-fsyntax-only", f"-I{prefix}/include", *tmp_path.glob("*.c"))


def test_the_program_finds_its_own_versioned_libraries(prefix):
    found = [line.split() for line in run("ldd", prefix / "bin/weft").splitlines()]
    ours = {words[0]: Path(words[2]).resolve() for words in found if "libweft" in words[0]}
    assert set(ours) == {"libweft.so.0", "libweft_device.so.0"}
    assert all(path.is_relative_to(prefix) for path in ours.values())
    assert "raw_file" in run(prefix / "bin/weft", "describe")


def test_the_libraries_export_only_their_own_names(prefix):
    for name in ("libweft.so", "libweft_device.so"):
        library = next(prefix.rglob(name))
        symbols = run("nm", "--dynamic", "--defined-only", "--just-symbols", library).split()
        assert symbols
        assert [s for s in symbols if not s.startswith(("weft_", "__odr_asan"))] == []


@pytest.mark.parametrize("compiler", ["cc", "c++"])
def test_pkg_config(prefix, tmp_path, compiler):
    folder = next(prefix.rglob("pkgconfig"))
    flags = run("pkg-config", "--cflags", "--libs", folder / "weft.pc", env=search_path(folder))
    (tmp_path / "main.c").write_text(PROGRAM)
    rpath = f"-Wl,-rpath,{folder.parent}"
    run(compiler, *STRICT, *SANITIZE, "main.c", *flags.split(), rpath, cwd=tmp_path)
    run(tmp_path / "a.out", cwd=tmp_path)


def search_path(folder):
    return {**os.environ, "PKG_CONFIG_PATH": str(folder)}


def test_the_cmake_package(prefix, tmp_path):
    (tmp_path / "main.c").write_text(PROGRAM)
    (tmp_path / "CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.22)
        project(User C)
        find_package(Weft 0.1 REQUIRED)
        add_executable(user main.c)
        target_link_libraries(user PRIVATE Weft::weft Weft::device)
    """)
    flags = f"-DCMAKE_C_FLAGS={' '.join(SANITIZE)}"
    run("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", flags, cwd=tmp_path)
    run("cmake", "--build", "build", cwd=tmp_path)
    run(tmp_path / "build/user", cwd=tmp_path)


def test_a_plugin_gets_the_nvcc_that_built_weft_or_none(build, prefix, tmp_path):
    folders = [each for each in os.get_exec_path() if not Path(each, "nvcc").exists()]
    env = {**os.environ, "PATH": os.pathsep.join([*folders, os.defpath])}
    env.pop("CUDACXX", None)
    configure = [shutil.which("cmake"), "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}"]
    run(*configure, "-S", ROOT / "examples/pairs", env=env)
    assert cuda_compiler_of(tmp_path) == cuda_compiler_of(build)


def cuda_compiler_of(build):
    return re.findall("CMAKE_CUDA_COMPILER:.*=(/.*)", (build / "CMakeCache.txt").read_text())
