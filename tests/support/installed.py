"""For tests that build against an installed Weft, as its users do."""

import os
import subprocess

SANITIZE = [f"-fsanitize={kinds}" for kinds in [os.environ["WEFT_TEST_SANITIZE"]] if kinds]
C_FLAGS = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", *SANITIZE]


def run(*command, status=0, **options):
    command = list(map(str, command))
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == status, result.stdout + result.stderr
    return result


def install(build, folder):
    run("cmake", "--install", build, "--prefix", folder / "weft")
    return folder / "weft"
