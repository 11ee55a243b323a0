"""Collocations of texts with gensim's Phrases."""

from collections.abc import Iterable, Iterator

from gensim.models.phrases import Phrases

from benchmarks.peers.text_job import MIN_NPMI, Scored, run


def collocations(clauses: Iterable[list[str]], stop_words: frozenset[str]) -> Iterator[Scored]:
    # `connector_words` would bridge stop words, and so count other phrases.
    model = Phrases(clauses, min_count=1, threshold=MIN_NPMI, scoring="npmi", delimiter=" ")
    for phrase, score in model.export_phrases().items():
        first, second = phrase.split()
        if first not in stop_words and second not in stop_words:
            yield first, second, model.vocab[phrase], score


if __name__ == "__main__":
    run(collocations)
