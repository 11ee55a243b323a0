"""Writes Hadoop SequenceFiles of version 6, with LongWritable keys and Text values."""

import bz2
import gzip
import struct
import zlib
from pathlib import Path

import cramjam
from compression import zstd
from lzallright import LZOCompressor

SYNC = bytes(range(101, 117))
MARK = b"\xff" * 4 + SYNC
MODES = ("none", "record", "block")
CODECS = {
    "lzo": ("com.hadoop.compression.lzo.LzoCodec", LZOCompressor().compress),
    "snappy": ("org.apache.hadoop.io.compress.SnappyCodec", lambda raw: bytes(cramjam.snappy.compress_raw(raw))),
    "zlib": ("org.apache.hadoop.io.compress.DefaultCodec", zlib.compress),
    "gzip": ("org.apache.hadoop.io.compress.GzipCodec", lambda raw: gzip.compress(raw, mtime=0)),
    "bzip2": ("org.apache.hadoop.io.compress.BZip2Codec", lambda raw: bz2.compress(raw, 1)),
    "zstd": ("org.apache.hadoop.io.compress.ZStandardCodec", zstd.compress),
}


def vint(number):
    if number < 128:
        return bytes([number])
    size = (number.bit_length() + 7) // 8
    return bytes([0x90 - size]) + number.to_bytes(size)


def sized(content):
    return vint(len(content)) + content


def header(codec="lzo", mode="block", value_class=b"org.apache.hadoop.io.Text"):
    classes = sized(b"org.apache.hadoop.io.LongWritable") + sized(value_class)
    compression = b"\0\0" if mode == "none" else bytes([1, mode == "block"]) + sized(CODECS[codec][0].encode())
    return b"SEQ\x06" + classes + compression + bytes(4) + SYNC


def pack(raw, codec, chunk_bytes=245_693):
    compress = CODECS[codec][1]
    if codec not in ("lzo", "snappy"):
        return compress(raw)
    chunks = (compress(raw[at : at + chunk_bytes]) for at in range(0, len(raw), chunk_bytes))
    return struct.pack(">i", len(raw)) + b"".join(struct.pack(">i", len(chunk)) + chunk for chunk in chunks)


def write_sequencefile(path, lines, codec="lzo", mode="block", block_bytes=1_000_000, chunk_bytes=245_693):
    """`lines` are bytes with no line end. A sync mark follows about every `block_bytes` of keys and values."""
    with Path(path).open("wb") as file:
        file.write(header(codec, mode))
        for index, (keys, values) in enumerate(_blocks(lines, block_bytes)):
            if mode == "block":
                key_sizes, value_sizes = ([vint(len(item)) for item in items] for items in (keys, values))
                buffers = (
                    pack(b"".join(items), codec, chunk_bytes) for items in (key_sizes, keys, value_sizes, values)
                )
                file.write(MARK + vint(len(keys)) + b"".join(map(sized, buffers)))
                continue
            file.write(MARK if index else b"")
            for key, value in zip(keys, values, strict=True):
                stored = value if mode == "none" else pack(value, codec, chunk_bytes)
                file.write(struct.pack(">ii", len(key) + len(stored), len(key)) + key + stored)
    return path


def _blocks(lines, block_bytes):
    keys, values, size = [], [], 0
    for number, line in enumerate(lines, 1):
        keys.append(number.to_bytes(8))
        values.append(sized(line))
        size += 8 + len(values[-1])
        if size >= block_bytes:
            yield keys, values
            keys, values, size = [], [], 0
    if keys:
        yield keys, values
