import pytest

from phrasemill.errors import InputError
from phrasemill.languages import LANGUAGES
from phrasemill.reading.limits import MAX_WORD_LIST_BYTES
from phrasemill.reading.word_lists import read_word_list
from tests.table_reading import saved

FORMS = {
    "clean": 'של\nע"י\nאת\n',
    "CRLF": 'של\r\nע"י\r\nאת',
    "CR": 'של\rע"י\rאת\r',
    "blank lines and spaces": '\n של\t\n\nע"י\u00a0\nאת \n\n',
    "quoted": '"של"\n"ע""י"\nאת\n',
    "header": 'Stop words\nword\nשל\nע"י\nאת\n',
    "title": 'My list, of 2024\n\nשל\nע"י\nאת\n',
    "comments": '# the list\nשל  # of\nע"י | by\nאת\n',
    "empty columns": 'של;;\n"ע""י";;\n;;\nאת;;\n',
    "counts": 'של\t1,200\nע"י\t5\nאת\t3\n',
    "named column": 'kind,word\nx,של\ny,"ע""י"\nz,את\n',
    "one line": 'של, ע"י, את\n',
}


def words(folder, text, lang="eng", encoding="utf-8"):
    return read_word_list(str(saved(folder, text, encoding)), LANGUAGES[lang])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1255"])
@pytest.mark.parametrize("form", FORMS)
def test_a_saved_list_equals_the_clean_one(tmp_path, form, encoding):
    assert words(tmp_path, FORMS[form], "heb", encoding) == ["של", 'ע"י', "את"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_entries_stay_as_written(tmp_path, encoding):
    entries = ["The", ",", '"', ";", "#", "|", "1,000", "7", "word", "café", "of course", "don’t"]
    assert words(tmp_path, "\n".join(entries), encoding=encoding) == entries
    assert words(tmp_path, "") == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("the,article\nof,preposition\n", "line 1 has several columns"),
        ("the of and\n", "several words"),
        ('["the", "of"]', "JSON"),
        ("the\n".encode("utf-16-le"), "--encoding"),
        (b"the\n\x81\n", "--encoding"),
    ],
)
def test_an_unclear_list_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        words(tmp_path, text)


def test_a_missing_or_huge_list_is_refused(tmp_path):
    with pytest.raises(InputError, match="no word list at"):
        read_word_list(str(tmp_path / "absent"), LANGUAGES["eng"])
    with pytest.raises(InputError, match="up to 4 MB"):
        words(tmp_path, "a\n" * MAX_WORD_LIST_BYTES)
