import pytest

from phrasemill.corpus import find_corpus
from phrasemill.errors import InputError
from phrasemill.languages import LANGUAGES
from phrasemill.storage import store_for

BOOKS = "/books/ngrams/books"


def contents(release, language, words):
    entries = find_corpus(release, LANGUAGES[language]).with_words(words)
    assert {entry.version for entry in entries} == {""}
    return [store_for(entry.address).open(entry).read() for entry in entries]


def test_2009_is_read_unsigned_without_looking_for_credentials(s3_server, s3_proxy, monkeypatch, tmp_path):
    bucket = "datasets.elasticmapreduce"
    s3_server.create_public_bucket(bucket)
    s3_server.client.put_object(Bucket=bucket, Key="ngrams/books/20090715/heb-all/4gram/data", Body=b"SEQ")
    (tmp_path / "config").write_text("[default]\ncredential_process = false\n")
    monkeypatch.setenv("AWS_CONFIG_FILE", str(tmp_path / "config"))
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    assert contents("google-2009", "heb", 4) == [b"SEQ"]
    assert {request.headers["Authorization"] for request in s3_proxy.requests} == {None}


def test_2009_can_come_from_a_mirror(web, monkeypatch):
    monkeypatch.setenv("PHRASEMILL_GOOGLE_2009_URL", f"{web.address}/mirror/")
    web.files["/mirror/ngrams/books/20090715/eng-us-all/2gram/data"] = b"SEQ"
    assert contents("google-2009", "eng", 2) == [b"SEQ"]
    with pytest.raises(InputError, match="heb-all/2gram/data does not exist"):
        contents("google-2009", "heb", 2)


def test_2012_is_listed_page_by_page_through_faults(web):
    indexes = [b"_ADJ_", b"a_", b"aa", b"other", b"punctuation"]
    web.files = {f"{BOOKS}/googlebooks-heb-all-2gram-20120701-{index.decode()}.gz": index for index in indexes}
    web.files[f"{BOOKS}/googlebooks-heb-all-1gram-20120701-a.gz"] = b"words"
    web.files[f"{BOOKS}/googlebooks-heb-all-2gram-20090715-0.csv.zip"] = b"older"
    web.page_size = 2
    web.faults.extend([503, None, "short"])
    assert contents("google-2012", "heb", 2) == indexes
    assert contents("google-2012", "heb", 1) == [b"words"]


def test_2020_has_the_published_addresses(web, shared_data):
    published = (shared_data / "google-2020/heb-2gram-urls.txt").read_text().split()
    paths = [address.removeprefix("http://storage.googleapis.com") for address in published]
    web.files = dict.fromkeys([*paths, f"{BOOKS}/20200217/heb/totalcounts-2"], b"x")
    entries = find_corpus("google-2020", LANGUAGES["heb"]).with_words(2)
    assert [entry.address for entry in entries] == [web.address + path for path in paths]


def test_only_the_order_asked_for_is_listed_and_only_once(web):
    web.files[f"{BOOKS}/20200217/eng-us/1-00000-of-00001.gz"] = b"x"
    corpus = find_corpus("google-2020", LANGUAGES["eng"])
    assert len(corpus.with_words(1)) == len(corpus.with_words(1)) == len(web.requests) == 1


@pytest.mark.parametrize(("words", "cause"), [(2, "has 1 of its 10 files"), (1, "No file is listed")])
def test_an_incomplete_release_is_an_error(web, words, cause):
    web.files[f"{BOOKS}/20200217/heb/2-00003-of-00010.gz"] = b"x"
    with pytest.raises(InputError, match=cause):
        contents("google-2020", "heb", words)


def test_a_server_without_listings_is_an_error(web):
    web.faults.append(404)
    with pytest.raises(InputError, match="gave no Google Storage listing"):
        contents("google-2020", "heb", 2)
