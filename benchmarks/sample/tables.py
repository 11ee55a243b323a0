"""Counts the invented books into tables in Google's 2012 layout."""

from collections import Counter
from random import Random

from benchmarks.sample.books import Book, Lexicon

SEED = 1
YEARS = range(1900, 2010, 5)
_BOOKS_IN_A_YEAR = 30
_LEAST_MATCHES = {1: 1, 2: 1, 3: 20}
"""By n-gram order, over all years. Google, too, leaves out rare n-grams."""


def tables(lang: str) -> dict[str, str]:
    """The text of each file, by its name."""
    lexicon, random = Lexicon.of(lang), Random(SEED)
    books = [(year, Book(lexicon, year, random).sentences()) for year in YEARS for _ in range(_BOOKS_IN_A_YEAR)]
    return {f"{order}gram.tsv.gz": _table(books, order) for order in _LEAST_MATCHES}


def _table(books: list[tuple[int, list[list[str]]]], order: int) -> str:
    matches: Counter[tuple[str, int]] = Counter()
    volumes: Counter[tuple[str, int]] = Counter()
    totals: Counter[str] = Counter()
    for year, sentences in books:
        ngrams = [" ".join(words[at : at + order]) for words in sentences for at in range(len(words) - order + 1)]
        totals.update(ngrams)
        matches.update((ngram, year) for ngram in ngrams)
        volumes.update((ngram, year) for ngram in set(ngrams))
    return "".join(
        f"{ngram}\t{year}\t{matches[ngram, year]}\t{volumes[ngram, year]}\n"
        for ngram, year in sorted(matches)
        if totals[ngram] >= _LEAST_MATCHES[order]
    )
