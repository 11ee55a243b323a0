"""AggregateDecades: read the corpus into one row per phrase, a shard at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np

from phrasemill.arrays import Array
from phrasemill.checkpoints.build import Build
from phrasemill.checkpoints.checkpoint import fingerprint
from phrasemill.checkpoints.manifest import Outcome
from phrasemill.checkpoints.output import Output
from phrasemill.errors import InputError
from phrasemill.languages import LANGUAGES
from phrasemill.periods import WHOLE_CORPUS
from phrasemill.phrasing import amount, kind_of_phrase, reasons
from phrasemill.reading.shards import Shard, split
from phrasemill.reading.tables import TableOptions, TableTally, read_table
from phrasemill.series import Series
from phrasemill.steps.gathering import gathered
from phrasemill.steps.malformed_rows import GIVE_UP_AFTER, MalformedRows
from phrasemill.storage import Entry, shown
from phrasemill.tokens import Verdict, apply_word_rules
from phrasemill.totals import count_by_period

SHARDS = "AggregateDecades/shards"


@dataclass(frozen=True)
class Reading:
    """All that a shard's rows depend on, besides its bytes."""

    version: int
    lang: str
    tokens: str
    period: int
    words: int
    encoding: str | None


@dataclass(frozen=True)
class ReadShard:
    shard: Shard
    reading: Reading
    give_up_after: int

    @property
    def name(self) -> str:
        file = self.shard.file
        return fingerprint(
            asdict(self.reading), file.address, file.size, file.version, self.shard.start, self.shard.end
        )

    @property
    def weight(self) -> int:
        return self.shard.end - self.shard.start

    def __call__(self, out: Output) -> None:
        reading, read = self.reading, TableTally()
        language, budget = LANGUAGES[reading.lang], out.budget
        options = TableOptions(
            reading.period, language, reading.encoding, budget.scan_bytes, self.give_up_after, budget.batch_bytes
        )
        for ngrams, rows in gathered(read_table(self.shard, options, read, out.pulse), budget):
            if len(ngrams):
                self._keep_phrases(ngrams, rows, out)
        out.tally["rows"]["read"] += read.rows
        out.tally["dropped"].update(
            {"part of speech tag": read.tagged, "count of 0": read.zero_counts, "malformed": read.malformed_count}
        )
        out.tally["layouts"][read.layout] += read.rows
        if read.gave_up:
            out.tally["unfinished"]["shards"] += 1
        out.details.append(asdict(read))

    def _keep_phrases(self, ngrams: Series, rows: Array, out: Output) -> None:
        language = LANGUAGES[self.reading.lang] if self.reading.tokens == "words" else None
        phrases, verdicts = apply_word_rules(ngrams, self.reading.words, language)
        for verdict, count in zip(Verdict, np.bincount(verdicts, rows, len(Verdict)), strict=True):
            out.tally["dropped" if verdict else "rows"][verdict.reason()] += int(count)
        phrases = phrases.sum_by_key(verdicts == Verdict.KEPT)
        out.tally["cells"].update(count_by_period(phrases.periods))
        out.add(phrases.to_table("phrase"))


def build(build: Build, files: Sequence[Entry], reading: Reading, max_bad_rows: int) -> None:
    give_up_after = max(max_bad_rows, GIVE_UP_AFTER)
    works = [ReadShard(shard, reading, give_up_after) for file in files for shard in split(file)]
    malformed = MalformedRows(max_bad_rows)
    outcomes = []
    for work, outcome in zip(works, build.perform(works, "shard", SHARDS), strict=True):
        malformed.add(work.shard, outcome.details[0])
        outcomes.append(outcome)
    total = Outcome.combine(outcomes)
    total.tally["shards"].update(read=len(works) - build.reused, reused=build.reused)
    total.tally["dropped"] = +total.tally["dropped"]
    _check_usable(total, files, reading)
    saved = malformed.save(build.work_dir, build.checkpoint.folder)
    details = [{"malformed_rows": file.path} for file in saved]
    build.commit(replace(total, attachments=saved, details=details), rows_in=total.tally["rows"]["read"])


def _check_usable(total: Outcome, files: Iterable[Entry], reading: Reading) -> None:
    first, *others = (shown(file.address) for file in files)
    where = f"{first} and {amount(len(others), 'more file')}" if others else first
    if not total.rows:
        kind = kind_of_phrase(reading.words)
        read, dropped = total.tally["rows"]["read"], total.tally["dropped"]
        cause = f"{amount(read, 'row')} read, all dropped ({reasons(dropped)})" if read else "no rows"
        foreign = dropped[Verdict.NOT_A_WORD.reason()] > read / 2
        hint = (
            f". Is the corpus in {LANGUAGES[reading.lang].name}? Check --lang, or try --tokens raw" if foreign else ""
        )
        raise InputError(f"no usable {kind} in {where}: {cause}{hint}")
    if str(WHOLE_CORPUS) in total.tally["cells"] and len(total.tally["cells"]) > 1:
        raise InputError(f"of {where}, some have years and some have none; use --period all, or leave some out")
