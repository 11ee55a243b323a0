import datetime
import io

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from phrasemill import arrays
from phrasemill.errors import InputError
from phrasemill.reading.streams import Unreadable
from phrasemill.texts.dating import years_in
from phrasemill.texts.tables import Rows
from phrasemill.texts.years import year_in_path
from tests.text_reading import cells, count_files


def year(date):
    return years_in(Rows([arrays.strings([date])], lambda row: f"line {row + 2}"))[0]


@pytest.mark.parametrize(
    "date",
    [
        *("1995", " 1995.0", "1995-01", "1995-01-24", "24/1/1995", "1/24/1995 9:00 PM", "24.01.1995", "19950124"),
        *("January 24th, 1995", "24 בינואר 1995", "1995-12-31T23:59:59.123456-0800", "19950124T210000Z"),
        *("Tue, 24 Jan 1995 21:00:00 +0200", "Tue Jan 24 21:00:00 +0000 1995", "1995-01-24 21:00:00.000000Z"),
    ],
)
def test_ordinary_dates(date):
    assert year(date) == 1995


@pytest.mark.parametrize("date", ["95", "1/24/95", "24-Jan-95", "34723", "790981200", "1995-1996", "5755", "1200 BC"])
def test_a_date_without_one_plain_year_is_refused(date):
    with pytest.raises(Unreadable, match=f"line 2: the date '{date}'"):
        year(date)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("1995-Clinton-1.txt", 1995),
        ("speech_19950124.txt", 1995),
        ("1995/0042.txt", 1995),
        ("1990s/a.txt", 1990),
        ("1990s/1995/a.txt", 1995),
        ("1980-1999/a1995.txt", 1995),
        ("doc12345.txt", None),
        ("pg1342.txt", None),
    ],
)
def test_the_year_in_a_path(path, expected):
    assert year_in_path(path, "auto") == expected


@pytest.mark.parametrize("path", ["1949/1984.txt", "1914-1918.txt", "1980s/1995.txt", "24-01-95.txt"])
def test_a_path_that_could_mean_several_years_is_refused(path):
    with pytest.raises(Unreadable, match="--metadata"):
        year_in_path(path, "auto")


@pytest.mark.parametrize(("source", "period"), [("file", 1980), ("folder", 1940), ("none", -1)])
def test_an_option_chooses_between_file_and_folder(tmp_path, source, period):
    assert cells(count_files(tmp_path, {"1949/1984.txt": "big brother"}, years_from=source)) == {
        ("big brother", period): (1, 1)
    }


def test_folders_above_the_corpus_date_nothing(tmp_path):
    assert cells(count_files(tmp_path / "2024", {"a.txt": "red wine"})) == {("red wine", -1): (1, 1)}


@pytest.mark.parametrize(
    ("files", "place"),
    [
        ({"1995.txt": "red wine", "notes.txt": "red wine"}, "notes.txt has no year"),
        ({"a.csv": 'text,year\n"red\nwine",1995\nred wine,\n'}, "a.csv, line 4 has no year"),
        ({"a.jsonl": '{"text": "red wine"}\n{"text": "red wine", "year": 1995}'}, "a.jsonl, line 1 has no year"),
    ],
)
def test_dated_and_undated_documents_are_merged_only_on_request(tmp_path, files, place):
    with pytest.raises(InputError, match=place):
        count_files(tmp_path, files)
    assert cells(count_files(tmp_path, files, period="all")) == {("red wine", -1): (2, 2)}


def test_a_metadata_table_dates_files_by_path_name_or_stem(tmp_path):
    files = dict.fromkeys(["x/a.txt", "y/a.txt", "y/b.txt", "1984.txt"], "red wine")
    table = "File name;Date\nx\\a.txt;1/2/1961\n./y/a.txt;1972\nb;1983\n1984.txt;1949\n"
    assert set(cells(count_files(tmp_path, {**files, "metadata.csv": table}))) == {
        ("red wine", period) for period in (1940, 1960, 1970, 1980)
    }


def test_an_edited_metadata_table_is_read_again(tmp_path):
    for period in (1950, 1960):
        files = {"a.txt": "red wine", "list.csv": f"file,year\na.txt,{period}\n"}
        task = count_files(tmp_path, files, metadata=tmp_path / "corpus" / "list.csv")
        assert cells(task) == {("red wine", period): (1, 1)}


@pytest.mark.parametrize(("rows", "cause"), [("b,1990", "no row for this file"), ("a,1990\na,1991", "several years")])
def test_a_metadata_table_must_give_each_file_one_year(tmp_path, rows, cause):
    with pytest.raises(InputError, match=f"a.txt: .*{cause}"):
        count_files(tmp_path, {"a.txt": "red wine", "metadata.csv": f"file,year\n{rows}\n"})


@pytest.mark.parametrize(
    "date", [datetime.date(1995, 1, 2), datetime.datetime(1995, 1, 2, tzinfo=datetime.UTC), 1995.0]
)
def test_parquet_dates_of_any_type(tmp_path, date):
    packed = io.BytesIO()
    pq.write_table(pa.table({"date": [date, None], "body": ["red wine", None]}), packed)
    assert cells(count_files(tmp_path, {"a.parquet": packed.getvalue()})) == {("red wine", 1990): (1, 1)}
