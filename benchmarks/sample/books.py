"""Invents books by filling sentence patterns with real words. They mean nothing, but count like a language."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from random import Random

_SENTENCES_IN_A_BOOK = 120
_SLOT = re.compile(r"\{(\w+)\}")
_FADING_YEARS = 20
_MISREAD, _HEADING = 0.01, 0.01


@dataclass(frozen=True)
class Topic:
    years: list[int]
    weight: float
    phrases: list[str]

    def weight_in(self, year: int) -> float:
        first, last = self.years
        return 0 if year < first else self.weight * min(1, max(0, 1 - (year - last) / _FADING_YEARS))


@dataclass(frozen=True)
class Lexicon:
    sentences: list[str]
    misreadings: list[list[str]]
    slots: dict[str, list[str]]
    topics: list[Topic]

    @staticmethod
    def of(lang: str) -> "Lexicon":
        fields = tomllib.loads(Path(__file__).with_name(f"{lang}.toml").read_text(encoding="utf-8"))
        return Lexicon(**{**fields, "topics": [Topic(**topic) for topic in fields["topics"]]})


class Book:
    """Draws only on `Random.random`, directly or by `choices`: its sequence is the same in every Python version."""

    def __init__(self, lexicon: Lexicon, year: int, random: Random) -> None:
        self.lexicon, self.random = lexicon, random
        self.slots = {slot: (fillers, _falling(fillers, 2)) for slot, fillers in lexicon.slots.items()}
        phrases: list[str] = []
        weights: list[float] = []
        for topic in lexicon.topics:
            interest = topic.weight_in(year) * random.random()
            phrases += topic.phrases
            weights += [interest * weight for weight in _falling(topic.phrases, 12)]
        self.slots["phrase"] = phrases, weights

    def sentences(self) -> list[list[str]]:
        patterns = self.random.choices(self.lexicon.sentences, k=_SENTENCES_IN_A_BOOK)
        return [self._scanned(self._filled(pattern)).split() for pattern in patterns]

    def _filled(self, pattern: str) -> str:
        return _SLOT.sub(lambda slot: self._filled(self._filler(slot[1])), pattern)

    def _filler(self, slot: str) -> str:
        filler = self.random.choices(*self.slots[slot])[0]
        if slot == "phrase" and self.random.random() < 0.15 + len(filler) % 7 / 30:
            # The words of a phrase keep other company too, some more than others, so that NPMI stays below 1.
            words = filler.split()
            words[int(len(words) * self.random.random())] = "{noun}"
            return " ".join(words)
        return filler

    def _scanned(self, sentence: str) -> str:
        if self.random.random() < _MISREAD:
            right, wrong = self.random.choices(self.lexicon.misreadings)[0]
            sentence = sentence.replace(right, wrong, 1)
        return sentence.upper() if self.random.random() < _HEADING else sentence[0].upper() + sentence[1:]


def _falling(items: list[str], shift: int) -> list[float]:
    """Zipf's law. A larger shift makes it flatter."""
    return [1 / (rank + shift) for rank in range(len(items))]
