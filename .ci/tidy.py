"""Runs clang-tidy on every C file that a build compiles, generated kernel sources included."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def is_clean(build: Path, source: str) -> bool:
    command = ["clang-tidy", "--quiet", f"--config-file={ROOT}/.clang-tidy", f"-p={build}", source]
    # The build may have been configured for gcc, some of whose options clang does not know.
    command += ["--extra-arg=-Wno-unknown-warning-option", "--extra-arg=-Wno-error"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def main(build: Path) -> int:
    commands = json.loads((build / "compile_commands.json").read_text())
    sources = sorted({entry["file"] for entry in commands if entry["file"].endswith(".c")})
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        clean = sum(pool.map(lambda source: is_clean(build, source), sources))
    print(f"clang-tidy: {clean} of {len(sources)} files are clean")
    return 0 if sources and clean == len(sources) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
