import bz2
import gzip
import io
import lzma
import subprocess
import sys
import zipfile

import pytest
from compression import zstd

from phrasemill.errors import InputError
from phrasemill.reading.limits import MB
from phrasemill.reading.shards import split
from phrasemill.storage import Entry
from tests.sequencefile_writer import write_sequencefile
from tests.table_reading import read, saved

TEXT = b"".join(b"w%d b\t1990\t%d\n" % (i, i) for i in range(1, 301))


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


def checked_zstd(text):
    return zstd.compress(text, options={zstd.CompressionParameter.checksum_flag: 1})


STREAMS = [gzip.compress, bz2.compress, checked_zstd]


@pytest.mark.parametrize("pack", STREAMS)
def test_a_row_may_span_the_members_of_a_stream(tmp_path, pack):
    table = read(saved(tmp_path, pack(TEXT[:1001]) + pack(b"") + pack(TEXT[1001:] + TEXT * 300)), range_bytes=100)
    assert (len(table.tallies), table.counts.total(), table.causes) == (1, 301 * 45150, {})


def test_each_table_in_a_zip_has_its_own_form(tmp_path):
    members = {"a.tsv": "a b\t1990\t1", "x/": "", "x/b.csv": "text,year,count\na b,1990,2\na b,1990,?\n"}
    table = read(saved(tmp_path, zipped(members | {"README.md": "Hello", "__MACOSX/._a.tsv": "\0"})))
    assert table.counts == {("a b", 1990): 3}
    assert table.causes[4].endswith("(line 3 of x/b.csv)")


def test_small_tables_in_a_zip_fill_one_batch(tmp_path):
    rows = ["a b\t1990\t1", "a b\t1990,1,1", "a b,1990,1"]
    table = read(saved(tmp_path, zipped({f"{index}.txt": row for index, row in enumerate(rows * 10)})))
    assert (table.counts, table.batches) == ({("a b", 1990): 30}, 1)


@pytest.mark.parametrize("pack", [*STREAMS, lambda text: zipped({"table": text})])
def test_a_truncated_or_damaged_container_fails(tmp_path, pack):
    whole = pack(TEXT)
    flipped = whole[:200] + bytes([whole[200] ^ 4]) + whole[201:]
    for content in (whole[:8], whole[: len(whole) // 2], whole[:-3], flipped):
        with pytest.raises(InputError, match="table is truncated or corrupt"):
            read(saved(tmp_path, content))


@pytest.mark.parametrize("pack", STREAMS)
def test_a_damaged_later_member_is_not_taken_for_the_end(tmp_path, pack):
    with pytest.raises(InputError, match="truncated or corrupt"):
        read(saved(tmp_path, pack(TEXT) + b"?" + pack(TEXT)[1:]))


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (lzma.compress(TEXT), "Save it as text"),
        (zipped({"[Content_Types].xml": ""}), "Save it as CSV"),
        (zipped({"table.gz": gzip.compress(TEXT)}), "Unpack it first"),
    ],
    ids=["xz", "xlsx", "nested"],
)
def test_other_formats_are_refused_with_advice(tmp_path, content, advice):
    with pytest.raises(InputError, match=advice):
        read(saved(tmp_path, content))


def test_a_served_file_reads_as_a_local_one(tmp_path, web):
    lines = TEXT.splitlines() * 300
    records = write_sequencefile(tmp_path / "data", lines, mode="none", block_bytes=2000).read_bytes()
    for content in (TEXT * 300, gzip.compress(TEXT * 300, 0), zipped({"table": TEXT * 300}), records):
        web.files["/table"] = content
        assert read(f"{web.address}/table", range_bytes=600_000).counts.total() == 300 * 45150


def test_an_error_leaves_out_a_signed_query(web):
    web.files["/table"] = web.files["/table?signature=secret"] = gzip.compress(TEXT)[:-9]
    with pytest.raises(InputError, match="/table is truncated"):
        read(f"{web.address}/table?signature=secret")


def test_ranges_depend_on_the_size_alone(tmp_path):
    path = str(saved(tmp_path, TEXT))
    assert [len(split(Entry(path, size * MB))) for size in (64, 1600, 40960)] == [4, 16, 160]
    assert len(split(Entry(str(tmp_path / "never opened"), 20 * MB))) == 1


def test_splitting_unpacking_and_word_lists_load_nothing_heavy(tmp_path):
    script = """
import sys
from phrasemill.languages import LANGUAGES
from phrasemill.reading import shards, word_lists
print(word_lists.read_word_list(sys.argv[1], LANGUAGES["eng"]), {"numpy", "pyarrow", "numba"} & set(sys.modules))
"""
    path = saved(tmp_path, zstd.compress(b"the\n"))
    assert subprocess.check_output([sys.executable, "-c", script, path], text=True) == "['the'] set()\n"
