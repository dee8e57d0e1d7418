"""The commands of docs/tutorial.md work as they are written, and its listings are the example's."""

import os
import re
import site
import sys
from pathlib import Path

from hot_pixel_checks import check_output, check_sums
from outside import ROOT, by_event, run

PAGE = (ROOT / "docs/tutorial.md").read_text()


def blocks(*languages):
    return re.findall(rf"^```(?:{'|'.join(languages)})\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)


def test_the_listings_are_the_examples_own():
    sources = [path.read_text() for path in (ROOT / "examples/hot_pixels").glob("*.*")]
    listings = blocks("c", "cuda", "cmake", "yaml")
    assert listings
    for listing in listings:
        assert any(listing in source for source in sources), listing


def test_the_commands_work(build, backend, tmp_path):
    build_weft, *steps = blocks("sh")
    assert build_weft.startswith("cmake -B build")  # that has been done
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
