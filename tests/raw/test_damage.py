"""Corrupt events can be skipped. Other damage fails the job, after what came before it."""

import gzip
import os
import struct

import h5py
import pytest
from raw_files import (
    CABLING_BYTES,
    dump,
    fragment,
    frd,
    frd_event,
    frd_file,
    frd_records,
    in_order,
    patatrack,
    patatrack_event,
    random_events,
)

EVENTS = random_events(6, fragments=3)
RECORDS = {"patatrack": list(map(patatrack_event, EVENTS)), "frd": frd_records(EVENTS)}
SOUND = fragment(1200, bytes(8))

CORRUPT = [
    ("patatrack", patatrack_event([SOUND, (9, bytes(13))]), "FED 9 has 13 bytes"),
    ("patatrack", patatrack_event([(9, bytes(12)), SOUND]), "FED 9 has 12 bytes"),
    ("patatrack", patatrack_event([(4096, bytes(8))]), "FED id 4096 is above 4095"),
    ("patatrack", patatrack_event([SOUND, fragment(3), SOUND]), "FED 1200 appears twice"),
    ("frd", frd_event([SOUND, SOUND], 3), "FED 1200 appears twice"),
    ("frd", frd_event([SOUND], 3, crc=1), "header says 0x00000001"),
    ("frd", frd_event([(0, b"odd"), SOUND], 3), "payload has 27 bytes"),
    ("frd", frd_event([fragment(1, length=0), SOUND], 3), "length of 0 words"),
    ("frd", frd_event([SOUND, fragment(1, length=1)], 3), "length of 1 words"),
    ("frd", frd_event([SOUND, fragment(1, length=6)], 3), "length of 6 words, where 5 remain"),
    ("frd", frd_event([fragment(1)] * 4097, 3), "limit of 4096 fragments"),
]


def in_place_of_third(kind, record):
    """The file, and the offset of its third event."""
    records = RECORDS[kind]
    data = frd_file([*records[:2], record, *records[3:]], header=2 if kind == "frd" else 0)
    return data, len(data) - len(record) - sum(map(len, records[3:]))


@pytest.mark.parametrize(("kind", "record", "cause"), CORRUPT, ids=[c[2] for c in CORRUPT])
def test_a_corrupt_event_is_the_only_one_lost(reader, kind, record, cause):
    data, offset = in_place_of_third(kind, record)
    stored = reader.read({"input": data}, on_error="skip")
    assert stored.events == in_order(EVENTS[:2] + EVENTS[3:])
    assert [n for _, _, n in stored.ids] == [1, 2, 4, 5, 6]
    assert list(stored.failed) == [3]
    for message in (stored.failed[3], reader.refuse({"input": data})):
        assert f"input, byte {offset}: corrupt event" in message
        assert cause in message


def test_a_file_of_nothing_but_corrupt_events(reader):
    data = patatrack([[(5000, b"")]] * 9)
    stored = reader.read({"input": data}, on_error="skip", repeat=2)
    assert (stored.events, list(stored.failed)) == ([], list(range(1, 19)))


FATAL = [
    ("patatrack", struct.pack("<I", 4097), "4097 fragments, and the limit is 4096"),
    ("patatrack", struct.pack("<3I", 1, 1200, 2**32 - 8), "the limit is 256 MiB"),
    ("frd", struct.pack("<6I", 6, 7, 3, 3, 2**32 - 8, 0), "the limit is 256 MiB"),
    ("frd", frd_event([SOUND], 3, version=7), "event version 7 is not supported"),
]


@pytest.mark.parametrize(("kind", "record", "cause"), FATAL, ids=[c[2] for c in FATAL])
def test_an_event_with_no_known_end_fails_the_job(reader, kind, record, cause):
    data, offset = in_place_of_third(kind, record)
    message = reader.refuse({"input": data}, on_error="skip")
    assert f"input, byte {offset}: " in message
    assert cause in message
    assert reader.recover().events == in_order(EVENTS[:2])


@pytest.mark.parametrize(
    ("kind", "kept", "part"),
    [
        ("patatrack", 2, "an event's count"),
        ("patatrack", 4, "a fragment's FED id"),
        ("patatrack", 11, "a fragment's FED id"),
        ("patatrack", 12, "a fragment"),
        ("patatrack", -1, "a fragment"),
        ("frd", 1, "an event header"),
        ("frd", 23, "an event header"),
        ("frd", 24, "an event's payload"),
        ("frd", -1, "an event's payload"),
    ],
)
def test_truncation_fails_the_job_after_the_events_before_it(reader, kind, kept, part):
    whole = b"".join(RECORDS[kind][:5])
    data = whole + RECORDS[kind][5][:kept]
    message = reader.refuse({"cut": data, "next": whole}, on_error="skip", repeat=2)
    assert f"cut, byte {len(whole)}: truncated" in message
    assert f"ends at byte {len(data)}, inside {part}" in message
    assert reader.recover().events == in_order(EVENTS[:5])


@pytest.mark.parametrize("header", [1, 2])
@pytest.mark.parametrize("totals", [{"events": 7}, {"size": 1 << 40}])
def test_a_file_shorter_than_its_header_says_is_truncated(reader, header, totals):
    message = reader.refuse({"cut": frd_file(RECORDS["frd"], header, **totals)})
    assert "truncated: it has 6 events" in message
    assert reader.recover().events == in_order(EVENTS)


@pytest.mark.parametrize("kept", [0, 3, 6, 31, 35])
def test_a_later_file_cut_in_its_header_loses_nothing_before_it(reader, kept):
    cut = frd_file(RECORDS["frd"], padding=8)[:kept]
    message = reader.refuse({"whole": frd(EVENTS), "cut": cut})
    assert ("cut, byte 0: truncated" if kept else "cut, byte 0: the file is empty") in message
    assert reader.recover().events == in_order(EVENTS)


def test_damage_beyond_the_events_asked_for_is_no_error(reader):
    stored = reader.read({"cut": patatrack(EVENTS)[:-1]}, "--max-events", 5)
    assert stored.events == in_order(EVENTS[:5])


CABLING = struct.pack("<I", 9999).ljust(CABLING_BYTES, b"\0") + struct.pack("<I", 40) + bytes(40)
FOREIGN = [
    (b"", "auto", "the file is empty"),
    ("source: {type: raw_file} # café\r\n".encode(), "auto", "it is text"),
    (gzip.compress(patatrack(EVENTS)), "patatrack", "gzip"),
    (CABLING, "auto", "it is a cabling map"),
    (b"\xff\xfe\x01\x02" * 99, "auto", "not raw data in a known format"),
    (b"RAW_0003" + bytes(99), "auto", "RAW_0003 is not supported"),
    (b"RAW_0002" + bytes(99), "auto", "gives its size as 0 bytes"),
    (frd(EVENTS), "patatrack", "it has an FRD header"),
    (dump([1, 2], [0])[:-1], "auto", "no whole dump.bin"),
    (dump([1, 2], [0])[:99], "dump", "truncated"),
]


@pytest.mark.parametrize(("data", "name", "cause"), FOREIGN, ids=[c[2] for c in FOREIGN])
def test_a_foreign_file_is_refused_before_any_output(streamed, tmp_path, data, name, cause):
    message = streamed.refuse({"input": data}, format=name)
    assert "input, byte 0: " in message
    assert cause in message
    assert not list(tmp_path.glob("out.h5*"))


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (frd_file(frd_records(EVENTS, run=300000, version=3), 0), "auto", "event version 3 is not"),
        (patatrack(EVENTS), "frd", "event version 3 is not"),
        (dump([1, 2], [0])[:-1], "dump", "inside the event"),
        (dump([1, 2], [0]) + b"x", "dump", "more bytes follow"),
        (dump([1, 2, 3], [0]), "auto", "the last of its 3 words has no FED"),
    ],
    ids=range(5),
)
def test_a_first_event_that_cannot_be_read(reader, data, name, cause):
    assert cause in reader.refuse({"input": data}, format=name)


def test_an_hdf5_file_points_to_the_right_source(streamed, tmp_path):
    h5py.File(tmp_path / "digis.h5", "w").close()
    assert "source type 'hdf5'" in streamed.refuse({"digis.h5": None})


@pytest.mark.parametrize("make", [lambda path: None, os.mkdir, os.mkfifo])
def test_what_is_no_file_is_a_mistake_in_the_configuration(streamed, tmp_path, make):
    make(tmp_path / "nothing")
    message = streamed.refuse({"nothing": None}, status=2)
    assert "job.yaml:1" in message
    assert "nothing" in message


def test_zeros_at_the_end_of_a_patatrack_file_get_a_warning(reader):
    events = random_events(6, fragments=2)
    sound = patatrack([[], *events[:3], [], [], *events[3:]])
    reader.read({"a.bin": sound})
    assert "warning" not in reader.messages

    stored = reader.read({"a.bin": sound + bytes(1400), "b.bin": sound}, repeat=2)
    text = f"a.bin, byte {len(sound)}: the rest of the file is zeros"
    assert len(stored.events) == 2 * (9 + 350 + 9)
    assert reader.messages.count("warning") == 1 and "350 events" in reader.messages
    assert text in reader.weft("inspect", "out.h5").stdout
    reader.configure({"a.bin": None})
    assert text in reader.run("--shard", "9/10")
