"""The options that decide how the corpus is read."""

from phrasemill import options
from phrasemill.corpus import canonical_name
from phrasemill.languages import LANGUAGES
from phrasemill.options import one_of, optional, whole_number
from phrasemill.periods import ALL_YEARS
from phrasemill.storage import absolute
from phrasemill.texts.settings import CORPUS_FORMATS, YEAR_SOURCES
from tasks.options.running import RunOptions
from tasks.parameters import Option


class ReadingOptions(RunOptions):
    lang = Option(one_of(LANGUAGES), "CODE", f"the corpus's language: {' or '.join(LANGUAGES)}")
    corpus = Option(
        canonical_name,
        "WHERE",
        "sample, sotu, google-2009, google-2012, google-2020, or a file, folder, glob, s3:// or https:// address",
    )
    tokens = Option(
        one_of(("words", "raw")), "MODE", "words folds tokens and keeps words only; raw keeps all as written"
    )
    period = Option(
        options.period_width,
        "YEARS",
        "the width of a period in years, or all",
        unparse=lambda width: "all" if width == ALL_YEARS else str(width),
    )
    encoding = Option(optional(options.encoding), "NAME", "the corpus's encoding, where it is not recognised")
    max_bad_rows = Option(whole_number(0), "N", "malformed rows to pass over in a file, if more than one in a million")
    corpus_format = Option(one_of(CORPUS_FORMATS), "KIND", "texts or counts, where the files leave it in doubt")
    text_column = Option(optional(str), "NAME", "the column of texts, if its name is not a usual one")
    date_column = Option(optional(str), "NAME", "the column of dates, if its name is not a usual one")
    metadata = Option(optional(absolute), "FILE", "a table that gives each text file's year or date")
    years_from = Option(
        one_of(YEAR_SOURCES), "SOURCE", "file or folder: date texts by those names alone; none: by nothing"
    )
