"""A whole run from an empty work dir, against the faster peer."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.bench import Bench, require_same_bytes, size_of
from benchmarks.cases import case
from benchmarks.corpora.recipe import DEFAULT_ROWS, Recipe
from benchmarks.jobs import Job
from benchmarks.verdicts import MB, Verdict, faster, slower, within

HEBREW = Job(Recipe())


def _race(bench: Bench, work: str, job: Job, at_least: float = 2) -> Verdict:
    [ours] = bench.ours(job)
    peer = bench.fastest_peer(job, ours)
    return faster(work, ours.seconds, peer.seconds, peer.program, at_least=at_least)


@case
def npmi(bench: Bench) -> Iterator[Verdict]:
    yield _race(bench, "`npmi`, Hebrew, 92 million rows, 2009 layout, gzip", HEBREW)
    yield within("the same, default `--memory`", bench.ours(HEBREW)[0], 2048)


@case
def english(bench: Bench) -> Iterator[Verdict]:
    yield _race(bench, "English", Job(Recipe(lang="eng")))


@case
def layout_2012(bench: Bench) -> Iterator[Verdict]:
    yield _race(bench, "2012 layout, three rows in four tagged", Job(Recipe(layout="2012")))


@case
def layout_2020(bench: Bench) -> Iterator[Verdict]:
    yield _race(bench, "2020 layout, tagged likewise", Job(Recipe(layout="2020")))


@case
def keyphrase(bench: Bench) -> Iterator[Verdict]:
    yield _race(bench, "`keyphrase`, with unigram files", replace(HEBREW, measure="keyphrase"))


@case
def shuffled(bench: Bench) -> Iterator[Verdict]:
    yield _race(bench, "fully shuffled rows", Job(Recipe(shape="shuffled")), at_least=1)


@case
def lzo(bench: Bench) -> Iterator[Verdict]:
    [gzip], [ours] = bench.ours(HEBREW), bench.ours(Job(Recipe(container="lzo")))
    require_same_bytes(ours, gzip)
    yield faster("one block-LZO SequenceFile", ours.seconds, gzip.seconds, "gzip", at_least=1)


@case
def other_inputs(bench: Bench) -> Iterator[Verdict]:
    tenth = Recipe(rows=DEFAULT_ROWS // 10)
    [gzip] = bench.ours(Job(tenth))
    others = {
        "plain text": replace(tenth, container="plain"),
        "zip": replace(tenth, container="zip"),
        "bzip2": replace(tenth, container="bzip2"),
        "zstd": replace(tenth, container="zstd"),
        "decade counts": replace(tenth, layout="decades"),
    }
    for name, recipe in others.items():
        [ours] = bench.ours(Job(recipe))
        require_same_bytes(ours, gzip)
        yield slower(f"9 million rows as {name}", ours, gzip, "gzip", at_most=None)


@case
def disk(bench: Bench) -> Iterator[Verdict]:
    [ours] = bench.ours(HEBREW)
    kept, read = ours.kept_bytes / MB, size_of(bench.corpus(HEBREW.corpus), "2gram-*") / MB
    measured = f"{kept / read:.2f}× ({kept:.0f} MB; input {read:.0f} MB)"
    yield Verdict("disk for all checkpoints", "at most 3× the gzip input", measured, kept <= 3 * read)
