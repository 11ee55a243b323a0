"""The options that decide what is counted, scored and listed."""

from phrasemill import options
from phrasemill.errors import OptionError
from phrasemill.measures import MEASURES
from phrasemill.options import one_of, optional, whole_number
from phrasemill.periods import Contrast
from phrasemill.prefixes import PREFIXES
from phrasemill.storage import absolute
from tasks.options.reading import ReadingOptions
from tasks.parameters import Option


def _switch(meaning: str) -> Option[bool]:
    return Option(options.truth, "0|1", meaning, unparse=lambda truth: str(int(truth)))


class StopwordOptions(ReadingOptions):
    include_stopwords = _switch("1 keeps phrases with a stop word; 0 removes them before anything is counted")
    stopwords = Option(optional(absolute), "FILE", "a stop list with one word a line, in place of the built-in one")
    group_prefixes = _switch("1 counts a Hebrew phrase with a prefix under the bare phrase, if the corpus has that")

    @property
    def prefixes(self) -> tuple[str, ...]:
        return PREFIXES.get(self.lang, ()) if self.group_prefixes else ()


class MeasureOptions(StopwordOptions):
    measure = Option(one_of(MEASURES), "NAME", f"how phrases are scored: {', '.join(MEASURES)}")
    foreground = Option(options.years, "YEARS", "the years whose key phrases are wanted")
    background = Option(options.years, "YEARS", "the years that they are compared with")
    phraseness_weight = Option(options.fraction, "X", "keyphrase: 1 ranks by phraseness alone, 0 by informativeness")

    @property
    def contrast(self) -> Contrast | None:
        return Contrast(self.foreground, self.background) if MEASURES[self.measure].compares else None

    def check_options(self) -> None:
        super().check_options()
        if self.contrast:
            self.contrast.check(self.period)


class CandidateOptions(MeasureOptions):
    max_words = Option(whole_number(2, 5), "N", "also rank phrases of up to N words, and drop their fragments")
    flag_suspects = _switch("0 leaves the flags column, and the work for it, out of CSV, JSON Lines and Parquet")


class ListingOptions(CandidateOptions):
    min_pmi = Option(options.number, "X", "npmi lists a pair whose score is at least this")
    rel_min_pmi = Option(options.number, "X", "npmi also lists a pair with at least this share of its period's sum")
    min_count = Option(whole_number(0), "N", "hide phrases seen fewer times")
    min_volumes = Option(whole_number(0), "N", "hide phrases seen in fewer volumes or documents")
    min_words = Option(whole_number(2, 5), "N", "hide phrases of fewer words")
    years = Option(optional(options.years, "all"), "YEARS", "list only the periods that touch these years")
    top = Option(optional(whole_number(1), "all"), "N", "list only the first N phrases of each period")

    def check_options(self) -> None:
        super().check_options()
        if self.min_words > self.max_words:
            raise OptionError(f"--min-words {self.min_words} would hide everything; raise --max-words too")
