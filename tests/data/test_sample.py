import gzip
import subprocess
from itertools import pairwise

import pytest

from benchmarks.jobs import RANK_PHRASES
from benchmarks.sample.books import Lexicon
from benchmarks.sample.tables import tables
from phrasemill.languages import DATA


@pytest.mark.parametrize("lang", ["eng", "heb"])
def test_the_generator_reproduces_the_bundled_rows(lang):
    bundled = {path.name: gzip.decompress(path.read_bytes()) for path in (DATA / "sample" / lang).glob("*.gz")}
    made = {name: text.encode() for name, text in tables(lang).items()}
    # Names only: a diff of megabytes would take minutes to print.
    assert [name for name in bundled | made if bundled.get(name) != made.get(name)] == []


@pytest.mark.parametrize("lang", ["eng", "heb"])
def test_a_sample_is_under_a_megabyte(lang):
    assert 0 < sum(path.stat().st_size for path in (DATA / "sample" / lang).iterdir()) < 1_000_000


@pytest.mark.parametrize("lang", ["eng", "heb"])
def test_the_planted_phrases_come_first_even_among_stop_words(tmp_path, lang):
    def top(*options):
        command = [
            *RANK_PHRASES,
            "--lang",
            lang,
            "--include-stopwords",
            "1",
            "--top",
            "6",
            "--out",
            "top.tsv",
            *options,
        ]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
        return [line.split("\t") for line in (tmp_path / "top.tsv").read_text(encoding="utf-8").splitlines()]

    def planted(topics):
        return {" ".join(p) for topic in topics for phrase in topic.phrases for p in pairwise(phrase.lower().split())}

    topics = Lexicon.of(lang).topics
    _, phrases, scores = zip(*top("--years", "1900-1909"), strict=True)
    assert set(phrases) <= planted(topics)
    assert len(set(scores)) == 6
    rising, *_ = zip(*top("--measure", "keyphrase"), strict=True)
    assert set(rising) <= planted(topic for topic in topics if topic.years[0] == 1990)
