"""Texts are never read as counts, nor counts as texts."""

import subprocess
import sys

import pytest

from phrasemill.errors import InputError
from tests.text_reading import cells, count_files, write_files

SENTENCE = "They drank red wine all night long."


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "He came on July 4, 1776\nand paid 1,000\n"),
        ("a.txt", "Text\n\nred wine"),
        ("a", "\tA first line, indented.\n"),
        ("a.csv", "text,year\nred wine,1990\n"),
        ("a.csv", "text\nred wine\n"),
        ("a.csv", f"id,text,year,likes\n1,{SENTENCE},1990,5\n"),
        ("a.txt", f"date\ttext\n1990\t{SENTENCE}\n"),
        ("a.json", '{"text": "red wine"}\n'),
    ],
)
def test_texts(tmp_path, name, content):
    assert count_files(tmp_path, {name: content}).task_family == "CountTexts"


@pytest.mark.parametrize(
    "content",
    ["red wine\t1990\t5\n", "red wine,5\n", "text,year,count\nred wine,1990,5\n", "text;year;foo\nred wine;1990;5\n"],
)
@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_counts(tmp_path, name, content):
    assert [count for count, _ in cells(count_files(tmp_path, {name: content})).values()] == [5]


@pytest.mark.parametrize(
    "content",
    ["red wine\t1990\tmany\n", "red wine 1990 5\n", "red wine\tx\ty\n", "red wine\t1990\t5\n" + "broken row\n" * 3],
)
def test_a_malformed_count_table_stays_an_error_that_names_the_line(tmp_path, content):
    with pytest.raises(InputError, match=r"a\.txt, line [12]"):
        count_files(tmp_path, {"a.txt": content})


@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": f"text,year,count\n{SENTENCE},1990,5\n"},
        {"a.csv": "text,year,likes\nred wine,1990,5\nwine,1990,3\n"},
        {"1990.txt": "Red wine, by year\n1990\t5\nand so on\n"},
        {"1990.html": "<html>red wine</html>"},
        {**dict.fromkeys([f"1990-{n}.txt" for n in "abcd"], "tea time"), "1990-b.tsv": "", "1990-e": "red wine\t5\n"},
    ],
)
def test_an_option_settles_what_is_in_doubt(tmp_path, files):
    with pytest.raises(InputError, match="--corpus-format texts"):
        count_files(tmp_path, files)
    assert cells(count_files(tmp_path, files, corpus_format="texts"))["red wine", 1990] == (1, 1)


def test_naming_the_graph_of_texts_imports_nothing_heavy(tmp_path):
    corpus = write_files(tmp_path / "corpus", {"1990.txt": "café au lait", "a.parquet": b"PAR1\x15"})
    script = (
        "import sys, workflows; task = workflows.RankPhrases(lang='eng', corpus=sys.argv[1]); task.complete();"
        "print(task.run_id.failure, *{'numpy', 'pyarrow', 'numba', 'pandas'} & set(sys.modules))"
    )
    for name in (corpus, "sotu"):
        assert subprocess.check_output([sys.executable, "-c", script, name], cwd=tmp_path, text=True) == "None\n"
