import random

import numpy as np
import pytest
from lzallright import LZOCompressor

from phrasemill.bytewise import WINDOW
from phrasemill.errors import InputError
from phrasemill.reading.lzo import PADDING, unpack_lzo
from tests.sequencefile_writer import CODECS, MARK, MODES, header, pack, sized, vint, write_sequencefile
from tests.table_reading import read, saved

# Lengths of one, two and three bytes, in any order.
TEXTS = [f"w{i} " + "ש" * (i % 7) ** 3 for i in range(80)]
LINES = [f"{text}\t1990\t{i + 1}\t1\t1".encode() for i, text in enumerate(TEXTS)]


@pytest.mark.parametrize(
    ("codec", "mode"), [("lzo", "none"), *((codec, mode) for codec in CODECS for mode in MODES[1:])]
)
def test_every_codec_and_mode_reads_whole_and_in_ranges(tmp_path, codec, mode):
    path = write_sequencefile(tmp_path / "data", [*LINES, b"bad"], codec, mode, block_bytes=900, chunk_bytes=300)
    for range_bytes in (None, 450):
        table = read(path, range_bytes=range_bytes)
        assert table.counts == {(text, 1990): i + 1 for i, text in enumerate(TEXTS)}
        assert (list(table.causes), len(table.tallies) > 1) == ([81], bool(range_bytes))


@pytest.mark.parametrize("mode", MODES)
def test_a_range_may_begin_at_any_byte(tmp_path, mode):
    path = write_sequencefile(tmp_path / "data", [b"a b\t1990\t1"] * 6, mode=mode, block_bytes=30)
    assert read(path, range_bytes=1).counts == {("a b", 1990): 6}
    assert read(write_sequencefile(path, [], mode=mode)).total("lines") == 0


@pytest.mark.parametrize("mode", MODES)
def test_a_file_longer_than_its_head_is_read_in_full(tmp_path, mode):
    rng = random.Random(0)
    path = write_sequencefile(
        tmp_path / "data",
        [rng.randbytes(500).hex().encode() + b"\t1990\t1" for _ in range(2000)],
        mode=mode,
        block_bytes=400_000,
    )
    assert read(path).counts.total() == read(path, range_bytes=300_000).counts.total() == 2000


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("range_bytes", [None, 300])
def test_truncation_and_damaged_marks_fail(tmp_path, mode, range_bytes):
    whole = write_sequencefile(tmp_path / "data", LINES, mode=mode, block_bytes=900).read_bytes()
    at = whole.rindex(MARK) + 10
    for content in (whole[:40], whole[:at], whole[:-1], whole[:at] + b"?" + whole[at + 1 :]):
        with pytest.raises(InputError, match="truncated or corrupt"):
            read(saved(tmp_path, content), range_bytes=range_bytes)


def block(values):
    return MARK + vint(1) + sized(b"") * 3 + values


@pytest.mark.parametrize(
    "content",
    [
        lambda: header() + block(vint(2**31 - 1)),
        lambda: header() + block(sized((2**31 - 1).to_bytes(4))),
        lambda: header("zstd") + block(sized(pack(bytes(1 << 20), "zstd") * 2000)),
        lambda: header(mode="none") + (2**31 - 1).to_bytes(4) + bytes(100),
    ],
    ids=["packed size", "unpacked size", "no stated size", "record size"],
)
def test_a_huge_block_is_refused(tmp_path, content):
    with pytest.raises(InputError, match="past the limit of 16 MB"):
        read(saved(tmp_path, content()))


def test_other_values_and_codecs_are_named(tmp_path):
    with pytest.raises(InputError, match="values are BytesWritable"):
        read(saved(tmp_path, header(value_class=b"BytesWritable")))
    with pytest.raises(InputError, match="uses Lz4Codec"):
        read(saved(tmp_path, header().replace(b"LzoCodec", b"Lz4Codec")))


def test_lzo_unpacks_what_a_library_packed():
    for seed in range(150):
        rng = random.Random(seed)
        raw = b""
        while len(raw) < seed * 500 + 1:
            start, size = rng.randint(0, len(raw)), rng.choice([1, 2, 3, 4, 9, 40, 600])
            raw += rng.choice([rng.randbytes(size), raw[start : start + size], raw[-rng.randint(1, 40) :] * 9])
        packed = LZOCompressor().compress(raw)
        padded, out = np.frombuffer(packed + PADDING, np.uint8), np.empty(len(raw) + WINDOW, np.uint8)
        assert unpack_lzo(padded, 0, len(packed), out, 0) == len(raw)
        assert out[: len(raw)].tobytes() == raw
        assert unpack_lzo(padded, 0, len(packed), out[:-1], 0) < 0
