"""The compiled passes over a batch of texts: from bytes to chunks, and from chunks to word ids."""

import numpy as np

from phrasemill.arrays import Array
from phrasemill.compiled import kernel, part
from phrasemill.texts.tokenising import Gap

LONGEST_CHUNK = 1000
"""In bytes. A longer one, such as an encoded picture, counts as one token that is no word."""
_LINE_FEED, _RETURN, _SPACE, _TAB, _HYPHEN = b"\n\r \t-"
_LATIN_1, _NO_BREAK_SPACE = "\u00a0".encode()
_IF_AFTER_DOT = int(Gap.IF_AFTER_DOT)
_BORDER, _TOO_LONG = 0, 1
"""Control characters, which read as punctuation, stand for a border and for a chunk that is too long."""
LONG_CHUNK = chr(_TOO_LONG)


@part
def _space(byte: int, following: int) -> bool:
    """Whether ASCII white space or a no-break space starts here. Rarer spaces are found within chunks."""
    return byte == _SPACE or _TAB <= byte <= _RETURN or (byte == _LATIN_1 and following == _NO_BREAK_SPACE)


@kernel
def split(
    text: Array, borders: Array, own: tuple[int, int], chunks: tuple[Array, Array], ends: Array
) -> tuple[int, int]:
    """Copy out the chunks of each document, with a border chunk at each blank line and at the document's end.

    Chunks that start before the bytes `own` are left out. `ends` receives the number of chunks up to each document's
    end. Returns the number of chunks, and of those that start within `own`.
    """
    offsets, copied = chunks
    count = owned = filled = 0
    for document in range(len(ends)):
        start = at = int(borders[document])
        end, first = int(borders[document + 1]), filled
        while at < end:
            if filled == first:
                start = at
            while at < end:
                byte = text[np.uint64(at)]
                if (byte <= _SPACE or byte == _LATIN_1) and _space(byte, text[min(at + 1, end - 1)]):
                    break
                copied[np.uint64(filled)] = byte
                filled, at = filled + 1, at + 1
            lines = 0
            while at < end:
                byte, following = text[np.uint64(at)], text[np.uint64(min(at + 1, end - 1))]
                if not _space(byte, following):
                    break
                lines += byte == _LINE_FEED or (byte == _RETURN and following != _LINE_FEED)
                at += 1 + (byte == _LATIN_1)
            # A line that was wrapped at a hyphen goes on in the same chunk.
            if filled == first or (lines == 1 and at < end and copied[filled - 1] == _HYPHEN):
                continue
            if start < own[0]:
                filled = first
                continue
            if filled - first > LONGEST_CHUNK:
                copied[first], filled = _TOO_LONG, first + 1
            count += 1
            offsets[np.uint64(count)] = filled
            if lines > 1 or at == end:
                copied[filled] = _BORDER
                filled, count = filled + 1, count + 1
                offsets[count] = filled
            if start < own[1]:
                owned = count
            first = filled
        ends[document] = count
    return count, owned


@kernel
def spell_out(chunks: Array, lexicon: tuple[Array, Array, Array], marks: Array, ids: Array) -> None:
    """Put the ids of each chunk end to end. `marks`, ascending places among the chunks, become places among the ids."""
    offsets, entries, ends_in_dot = lexicon
    filled = mark = 0
    for place in range(len(chunks)):
        chunk = np.uint64(chunks[place])
        while mark < len(marks) and marks[mark] == place:
            marks[mark] = filled
            mark += 1
        for entry in range(np.uint64(offsets[chunk]), np.uint64(offsets[chunk + np.uint64(1)])):
            token = entries[entry]
            if token != _IF_AFTER_DOT or (filled and ids[filled - 1] >= 0 and ends_in_dot[ids[filled - 1]]):
                ids[np.uint64(filled)] = token
                filled += 1
    marks[mark:] = filled
