"""Hadoop's compression codecs. Each unpacks any number of packed values laid end to end, up to the block limit."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from phrasemill.reading.limits import MAX_BLOCK_BYTES, MB
from phrasemill.reading.streams import Unreadable, corrupt_on

Codec = Callable[[memoryview], bytearray]

_LARGEST_LZO_CHUNK = MB
"""Hadoop writes at most 256 kB."""


def check_block_size(size: int) -> None:
    if size > MAX_BLOCK_BYTES:
        raise Unreadable(
            f"a SequenceFile block or record of at least {size:,} bytes is past the limit of "
            f"{MAX_BLOCK_BYTES // MB} MB. The file is corrupt, or must be written again with smaller blocks."
        )


def _streams(name: str, packed: memoryview) -> bytearray:
    # Arrow goes from one stream to the next by itself, and its gzip also reads zlib.
    unpacked = bytearray()
    with corrupt_on(pa.ArrowException), pa.CompressedInputStream(pa.BufferReader(packed), name) as stream:
        while piece := stream.read(MB // 4):
            unpacked += piece
            check_block_size(len(unpacked))
    return unpacked


def _chunks(unpack: Callable[[memoryview, int], Any], packed: memoryview) -> bytearray:
    """Hadoop's framing for codecs that have none: an unpacked size, then sized chunks until it is reached."""
    pieces = []
    at = size = expected = 0
    while at < len(packed):
        number = int.from_bytes(packed[at : at + 4])
        at += 4
        if size == expected:
            expected += number
            check_block_size(expected)
        else:
            pieces.append(unpack(packed[at : at + number], expected - size))
            at, size = at + number, size + len(pieces[-1])
        if size > expected:
            break
    if size != expected or at != len(packed):
        raise OSError("a block does not have its stated size")
    return bytearray().join(pieces)


def _lzo(packed: memoryview) -> bytearray:
    from lzallright import LZOCompressor, LZOError

    def unpack(chunk: memoryview, at_most: int) -> bytes:
        # The library takes no bound on its output, so bound the input: each zero byte may stand for 255 bytes.
        if len(chunk) > _LARGEST_LZO_CHUNK:
            raise Unreadable(f"an LZO chunk is past the limit of {_LARGEST_LZO_CHUNK // MB} MB. Is the file corrupt?")
        if 255 * len(chunk) > MAX_BLOCK_BYTES:
            check_block_size(255 * (len(chunk) - int(np.count_nonzero(np.frombuffer(chunk, np.uint8)))))
        return LZOCompressor.decompress(chunk, at_most)

    with corrupt_on(LZOError):
        return _chunks(unpack, packed)


def _snappy(packed: memoryview) -> bytearray:
    from cramjam import DecompressionError, snappy

    def unpack(chunk: memoryview, at_most: int) -> Any:
        if snappy.decompress_raw_len(chunk) > at_most:
            raise OSError("a block does not have its stated size")
        return snappy.decompress_raw(chunk)

    with corrupt_on(DecompressionError):
        return _chunks(unpack, packed)


CODECS: dict[str, Codec] = {
    "DefaultCodec": partial(_streams, "gzip"),
    "DeflateCodec": partial(_streams, "gzip"),
    "GzipCodec": partial(_streams, "gzip"),
    "BZip2Codec": partial(_streams, "bz2"),
    "ZStandardCodec": partial(_streams, "zstd"),
    "LzoCodec": _lzo,
    "SnappyCodec": _snappy,
}
"""By the last part of the Java class's name."""
