"""What a run says when it ends. It is drawn from the result's manifest alone, so it serves when nothing ran too."""

from collections.abc import Iterator

from phrasemill.checkpoints.checkpoint import WorkDir
from phrasemill.checkpoints.manifest import Manifest, Record
from phrasemill.corpus import SAMPLE, Corpus
from phrasemill.periods import WHOLE_CORPUS
from phrasemill.phrasing import amount, reasons
from phrasemill.ranking.listing import PREVIEW_MIN_COUNT, Listing
from phrasemill.reading.layouts import DECADE_COUNTS
from phrasemill.texts.summary import describe_reading

Line = tuple[str, str]
NAMES_SHOWN = 5


def summary(
    manifest: Manifest, listing: Listing, corpus: Corpus, work_dir: WorkDir, result: str, run: str
) -> list[str]:
    """The last line introduces the preview."""
    lines = [
        *describe_corpus(corpus),
        *describe_counts(manifest, work_dir),
        *_describe_list(manifest, listing),
        describe_reuse(manifest, run),
        ("Result", result),
        ("Preview", _describe_preview(manifest, listing)),
    ]
    return aligned(lines)


def aligned(lines: list[Line]) -> list[str]:
    return [f"{label + ':':<12}{text}" for label, text in lines]


def describe_corpus(corpus: Corpus) -> Iterator[Line]:
    if corpus.name == SAMPLE:
        yield "Corpus", "the bundled synthetic sample. For real counts use --corpus google-2009, or your own files"
    else:
        yield "Corpus", corpus.name
    if corpus.passed_over and corpus.name != SAMPLE:
        more = len(corpus.passed_over) - NAMES_SHOWN
        yield (
            "Not read",
            "passed over " + ", ".join(corpus.passed_over[:NAMES_SHOWN]) + f" and {more} more" * (more > 0),
        )


def describe_counts(manifest: Manifest, work_dir: WorkDir) -> Iterator[Line]:
    yield from describe_reading(manifest)
    for record in manifest.records_of("AggregateDecades"):
        rows, dropped = record.tally["rows"], record.tally["dropped"]
        text = f"{amount(rows['read'], 'row')} read, {rows['kept']:,} kept, {dropped.total():,} dropped"
        yield f"{record.parameters['words']}-grams", text + (f" ({reasons(dropped)})" if dropped.total() else "")
        by_decade = DECADE_COUNTS.name in record.tally["layouts"] and not any(
            int(p) % 10 for p in record.tally["cells"]
        )
        if by_decade and record.parameters["period"] % 10:
            yield "Periods", "if the table counts whole decades, each lies in the period of its first year"
        if saved := record.detail("malformed_rows"):
            yield "Malformed", f"{amount(dropped['malformed'], 'row')} passed over and saved in {work_dir / saved}"
    for record in manifest.records_of("FilterStopwords")[:1]:
        occurrences = record.tally["occurrences"]
        share = occurrences["stopped"] / occurrences["read"]
        yield (
            "Stop words",
            f"removed, with {share:.0%} of all occurrences" if record.parameters["stop_words"] else "kept",
        )
    if grouped := manifest.records_of("GroupPrefixes"):
        forms = sum(record.tally["grouped"]["forms"] for record in grouped)
        yield "Prefixes", f"{amount(forms, 'form')} grouped under a phrase without the prefix"
    for record in manifest.records_of("CountWords")[:1]:
        if record.parameters["contrast"] and record.parameters["counted_slots"] > 1:
            reason = "prefixes are grouped" if grouped else "the corpus has no unigram file"
            yield "Words", f"{reason}, so word counts are taken from the pairs"
    for record in manifest.records_of("DropFragments"):
        yield "Fragments", f"{amount(record.tally['fragments'].total(), 'row')} gave way to a longer phrase"


def describe_reuse(manifest: Manifest, run: str) -> Line:
    reused = [record for record in manifest.history if record.run != run]
    if len(reused) == len(manifest.history):
        return "Reused", "everything; nothing had to run"
    shards = sum(record.tally["shards"]["reused"] for record in manifest.history if record.run == run)
    names = [*dict.fromkeys(record.step for record in reused), *([amount(shards, "shard")] if shards else [])]
    return "Reused", ", ".join(names) or "nothing"


def _describe_list(manifest: Manifest, listing: Listing) -> Iterator[Line]:
    record, measure = manifest.record, listing.measure
    text = f"{amount(record.rows_out, 'row')} by {measure.name}" + (f", {listing.contrast}" if listing.contrast else "")
    if measure.thresholds:
        text += f"; {record.tally['listed']['by the relative rule alone']:,} passed by the relative rule alone"
    yield "Listed", text
    if not record.rows_out:
        yield (
            "Empty",
            _why_empty(
                record, (manifest.records_of("DropFragments") or manifest.records_of("ScorePhrases"))[0], listing
            ),
        )


def _why_empty(record: Record, scored: Record, listing: Listing) -> str:
    highest = record.detail("highest")
    if highest is None:
        limits = {
            "min-count": listing.min_count > 1 and listing.min_count,
            "min-volumes": listing.min_volumes,
            "min-words": listing.min_words > 2 and listing.min_words,
            "years": listing.years,
        }
        given = " ".join(f"--{name} {value}" for name, value in limits.items() if value)
        return f"no phrase is left by {given}; the highest score of all is {record.detail('highest_of_all'):.6g}"
    text = f"the highest score is {highest:.6g}, below --min-pmi {listing.min_pmi:g}"
    if not +scored.tally["score_sum"]:
        return f"{text}; the relative rule lists nothing, since no period's sum of scores is above 0"
    return f"{text}, and no share reaches --rel-min-pmi {listing.rel_min_pmi:g}"


def _describe_preview(manifest: Manifest, listing: Listing) -> str:
    if not manifest.record.rows_out:
        return "none"
    if listing.top:
        return "the whole result"
    if listing.contrast:
        return "the first rows"
    period = manifest.record.detail("last_period")
    where = (
        ""
        if period == WHOLE_CORPUS
        else f" of the latest {'decade' if listing.period_width == 10 else 'period'}, {period},"
    )
    text = f"the best phrases{where} seen at least {PREVIEW_MIN_COUNT} times"
    return text if manifest.attachments[0].size else f"{text}: there are none. --top 20 shows the first rows"
