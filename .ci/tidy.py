"""Runs clang-tidy on the C files that a build compiles, generated kernel sources included.

tidy.py BUILD [FOLDER] takes only those in FOLDER.
"""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def is_clean(build: Path, source: Path) -> bool:
    command = ["clang-tidy", "--quiet", f"--config-file={ROOT}/.clang-tidy", f"-p={build}"]
    # The build may have been configured for gcc, some of whose options clang does not know.
    command += ["--extra-arg=-Wno-unknown-warning-option", "--extra-arg=-Wno-error", str(source)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def main(build: Path, folder: Path = Path("/")) -> int:
    commands = json.loads((build / "compile_commands.json").read_text())
    files = {Path(entry["file"]) for entry in commands}
    sources = sorted(f for f in files if f.suffix == ".c" and f.is_relative_to(folder.resolve()))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        clean = sum(pool.map(lambda source: is_clean(build, source), sources))
    print(f"clang-tidy: {clean} of {len(sources)} files are clean")
    return 0 if sources and clean == len(sources) else 1


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
