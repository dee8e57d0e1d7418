"""Format 1 is a promise. format1.h5 was written by the job below, and must never be replaced."""

from pathlib import Path

import h5py
import numpy as np
from jobs import assert_histogram, assert_holds, copy_job, upto, wait_for_events

FIXTURE = Path(__file__).with_name("format1.h5")


def run_as_the_fixture_was(job):
    job.source["events"] = 60
    job.modules["fault"]["events"] = [5]
    job.out["commit_events"] = 32
    job.add_histogram()
    job.run()


def outline(path):
    found = {}

    def note(name, item):
        found[name] = dict(item.attrs)
        if isinstance(item, h5py.Dataset):
            found[name].update(dimensions=item.ndim, type=item.dtype.str)

    with h5py.File(path) as file:
        file.visititems(note)
    return found


def test_new_files_have_all_that_the_first_had(job, weft):
    run_as_the_fixture_was(job)
    new, first = outline(job.folder / "out.h5"), outline(FIXTURE)
    listed = new.pop("provenance")["datatype"]
    assert listed.startswith(first.pop("provenance")["datatype"].rstrip("}"))
    assert {name: new.get(name) for name in first} == first
    weft("compare", "out.h5", FIXTURE)


def test_the_first_file_is_still_read(job, weft):
    assert_holds(FIXTURE, upto(60, [5]), [5])
    assert_histogram(FIXTURE, upto(60, [5]))
    assert "59 events, finished" in weft("inspect", FIXTURE).stdout
    weft("recover", FIXTURE, "again.h5")
    assert_holds(job.folder / "again.h5", upto(60, [5]), [5])
    copy_job(job, [str(FIXTURE)], ["hits", "number"])
    job.run()
    assert_holds(job.folder / "copy.h5", upto(60, [5]))


def test_the_layout_follows_lh5(job):
    job.run()
    with h5py.File(job.folder / "out.h5") as file:
        assert file.attrs["weft_format"] == 1
        assert (file["committed"].shape, file["committed"].dtype) == ((), np.int64)
        datatypes = {
            "events": "table{run,lumi,event,hits,number}",
            "events/hits": "table{value,samples}",
            "events/hits/value": "array<1>{array<1>{real}}",
            "events/hits/samples": "array<1>{array<1>{array<1>{real}}}",
            "events/hits/samples/flattened_data": "array<1>{array<1>{real}}",
            "events/number/value": "array<1>{real}",
        }
        assert {path: file[path].attrs["datatype"] for path in datatypes} == datatypes
        hits = file["events/hits"]
        assert hits["value/cumulative_length"] == hits["samples/cumulative_length"]
        assert hits["samples"].attrs["units"] == "ADC"


def test_a_reader_follows_a_growing_file(job):
    job.slow_down(10000)
    job.source["events"] = 1200
    job.out["commit_events"] = 8
    writer = job.start()
    wait_for_events(job.folder / "out.h5.part", 1, writer)
    with h5py.File(job.folder / "out.h5.part", "r", swmr=True) as file:
        count = file["committed"]
        ends = file["events/hits/value/cumulative_length"]
        values = file["events/hits/value/flattened_data"]
        seen, row, looks = 0, 0, 0
        while seen < 1200:
            assert writer.poll() in (None, 0)
            count.refresh()
            events = int(count[()])
            ends.refresh()
            values.refresh()
            looks += events > seen
            for number, end in enumerate(ends[seen:events], seen + 1):
                assert list(values[row:end]) == [number * 10000 + r for r in range(number % 7)]
                row = end
            seen = events
        assert writer.wait(timeout=120) == 0  # an open reader does not stop it from finishing
    assert looks > 1
    assert_holds(job.folder / "out.h5", upto(1200))
