import pytest

from phrasemill.corpus import canonical_name, find_corpus, words_in
from phrasemill.errors import InputError, OptionError
from phrasemill.languages import LANGUAGES
from phrasemill.storage import store_for

ENGLISH = LANGUAGES["eng"]


@pytest.fixture(params=["local", "s3"])
def folder(request, tmp_path):
    return f"{tmp_path if request.param == 'local' else request.getfixturevalue('s3')}/corpus"


def put(folder, *names):
    for name in names:
        store_for(folder).write(f"{folder}/{name}", b"a b\t1990\t1\n")


def found(folder, rest="", **options):
    corpus = find_corpus(folder + rest, ENGLISH, **options)
    return [file.entry.address.removeprefix(f"{folder}/") for file in corpus.files]


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("/c/unigram_apple.txt", 1),
        ("/c/AppleUnigrams.txt", 1),
        ("/c/trigrams/part-00000", 3),
        ("/c/heb-all/1gram/data", 1),
        ("/c/googlebooks-eng-us-all-5gram-20120701-aa.gz", 5),
        ("/c/1-00000-of-00014.gz", 1),
        ("/c/4-grams.tsv", 4),
        ("/1gram/bigrams.tsv", 2),
        ("/1gram/old/data", 2),
        ("/unigrams-and-bigrams/data", 2),
        ("/c/unit-1-grammar.tsv", 2),
        ("/c/2021gram.tsv", 2),
        ("/c/part-1-00000-of-00002", 2),
        ("https://host/3gram/data?file=/1gram", 3),
    ],
)
def test_the_order_comes_from_the_file_name_or_its_own_folder(address, words):
    assert words_in(address) == words


def test_a_folder_gives_its_data_by_order_and_says_what_it_passed_over(folder):
    others = [".DS_Store", "2gram/_SUCCESS", "README.md", "b.tsv~", "eng-totalcounts-20120701.txt"]
    put(folder, "1gram/a", "2gram/a", "b.tsv", ".git/a", ".git/b", *others)
    corpus = find_corpus(f"{folder}/", ENGLISH)
    assert [entry.address for entry in corpus.with_words(1)] == [f"{folder}/1gram/a"]
    assert [entry.address for entry in corpus.with_words(2)] == [f"{folder}/2gram/a", f"{folder}/b.tsv"]
    assert set(corpus.passed_over) == {".git", *others}


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("/*.gz", ["a1.gz", "a2.gz"]),
        ("/a[2-9].g?", ["a2.gz"]),
        ("/*/*.gz", ["sub/c.gz", "x[1]/e.gz"]),
        ("/**/*.gz", ["a1.gz", "a2.gz", "sub/c.gz", "sub/deep/d.gz", "x[1]/e.gz"]),
        ("/su*", ["sub/c.gz", "sub/deep/d.gz"]),
        ("/x[1]", ["x[1]/e.gz"]),
        ("/x[1]/*.gz", ["x[1]/e.gz"]),
        ("/.hidden.gz", [".hidden.gz"]),
    ],
)
def test_a_glob_picks_files_and_folders(folder, pattern, expected):
    put(folder, "a1.gz", "a2.gz", "b.txt", ".hidden.gz", "sub/c.gz", "sub/deep/d.gz", "x[1]/e.gz")
    assert found(folder, pattern) == expected


def test_the_runs_own_files_are_left_out(folder):
    put(folder, "a", "work/step/part", "work2/b", "out.tsv")
    assert found(folder, exclude=[f"{folder}/work/", f"{folder}/out.tsv"]) == ["a", "work2/b"]
    assert found(folder, "/work2", exclude=[folder]) == ["work2/b"]
    with pytest.raises(OptionError, match="both the corpus and"):
        found(folder, exclude=[folder])


def test_a_result_may_not_replace_the_corpus(folder):
    put(folder, "a")
    with pytest.raises(OptionError, match="both the corpus and"):
        found(folder, "/a", exclude=[f"{folder}/a"])


def test_a_work_dir_is_recognised_through_a_link(tmp_path):
    put(f"{tmp_path}/corpus", "a", "work/part")
    (tmp_path / "link").symlink_to("corpus")
    assert found(f"{tmp_path}/link", exclude=[f"{tmp_path}/corpus/work"]) == ["a"]


def test_an_editors_dangling_lock_is_passed_over(tmp_path):
    put(str(tmp_path), "a")
    (tmp_path / ".#a").symlink_to("nobody")
    assert found(str(tmp_path)) == ["a"]


@pytest.mark.parametrize(("rest", "cause"), [("/x", "does not exist"), ("/*.gz", "does not exist"), ("", "README")])
def test_a_corpus_without_data_is_an_error(folder, rest, cause):
    put(folder, "README")
    with pytest.raises(InputError, match=cause):
        found(folder, rest)


def test_a_misspelled_name_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean google-2012"):
        find_corpus("google2012", ENGLISH)


def test_hadoops_spelling_of_s3_is_accepted(s3):
    put(s3, "a")
    assert find_corpus(s3.replace("s3:", "s3n:"), ENGLISH) == find_corpus(s3, ENGLISH)


def test_a_signed_address_is_read_but_not_shown(web):
    web.files["/1gram.tsv"] = b"a\t1990\t1\n"
    corpus = find_corpus(f"{web.address}/1gram.tsv?signature=hidden", ENGLISH)
    assert [entry.size for entry in corpus.with_words(1)] == [9]
    assert web.requests[0].path.endswith("hidden")
    assert "hidden" not in repr(corpus)
    with pytest.raises(InputError, match=f"{web.address}/missing does not exist"):
        find_corpus(f"{web.address}/missing?signature=hidden", ENGLISH)


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
def test_the_sample_has_words_and_pairs(language):
    corpus = find_corpus("sample", language)
    assert (corpus.name, len(corpus.with_words(1)), len(corpus.with_words(2))) == ("sample", 1, 1)


def test_a_name_means_the_same_from_any_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ["sample", "google-2020", "./sample", "a/*.gz"]
    assert list(map(canonical_name, names)) == ["sample", "google-2020", f"{tmp_path}/sample", f"{tmp_path}/a/*.gz"]
    with pytest.raises(OptionError, match="empty"):
        canonical_name("")
