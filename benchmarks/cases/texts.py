"""A folder of texts, against the two libraries that people use for this."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import REPOSITORY, Bench, isolated
from benchmarks.cases import case
from benchmarks.jobs import RANK_PHRASES
from benchmarks.usage import BenchmarkError
from benchmarks.verdicts import Verdict, faster, within
from phrasemill.languages import LANGUAGES

TEXT_BYTES = 100_000_000


@case
def texts(bench: Bench) -> Iterator[Verdict]:
    size, seed = round(TEXT_BYTES * bench.settings.scale), bench.settings.seed
    corpus, results = bench.corpora / f"texts-{size}-seed{seed}", bench.folder()
    if not corpus.exists():
        isolated("benchmarks.corpora.texts:generate_texts", corpus, size, seed)
    command = [*RANK_PHRASES, "--lang", "eng", "--corpus", str(corpus)]
    # This run lists every pair for the check. It also compiles the kernels and fills the page cache.
    every_pair = results / "every-pair.parquet"
    listing = subprocess.run([*command, "--min-pmi=-1", f"--out={every_pair}"], cwd=results, capture_output=True)
    if listing.returncode:
        raise BenchmarkError(listing.stderr.decode(errors="replace"))

    ours = bench.time("phrasemill", corpus.name, command)
    peers = []
    for name, python in {"NLTK": sys.executable, "gensim": _python_with_gensim(bench.folder())}.items():
        result = results / f"{name}.tsv"
        module = f"benchmarks.peers.with_{name.lower()}"
        peer = [python, "-m", module, str(corpus), str(LANGUAGES["eng"].stop_list), str(result)]
        peers.append(bench.time(name, corpus.name, peer, {"PYTHONPATH": str(REPOSITORY)}))
        if difference := isolated("benchmarks.compare_counts:count_difference", every_pair, result):
            raise BenchmarkError(f"phrasemill and {name} disagree on {corpus.name}: {difference}")
    fastest = min(peers, key=lambda run: run.seconds)
    yield faster("`npmi`, 100 MB of texts", ours.seconds, fastest.seconds, fastest.program, at_least=3)
    yield within("the same, default `--memory`", ours, 2048)


def _python_with_gensim(folder: Path) -> str:
    """gensim builds on no Python after 3.13."""
    uv, python = [sys.executable, "-m", "uv", "--quiet", "--no-config"], str(folder / "bin/python")
    subprocess.run([*uv, "venv", "--no-project", "--python=>=3.11,<3.14", folder], check=True)
    locked = ["--constraint", str(REPOSITORY / "requirements.lock"), "gensim"]
    subprocess.run([*uv, "pip", "install", "--compile-bytecode", "--python", python, *locked], check=True)
    return python
