"""Hadoop SequenceFiles, version 6, read as lines: each record's value is one."""

import io
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from phrasemill.reading.hadoop_codecs import CODECS, Codec, check_block_size
from phrasemill.reading.limits import MB
from phrasemill.reading.records import CORRUPT, MARK_BYTES, RANGE_ENDS, gather_values, values_to_lines
from phrasemill.reading.streams import Unreadable, joined
from phrasemill.reading.tidying import excerpt

_READ_BYTES = MB // 4
_SAMPLE_BYTES = MB // 16


class SequenceFile:
    def __init__(self, stored: BinaryIO, head: bytes) -> None:
        self._stored, self._head = stored, head
        header = io.BytesIO(head)
        version = _exactly(header, 4)[3]
        if version != 6:
            raise Unreadable(f"this is a SequenceFile of version {version}, and only version 6 can be read.")
        _, value_class = _sized(header), _sized(header)
        compressed, self._in_blocks = _exactly(header, 2)
        self._codec = _codec(_sized(header)) if compressed else bytearray
        for _ in range(2 * int.from_bytes(_exactly(header, 4))):
            _sized(header)
        self._mark = b"\xff" * 4 + _exactly(header, 16)
        self._body = header.tell()
        if value_class != b"org.apache.hadoop.io.Text":
            name = excerpt(value_class.decode(errors="replace"))
            raise Unreadable(f"this SequenceFile's values are {name}. Each must be a Text that holds one row.")

    def first_lines(self) -> bytes:
        return self.lines_between(0, 1 << 62).read(_SAMPLE_BYTES)

    def lines_between(self, start: int, end: int) -> BinaryIO:
        """The records that follow a sync mark in the byte range; the range from 0 also has those before any mark."""
        return joined(self._lines(start, end))

    def _lines(self, start: int, end: int) -> Iterator[bytes | memoryview]:
        at, source = self._from_mark(max(start, self._body), end) if start else (self._body, self._from(self._body))
        batches = self._blocks if self._in_blocks else self._records
        first = 1  # Each line feed stands before its line, so the very first moves to the end.
        for packed, records in batches(source, end - at):
            values = self._codec(packed)
            size = values_to_lines(np.frombuffer(values, np.uint8), records)
            if size < 0:
                raise OSError("the rows of a block do not have their stated sizes")
            if size:
                yield memoryview(values)[first:size]
                first = 0
        if not first:
            yield b"\n"

    def _from(self, at: int) -> BinaryIO:
        if self._stored.tell() != (resume := max(at, len(self._head))):
            self._stored.seek(resume)
        return joined([memoryview(self._head)[at:]], self._stored)

    def _from_mark(self, at: int, end: int) -> tuple[int, BinaryIO]:
        """The first mark that begins in `at:end`, and the file from there on."""
        source, window = self._from(at), b""
        while at < end and (more := source.read(_READ_BYTES)):
            window += more
            found = window.find(self._mark, 0, end - at + MARK_BYTES - 1)
            if found >= 0:
                return at + found, joined([window[found:]], source)
            passed = max(len(window) - MARK_BYTES + 1, 0)
            at, window = at + passed, window[passed:]
        return end, io.BytesIO()

    def _blocks(self, source: BinaryIO, left: int) -> Iterator[tuple[memoryview, int]]:
        # The mark after the range is checked too, since the next range would pass over a damaged one.
        while mark := source.read(MARK_BYTES):
            if mark != self._mark:
                raise OSError("a sync mark is damaged")
            if left <= 0:
                return
            start = source.tell() - MARK_BYTES
            records = _vint(source)
            for _ in ("key sizes", "keys", "value sizes"):
                _sized(source)
            yield memoryview(_sized(source)), records
            left -= source.tell() - start

    def _records(self, source: BinaryIO, left: int) -> Iterator[tuple[memoryview, int]]:
        mark, pending = np.frombuffer(self._mark, np.uint8), b""
        while more := source.read(_READ_BYTES):
            data = np.frombuffer(pending + more, np.uint8)
            values = np.empty_like(data)
            read, written, records, stop = gather_values(data, mark, left, values)
            if stop == CORRUPT:
                raise OSError("a record's size or a sync mark is damaged")
            if records:
                yield values[:written].data, records
            if stop == RANGE_ENDS:
                return
            pending, left = data[read:].tobytes(), left - read
            if not pending.startswith(self._mark[:4]) and len(pending) >= 4:
                check_block_size(int.from_bytes(pending[:4]))
        if pending:
            raise EOFError


def _codec(java_class: bytes) -> Codec:
    name = java_class.decode(errors="replace").rpartition(".")[2]
    if name not in CODECS:
        raise Unreadable(f"this SequenceFile uses {excerpt(name)}. Write it again with one of {', '.join(CODECS)}.")
    return CODECS[name]


def _exactly(source: BinaryIO, size: int) -> bytes:
    content = source.read(size)
    if len(content) < size:
        raise EOFError
    return content


def _vint(source: BinaryIO) -> int:
    """Hadoop's integer of variable length, which is never negative here."""
    first = _exactly(source, 1)[0]
    if first < 0x80:
        return first
    if not 0x8C <= first <= 0x8F:
        raise OSError("a size is damaged")
    return int.from_bytes(_exactly(source, 0x90 - first))


def _sized(source: BinaryIO) -> bytes:
    size = _vint(source)
    check_block_size(size)
    return _exactly(source, size)
