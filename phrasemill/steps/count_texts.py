"""CountTexts: count the phrases of texts into one row per phrase, a shard at a time. A document is a volume."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np

from phrasemill import arrays
from phrasemill.arrays import Array
from phrasemill.checkpoints.build import Build
from phrasemill.checkpoints.checkpoint import fingerprint
from phrasemill.checkpoints.manifest import Outcome
from phrasemill.checkpoints.output import Output
from phrasemill.checkpoints.partitions import plan
from phrasemill.errors import InputError
from phrasemill.periods import WHOLE_CORPUS, period_of
from phrasemill.phrasing import amount, kind_of_phrase
from phrasemill.reading.containers import opened
from phrasemill.storage import Entry, shown
from phrasemill.texts.batching import Batcher, OneVolume
from phrasemill.texts.dating import UNDATED, read_metadata
from phrasemill.texts.documents import DocumentReader, Documents, Prose, Source
from phrasemill.texts.settings import TextReading
from phrasemill.texts.shards import shards_of
from phrasemill.texts.years import NO_YEARS
from phrasemill.totals import count_by_period

SHARDS = "CountTexts/shards"


@dataclass(frozen=True)
class CountShard:
    sources: tuple[Source, ...]
    reading: TextReading

    @property
    def name(self) -> str:
        files = [
            (s.shard.file.address, s.shard.file.size, s.shard.file.version, s.shard.start, s.shard.end, s.path)
            for s in self.sources
        ]
        return fingerprint(asdict(self.reading), files, [s.metadata and s.metadata.years for s in self.sources])

    @property
    def weight(self) -> int:
        return sum(source.shard.end - source.shard.start for source in self.sources)

    def __call__(self, out: Output) -> None:
        batcher = Batcher(self.reading, out)
        for source in self.sources:
            shard, reported = source.shard, 0
            with opened(shard.file) as stored:
                for found in DocumentReader(source, self.reading, out.budget.scan_bytes).read(stored):
                    if isinstance(found, Prose):
                        self._add_prose(found, source, batcher, out)
                    else:
                        self._add_documents(found, source, batcher, out)
                    done = max(reported, min(stored.tell(), shard.end) - shard.start)
                    out.pulse(done - reported)
                    reported = done
            out.pulse(shard.end - shard.start - reported)
        batcher.flush()

    def _add_prose(self, prose: Prose, source: Source, batcher: Batcher, out: Output) -> None:
        period = self._period(prose.year)
        if not source.shard.start:
            out.tally["documents"].update(read=1, empty=int(prose.empty))
            if not prose.empty:
                _note_year(prose.year, 1, prose.dated_by, lambda: _place(source, prose.name), out)
        if prose.context:
            batcher.add_part(prose.pieces, period, prose.context, out)
            out.details.append({"part_of": source.path})
        else:
            batcher.add_prose(prose.pieces, period)

    def _add_documents(self, documents: Documents, source: Source, batcher: Batcher, out: Output) -> None:
        filled = np.diff(arrays.offsets_of(documents.texts)) > 0
        out.tally["documents"].update(read=len(filled), empty=int(np.count_nonzero(~filled)))
        years: Array = documents.years

        def first_undated() -> str:
            return _place(source, documents.rows.where(int(np.argmax(filled & (years == UNDATED)))))

        periods = np.full(len(years), WHOLE_CORPUS, np.int16)
        for year, count in count_by_period(years[filled]).items():
            _note_year(int(year), count, documents.dated_by, first_undated, out)
            periods[years == int(year)] = self._period(int(year))
        batcher.add_documents(documents.texts, periods)

    def _period(self, year: int) -> int:
        return WHOLE_CORPUS if year == UNDATED else period_of(year, self.reading.period)


def _place(source: Source, within: str) -> str:
    return shown(source.shard.file.address) + (f", {within}" if within else "")


def _note_year(year: int, documents: int, dated_by: str, place: Callable[[], str], out: Output) -> None:
    if year != UNDATED:
        out.tally["years"][str(year)] += documents
        out.tally["dated by"][dated_by] += documents
        return
    if not out.tally["documents"]["undated"]:
        out.details.append({"undated": place()})
    out.tally["documents"]["undated"] += documents


def build(build: Build, files: Sequence[Entry], root: str, metadata: Entry | None, reading: TextReading) -> None:
    years = read_metadata(metadata, root, reading) if metadata else None
    works = [CountShard(sources, reading) for sources in shards_of(files, root, years)]
    outcomes = list(build.perform(works, "shard", SHARDS))
    reused = build.reused
    _check(Outcome.combine(outcomes), root, reading)
    total = Outcome.combine(_with_exact_volumes(build, works, outcomes))
    total.tally["shards"].update(read=len(works) - reused, reused=reused)
    total.tally["dropped"] = +total.tally["dropped"]
    build.commit(replace(total, details=[]), rows_in=total.tally["rows"]["read"])


def _with_exact_volumes(build: Build, works: list[CountShard], outcomes: list[Outcome]) -> Iterator[Outcome]:
    """Sum the shards of each document that has several. Their own rows are kept too, for later runs to reuse."""
    documents: dict[str, dict[str, Outcome]] = defaultdict(dict)
    for work, outcome in zip(works, outcomes, strict=True):
        path = next((detail["part_of"] for detail in outcome.details if "part_of" in detail), None)
        if path:
            documents[path][work.name] = outcome
        yield replace(outcome, parts=[], attachments=outcome.parts) if path else outcome
    for shards in documents.values():
        phrases = build.dataset(Outcome.combine(shards.values()))
        partitions = plan(OneVolume(), {"phrases": phrases}, build.engine.budget)
        yield from build.perform(partitions, f"volumes-{fingerprint(list(shards))}", SHARDS)


def _check(total: Outcome, root: str, reading: TextReading) -> None:
    documents, tokens = total.tally["documents"], total.tally["rows"]["read"]
    if documents["undated"] and total.tally["years"]:
        first = next(detail["undated"] for detail in total.details if "undated" in detail)
        raise InputError(
            f"{first} has no year. Of the corpus's documents, {total.tally['years'].total():,} have one and "
            f"{documents['undated']:,} have none. Date them or leave them out; {NO_YEARS}."
        )
    if not total.rows:
        kind = kind_of_phrase(reading.words)
        others = total.tally["dropped"]["not a word"]
        hint = (
            f". Are they in {reading.language.name}? Check --lang, or try --tokens raw" if 2 * others > tokens else ""
        )
        raise InputError(
            f"no usable {kind} in the texts in {root}: {amount(documents['read'], 'document')} "
            f"with {amount(tokens, 'token')}, of which {others:,} are no words{hint}"
        )
