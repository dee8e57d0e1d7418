"""The numbers of FRD events: from the TCDS fragment, or from the header."""

import struct

import pytest
from raw_files import fragment, frd_event, frd_file

HIGH = 5 << 32


def tcds(number):
    """Eight sizes, 72 bytes of other fields, the count of triggers, and the event's number."""
    return fragment(1024, bytes(8 + 72) + struct.pack("<QQ", 77, number) + bytes(840))


def event(number, index):
    """`index` is that of the TCDS fragment among three others, or None."""
    fragments = [fragment(1200, bytes(200)), fragment(5), fragment(1300, bytes(96))]
    if index is not None:
        fragments.insert(index, tcds(HIGH + number))
    return frd_event(fragments, number)


def numbers(reader, indices, *arguments, **source):
    data = frd_file([event(number, index) for number, index in enumerate(indices, 1)])
    return [number for _, _, number in reader.read({"a.raw": data}, *arguments, **source).ids]


@pytest.mark.parametrize("choice", ["auto", "tcds"])
def test_the_fragment_gives_the_number_wherever_it_lies(reader, choice):
    found = numbers(reader, [0, 1, None, 2, 3], event_number=choice)
    assert found == [HIGH + 1, HIGH + 2, 3, HIGH + 4, HIGH + 5]
    assert "warning" not in reader.messages


def test_the_header_can_be_chosen(reader):
    assert numbers(reader, [0, 3], event_number="header") == [1, 2]


def test_the_fragment_wins_where_the_header_disagrees(reader):
    data = frd_file([frd_event([tcds(HIGH + 9), fragment(1200)], 1)])
    assert reader.read({"a.raw": data}).ids == [(7, 3, HIGH + 9)]


def test_a_fragment_that_is_too_short_gives_no_number(reader):
    data = frd_file([frd_event([fragment(1024, b"\1" * 80), fragment(1200, b"\2" * 80)], 4)])
    assert reader.read({"a.raw": data}).ids == [(7, 3, 4)]


def test_a_late_first_fragment_is_not_passed_over_in_silence(reader):
    indices = [None] * 4 + [1]
    assert numbers(reader, indices) == [1, 2, 3, 4, 5]
    assert "`event_number: tcds` looks in every event" in reader.messages
    assert numbers(reader, indices, event_number="tcds") == [1, 2, 3, 4, HIGH + 5]


def test_shards_give_the_same_numbers(reader):
    whole = numbers(reader, [1] * 9)
    assert [number for shard in range(3) for _, _, number in reader.shard(shard, 3).ids] == whole
