"""What `cmake --install` gives is whole, and works after it has been moved."""

import os
import re
import shutil
from pathlib import Path

import installed
import pytest
from installed import C_FLAGS, SANITIZE

ROOT = Path(__file__).parents[2]
PROGRAM = """
#include <weft/weft.h>
int main(void) {
  weft_config *config;
  weft_status status = weft_config_load("missing.yaml", &config);
  return status == WEFT_OK || weft_message()[0] == 0;
}
"""


def run(*command, **options):
    return installed.run(*command, **options).stdout


@pytest.fixture(scope="module")
def prefix(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    return installed.install(build, folder).rename(folder / "moved")


def preprocess(prefix, text):
    return run("cc", "-E", "-P", f"-I{prefix}/include", "-", input=text)


@pytest.fixture(scope="module")
def abi(prefix):
    return int(preprocess(prefix, "#include <weft/module.h>\nWEFT_ABI").split()[-1])


@pytest.fixture(scope="module")
def version(prefix):
    return run(prefix / "bin/weft", "--version").split()[1]


def headers_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def test_all_public_headers_are_installed_and_no_others(prefix):
    folders = set(ROOT.glob("*/include")) - {ROOT / "testmodules/include"}
    in_tree = {header for folder in folders for header in headers_in(folder)}
    public = {header for header in in_tree if "internal" not in header.parts}
    assert headers_in(prefix / "include") == public != in_tree


@pytest.mark.parametrize("compiler", [["cc", "-xc", "-std=c11"], ["c++", "-xc++", "-std=c++11"]])
def test_each_header_compiles_alone(prefix, tmp_path, compiler):
    headers = headers_in(prefix / "include") - {Path("weft/cuda.h")}  # which needs CUDA's
    headers = {name for name in headers if name.parent != Path("weft/math")}  # which are parts
    assert Path("weft/weft.h") in headers
    for index, name in enumerate(headers):
        (tmp_path / f"{index}.c").write_text(f"#include <{name}>\n" * 2 + "int not_empty;\n")
    run(*compiler, *C_FLAGS, "-fsyntax-only", f"-I{prefix}/include", *tmp_path.glob("*.c"))


def test_the_program_finds_its_own_versioned_libraries(prefix, abi):
    found = [line.split() for line in run("ldd", prefix / "bin/weft").splitlines()]
    ours = {words[0]: Path(words[2]).resolve() for words in found if "libweft" in words[0]}
    assert set(ours) == {f"libweft.so.{abi}", f"libweft_device.so.{abi}"}
    assert all(path.is_relative_to(prefix) for path in ours.values())
    assert "raw_file" in run(prefix / "bin/weft", "describe")


def test_the_headers_know_the_version(prefix, version):
    major, minor, patch = map(int, version.split("."))
    text = f"""
        #include <weft/device.h>
        #if WEFT_VERSION_AT_LEAST({major}, {minor}) && WEFT_VERSION_AT_LEAST(0, 1) && \\
            WEFT_VERSION_AT_LEAST({major - 1}, {minor + 1}) && \\
            !WEFT_VERSION_AT_LEAST({major}, {minor + 1}) && !WEFT_VERSION_AT_LEAST({major + 1}, 0)
        WEFT_VERSION_PATCH
        #endif
    """
    assert preprocess(prefix, text).split()[-1] == str(patch)


def test_only_what_the_headers_declare_is_public(prefix, abi, version):
    exported = {f"WEFT_{abi}": set(), f"WEFT_PRIVATE_{version}": set()}
    for name in ("libweft.so", "libweft_device.so"):
        library = next(prefix.rglob(name))
        for symbol in run("nm", "--dynamic", "--defined-only", "--just-symbols", library).split():
            function, _, symbol_version = symbol.partition("@@")
            if function not in exported and not function.startswith("_ZGV"):  # a vector form
                exported[symbol_version].add(function)

    headers = {path.name for path in prefix.glob("include/weft/*.h")} - {"cuda.h"}
    text = preprocess(prefix, "".join(f"#include <weft/{name}>\n" for name in headers))
    declared = set(re.findall(r'visibility\("default"\)\)\)[^(;]*?(\w+)\s*\(', text))
    assert "weft_job_run" in declared
    assert exported[f"WEFT_{abi}"] - {"weft_cuda_stream"} == declared
    assert "weft_pool_create" in exported[f"WEFT_PRIVATE_{version}"]


@pytest.mark.parametrize("compiler", ["cc", "c++"])
def test_pkg_config(prefix, tmp_path, compiler):
    folder = next(prefix.rglob("pkgconfig"))
    flags = run("pkg-config", "--cflags", "--libs", folder / "weft.pc", env=search_path(folder))
    (tmp_path / "main.c").write_text(PROGRAM)
    rpath = f"-Wl,-rpath,{folder.parent}"
    run(compiler, *C_FLAGS, "main.c", *flags.split(), rpath, cwd=tmp_path)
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
    run(*configure, "-S", ROOT / "examples/trigger", env=env)
    assert cuda_compiler_of(tmp_path) == cuda_compiler_of(build)


def cuda_compiler_of(build):
    return re.findall("CMAKE_CUDA_COMPILER:.*=(/.*)", (build / "CMakeCache.txt").read_text())
