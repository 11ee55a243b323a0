"""Reasons to doubt a listed phrase. Checkpoints hold them as bits, and results as names."""

from enum import IntFlag, auto

import pyarrow as pa

from phrasemill import arrays
from phrasemill.taking import take

FLAGS = "flags"


class Flag(IntFlag):
    FEW_VOLUMES = auto()
    BURST = auto()
    SPLIT_WORD = auto()
    LONG_S = auto()
    FINAL_LETTER = auto()

    @property
    def label(self) -> str:
        return " ".join(str(flag.name).lower().replace("_", "-") for flag in self)


def labels(bits: pa.Array) -> pa.StringArray:
    return take(arrays.strings(Flag(n).label for n in range(2 ** len(Flag))), arrays.to_numpy(bits))
