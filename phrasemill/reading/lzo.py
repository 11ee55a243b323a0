"""Unpacks LZO1X, the codec of Google's 2009 release.

The Python bindings to be had put no bound on their output, so a small damaged chunk could ask for gigabytes. They
also take at least half as long again, which would make this release slower to read than gzip text.
"""

from phrasemill.bytewise import WINDOW, Bytes, byte_at, copy_window, wide, word_at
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

    Each turn copies some literal bytes, and then a match: `length` bytes from `distance` back in the output.
    """
    first, limit, literals = to, len(out) - WINDOW, wide(0)
    if byte_at(packed, at) > 17:
        literals, at = byte_at(packed, at) - 17, at + 1
    while at + literals + 3 <= end and to + literals <= limit:
        copy_window(packed, at, out, to)
        done = WINDOW
        while done < literals:
            copy_window(packed, at + done, out, to + done)
            done += WINDOW
        at, to = at + literals, to + literals
        word = word_at(packed, at)
        code = word & 255
        if code > 32:
            # The two common codes alternate at random, so a mask picks between them: all ones from 64 on.
            short = -(code + 192 >> 8)
            length = (short & (code >> 5) + 1) | (~short & code - 30)
            distance = 1 + ((short & (word >> 5 & 0x7F8 | code >> 2 & 7)) | (~short & word >> 10 & 0x3FFF))
            literals, at = word >> (~short & 8) & 3, at + 3 + short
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
            literals, at = _length(packed, at, wide(15))
            literals += 3
            continue
        if distance > to - first or to + length > limit:
            break
        # A match may overlap itself, so a window is good only as far as the distance.
        copy_window(out, to - distance, out, to)
        done = step = min(distance, WINDOW)
        while done < length:
            copy_window(out, to + done - distance, out, to + done)
            done += step
        to += length
    return DAMAGED
