"""Writes lines as Hadoop writes Google's 2009 release: a block-LZO SequenceFile of (row number, row)."""

import struct
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

import numpy as np
from lzallright import LZOCompressor

_CLASSES = (b"org.apache.hadoop.io.LongWritable", b"org.apache.hadoop.io.Text")
_CODEC = b"com.hadoop.compression.lzo.LzoCodec"
_SYNC = bytes(range(0xA0, 0xB0))
_BLOCK_BYTES = 1_000_000
_CHUNK_BYTES = 245_693
_KEY_BYTES = 8
_LARGEST_ONE_BYTE_VINT = 127


def write_sequence_file(path: Path, texts: Iterable[bytes]) -> None:
    compressor = LZOCompressor()
    rows = 0
    with path.open("wb") as file:
        file.write(b"SEQ\x06" + b"".join(map(_sized, _CLASSES)) + b"\x01\x01" + _sized(_CODEC) + bytes(4) + _SYNC)
        for text in filter(None, texts):
            data = np.frombuffer(text, np.uint8)
            starts = np.concatenate([[0], np.flatnonzero(data == ord("\n")) + 1])
            sizes = np.diff(starts)
            if sizes.max() > _LARGEST_ONE_BYTE_VINT:
                raise ValueError("Rows this long need a wider length prefix; use the 2009 or 2012 layout.")
            # A value is its length and then the row, so it takes the place of the previous row's newline.
            values = np.roll(data, 1)
            values[starts[:-1]] = sizes - 1
            per_block = int(_BLOCK_BYTES / (sizes.mean() + _KEY_BYTES))
            for first, end in pairwise([*range(0, len(sizes), per_block), len(sizes)]):
                buffers = (
                    bytes([_KEY_BYTES]) * (end - first),
                    np.arange(rows + first, rows + end).astype(">i8").tobytes(),
                    sizes[first:end].astype(np.uint8).tobytes(),
                    values[starts[first] : starts[end]].tobytes(),
                )
                file.write(b"\xff\xff\xff\xff" + _SYNC + _vint(end - first))
                file.writelines(_sized(_compressed(buffer, compressor)) for buffer in buffers)
            rows += len(sizes)


def _compressed(buffer: bytes, compressor: LZOCompressor) -> bytes:
    chunks = (compressor.compress(buffer[at : at + _CHUNK_BYTES]) for at in range(0, len(buffer), _CHUNK_BYTES))
    return struct.pack(">i", len(buffer)) + b"".join(struct.pack(">i", len(chunk)) + chunk for chunk in chunks)


def _sized(data: bytes) -> bytes:
    return _vint(len(data)) + data


def _vint(number: int) -> bytes:
    if number <= _LARGEST_ONE_BYTE_VINT:
        return bytes([number])
    size = (number.bit_length() + 7) // 8
    return bytes([0x90 - size]) + number.to_bytes(size)
