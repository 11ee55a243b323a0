"""Runs that build on finished checkpoints, and runs so small that starting up is all their time."""

import sys
from collections.abc import Iterator
from dataclasses import replace

from benchmarks.bench import Bench, Run, require_same_bytes
from benchmarks.cases import case
from benchmarks.corpora.recipe import Recipe
from benchmarks.jobs import RANK_PHRASES, Job
from benchmarks.verdicts import Verdict, faster, slower

FIRST = Job(Recipe())
STRICTER = replace(FIRST, min_pmi=0.86)  # About 900,000 rows.
TOP = replace(FIRST, top=100)
WITH_STOP_WORDS = replace(FIRST, include_stopwords=True)
IN_TURN = (FIRST, FIRST, STRICTER, TOP, WITH_STOP_WORDS)
"""These share one work dir, so that the cases pay for one first run between them."""
_IMPORT_REPEATS = 5


def _import_luigi(bench: Bench) -> Run:
    """So short a time is noisy, and other times are divided by it."""
    steady = replace(bench, settings=replace(bench.settings, repeats=_IMPORT_REPEATS))
    return steady.time("python", "import luigi", [sys.executable, "-c", "import luigi"])


@case
def thresholds(bench: Bench) -> Iterator[Verdict]:
    runs = bench.ours(*IN_TURN)
    for work, job in (("a new threshold, under a million rows out", STRICTER), ("a new `--top`", TOP)):
        ours = runs[IN_TURN.index(job)]
        peer = bench.fastest_peer(job, ours)
        yield faster(work, ours.seconds, peer.seconds, peer.program, at_least=10)


@case
def both_lists(bench: Bench) -> Iterator[Verdict]:
    without, *_, including = bench.ours(*IN_TURN)
    peers = bench.fastest_peer(FIRST, without).seconds + bench.fastest_peer(WITH_STOP_WORDS, including).seconds
    ours = without.seconds + including.seconds
    yield faster("with and without stop words", ours, peers, "the peers' two runs", at_least=3)


@case
def nothing_to_do(bench: Bench) -> Iterator[Verdict]:
    _, again, *_ = bench.ours(*IN_TURN)
    require_same_bytes(again, *bench.ours(FIRST))
    yield slower("nothing to do", again, _import_luigi(bench), "`import luigi`", at_most=4)


@case
def sample(bench: Bench) -> Iterator[Verdict]:
    command = [*RANK_PHRASES, "--lang", "heb"]
    # A relative path is new in each repeat.
    first = bench.time("phrasemill", "sample, nothing compiled", command, {"NUMBA_CACHE_DIR": "kernels"})
    replace(bench, runs=[]).time("phrasemill", "filling the usual cache of kernels", command)
    ours = bench.time("phrasemill", "sample", command)
    yield slower("the sample from scratch", ours, _import_luigi(bench), "`import luigi`", at_most=15)
    yield Verdict("compiling, in the first run only", "", f"{first.seconds - ours.seconds:.1f} s", None)
