"""From a batch of texts to one row per phrase. Phrases are counted as word ids, and spelled once at the end."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phrasemill import arrays
from phrasemill.arrays import Array
from phrasemill.checkpoints.manifest import Tally
from phrasemill.compiled import allocating_kernel, kernel, part
from phrasemill.keys import Keys
from phrasemill.series import Series, bucket_order
from phrasemill.taking import take
from phrasemill.texts import chunks
from phrasemill.texts.lexicon import lexicon_of, numbered
from phrasemill.texts.settings import TextReading
from phrasemill.texts.tokenising import Gap

_DOCUMENT, _PERIOD, _PLACE, _CELL = range(4)
"""Where a phrase was last met. They lie side by side, so that one occurrence costs one fetch from memory."""


@dataclass(frozen=True)
class Batch:
    """Whole documents, or one window on a long one."""

    texts: pa.StringArray
    periods: Array
    margins: tuple[int, int] = (0, 0)
    """The bytes at each end of a window that are context: phrases that start there belong to its neighbours."""


def count_phrases(batch: Batch, reading: TextReading, tally: Tally) -> Series:
    order = np.argsort(batch.periods, kind="stable")
    vocabulary, ids, ends = _word_ids(take(batch.texts, order), batch.margins, reading)
    own = ids[: ends[-1]]
    words, others = int(np.count_nonzero(own >= 0)), int(np.count_nonzero(own == Gap.NOT_A_WORD))
    phrases, phrase_count = ids, len(vocabulary)
    for slot in range(1, reading.words):
        phrases, phrase_count = _extend(phrases, phrase_count, ids[slot:], len(vocabulary))
    documents = ends, batch.periods[order]
    latest = np.full((phrase_count, 4), -1, np.int32)
    _size_rows(phrases, documents, latest)
    seen = np.flatnonzero(latest[:, _DOCUMENT] >= 0)
    places = latest[:, _PLACE][seen]
    slots = [take(vocabulary, ids[slot:].take(places)) for slot in range(reading.words)]
    keys = pc.binary_join_element_wise(*slots, arrays.string(" "))
    # Rows are laid out in the checkpoint's order before they are filled, which spares moving their cells.
    by_bucket = bucket_order(Keys(keys).buckets())
    offsets, periods, counts, volumes = _fill_rows(phrases, documents, latest, seen.take(by_bucket))
    kept = int(counts.sum())
    tally["rows"].update(read=words + others, kept=kept)
    tally["dropped"].update({"not a word": others, "cut short": words - kept})
    return Series(take(keys, by_bucket), offsets, periods, {"counts": counts, "volumes": volumes})


def _word_ids(texts: pa.StringArray, margins: tuple[int, int], reading: TextReading) -> tuple[pa.Array, Array, Array]:
    """The vocabulary, the ids of all words and gaps, and where each document's own ids end."""
    text = arrays.bytes_of(texts)
    # A chunk takes a byte and a space, or with a border three bytes or a document's end.
    offsets, copied = np.zeros(len(text) + len(texts) + 1, np.int32), np.empty(len(text) + len(texts), np.uint8)
    ends = np.empty(len(texts), np.int64)
    own = margins[0], len(text) - margins[1]
    count, ends[-1] = chunks.split(text, arrays.offsets_of(texts), own, (offsets, copied), ends)
    distinct, places = numbered(pa.StringArray.from_buffers(count, pa.py_buffer(offsets), pa.py_buffer(copied)))
    del offsets, copied
    lexicon = lexicon_of(distinct, reading.language, reading.tokens == "raw")
    room = np.diff(lexicon.offsets).take(places).sum()
    ids = np.full(room + reading.words, Gap.PUNCTUATION, np.int32)
    ends_in_dot = arrays.to_numpy(pc.ends_with(lexicon.words, "."))
    chunks.spell_out(places, (lexicon.offsets, lexicon.entries, ends_in_dot), ends, ids)
    return lexicon.words, ids, ends


@part
def _running_totals(sizes: Array) -> None:
    for at in range(1, len(sizes)):
        sizes[at] += sizes[at - 1]


@allocating_kernel
def _extend(phrases: Array, phrase_count: int, following: Array, word_count: int) -> tuple[Array, int]:
    """Number the phrases that are one word longer. Places are grouped by phrase, so no hashing is needed."""
    ends = np.zeros(phrase_count + 1, np.int32)
    for place in range(len(following)):
        if phrases[place] >= 0 and following[place] >= 0:
            ends[np.uint64(phrases[place] + 1)] += 1
    _running_totals(ends)
    grouped = np.empty((ends[-1], 2), np.uint32)
    for place in range(len(following)):
        if phrases[place] >= 0 and following[place] >= 0:
            at = np.uint64(ends[np.uint64(phrases[place])])
            grouped[at, 0], grouped[at, 1] = place, following[place]
            ends[np.uint64(phrases[place])] += 1
    longer = np.full(len(following), -1, np.int32)
    latest = np.full(word_count, -1, np.int32)
    count = start = 0
    for phrase in range(phrase_count):
        first = count
        for member in range(np.uint64(start), np.uint64(ends[phrase])):
            word = grouped[member, 1]
            if latest[word] < first:
                latest[word] = count
                count += 1
            longer[grouped[member, 0]] = latest[word]
        start = ends[phrase]
    return longer, count


@kernel
def _size_rows(phrases: Array, documents: tuple[Array, Array], latest: Array) -> None:
    """Note a place of each phrase, and number its periods from 0. Documents are in order of period."""
    ends, periods = documents
    for document in range(len(ends)):
        for place in range(ends[document - 1] if document else 0, ends[document]):
            if phrases[place] >= 0:
                phrase = np.uint64(phrases[place])
                if latest[phrase, _DOCUMENT] < 0 or latest[phrase, _PERIOD] != periods[document]:
                    latest[phrase, _DOCUMENT], latest[phrase, _PERIOD] = document, periods[document]
                    latest[phrase, _PLACE] = place
                    latest[phrase, _CELL] += 1


@allocating_kernel
def _fill_rows(phrases: Array, documents: tuple[Array, Array], latest: Array, rows: Array) -> tuple[Array, ...]:
    """The offsets, periods, counts and volumes of the phrases in `rows`."""
    ends, periods = documents
    offsets = np.zeros(len(rows) + 1, np.int32)
    for row in range(len(rows)):
        offsets[row + 1] = offsets[row] + latest[rows[row], _CELL] + 1
        latest[rows[row], _DOCUMENT], latest[rows[row], _CELL] = -1, offsets[row] - 1
    cells = np.zeros((offsets[-1], 3), np.int32)
    for document in range(len(ends)):
        for place in range(ends[document - 1] if document else 0, ends[document]):
            if phrases[place] >= 0:
                phrase = np.uint64(phrases[place])
                latest[phrase, _CELL] += latest[phrase, _DOCUMENT] < 0 or latest[phrase, _PERIOD] != periods[document]
                cell = np.uint64(latest[phrase, _CELL])
                cells[cell, 0] = periods[document]
                cells[cell, 1] += 1
                cells[cell, 2] += latest[phrase, _DOCUMENT] != document
                latest[phrase, _DOCUMENT], latest[phrase, _PERIOD] = document, periods[document]
    return offsets, cells[:, 0].astype(np.int16), cells[:, 1].astype(np.int64), cells[:, 2].astype(np.int64)
