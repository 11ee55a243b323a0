import pytest

from phrasemill.errors import InputError, OptionError
from tests.table_reading import read, saved

EXPECTED = {("בית ספר", 1990): 1234567, ('היו"ר אמר', 2000): 5}
ROWS = 'בית ספר,1990,1234567\n"היו""ר אמר",2001,5\n'
TABS = 'בית ספר\t1990\t1234567\nהיו"ר אמר\t2001\t5\n'
FORMS = {
    "commas": ROWS,
    "semicolons": ROWS.replace(",", ";"),
    "quoted between tabs": ROWS.replace(",", "\t"),
    "all quoted": '"בית ספר","1990","1234567"\n"היו""ר אמר","2001","5"\n',
    "all quoted under a header": '"text","year","n"\n"בית ספר","1990","1234567"\n"היו""ר אמר","2001","5"\n',
    "texts quoted": '"בית ספר"\t1990\t1234567\n"היו""ר אמר"\t2001\t5\n',
    "header": "ngram,year,match_count\n" + ROWS,
    "Hebrew header": "צירוף,שנה,שכיחות\n" + ROWS,
    "placeholder header": "V1,V2,V3\n" + ROWS,
    "repeated header": "ngram,year,count\n" + ROWS.replace("\n", "\nngram,year,count\n", 1),
    "titles over a header": "Pairs of 2020,,\nMade on,2024-01-05,\n,,\nphrase,decade,count\n" + ROWS,
    "title and blank line": "My counts\n\n" + TABS,
    "comment": "# pairs, by year\n" + TABS,
    "separator line": "sep=;\n" + ROWS.replace(",", ";"),
    "other order": 'Count,Year,Phrase\n1234567,1990,בית ספר\n5,2001,"היו""ר אמר"\n',
    "other order, untidy": 'Count,Year,Phrase\n"1,234,567",1990,בית ספר\n\n5,2001,"היו""ר אמר"\n',
    "index and notes": ',ngram,year,count,note\n0,בית ספר,1990,1234567,\n1,"היו""ר אמר",2001,5,"a, b"\n',
    "CRLF": TABS.replace("\n", "\r\n"),
    "CR": TABS.replace("\n", "\r"),
    "blank lines": "\n" + TABS.replace("\n", "\n\n \t\n"),
    "stray spaces": " " + TABS.replace("\t", " \t ").replace("\n", " \n"),
    "stray spaces in quotes": '" בית ספר ",1990,1234567\n "היו""ר אמר" , 2001, 5\n',
    "no-break spaces": TABS.replace(" ", "\u00a0"),
    "thousands commas": TABS.replace("1234567", "1,234,567"),
    "thousands points": ROWS.replace(",", ";").replace("1234567", "1.234.567"),
    "thousands spaces": TABS.replace("1234567", "1\u00a0234\u00a0567"),
    "floats": TABS.replace("1990", "1990.0").replace("\t5", "\t5.00"),
    "exact exponents": TABS.replace("1234567", "1.234567E+06").replace("2001", "2e+03"),
    "decades": TABS.replace("1990", "1990s"),
    "empty columns": ROWS.replace("\n", ",,\n"),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1255"])
@pytest.mark.parametrize("form", FORMS)
def test_a_saved_table_equals_the_clean_one(tmp_path, form, encoding):
    path = saved(tmp_path, FORMS[form], encoding)
    for options in ({}, {"range_bytes": 30, "buffer_bytes": 8}):
        table = read(path, "heb", **options)
        assert (table.counts, table.causes, table.total("rows")) == (EXPECTED, {}, 2)


def test_commas_in_a_2020_table_and_in_a_text_are_quoted(tmp_path):
    table = read(saved(tmp_path, 'a b,"1990,5,3","2000,1,1"\n"a ,","1990,2,1"\n'))
    assert table.counts == {("a b", 1990): 5, ("a b", 2000): 1, ("a ,", 1990): 2}


def test_a_malformed_row_keeps_its_line_number_when_columns_move(tmp_path):
    table = read(saved(tmp_path, "count,text,year\n1,a b,1990\n-2,a b,1990\n4,a b,1990\n"))
    assert (table.counts, table.causes) == ({("a b", 1990): 5}, {3: "the count '-2' is negative"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word1,word2,year,count\na,b,1990,5\n", "which column is which"),
        ("ngram,year\na b,1990\n", "which column is which"),
        ("ngram,count,when\na b,5,1990\n", "which column is which"),
        ("a b,5,1990\nc d,17,1990\ne f,1,2000\n", "years seem to stand after the counts"),
        ("ngram,1980,1990\na b,139,267\n", "a column for each year"),
    ],
)
def test_unclear_columns_are_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(saved(tmp_path, text))


def test_years_with_no_counts_are_not_taken_for_counts(tmp_path):
    assert "expected 3 fields" in read(saved(tmp_path, "a b\t1990\nc d\t2000\n")).causes[1]
    assert read(saved(tmp_path, "text\tcount\na b\t1990\n")).counts.total() == 1990


def test_a_broken_byte_does_not_change_a_files_encoding(tmp_path):
    table = read(saved(tmp_path, "café crème,1990,1\n".encode() * 3 + b"a \xff,1990,1\n"))
    assert (table.counts, list(table.causes)) == ({("café crème", 1990): 3}, [4])


def test_the_encoding_option_decides(tmp_path):
    path = saved(tmp_path, "a b\t1990\t1\nun café\t1990\t2\n", "mac-roman")
    assert "--encoding" in read(path).causes[2]
    assert read(path, encoding="mac-roman").counts["un café", 1990] == 2
    with pytest.raises(OptionError, match="no known encoding"):
        read(path, encoding="klingon")


def test_a_large_table_in_a_code_page_is_read_whole(tmp_path):
    table = read(saved(tmp_path, "בית ספר,1990,1\r\n" * 80_000, "cp1255"), "heb", range_bytes=500_000)
    assert table.counts == {("בית ספר", 1990): 80_000}
