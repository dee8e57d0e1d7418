"""What a user's project gets from the installed Weft's CMake commands."""

import json
import subprocess

import installed
import pytest
from installed import C_FLAGS, run

PROJECT = """
cmake_minimum_required(VERSION 3.22)
project(user C)
find_package(Weft REQUIRED)
set(WEFT_HAS_CUDA OFF) # which only takes time here
add_executable(user main.c)
target_link_libraries(user PRIVATE Weft::device)
weft_add_kernels(user {header})
"""
KERNELS = """
#include <math.h>
#include <weft/kernel.h>
WEFT_KERNEL(apply, (const float *, x), (float *, out), (uint32_t, n)) {{
  WEFT_FOR_ELEMENTS(i, n) out[i] = {call};
}}
"""
# Prints how many results differ from Weft's sinh, and how many from glibc's.
MAIN = """
#include <stdio.h>
#include "kernels.h"
int main(void) {
  static float x[1000], out[1000];
  for (int i = 0; i < 1000; i++) x[i] = (float)i / 128;
  weft_backend *backend;
  weft_stream *stream;
  if (weft_backend_open("cpu", NULL, &backend) ||
      weft_stream_create(weft_backend_device(backend, 0), &stream) ||
      WEFT_LAUNCH(stream, apply, 1, x, out, 1000))
    return 1;
  float (*volatile of_glibc)(float) = sinhf;
  int not_ours = 0, not_theirs = 0;
  for (int i = 0; i < 1000; i++) {
    not_ours += out[i] != weft_sinhf(x[i]);
    not_theirs += out[i] != of_glibc(x[i]);
  }
  weft_backend_close(backend);
  printf("%d %d", not_ours, not_theirs);
}
"""


@pytest.fixture(scope="module")
def configure(build, tmp_path_factory):
    """All tests share one build folder, since CMake's first run is slow."""
    folder = tmp_path_factory.mktemp("user")
    prefix = installed.install(build, folder)

    def configure(call="sinh(x[i])", flags="", build_type="", header="kernels.h", status=0):
        (folder / "CMakeLists.txt").write_text(PROJECT.format(header=header))
        (folder / header).write_text(KERNELS.format(call=call))
        (folder / "main.c").write_text(MAIN)
        options = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_BUILD_TYPE={build_type}"]
        options += [f"-DCMAKE_C_FLAGS={' '.join(C_FLAGS)} {flags}"]
        options += ["-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
        result = run("cmake", "-S", folder, "-B", folder / "build", *options, status=status)
        return result.stderr if status else folder / "build"

    return configure


def compile_output(folder):
    result = run("cmake", "--build", folder, "--clean-first")
    return result.stdout + result.stderr


def differences(folder):
    assert "warning" not in compile_output(folder)
    return [int(word) for word in run(folder / "user").stdout.split()]


@pytest.mark.parametrize(
    ("options", "levels"),
    [({}, ["-O3"]), ({"build_type": "Debug"}, []), ({"flags": "-O1"}, ["-O1"])],
)
def test_kernels_are_optimised_unless_the_project_chooses(configure, options, levels):
    commands = json.loads((configure(**options) / "compile_commands.json").read_text())
    kernels = [entry["command"] for entry in commands if ".kernels/" in entry["file"]]
    found = [[word for word in command.split() if word.startswith("-O")] for command in kernels]
    assert found == [levels, levels]


@pytest.mark.parametrize("flags", ["-O0", "-O2 -ffast-math", "-O3 -march=native"])
def test_no_option_changes_the_functions(configure, flags):
    not_ours, not_theirs = differences(configure(flags=flags))
    assert not_ours == 0 < not_theirs


def test_the_switch_gives_the_platforms_functions(configure):
    not_ours, not_theirs = differences(configure(flags="-DWEFT_PLATFORM_MATH"))
    assert not_theirs == 0 < not_ours


def test_functions_that_are_not_covered_are_named_and_still_compile(configure):
    call = "tgamma(x[i]) + erfcf(x[i]) + j0(x[i]) + sqrt(x[i])"
    warnings = [line for line in compile_output(configure(call)).splitlines() if "warning:" in line]
    assert len(warnings) == 3
    for name, warning in zip(["tgammaf", "erfcf", "j0"], warnings, strict=True):
        assert name in warning and "other bits" in warning
    assert "warning" not in compile_output(configure(call, flags="-DWEFT_PLATFORM_MATH"))


def test_string_functions_are_named_and_still_compile(configure):
    text = "(char *)&out[i]"
    call = f'strncmp({text}, "mu", 4) + !memcmp({text}, "mu", 2) + *strncpy({text}, "mu", 4)'
    output = compile_output(configure(call, flags="-Werror -U_FORTIFY_SOURCE"))
    warnings = [line for line in output.splitlines() if "a GPU lacks this" in line]
    for name in ["strncmp", "memcmp", "strncpy"]:
        assert any(name in warning for warning in warnings)


def test_a_pointer_is_not_taken_for_a_text(configure):
    folder = configure('weft_text_equal(*(const char *const *)x, "mu")')
    command = ["cmake", "--build", folder, "--clean-first"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode != 0 and "_Generic" in result.stdout + result.stderr


@pytest.mark.skipif("-fsanitize" in " ".join(C_FLAGS), reason="sanitizers stop vectorising")
def test_maths_is_vectorised_at_o2(configure):
    folder = configure(build_type="RelWithDebInfo", flags="-fopt-info-vec-optimized")
    assert any(
        "kernels.h" in line and "loop vectorized" in line
        for line in compile_output(folder).splitlines()
    )


def test_a_cxx_header_needs_that_language(configure):
    assert "project(... C CXX)" in " ".join(configure(header="kernels.hpp", status=1).split())
