"""FilterStopwords: remove the phrases that begin or end with a stop word, and bring each phrase's shards together."""

from dataclasses import dataclass

import numpy as np

from phrasemill import arrays
from phrasemill.checkpoints.build import Build
from phrasemill.checkpoints.output import Output
from phrasemill.checkpoints.partitions import Partition, Step
from phrasemill.errors import InputError
from phrasemill.keys import MISSING, Keys
from phrasemill.languages import Language
from phrasemill.series import Series
from phrasemill.tokens import fold_tokens, split_words
from phrasemill.totals import count_by_period


@dataclass(frozen=True)
class FilterStopwords(Step):
    stop_words: frozenset[str]
    words: int
    fold_as: Language | None
    """Set where the tokens are raw, and must be folded to be compared with the list."""

    held = ("phrases",)

    def run(self, partition: Partition, out: Output) -> None:
        phrases = Series.from_table(partition.whole("phrases"), "phrase")
        stopped = np.zeros(len(phrases), bool)
        if self.stop_words:
            tokens = split_words(phrases.keys)
            tokens = fold_tokens(tokens, self.fold_as) if self.fold_as else tokens
            is_stop_word = Keys(arrays.strings(self.stop_words)).find(Keys(tokens)) != MISSING
            stopped = is_stop_word[:: self.words] | is_stop_word[self.words - 1 :: self.words]
        kept = phrases.sum_by_key(~stopped)
        before, after = (int(some.values["counts"].sum(dtype=np.float64)) for some in (phrases, kept))
        out.tally["occurrences"].update(read=before, stopped=before - after)
        add_phrases(kept, out)


def add_phrases(phrases: Series, out: Output) -> None:
    out.tally["cells"].update(count_by_period(phrases.periods))
    out.tally["volumes"]["cells"] += int(np.count_nonzero(phrases.values["volumes"]))
    out.add(phrases.to_table("phrase"))


def build(build: Build, step: FilterStopwords) -> None:
    outcome = build.apply(step, {"phrases": build.input("phrases")})
    if not outcome.rows:
        if step.words > 2:
            raise InputError(f"each phrase of {step.words} words begins or ends with a stop word. Lower --max-words")
        kind = "word: each is" if step.words == 1 else "pair: each holds"
        raise InputError(f"no usable {kind} a stop word. Use --include-stopwords 1, or another --stopwords list")
    build.commit(outcome)
