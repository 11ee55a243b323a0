"""One phrase in a finished run: its counts, its score worked out, and its rank or the rule that removed it."""

from collections.abc import Callable
from typing import Any

from phrasemill.checkpoints.manifest import Manifest
from phrasemill.errors import OptionError
from phrasemill.inquiry.absence import broken_word_rule, counts_by_period, history, removing_rule
from phrasemill.inquiry.formulas import Numbers, worked
from phrasemill.inquiry.layout import columns, number
from phrasemill.inquiry.lookup import FinishedRun
from phrasemill.inquiry.standing import Cell, standings
from phrasemill.periods import WHOLE_CORPUS, period_name, period_of
from phrasemill.ranking.flags import FLAGS, Flag
from phrasemill.steps.columns import HYPHENATED, side_column, word_column

FRAGMENT = "not listed: it gave way to a longer phrase that holds three quarters of its count"
Row = dict[str, Any]


def explain(run: FinishedRun, text: str, year: int | None, stop_words: Callable[[], frozenset[str]]) -> list[str]:
    """The formula is worked for the period of `year`, or for the one where the phrase is most frequent."""
    tokens, listing = run.spelling(text), run.listing
    phrase, words = " ".join(tokens), len(tokens)
    title = [f"{phrase}: {listing.measure.name}" + (f", {listing.contrast}" if listing.contrast else ""), ""]
    if rule := broken_word_rule(run, text):
        return [*title, f"Not listed: {rule}."]
    steps = run.steps(words)
    if not (rows := run.rows_of(steps["ScorePhrases"], phrase)):
        return title + removing_rule(run, phrase, steps, stop_words)
    numbers = _numbers(run, rows[0], words, steps["ScorePhrases"])
    verdicts = _verdicts(run, phrase, numbers)
    if listing.contrast:
        counts = history(counts_by_period(run, steps.get("GroupPrefixes", steps["FilterStopwords"]), phrase))
        lines = [
            *counts,
            "",
            *_sides(run, rows[0], numbers[WHOLE_CORPUS], words),
            "",
            verdicts[WHOLE_CORPUS].capitalize() + ".",
        ]
        return [*title, *lines, "", *worked(listing.measure.name, numbers[WHOLE_CORPUS], words)]
    chosen = max(numbers, key=lambda period: (numbers[period]["c"], period))
    if year is not None and chosen != WHOLE_CORPUS and (chosen := period_of(year, listing.period_width)) not in numbers:
        raise OptionError(f"--year {year}: '{phrase}' occurs only in {', '.join(map(period_name, numbers))}")
    heading = (
        "Over all years:"
        if chosen == WHOLE_CORPUS
        else f"In {chosen}" + (", where it is most frequent:" if year is None else ":")
    )
    table = _periods(run, numbers, verdicts, words)
    return [*title, *table, "", heading, *worked(listing.measure.name, numbers[chosen], words)]


def _numbers(run: FinishedRun, row: Row, words: int, scored: Manifest) -> dict[int, Numbers]:
    """By period, under the symbols of the formulas."""
    [merged], [counted] = scored.records_of("MergeCounts"), scored.records_of("CountWords")
    contrast, scores = run.listing.contrast, {name: name for name in run.listing.measure.columns}
    if contrast:
        front, back = str(contrast.foreground.first), str(contrast.background.first)
        own = {"c": ("foreground", "counts"), "volumes": ("foreground", "volumes"), "b": ("background", "counts")}
        sources = scores | {symbol: side_column(*source, range(words)) for symbol, source in own.items()}
        sources |= {f"c{s + 1}": side_column("foreground", "counts", range(s, s + 1)) for s in range(words)}
        numbers = {symbol: row[column] for symbol, column in sources.items()}
        numbers |= {"N": merged.tally["total"][front], "V": merged.tally["types"][front]}
        numbers |= {"B": merged.tally["total"][back], "VB": merged.tally["types"][back]}
        numbers |= {"W": counted.tally["total"][front], "VW": counted.tally["types"][front]}
        by_period = {WHOLE_CORPUS: numbers | {"w": scored.record.parameters.get("phraseness_weight", 0.5)}}
    else:
        sources = scores | {"c": "counts", "volumes": "volumes", "h": HYPHENATED}
        for letter, field in (("c", "counts"), ("k", "partners")):
            sources |= {f"{letter}{slot + 1}": word_column(field, slot) for slot in range(words)}
        by_period = {
            period: {symbol: row[column][cell] for symbol, column in sources.items() if column in row}
            | {"N": merged.tally["total"][str(period)]}
            for cell, period in enumerate(row["periods"])
        }
    return {period: numbers | {"v": numbers["volumes"] or numbers["c"]} for period, numbers in by_period.items()}


def _verdicts(run: FinishedRun, phrase: str, numbers: dict[int, Numbers]) -> dict[int, str]:
    flags: dict[int, int] = {}
    for row in run.rows_of(run.ranked, phrase):
        if run.listing.contrast:
            flags[WHOLE_CORPUS] = row.get(FLAGS, 0)
        else:
            flags = dict(zip(row["periods"], row.get(FLAGS) or [0] * len(row["periods"]), strict=True))
    score = run.listing.measure.columns[0]
    cells = [Cell(p, numbers[p][score], int(numbers[p]["c"]), int(numbers[p]["volumes"])) for p in flags]
    verdicts = dict.fromkeys(numbers, FRAGMENT) | standings(run, phrase, cells)
    return {p: text + (f"; suspect: {Flag(flags[p]).label}" if flags.get(p) else "") for p, text in verdicts.items()}


def _periods(run: FinishedRun, numbers: dict[int, Numbers], verdicts: dict[int, str], words: int) -> list[str]:
    measure, has_volumes = run.listing.measure, any(cell["volumes"] for cell in numbers.values())
    titles = {"c": "count", **({"volumes": "volumes"} if has_volumes else {})}
    titles |= {f"c{slot + 1}": f"word {slot + 1}" for slot in range(words)} | {
        "N": "total",
        measure.columns[0]: measure.name,
    }
    rows = [[period_name(p), *(number(cell[symbol]) for symbol in titles), verdicts[p]] for p, cell in numbers.items()]
    return columns([["period", *titles.values(), ""], *rows])


def _sides(run: FinishedRun, row: Row, numbers: Numbers, words: int) -> list[str]:
    assert run.listing.contrast
    rows = [["", "count", *(f"word {slot + 1}" for slot in range(words)), "total", ""]]
    for (side, years), total in zip(run.listing.contrast.sides().items(), "NB", strict=True):
        slots = [range(words), *(range(slot, slot + 1) for slot in range(words))]
        rows.append(
            [side, *(number(row[side_column(side, "counts", s)]) for s in slots), number(numbers[total]), str(years)]
        )
    return columns(rows)
