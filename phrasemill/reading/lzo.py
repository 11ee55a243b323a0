"""Unpacks LZO1X, the codec of Google's 2009 release.

The Python bindings to be had put no bound on their output, so a small damaged chunk could ask for gigabytes. They
also take at least half as long again, which would make this release slower to read than gzip text.
"""

from phrasemill.bytewise import WINDOW, Bytes, byte_at, copy_window, either, rarely, wide, word_at
from phrasemill.compiled import kernel, part

PADDING = b"\x01" * WINDOW
"""Must follow the packed bytes: it is read in passing, and it ends a run of zeros."""
DAMAGED = -1
_FAR = 0x4000


@part
def _length(packed: Bytes, at: int, bits: int) -> tuple[int, int]:
    """The length in the low bits of the code at `at` or, if those are 0, in the bytes after it; and where it ends."""
    length, at = byte_at(packed, at) & bits, at + 1
    if length:
        return length, at
    while byte_at(packed, at) == 0:
        length, at = length + 255, at + 1
    return length + bits + byte_at(packed, at), at + 1


@kernel
def unpack_lzo(packed: Bytes, at: int, end: int, out: Bytes, to: int) -> int:
    """Unpack `packed[at:end]` to `out[to:]`, which ends in a spare window. Returns the new end there, or DAMAGED.

    Each turn copies the literal bytes that end before `at`, and then the match whose code stands there: `length`
    bytes from `distance` back in the output.
    """
    first, limit, literals = to, len(out) - WINDOW, wide(0)
    if byte_at(packed, at) > 17:
        literals = byte_at(packed, at) - 17
        at += 1 + literals
    while at + 3 <= end and to + literals <= limit:
        copy_window(packed, at - literals, out, to)
        done = WINDOW
        while rarely(done < literals):
            copy_window(packed, at - literals + done, out, to + done)
            done += WINDOW
        to += literals
        word = word_at(packed, at)
        code = word & 255
        if code > 32:
            # The two common codes alternate at random, and all waits for where the next one stands.
            short = word & 0xC0 != 0
            length = either(short, (code >> 5) + 1, code - 30)
            distance = 1 + either(short, word >> 5 & 0x7F8 | code >> 2 & 7, word >> 10 & 0x3FFF)
            literals, at = either(short, word, word >> 8) & 3, either(short, at + 2, at + 3)
        elif code >= 16:
            length, at = _length(packed, at, wide(31 if code == 32 else 7))
            word = word_at(packed, at)
            distance = (word >> 2 & 0x3FFF) + (1 if code == 32 else _FAR + ((code & 8) << 11))
            length, literals, at = length + 2, word & 3, at + 2
            if code < 32 and distance == _FAR:
                return to if at == end else DAMAGED
        elif literals:
            length, distance = (2, 1) if literals < 4 else (3, 2049)
            distance, literals, at = distance + (code >> 2) + (word >> 6 & 0x3FC), code & 3, at + 2
        else:
            length, at = _length(packed, at, wide(15))
            literals, at = length + 3, at + length + 3
            continue
        at += literals
        if distance > to - first or to + length > limit:
            break
        # A match may overlap itself, so a window is good only as far as the distance.
        copy_window(out, to - distance, out, to)
        done = step = min(distance, WINDOW)
        while rarely(done < length):
            copy_window(out, to + done - distance, out, to + done)
            done += step
        to += length
    return DAMAGED
