"""From entries to rows of counts, and from rows to text in each layout."""

import io
from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from benchmarks.corpora.recipe import Layout, Recipe
from phrasemill.compiled import allocating_kernel

_LONGEST_STRETCH = 3_000_000


def stretches(entries: pl.DataFrame, recipe: Recipe, shards: int) -> list[Iterator[pl.DataFrame]]:
    """Each shard's rows, as two or more stretches sorted by n-gram: in Google's files, too, the order restarts."""
    per_shard = max(2, -(-int(entries["years"].sum()) // (shards * _LONGEST_STRETCH)))
    parts = shards * per_shard

    def in_order(part: int) -> pl.DataFrame:
        listed = entries.gather_every(parts, part).sort("ngram", maintain_order=True)
        return _rows(listed, np.random.default_rng([recipe.seed, part]))

    stretch = in_order
    if recipe.shape == "shuffled":
        rows = pl.concat(map(in_order, range(parts)), rechunk=True)
        order = np.random.default_rng(recipe.seed).permutation(len(rows))

        def stretch(part: int) -> pl.DataFrame:
            return rows[order[part::parts]]

    return [map(stretch, range(shard, parts, shards)) for shard in range(shards)]


def as_text(rows: pl.DataFrame, layout: Layout) -> bytes:
    if layout == "decades":
        rows = rows.group_by("ngram", pl.col("year") // 10 * 10, maintain_order=True).agg(pl.sum("matches"))
    elif layout == "2012":
        rows = rows.drop("pages")
    elif layout == "2020":
        cells = rows.select("ngram", cell=pl.concat_str("year", "matches", "volumes", separator=","))
        rows = cells.group_by("ngram", maintain_order=True).agg("cell").with_columns(pl.col("cell").list.join("\t"))
    text = io.BytesIO()
    rows.write_csv(text, separator="\t", include_header=False, quote_style="never")
    return text.getvalue()


def _rows(entries: pl.DataFrame, random: np.random.Generator) -> pl.DataFrame:
    years, first_year, span = (entries[name].cast(pl.Int64).to_numpy() for name in ("years", "first_year", "span"))
    counts = _draw(random, years, first_year, span, entries["weight"].to_numpy())
    ngrams = entries["ngram"].gather(np.repeat(np.arange(len(entries), dtype=np.uint32), years))
    return pl.DataFrame([ngrams, *map(pl.Series, ("year", "matches", "pages", "volumes"), counts)])


@allocating_kernel
def _draw(
    random: np.random.Generator,
    years: NDArray[np.int64],
    first_year: NDArray[np.int64],
    span: NDArray[np.int64],
    weight: NDArray[np.float64],
) -> NDArray[np.int32]:
    """An entry's span is cut into equal slots, and one year is drawn from each: distinct, rising and irregular."""
    counts = np.empty((4, years.sum()), np.int32)
    row = 0
    for entry in range(len(years)):
        for slot in range(years[entry]):
            start, end = slot * span[entry] // years[entry], (slot + 1) * span[entry] // years[entry]
            matches = 1 + int(weight[entry] * random.standard_exponential())
            pages = matches - int(matches * 0.2 * random.random())
            counts[0, row] = first_year[entry] + start + int((end - start) * random.random())
            counts[1, row] = matches
            counts[2, row] = pages
            counts[3, row] = pages - int(pages * 0.5 * random.random())
            row += 1
    return counts
