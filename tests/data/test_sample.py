import gzip

import pytest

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
