"""`phrasemill explain` and `phrasemill collocates` at the real Hebrew size."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.cases import case
from benchmarks.corpora.recipe import Recipe
from benchmarks.jobs import Job
from benchmarks.verdicts import Verdict

LARGE = Job(Recipe(rows=250_000_000), top=1)
MOST_SECONDS = 2


@case
def questions(bench: Bench) -> Iterator[Verdict]:
    work_dir = bench.folder()
    result = work_dir / "result.tsv"
    replace(bench, runs=[]).time(
        "phrasemill", str(LARGE), LARGE.our_command(bench.corpus(LARGE.corpus), work_dir, result)
    )
    phrase = result.read_text("utf-8").splitlines()[-1].split("\t")[1]
    for command, subject in (("explain", phrase), ("collocates", phrase.split()[0])):
        arguments = [str(Path(sys.executable).with_name("phrasemill")), command, subject, "--work-dir", str(work_dir)]
        seconds = bench.time("phrasemill", command, arguments).seconds
        work, target = f"`{command}` on 250 million rows", f"within {MOST_SECONDS} s"
        yield Verdict(work, target, f"{seconds:.2f} s", seconds <= MOST_SECONDS)
