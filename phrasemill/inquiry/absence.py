"""Why a phrase has no score: the first rule on its way through the graph that removed it."""

from collections import Counter
from collections.abc import Callable

from phrasemill.checkpoints.manifest import Manifest
from phrasemill.inquiry.layout import columns, number
from phrasemill.inquiry.lookup import FinishedRun
from phrasemill.periods import period_name
from phrasemill.phrasing import amount
from phrasemill.reading.scanner import has_tag
from phrasemill.words import as_word, fold


def broken_word_rule(run: FinishedRun, text: str) -> str | None:
    tokens, most = text.split(), run.listing.max_words
    if not 2 <= len(tokens) <= most:
        advice = "phrasemill collocates takes a word" if len(tokens) < 2 else "--max-words allows up to 5"
        lengths = "2" if most == 2 else f"2 to {most}"
        return f"it has {amount(len(tokens), 'word')}, and the run scored phrases of {lengths}; {advice}"
    if has_tag(" ".join(tokens)):
        return "it holds a part-of-speech tag, and tagged rows are dropped"
    if not run.raw and (others := [token for token in tokens if not as_word(token, run.language)]):
        return f"'{others[0]}' is not a word of {run.language.name} by the word rules; --tokens raw keeps it"
    return None


def removing_rule(
    run: FinishedRun, phrase: str, steps: dict[str, Manifest], stop_words: Callable[[], frozenset[str]]
) -> list[str]:
    """For a phrase that ScorePhrases does not hold. Its counts follow, where the corpus has any."""
    read = counts_by_period(run, list(steps.values())[-1], phrase)
    if not read:
        return ["Not listed: it does not occur in the corpus" + ", as written" * run.raw + "."]
    if not run.rows_of(steps["FilterStopwords"], phrase):
        first, *_, last = phrase.split(" ")
        named = [f"'{word}'" for word in dict.fromkeys([first, last]) if fold(word) in stop_words()]
        which = f"{' and '.join(named)} {'is' if len(named) == 1 else 'are'}" if named else "one of its words was"
        rule = f"{which} on the stop list. --include-stopwords 1 keeps it"
    elif "GroupPrefixes" in steps and not run.rows_of(steps["GroupPrefixes"], phrase):
        rule = "--group-prefixes counts it under the phrase without its prefix"
    else:
        assert run.listing.contrast
        rule = f"it does not occur in the foreground, {run.listing.contrast.foreground}"
    return [f"Not listed: {rule}.", "", *history(read)]


def counts_by_period(run: FinishedRun, manifest: Manifest, phrase: str) -> Counter[int]:
    counts: Counter[int] = Counter()
    for row in run.rows_of(manifest, phrase):
        counts.update(dict(zip(row["periods"], row["counts"], strict=True)))
    return counts


def history(counts: Counter[int]) -> list[str]:
    return columns([["period", "count", ""], *([period_name(p), number(counts[p]), ""] for p in sorted(counts))])
