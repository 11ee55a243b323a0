"""Whether a corpus holds texts or counts. A few files decide; each file is checked again when it is read."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from phrasemill.corpus import NAMED, SOTU, Corpus, stated_words
from phrasemill.errors import InputError, OptionError
from phrasemill.reading.containers import Container, container_of, members, opened
from phrasemill.storage import Entry, name_of, resolved, shown, store_for
from phrasemill.texts.kinds import Kind, encoding_for, first_lines, is_parquet, kind_of
from phrasemill.texts.settings import TextReading

METADATA_NAME = re.compile(r"meta[-_]?data\.(csv|tsv|txt|jsonl|parquet)", re.IGNORECASE)
TEXTS = (Kind.PROSE, Kind.CSV, Kind.JSON_LINES)
_SETTLE = "Say which with --corpus-format texts or --corpus-format counts, or name its --text-column"
_FILES_ASKED = 5


def corpus_kind(corpus: Corpus, reading: TextReading, metadata: str | None) -> Kind:
    """One of TEXTS, or else a kind that the reader of count tables is to take."""
    if corpus.name in NAMED:
        holds = "texts" if corpus.name == SOTU else "counts"
        if reading.corpus_format not in ("auto", holds):
            raise OptionError(f"--corpus {corpus.name} holds {holds}; leave out --corpus-format")
        return Kind.PROSE if holds == "texts" else Kind.COUNTS
    if reading.corpus_format != "auto":
        return Kind.PROSE if reading.corpus_format == "texts" else Kind.COUNTS
    if metadata or reading.text_column:
        return Kind.PROSE
    files = [file.entry for file in corpus.files if not METADATA_NAME.fullmatch(name_of(file.entry.address))]
    files = [file for file in files if file.size]
    if all(stated_words(name_of(file.address)) for file in files):
        return Kind.COUNTS
    asked = files[:: -(-len(files) // _FILES_ASKED)]
    votes = Counter(kind for file in asked for kind in islice(_kinds(file, reading), _FILES_ASKED))
    texts = sum(votes[kind] for kind in TEXTS)
    if texts > votes[Kind.COUNTS] and texts >= votes[Kind.DAMAGED_COUNTS]:
        return Kind.PROSE
    return Kind.DAMAGED_COUNTS if texts or votes[Kind.DAMAGED_COUNTS] else Kind.COUNTS


def texts_and_metadata(corpus: Corpus, reading: TextReading, chosen: str | None) -> tuple[list[Entry], Entry | None]:
    """The files of texts, and the table that dates them: the chosen one, or else one among them with the usual name."""
    files = [file.entry for file in corpus.files]
    tables = [file for file in files if METADATA_NAME.fullmatch(name_of(file.address))]
    texts = [file for file in files if file not in tables] or files
    if chosen:
        if not (table := store_for(chosen).stat(chosen)):
            raise InputError(f"--metadata {shown(chosen)}: there is no such file")
        tables, name = [table], name_of(chosen)
        texts = [file for file in texts if name_of(file.address) != name or resolved(file.address) != resolved(chosen)]
    if not tables or texts is files or not reading.needs_years or reading.years_from != "auto":
        return texts, None
    if len(tables) > 1:
        first, second = (shown(table.address) for table in tables[:2])
        raise InputError(f"{first} and {second} are both metadata tables. Choose one with --metadata.")
    return texts, tables[0]


def _kinds(file: Entry, reading: TextReading) -> Iterator[Kind]:
    """What the file holds, or each member of an archive."""
    with opened(file) as stored:
        if is_parquet(stored):
            yield Kind.CSV
            return
        if container_of(stored.read(16)) is Container.SEQUENCEFILE:
            yield Kind.COUNTS
            return
        stored.seek(0)
        for member in members(stored, file.size):
            name = member.name or name_of(file.address)
            if member.head and not METADATA_NAME.fullmatch(name_of(name)):
                lines = first_lines(member.head, encoding_for(member.head, reading.language, reading.encoding))
                if (kind := kind_of(name, lines)) is Kind.AMBIGUOUS:
                    raise InputError(f"{shown(file.address)} could be a table of texts or of counts. {_SETTLE}.")
                yield kind
