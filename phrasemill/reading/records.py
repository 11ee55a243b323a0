"""The compiled loops over a SequenceFile's records."""

from phrasemill.bytewise import Bytes, byte_at, put, word_at
from phrasemill.compiled import kernel, part

MARK_BYTES = 20
"""A sync mark: four bytes of 0xFF where a record's size would stand, then the file's own sixteen."""
NEEDS_MORE, RANGE_ENDS, CORRUPT = range(3)
_NEWLINE = ord("\n")


@part
def _big_endian(data: Bytes, at: int, size: int) -> int:
    value = 0
    for index in range(at, at + size):
        value = value << 8 | byte_at(data, index)
    return value


@kernel
def gather_values(data: Bytes, mark: Bytes, range_end: int, values: Bytes) -> tuple[int, int, int, int]:
    """Lay the values of whole records end to end. Returns bytes read, bytes written, records, and why it stopped."""
    at = written = records = 0
    while at + 8 <= len(data):
        size = _big_endian(data, at, 4)
        if size == 0xFFFFFFFF:
            if at + MARK_BYTES > len(data):
                break
            if word_at(data, at + 4) != word_at(mark, 4) or word_at(data, at + 12) != word_at(mark, 12):
                return at, written, records, CORRUPT
            if at >= range_end:
                return at, written, records, RANGE_ENDS
            at += MARK_BYTES
            continue
        key_size = _big_endian(data, at + 4, 4)
        if key_size >= size:
            return at, written, records, CORRUPT
        if at + 8 + size > len(data):
            break
        for index in range(size - key_size):
            put(values, written + index, byte_at(data, at + 8 + key_size + index))
        at, written, records = at + 8 + size, written + size - key_size, records + 1
    return at, written, records, NEEDS_MORE


@kernel
def values_to_lines(values: Bytes, records: int) -> int:
    """Put a line feed in place of each Text value's length. Returns the new size, or -1 if the values do not add up."""
    at = written = 0
    for _ in range(records):
        if at >= len(values):
            return -1
        size, start = byte_at(values, at), at + 1
        if size >= 0x80:
            # From 128 on, the first byte counts those that follow: 0x8F is one, 0x8C is four.
            start += 0x90 - size
            if not 0x8C <= size <= 0x8F or start > len(values):
                return -1
            size = _big_endian(values, at + 1, start - at - 1)
        if start + size > len(values):
            return -1
        put(values, written, _NEWLINE)
        if written + 1 < start:
            for index in range(size):
                put(values, written + 1 + index, byte_at(values, start + index))
        at, written = start + size, written + 1 + size
    return written if at == len(values) else -1
