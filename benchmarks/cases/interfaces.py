"""Every interface, format and further feature from scratch, beside the plain run. No speed here has a target."""

import sys
from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name

from benchmarks.bench import Bench
from benchmarks.cases import case
from benchmarks.corpora.recipe import Recipe
from benchmarks.jobs import RANK_PHRASES
from benchmarks.verdicts import Verdict, slower, within
from phrasemill.budget import LEAST_MEMORY, MB, REPORT_MEMORY

CORPUS = Recipe(lang="eng", rows=25_000_000)
PHRASEMILL = str(Path(sys.executable).with_name("phrasemill"))


def _options(bench: Bench) -> list[str]:
    return ["--lang", CORPUS.lang, "--corpus", str(bench.corpus(CORPUS))]


@case
def interfaces(bench: Bench) -> Iterator[Verdict]:
    options = _options(bench)
    rank, trends, report = ([PHRASEMILL, name, "--local-scheduler", *options] for name in ("rank", "trends", "report"))
    commands = {
        "`phrasemill rank`": rank,
        **{
            f"`--out` as `.{suffix}`, with flags": [*rank, f"--out=a.{suffix}"]
            for suffix in ("csv", "jsonl", "parquet")
        },
        "Python, with flags": [
            sys.executable,
            "-c",
            f"import phrasemill; phrasemill.rank_phrases({options[-1]!r}, lang={CORPUS.lang!r})",
        ],
        "`collocation`": [*rank, "--measure=collocation"],
        "`distinctive`": [*rank, "--measure=distinctive"],
        "`--period 1`": [*rank, "--period=1"],
        "`phrasemill trends`": trends,
        "`phrasemill report`": report,
    }
    plain = bench.time("phrasemill", CORPUS.name, [*RANK_PHRASES, *options])
    for work, command in commands.items():
        yield slower(work, bench.time("phrasemill", work, command), plain, "the plain run", at_most=None)


@case
def least_memory(bench: Bench) -> Iterator[Verdict]:
    """With nothing compiled, since the compiler then takes its share."""
    least = LEAST_MEMORY // MB
    for words, cap in (
        (["rank", "--out=a.parquet"], least),
        (["trends"], least),
        (["report", "--period=1"], least + REPORT_MEMORY // MB),
    ):
        command = [PHRASEMILL, *words, "--local-scheduler", *_options(bench), f"--memory={cap}MB"]
        work = f"`{' '.join(words)}` in the least `--memory`"
        yield within(work, bench.time("phrasemill", work, command, {"NUMBA_CACHE_DIR": "kernels"}), cap)


@case
def on_s3(bench: Bench) -> Iterator[Verdict]:
    """The server shares the cores, and its time and memory are not counted."""
    servers = resolve_name("tests.servers.s3")
    command, cap = [*RANK_PHRASES, *_options(bench)], LEAST_MEMORY // MB
    plain = bench.time("phrasemill", CORPUS.name, command)
    with servers.running_s3(bench.folder()) as server:
        server.client.create_bucket(Bucket="bench")
        for file in bench.corpus(CORPUS).glob("2gram-*"):
            server.client.upload_file(str(file), "bench", f"corpus/{file.name}")
        access = {
            "AWS_ENDPOINT_URL": server.endpoint,
            "AWS_ACCESS_KEY_ID": servers.ACCESS_KEY,
            "AWS_SECRET_ACCESS_KEY": servers.SECRET_KEY,
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        # The shell's process id makes the work dir new in each repeat.
        remote = ["sh", "-c", 'exec "$@" --work-dir s3://bench/work-$$', "-", *command, "--corpus=s3://bench/corpus"]
        ours = bench.time("phrasemill", "corpus and work dir on S3", remote, access)
        yield slower("corpus and work dir on S3, on loopback", ours, plain, "the plain run", at_most=None)
        least = [*remote, f"--memory={cap}MB", "--out=a.parquet"]
        cold = bench.time("phrasemill", f"the same in {cap} MB", least, {**access, "NUMBA_CACHE_DIR": "kernels"})
        yield within("the same as Parquet, in the least `--memory`, with nothing compiled", cold, cap)
