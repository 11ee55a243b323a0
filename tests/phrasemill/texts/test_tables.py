import json

import pytest

from phrasemill.errors import InputError
from tests.text_reading import cells, count_files

WINE = {("red wine", 1990): (1, 1), ("café noir", 2000): (1, 1)}


@pytest.mark.parametrize(
    "content",
    [
        "text,year\nred wine,1995\ncafé noir,2001",
        'My texts\n\nYear ; Full text ;\n1995 ; "red\r\nwine" ;\n;;\n\n2001;"""café noir""";\n'.encode("cp1252"),
        "date,content\r1995,red wine\r2001,café noir\r".encode("utf-16"),
        'year\ttext\n1995\t"Yes", red wine\n2001\tcafé noir "\n',
        'text,year\nred wine 5" x,1995\ncafé noir,2001\n',
    ],
)
def test_csv_as_people_save_it(tmp_path, content):
    assert cells(count_files(tmp_path, {"a.csv": content})) == WINE


def test_json_years_may_be_numbers_and_strings_in_one_file(tmp_path):
    lines = '{"text": "red wine", "year": 1995, "tags": [1]}\n\n{"year": "2001", "text": "caf\\u00e9 noir"}\n'
    assert cells(count_files(tmp_path, {"a.jsonl": lines})) == WINE


def test_a_json_line_may_be_longer_than_the_head_of_its_file(tmp_path):
    line = json.dumps({"text": "red wine. " * 120_000, "year": 1995})
    assert cells(count_files(tmp_path, {"a.jsonl": line})) == {("red wine", 1990): (120_000, 1)}


def test_columns_with_other_names_are_chosen_by_option(tmp_path):
    files = {"a.csv": "said,when,year\nred wine,1995,1800\ncafé noir,2001,1800\n"}
    assert cells(count_files(tmp_path, files, text_column="said", date_column="When")) == WINE


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", 'text,year\n"a\nb",1990\nred, wine,1990\n', "line 4: the row has 3 fields, but the header has 2"),
        ("a.csv", 'text,year\na b,1990\n"red wine,1990\n"c d",1990\n', "line 3: a quote is not closed"),
        ("a.csv", 'year,text\n1990,a b\n1990,"cut sho', "line 3: a quote is not closed"),
        ("a.csv", "text,date\na b,1990\n\nc d,1/2/95\n", "line 4: the date '1/2/95'"),
        ("a.csv", "text,start_date,end_date\na b,1990,1991\n", "--date-column"),
        ("a.jsonl", '{"text": "a b"}\n\n{"text": "c', "line 3: this is no JSON object"),
        ("a.jsonl", '{"text": ["a", "b"]}\n', "line 1: the field 'text' holds a list"),
        ("a.jsonl", '{"text": "a b"}\n{"body": "c d"}\n', "line 2: .*no field 'text'"),
        ("a.jsonl", '# mine\n{"text": "a b"}\n', "line 1: this is no JSON object"),
        ("a.csv", "said,year,likes\nwe all drank red wine the whole night long,1990,5\n", "--text-column"),
        ("a.jsonl", '{"said": "a b"}\n', "--text-column"),
        ("a.json", '[{"text": "a b"},\n{"text": "c d"}]', "one whole object on each line"),
        ("a.parquet", b"PAR1\x15 cut short", "Parquet"),
        ("a.txt", "naïve café ".encode() * 5 + b"\xff", "not valid utf-8"),
    ],
)
def test_a_fault_is_reported_with_its_place(tmp_path, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        count_files(tmp_path, {name: content})


def test_a_date_that_only_late_lines_have_is_not_overlooked(tmp_path):
    lines = '{"text": "red wine"}\n' * 1500 + '{"text": "red wine", "year": 1990}\n'
    with pytest.raises(InputError, match=r"line 1501: .*a field that the first lines lack"):
        count_files(tmp_path, {"a.jsonl": lines})


def test_a_row_past_the_limit_is_refused(tmp_path):
    with pytest.raises(InputError, match="line 3: the row is past the limit of 16 MB"):
        count_files(tmp_path, {"a.csv": 'year,text\n1990,a b\n1990,"' + "red wine " * 2_000_000})
