"""How well a phrase marks a foreground period against a background one."""

from functools import reduce

import numpy as np

from phrasemill.measures.counts import Counts, Doubles


def keyphrase(foreground: Counts, background: Counts) -> tuple[Doubles, Doubles, Doubles]:
    """Tomokiyo and Hurst (2003), with add-one smoothing."""
    p = _phrase_probability(foreground)
    words = [(count + 1) / (foreground.word_total + foreground.word_types) for count in foreground.words["counts"]]
    phraseness = p * np.log(p / reduce(np.multiply, words))
    informativeness = p * np.log(p / _phrase_probability(background))
    return phraseness + informativeness, phraseness, informativeness


def _phrase_probability(counts: Counts) -> Doubles:
    return (counts.phrase + 1) / (counts.total + counts.types)
