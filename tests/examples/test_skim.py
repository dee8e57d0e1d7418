"""The skim keeps just the faulty events and loses nothing."""

import sys

import h5py
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from outside import Project, by_event, read, split

EVENTS = 203
WHERE = "--set=modules.faulty.where="
COLUMNS = [f"digis/{name}" for name in ("module", "row", "col", "adc")]
COLUMNS += [f"errors/{name}" for name in ("fed", "code", "module", "word")]


@pytest.fixture(scope="module")
def project(build, backend, tmp_path_factory):
    project = Project("skim", tmp_path_factory.mktemp("outside"), build / "bin/weft")
    project.weft("generate", "data", "--events", EVENTS, "--occupancy", 0.03)
    project.run(sys.executable, "make_files.py", "data/raw.bin", "files")
    project.weft("run", "data/job.yaml", "--backend", "cpu", "--set=source.files=files/*.bin")
    return project


@pytest.fixture(scope="module")
def events(project):
    """Each event of the input files, as a dictionary of its fragments' words by FED."""
    files = sorted(project.folder.glob("files/*.bin"))
    assert len(files) > 40
    words, at, events = np.concatenate([np.fromfile(path, "<u4") for path in files]), 0, []
    while at < len(words):
        fragments, at = words[at], at + 1
        events.append({})
        for _ in range(fragments):
            fed, length = int(words[at]), int(words[at + 1]) // 4
            events[-1][fed] = words[at + 2 : at + 2 + length]
            at += 2 + length
    assert len(events) == EVENTS
    return events


def having_codes(events, codes):
    """The planted words have their error's code in place of the readout chip's number."""
    payloads = [np.concatenate([words[2:-2] for words in event.values()]) for event in events]
    return np.flatnonzero([np.isin(words >> 21 & 31, codes).any() for words in payloads])


def stored_raw(path):
    with h5py.File(path) as file:
        column = file["events/raw/words"]
        rows = column["flattened_data"]
        fragments = iter(split(rows["flattened_data"][:], rows["cumulative_length"][:]))
    return [{int(fed): next(fragments) for fed in feds} for feds in by_event(path, "raw/fed")]


@pytest.mark.parametrize(
    ("options", "codes", "some"),
    [
        ([], [28, 29, 31], True),
        (["--batch=1"], [28, 29, 31], True),
        (
            ["--batch=7", WHERE + "any(e.code not in (25, 28, 31) for e in unpack.errors)"],
            [29],
            True,
        ),
        ([WHERE + "len(unpack.errors) > 0"], [25, 28, 29, 31], False),
        ([WHERE + "any(unpack.errors.code == 99)"], [], False),
    ],
)
def test_the_skim_and_its_digis(project, events, backend, options, codes, some):
    kept = having_codes(events, codes)
    assert (0 < len(kept) < EVENTS) == some
    skim, digis, whole = (
        project.folder / f"{name}.h5" for name in ("skim", "digis", "data/pixels")
    )

    project.weft("run", "skim.yaml", "--force", "--backend", backend, *options)
    assert_array_equal(read(skim, "events/event"), kept + 1)
    np.testing.assert_equal(stored_raw(skim), [events[index] for index in kept])

    project.weft("run", "unpack.yaml", "--force", "--backend", backend)
    assert_array_equal(read(digis, "events/event"), kept + 1)
    for column in COLUMNS:
        expected = by_event(whole, column)
        np.testing.assert_equal(by_event(digis, column), [expected[index] for index in kept])
