import gzip

import pytest

from phrasemill.errors import InputError
from phrasemill.periods import ALL_YEARS, WHOLE_CORPUS
from phrasemill.reading.limits import MAX_LINE_BYTES
from tests.table_reading import read, saved


@pytest.mark.parametrize(
    ("layout", "text", "volumes"),
    [
        ("decade counts", "a b\t1990\t5\na b\t1991\t2\na b\t2000\t1\n", 0),
        ("Google 2009", "a b\t1990\t5\t4\t3\na b\t1991\t2\t2\t1\na b\t2000\t1\t1\t1\n", 4),
        ("Google 2012", "a b\t1990\t5\t3\na b\t1991\t2\t1\na b\t2000\t1\t1", 4),
        ("Google 2020", "a b\t1990,5,3\t1991,2,1\t2000,1,1\n", 4),
    ],
)
@pytest.mark.parametrize("buffer_bytes", [1, 20, 4096])
def test_each_layout_is_recognised(tmp_path, layout, text, volumes, buffer_bytes):
    table = read(saved(tmp_path, text), buffer_bytes=buffer_bytes)
    assert table.tallies[0].layout == layout
    assert table.counts == {("a b", 1990): 7, ("a b", 2000): 1}
    assert table.volumes["a b", 1990] == volumes
    assert table.rows["a b"] == table.total("rows") == len(text.splitlines())


def test_undated_counts_and_all_years_are_one_period(tmp_path):
    assert read(saved(tmp_path, "a b\t1,234,567\n")).counts == {("a b", WHOLE_CORPUS): 1234567}
    dated = saved(tmp_path, "a b\t1990\t5\na b\t1800\t2\n")
    assert read(dated, period_width=ALL_YEARS).counts == {("a b", WHOLE_CORPUS): 7}


def test_only_the_2009_layout_wraps_texts_in_quotes(tmp_path):
    texts = ['""" Already"', '" said', '"a" b"', " empty"]
    rows_2009, rows_2012 = ("".join(text + tail for text in texts) for tail in ("\t1990\t1\t1\t1\n", "\t1990\t1\t1\n"))
    assert list(read(saved(tmp_path, rows_2009)).rows) == ['" Already', '" said', '"a" b"', " empty"]
    assert list(read(saved(tmp_path, rows_2012)).rows) == ['""" Already"', '" said', '"a" b"', "empty"]


def test_every_line_is_accounted_for(tmp_path):
    path = saved(tmp_path, "text\tyear\tcount\na b\t1990\t0\n\na b\t1990\t2\nbroken\n")
    tally = read(path).tallies[0]
    assert (tally.lines, tally.rows, tally.zero_counts, tally.malformed_count) == (5, 3, 1, 1)
    assert tally.bytes_read == path.stat().st_size


@pytest.mark.parametrize("line", [1, 2, 4])
@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b"x y\t1990", "expected 3 fields"),
        (b"x y\t1990\t5\t1", "expected 3 fields"),
        (b"x y 1990 5", "expected 3 fields"),
        (b"x y", "expected 3 fields"),
        (b"x y\t1990\tmany", "'many' is no whole number"),
        (b"x y\tyear\tmany", "'year' is no whole number"),
        (b"x y\t1990\t1.5", "'1.5' is no whole number"),
        (b"x y\t1990\t1.234", "'1.234' may be a fraction"),
        (b"x y\t1990\t1.23E+11", "lost digits"),
        (b"x y\t1990\t-5", "'-5' is negative"),
        (b"x y\t\t5", "year is missing"),
        (b"x y\t3000\t5", "'3000' is outside 0–2999"),
        (b"x y\t1990\t9223372036854775808", "is outside"),
        (b"x \xff\t1990\t5", "--encoding"),
    ],
)
def test_a_malformed_row_is_named_wherever_it_stands(tmp_path, row, cause, line):
    rows = [b"a b\t1990\t1"] * 3
    rows.insert(line - 1, row)
    table = read(saved(tmp_path, b"\n".join(rows)))
    assert list(table.causes) == [line]
    assert cause in table.causes[line]
    assert table.counts == {("a b", 1990): 3}


def test_a_malformed_rows_text_is_short_and_printable(tmp_path):
    (row,) = read(saved(tmp_path, b"a b\t1990\t1\n\x1b[2J\xff\t" + b"x" * 500)).tallies[0].malformed
    assert row.text.startswith("\\x1b[2J\\xff⇥xxx")
    assert len(row.text) < 100


def test_reading_stops_after_too_many_malformed_rows(tmp_path):
    tally = read(saved(tmp_path, "a b\t1990\t1\nbad\n" * 100), give_up_after=2, buffer_bytes=64).tallies[0]
    assert (tally.gave_up, tally.malformed_count) == (True, 3)
    assert tally.lines < 20


def test_sums_never_wrap(tmp_path):
    largest = f"a b\t1990\t{2**63 - 1}\n"
    assert read(saved(tmp_path, largest)).counts == {("a b", 1990): 2**63 - 1}
    with pytest.raises(InputError, match="64 bits"):
        read(saved(tmp_path, largest * 3))


@pytest.mark.parametrize("range_bytes", [1, 7, 12, 100])
def test_ranges_share_out_the_lines(tmp_path, range_bytes):
    path = saved(tmp_path, "".join(f"w{i} b\t1990\t{i if i != 17 else 'x'}\n" for i in range(25)).rstrip())
    whole, ranges = read(path), read(path, range_bytes=range_bytes)
    assert len(ranges.tallies) > 1
    assert (ranges.counts, list(ranges.causes)) == (whole.counts, [18])
    assert (ranges.total("lines"), ranges.total("bytes_read")) == (25, path.stat().st_size)


@pytest.mark.parametrize("buffer_bytes", [100, 4 * MAX_LINE_BYTES])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_line_may_be_long_but_not_past_the_limit(tmp_path, buffer_bytes, pack):
    start = b"x" * (MAX_LINE_BYTES - len("\t1990\t1")) + b"\t1990\t"
    long, too_long = (b"".join(start + count + b"\n" for count in (b"1", second, b"3")) for second in (b"2", b"10"))
    assert read(saved(tmp_path, pack(long)), buffer_bytes=buffer_bytes).counts.total() == 6
    with pytest.raises(InputError, match="table: a line is past the limit of 1 MB"):
        read(saved(tmp_path, pack(too_long)), buffer_bytes=buffer_bytes)


def test_real_rows_are_the_same_in_each_container(shared_data):
    text, zlib, lzo = (
        read(shared_data / "google-2009" / f"eng-2gram-100k{ending}", range_bytes=500_000)
        for ending in (".tsv.gz", "-zlib.seq", "-lzo.seq")
    )
    assert text.counts == zlib.counts == lzo.counts
    assert (text.rows.total(), text.counts.total()) == (100_000, 2_391_285)


def test_a_real_spreadsheet_keeps_its_acronyms(shared_data):
    table = read(shared_data / "hebrew" / "top-bigrams-2010s.csv", "heb")
    assert (table.rows.total(), table.counts['היו"ר ד', WHOLE_CORPUS]) == (5000, 39198)


def test_another_writers_sequencefiles_give_their_records(shared_data):
    paths = sorted((shared_data / "sequencefiles").glob("*.seq"))
    endings = [[row.text[-1] for row in read(path).tallies[0].malformed] for path in paths]
    assert endings == [list("ABCDEFGHIJKLMNOPQRSTUVWXYZ")] * 10
