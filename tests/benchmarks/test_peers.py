import gzip
import math
from collections import Counter
from dataclasses import replace

import pytest

from benchmarks.compare import difference
from benchmarks.corpora.files import generate
from benchmarks.corpora.recipe import Recipe
from benchmarks.jobs import Job
from benchmarks.peers import with_duckdb, with_polars
from benchmarks.peers.query import Query
from phrasemill.languages import LANGUAGES

STOP_WORDS = set(LANGUAGES["eng"].stop_list.read_text().split())


def counts(folder, order, first, last):
    found = Counter()
    for path in folder.glob(f"{order}gram-*"):
        for line in gzip.decompress(path.read_bytes()).decode().splitlines():
            ngram, year, matches, *_ = line.split("\t")
            words = tuple(ngram.lower().split(" "))
            if first <= int(year) <= last and all(word.isalpha() and word not in STOP_WORDS for word in words):
                found[words] += int(matches)
    return found


def npmi_rows(folder):
    for decade in range(1850, 2010, 10):
        pairs, firsts, seconds = counts(folder, 2, decade, decade + 9), Counter(), Counter()
        for (x, y), c in pairs.items():
            firsts[x] += c
            seconds[y] += c
        n = pairs.total()
        scores = [(math.log(c * n / firsts[x] / seconds[y]) / math.log(n / c), x, y) for (x, y), c in pairs.items()]
        yield from ((decade, f"{x} {y}", score) for score, x, y in sorted(scores, reverse=True) if score >= 0.5)


def keyphrase_rows(folder):
    def smoothed(found):
        size = found.total() + len(found)
        return lambda *words: (found[words] + 1) / size

    pairs = counts(folder, 2, 1990, 1999)
    fg, bg, word = smoothed(pairs), smoothed(counts(folder, 2, 1960, 1989)), smoothed(counts(folder, 1, 1990, 1999))
    rows = []
    for x, y in pairs:
        parts = [fg(x, y) * math.log(fg(x, y) / other) for other in (word(x) * word(y), bg(x, y))]
        rows.append((f"{x} {y}", sum(parts), *parts))
    return sorted(rows, key=lambda row: -row[1])


@pytest.mark.parametrize("measure", ["npmi", "keyphrase"])
@pytest.mark.parametrize(
    ("layout", "same_rows_as"), [("2009", "2009"), ("decades", "2009"), ("2012", "2012"), ("2020", "2012")]
)
def test_both_peers_equal_the_formulas(tmp_path, measure, layout, same_rows_as):
    recipe = Recipe("eng", layout, rows=30_000)
    rows = {"npmi": npmi_rows, "keyphrase": keyphrase_rows}[measure](
        generate(replace(recipe, layout=same_rows_as), tmp_path)
    )
    expected, out, folder = tmp_path / "expected.tsv", tmp_path / "out.tsv", generate(recipe, tmp_path)
    expected.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    for peer in (with_duckdb, with_polars):
        peer.run(Query(f"{folder}/2gram-*", sorted(STOP_WORDS), 0.5, str(out), measure, layout, f"{folder}/1gram-*"))
        assert difference(out, expected, Job(recipe, measure)) is None
        out.unlink()
