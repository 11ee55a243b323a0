"""Collocations of texts with NLTK's finder."""

from collections.abc import Iterable, Iterator
from math import log

from nltk.collocations import BigramCollocationFinder

from benchmarks.peers.text_job import MIN_NPMI, Scored, run


def npmi(count: int, word_counts: tuple[int, int], total: int) -> float:
    return log(count * total / (word_counts[0] * word_counts[1])) / log(total / count)


def collocations(clauses: Iterable[list[str]], stop_words: frozenset[str]) -> Iterator[Scored]:
    finder = BigramCollocationFinder.from_documents(clauses)
    finder.apply_word_filter(stop_words.__contains__)
    for first, second in finder.above_score(npmi, MIN_NPMI):
        yield first, second, finder.ngram_fd[first, second], finder.score_ngram(npmi, first, second)


if __name__ == "__main__":
    run(collocations)
