"""Gathers documents into batches that fit the budget, and counts each into a shard's output."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
import pyarrow as pa

from phrasemill import arrays
from phrasemill.arrays import Array
from phrasemill.checkpoints.output import Output
from phrasemill.checkpoints.partitions import Partition, Step, plan
from phrasemill.checkpoints.parts import Dataset
from phrasemill.reading.limits import MB
from phrasemill.series import Series
from phrasemill.texts.counting import Batch, count_phrases
from phrasemill.texts.documents import MARGIN
from phrasemill.texts.settings import TextReading
from phrasemill.totals import count_by_period


class OneVolume(Step):
    """Sums the windows of one document, in which a phrase has one volume however many of them hold it."""

    held = ("phrases",)

    def run(self, partition: Partition, out: Output) -> None:
        phrases = Series.from_table(partition.whole("phrases"), "phrase").sum_by_key()
        _keep(replace(phrases, values={**phrases.values, "volumes": np.ones(len(phrases), np.int64)}), out)


class Batcher:
    def __init__(self, reading: TextReading, out: Output) -> None:
        self._reading, self._out = reading, out
        self.batch_bytes = max(min(out.budget.partition_bytes // (6 + 2 * reading.words), 16 * MB), 1)
        self._texts: list[pa.StringArray] = []
        self._periods: list[Array] = []
        self._held = 0

    def add_documents(self, texts: pa.StringArray, periods: Array) -> None:
        offsets, start = arrays.offsets_of(texts), 0
        while start < len(texts):
            end = int(np.searchsorted(offsets, offsets[start] + self.batch_bytes - self._held, "right")) - 1
            if end > start:
                self._hold(texts.slice(start, end - start), periods[start:end], offsets[end] - offsets[start])
                start = end
            elif self._texts:
                self.flush()
            else:
                text, step = texts[start].as_py(), self.batch_bytes // 4 + 1
                self._add_long((text[at : at + step] for at in range(0, len(text), step)), periods[start])
                start += 1

    def add_prose(self, pieces: Iterable[str], period: int) -> None:
        pieces, start, size = iter(pieces), [], 0
        for piece in pieces:
            start.append(piece)
            size += _size(piece)
            if size > self.batch_bytes:
                self._add_long(chain(start, pieces), period)
                return
        self.add_documents(arrays.strings(["".join(start)]), np.array([period], np.int16))

    def add_part(self, pieces: Iterable[str], period: int, context: tuple[str, str], out: Output) -> None:
        """Count a stretch of one document. Its rows must pass through OneVolume, with those of the other stretches."""
        for before, text, after in _windows(pieces, context, self.batch_bytes):
            margins = len(before.encode()), len(after.encode())
            batch = Batch(arrays.strings([before + text + after]), np.array([period], np.int16), margins)
            out.pulse(0)
            out.add(count_phrases(batch, self._reading, self._out.tally).to_table("phrase"))

    def flush(self) -> None:
        if self._texts:
            batch = Batch(pa.concat_arrays(self._texts), np.concatenate(self._periods))
            self._texts, self._periods, self._held = [], [], 0
            self._out.pulse(0)
            _keep(count_phrases(batch, self._reading, self._out.tally), self._out)

    def _hold(self, texts: pa.StringArray, periods: Array, size: int) -> None:
        self._texts.append(texts)
        self._periods.append(periods)
        self._held += int(size) + 4 * len(texts)
        if self._held >= self.batch_bytes:
            self.flush()

    def _add_long(self, pieces: Iterable[str], period: int) -> None:
        out, scratch = self._out, self._out.scratch()
        self.add_part(pieces, period, ("", ""), scratch)
        spilled = scratch.finish()
        phrases = Dataset(out.work_dir, spilled.parts)
        for work in plan(OneVolume(), {"phrases": phrases}, replace(out.budget, threads=1)):
            work(out)
        out.work_dir.delete(spilled.files)


def _keep(phrases: Series, out: Output) -> None:
    out.tally["cells"].update(count_by_period(phrases.periods))
    out.add(phrases.to_table("phrase"))


def _size(text: str) -> int:
    """About its size in UTF-8."""
    return len(text) if text.isascii() else 2 * len(text)


def _windows(pieces: Iterable[str], context: tuple[str, str], size: int) -> Iterator[tuple[str, str, str]]:
    """Consecutive stretches of a text, each between the text that comes before it and after it."""
    before, after = context
    held: list[str] = []
    held_size = 0
    for piece in pieces:
        held.append(piece)
        held_size += _size(piece)
        if held_size >= size + 2 * MARGIN:
            text = "".join(held)
            yield before, text[:-MARGIN], text[-MARGIN:]
            before, held = (before + text[-2 * MARGIN : -MARGIN])[-MARGIN:], [text[-MARGIN:]]
            held_size = _size(held[0])
    yield before, "".join(held), after
