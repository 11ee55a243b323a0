"""Large and lopsided corpora in little memory."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.bench import Bench, require_same_bytes
from benchmarks.cases import case
from benchmarks.corpora.recipe import Recipe
from benchmarks.jobs import Job
from benchmarks.verdicts import Verdict, slower, within

CAP = 512
CAPPED = ("--memory", f"{CAP}MB")
LARGE = Job(Recipe(rows=250_000_000), options=CAPPED)
TENTH = Job(Recipe(rows=25_000_000), options=CAPPED)


@case
def large(bench: Bench) -> Iterator[Verdict]:
    [default], [capped] = bench.ours(replace(LARGE, options=())), bench.ours(LARGE)
    require_same_bytes(capped, default)
    yield within(f"250 million rows, `--memory {CAP}MB`", capped, CAP)
    yield slower("the same, with the same bytes out", capped, default, "default", at_most=1.5)


@case
def tenfold(bench: Bench) -> Iterator[Verdict]:
    [small], [tenfold] = bench.ours(TENTH), bench.ours(LARGE)
    yield slower("10 times the rows, same cap", tenfold, small, "25 million rows", at_most=12)
    yield within(f"25 million rows, `--memory {CAP}MB`", small, CAP)


@case
def workers(bench: Bench) -> Iterator[Verdict]:
    [one], [two] = bench.ours(TENTH), bench.ours(replace(TENTH, options=(*CAPPED, "--workers", "2")))
    require_same_bytes(two, one)
    yield within(f"25 million rows, `--memory {CAP}MB --workers 2`", two, CAP)


@case
def shuffled_capped(bench: Bench) -> Iterator[Verdict]:
    [ours] = bench.ours(Job(Recipe(shape="shuffled"), options=CAPPED))
    yield within(f"fully shuffled rows, `--memory {CAP}MB`", ours, CAP)


def _extreme(bench: Bench, work: str, recipe: Recipe) -> Verdict:
    """Every pair is listed, so that the check sees every count."""
    job = Job(recipe, include_stopwords=True, min_pmi=-1, options=CAPPED)
    [ours] = bench.ours(job)
    bench.peer("DuckDB", job, ours)
    return within(work, ours, CAP)


@case
def hub(bench: Bench) -> Iterator[Verdict]:
    yield _extreme(bench, "one word with 20 million partners", Recipe(shape="hub", rows=20_000_000))


@case
def vocabulary(bench: Bench) -> Iterator[Verdict]:
    yield _extreme(bench, "20 million distinct words", Recipe(shape="distinct", rows=10_000_000))


@case
def long_result(bench: Bench) -> Iterator[Verdict]:
    yield _extreme(bench, "a result of 50 million rows", Recipe(shape="sparse", rows=50_000_000))
