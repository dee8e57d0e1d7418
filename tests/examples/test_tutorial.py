"""The commands of the tutorial on plugins work as they are written."""

import os
import site
import sys
from pathlib import Path

from hot_pixel_checks import check_output, check_sums
from manual import code_run_by
from outside import ROOT, by_event, run


def test_the_commands_work(build, backend, tmp_path):
    steps = code_run_by(__file__, "docs/start/first-plugin.md")
    steps = [step for step in steps if backend == "cuda" or "--backend cuda" not in step]
    checkout, home = tmp_path / "checkout", tmp_path / "home"
    checkout.mkdir()
    home.mkdir()
    (checkout / "build").symlink_to(build)
    (checkout / "examples").symlink_to(ROOT / "examples")
    environment = {
        **os.environ,
        "HOME": str(home),
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "PYTHONUSERBASE": site.getuserbase(),
    }
    run("bash", "-euxc", "".join(steps), cwd=checkout, env=environment)

    folder = home / "hot_pixels"
    run(build / "bin/weft", "run", "data/job.yaml", "--backend", "cpu", cwd=folder)
    adcs = by_event(folder / "data/pixels.h5", "digis/adc")
    check_output(folder / "hot.h5", adcs)
    if backend == "cuda":
        check_sums(folder / "sums.h5", adcs)
