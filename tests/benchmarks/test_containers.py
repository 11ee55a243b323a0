import pytest

from benchmarks.corpora.files import generate
from benchmarks.corpora.recipe import Recipe
from phrasemill.corpus import find_corpus
from phrasemill.languages import LANGUAGES
from phrasemill.reading.shards import split
from phrasemill.reading.tables import TableOptions, TableTally, read_table


def read(recipe, cache):
    """Each count with its n-gram and year, as phrasemill reads them."""
    cells, hebrew = [], LANGUAGES["heb"]
    for file in find_corpus(str(generate(recipe, cache)), hebrew).with_words(2):
        for shard in split(file, range_bytes=100_000):
            tally, rows = TableTally(), 0
            for series, rows_of_runs in read_table(shard, TableOptions(1, hebrew), tally):
                ngrams = series.keys.to_numpy(zero_copy_only=False).repeat(series.offsets[1:] - series.offsets[:-1])
                cells += zip(ngrams, series.periods, series.values["counts"], series.values["volumes"], strict=True)
                rows += rows_of_runs.sum()
            assert rows == tally.rows
            assert not tally.malformed
    return cells


@pytest.mark.parametrize("container", ["plain", "zip", "bzip2", "zstd", "lzo"])
def test_every_container_holds_the_same_rows(tmp_path, container):
    expected = read(Recipe(rows=50_000), tmp_path)
    assert len(expected) > 45_000
    assert read(Recipe(rows=50_000, container=container), tmp_path) == expected
