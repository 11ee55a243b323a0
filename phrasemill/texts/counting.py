"""From a batch of texts to one row per phrase. Phrases are counted as word ids, and spelled once at the end."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phrasemill import arrays
from phrasemill.arrays import Array
from phrasemill.checkpoints.manifest import Tally
from phrasemill.compiled import inlined, kernel
from phrasemill.series import Series
from phrasemill.texts import chunks
from phrasemill.texts.lexicon import lexicon_of, numbered
from phrasemill.texts.settings import TextReading
from phrasemill.texts.tokenising import Gap


@dataclass(frozen=True)
class Batch:
    """Whole documents, or one window on a long one."""

    texts: pa.StringArray
    periods: Array
    margins: tuple[int, int] = (0, 0)
    """The bytes at each end of a window that are context: phrases that start there belong to its neighbours."""


def count_phrases(batch: Batch, reading: TextReading, tally: Tally) -> Series:
    order = np.argsort(batch.periods, kind="stable")
    vocabulary, ids, ends = _word_ids(arrays.take(batch.texts, order), batch.margins, reading)
    own = ids[: ends[-1]]
    words, others = int(np.count_nonzero(own >= 0)), int(np.count_nonzero(own == Gap.NOT_A_WORD))
    phrases, phrase_count = ids, len(vocabulary)
    for slot in range(1, reading.words):
        phrases, phrase_count = _extend(phrases, phrase_count, ids[slot:], len(vocabulary))
    places, offsets, periods, counts, volumes = _count(phrases, phrase_count, ends, batch.periods[order])
    kept = int(counts.sum())
    tally["rows"].update(read=words + others, kept=kept)
    tally["dropped"].update({"not a word": others, "cut short": words - kept})
    slots = [arrays.take(vocabulary, ids[places + slot]) for slot in range(reading.words)]
    keys = pc.binary_join_element_wise(*slots, arrays.string(" "))
    return Series(keys, offsets, periods, {"counts": counts, "volumes": volumes})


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


@inlined
def _running_totals(sizes: Array) -> None:
    for at in range(1, len(sizes)):
        sizes[at] += sizes[at - 1]


@kernel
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
def _count(phrases: Array, phrase_count: int, ends: Array, periods: Array) -> tuple[Array, Array, Array, Array, Array]:
    """A place of each phrase that occurs, and the offsets, periods, counts and volumes of its cells.

    Documents are in order of period. One pass sizes each phrase's row, and another fills it.
    """
    state = np.full((phrase_count, 2), -1, np.int32)  # the phrase's latest document, and its latest cell
    found = np.empty(phrase_count, np.int32)
    start = 0
    for document in range(len(ends)):
        for place in range(start, ends[document]):
            if phrases[place] >= 0:
                phrase = np.uint64(phrases[place])
                if state[phrase, 0] < 0 or periods[state[phrase, 0]] != periods[document]:
                    state[phrase, 0], found[phrase] = document, place
                    state[phrase, 1] += 1
        start = ends[document]
    seen = np.flatnonzero(state[:, 0] >= 0)
    offsets = np.zeros(len(seen) + 1, np.int32)
    for row in range(len(seen)):
        offsets[row + 1] = offsets[row] + state[seen[row], 1] + 1
        state[seen[row], 0], state[seen[row], 1] = -1, offsets[row] - 1
    cell_periods = np.empty(offsets[-1], np.int16)
    counts, volumes = np.zeros(offsets[-1], np.int64), np.zeros(offsets[-1], np.int64)
    start = 0
    for document in range(len(ends)):
        for place in range(start, ends[document]):
            if phrases[place] >= 0:
                phrase = np.uint64(phrases[place])
                if state[phrase, 0] != document:
                    if state[phrase, 0] < 0 or periods[state[phrase, 0]] != periods[document]:
                        state[phrase, 1] += 1
                        cell_periods[state[phrase, 1]] = periods[document]
                    state[phrase, 0] = document
                    volumes[np.uint64(state[phrase, 1])] += 1
                counts[np.uint64(state[phrase, 1])] += 1
        start = ends[document]
    return found[seen], offsets, cell_periods, counts, volumes
