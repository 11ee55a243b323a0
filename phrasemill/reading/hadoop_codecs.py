"""Hadoop's compression codecs. Each unpacks any number of packed values laid end to end, up to the block limit."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pyarrow as pa

from phrasemill.bytewise import WINDOW, Bytes
from phrasemill.reading.limits import MAX_BLOCK_BYTES, MB
from phrasemill.reading.lzo import PADDING, unpack_lzo
from phrasemill.reading.streams import Unreadable, corrupt_on

Codec = Callable[[memoryview], bytearray | memoryview]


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


def _chunks(unpack: Callable[[int, int, Bytes, int], int], packed: memoryview) -> memoryview:
    """Hadoop's framing for codecs that have none: an unpacked size, then sized chunks until it is reached.

    `unpack(start, end, unpacked, size)` writes a chunk between `size` and the spare window, and gives the new size.
    """
    unpacked = np.empty(WINDOW, np.uint8)
    at = size = 0
    while at < len(packed):
        number, at = int.from_bytes(packed[at : at + 4]), at + 4
        if size == len(unpacked) - WINDOW:
            check_block_size(size + number)
            if size:
                unpacked.resize(size + number + WINDOW, refcheck=False)
            else:  # a block's only part, so spare the zeros
                unpacked = np.empty(number + WINDOW, np.uint8)
        elif at + number > len(packed) or (size := unpack(at, at + number, unpacked, size)) < 0:
            raise OSError("a compressed chunk is damaged")
        else:
            at += number
    if size != len(unpacked) - WINDOW or at != len(packed):
        raise OSError("a block does not have its stated size")
    return unpacked[:size].data


def _lzo(packed: memoryview) -> memoryview:
    return _chunks(partial(unpack_lzo, np.frombuffer(b"".join([packed, PADDING]), np.uint8)), packed)


def _snappy(packed: memoryview) -> memoryview:
    from cramjam import DecompressionError, snappy

    def unpack(start: int, end: int, unpacked: Bytes, size: int) -> int:
        return size + snappy.decompress_raw_into(packed[start:end], unpacked[size:-WINDOW].data)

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
