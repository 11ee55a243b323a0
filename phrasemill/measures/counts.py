"""What a measure is given."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Doubles = NDArray[np.float64]


@dataclass(frozen=True)
class Counts:
    """Flat arrays, with one element for each phrase in each period, or in one side of a contrast.

    They are doubles, because products of real counts overflow 64-bit integers.
    """

    phrase: Doubles
    volumes: Doubles
    """0 where the corpus gives none."""
    words: dict[str, list[Doubles]]
    """For each of the measure's word fields, one array for each word of the phrase."""
    total: Doubles
    """The count of all phrases."""
    types: Doubles | float = np.nan
    """How many distinct phrases there are. This and the same two of words are given under a contrast only."""
    word_total: Doubles | float = np.nan
    word_types: Doubles | float = np.nan
    hyphenated: Doubles | float = 0.0
    """How often the phrase is spelt as one word with hyphens, for the measures that ask."""

    @property
    def spread(self) -> Doubles:
        """The volumes, or the count where the corpus gives none."""
        return np.where(self.volumes > 0, self.volumes, self.phrase)
