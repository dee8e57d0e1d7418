"""Every kind of sound file gives its fragments unchanged, and the right ids."""

import random
import struct

import pytest
from raw_files import (
    crc32c,
    dump,
    fragment,
    frd,
    frd_event,
    frd_file,
    frd_records,
    in_order,
    patatrack,
    random_events,
)

EVENTS = random_events(11)


def test_the_tests_own_crc_gives_the_published_check_value():
    assert crc32c(b"123456789") == 0xE3069283


@pytest.mark.parametrize("batch", [1, 4, 64])
def test_patatrack(reader, batch):
    events = [[], [(1200, b"")], *EVENTS, [(4095, bytes(8)), (0, bytes(8))], []]
    stored = reader.read({"raw.bin": patatrack(events)}, "--batch", batch)
    assert stored.events == in_order(events)
    assert stored.ids == [(1, 1, n + 1) for n in range(len(events))]


def test_events_larger_than_the_window_and_with_every_fed(reader):
    large = [(1, random.Random(2).randbytes(600_000)), (2, bytes(8))]
    events = [large, [fragment(fed) for fed in range(4096)], *EVENTS, large]
    assert reader.read({"raw.bin": patatrack(events)}).events == in_order(events)
    assert reader.read({"a.raw": frd(events[1:3])}).events == in_order(events[1:3])


@pytest.mark.parametrize(("header", "padding"), [(0, 0), (1, 0), (1, 8), (2, 0), (2, 3)])
@pytest.mark.parametrize(("version", "flags"), [(5, 0), (6, 0), (6, 1)])
def test_frd(reader, header, padding, version, flags):
    records = frd_records(EVENTS, first=2**32 - 11, version=version, flags=flags)
    stored = reader.read({"a.raw": frd_file(records, header, padding)})
    assert stored.events == in_order(EVENTS)
    assert stored.ids == [(7, 3, n) for n in range(2**32 - 11, 2**32)]
    assert "header says" not in reader.messages


@pytest.mark.parametrize("count", [1, 9])
@pytest.mark.parametrize("first_word", [5, 6])
def test_a_version_is_not_mistaken_for_a_count_of_fragments(streamed, first_word, count):
    events = random_events(count, fragments=first_word)
    records = frd_records(events, run=1200, lumi=16, version=first_word)
    stored = streamed.read({"a": patatrack(events), "b": frd_file(records, header=0)})
    assert stored.events == in_order(events + events)
    assert [run for run, _, _ in stored.ids] == [1] * count + [1200] * count


@pytest.mark.parametrize("totals", [{"events": 0}, {"size": 0}, {"events": 10, "size": 100}])
def test_a_header_that_says_too_little_gets_one_warning(reader, totals):
    stored = reader.read({"a.raw": frd_file(frd_records(EVENTS), **totals)}, repeat=2)
    assert stored.events == in_order(EVENTS * 2)
    assert reader.messages.count("a.raw: it has 11 events") == 1


def test_an_frd_file_may_have_no_events(reader):
    assert reader.read({"none.raw": frd([])}, repeat=4_000_000_000).events == []
    stored = reader.read({"none.raw": frd([]), "a.raw": frd(EVENTS), "z.raw": frd([])}, repeat=2)
    assert stored.events == in_order(EVENTS * 2)


def test_runs_may_change_anywhere(reader):
    ids = [(run, run + 1, n) for n, run in enumerate([5, 5, 6, 5, 9, 9, 9, 9, 9, 9, 4])]
    records = [frd_event(e, n, run, lumi) for e, (run, lumi, n) in zip(EVENTS, ids, strict=True)]
    stored = reader.read({"a.raw": frd_file(records)})
    assert (stored.ids, stored.events) == (ids, in_order(EVENTS))


def test_numbers_go_on_over_files_and_passes(reader):
    files = {"a": patatrack(EVENTS[:3]), "b": frd(EVENTS[3:5], 70), "c": patatrack(EVENTS[5:])}
    stored = reader.read(files, repeat=3, run=42)
    assert stored.events == in_order(EVENTS * 3)
    assert [n for run, _, n in stored.ids if run == 42] == list(range(1, 28))
    assert [n for run, _, n in stored.ids if run == 7] == [70, 71] * 3


@pytest.mark.parametrize("name", ["auto", "dump"])
def test_a_dump_gets_frames(reader, name):
    data = dump(words=[1, 2, 3, 4, 5, 0], owners=[9, 0, 9])
    event = [
        fragment(1200, struct.pack("<2I", 3, 4)),
        fragment(1209, struct.pack("<4I", 1, 2, 5, 0)),
    ]
    stored = reader.read({"dump.bin": data}, repeat=2, format=name)
    assert (stored.ids, stored.events) == ([(1, 1, 1), (1, 1, 2)], [event, event])


def test_a_dump_with_one_pair_for_every_fed_has_room_for_its_frames(reader):
    stored = reader.read({"dump.bin": dump(range(512), range(256))})
    pairs = [struct.pack("<2I", 2 * n, 2 * n + 1) for n in range(256)]
    assert stored.events == [[fragment(1200 + n, pair) for n, pair in enumerate(pairs)]]
