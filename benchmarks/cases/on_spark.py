"""The Spark engine against a DataFrame job, both with a local master on all cores. Needs Java."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.bench import Bench, require_same_bytes
from benchmarks.cases import case
from benchmarks.cases.from_scratch import HEBREW
from benchmarks.verdicts import MB, Verdict, faster


@case
def spark(bench: Bench) -> Iterator[Verdict]:
    [ours] = bench.ours(replace(HEBREW, options=("--engine", "spark", "--spark-master", "local[*]")))
    require_same_bytes(ours, bench.ours(HEBREW)[0])
    peer = bench.peer("Spark DataFrame", HEBREW, ours, ["-m", "benchmarks.peers.with_spark"])
    yield faster("`--engine spark`, Hebrew, 92 million rows", ours.seconds, peer.seconds, peer.program, at_least=3)
    yield Verdict("its shuffle: all checkpoints", "", f"{ours.kept_bytes / MB:.0f} MB", None)
