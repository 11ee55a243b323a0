"""Each measure as one streaming Polars query."""

import polars as pl
from polars import col

from benchmarks.peers.query import BACKGROUND, COUNT_COLUMNS, FOREGROUND, PATTERNS, REL_MIN_PMI, Query


def rows(files: str, layout: str, order: int) -> pl.LazyFrame:
    """`ngram, year, c`."""
    if layout != "2020":
        schema = pl.Schema({"ngram": pl.String, "year": pl.Int16} | dict.fromkeys(COUNT_COLUMNS[layout], pl.Int64))
        return pl.scan_csv(files, separator="\t", quote_char=None, has_header=False, schema=schema)
    # Tagged n-grams are dropped before their years are parsed.
    cell = col("cells").str.split_exact(",", 1)
    return (
        pl.scan_csv(files, separator="\x01", quote_char=None, has_header=False, schema={"line": pl.String})
        .select(col("line").str.splitn("\t", 2).struct.rename_fields(["ngram", "cells"]).struct.unnest())
        .filter(col("ngram").str.contains(PATTERNS[order]))
        .with_columns(col("cells").str.split("\t"))
        .explode("cells")
        .select("ngram", year=cell.struct[0].cast(pl.Int16), c=cell.struct[1].cast(pl.Int64))
    )


def words(sums: pl.LazyFrame, order: int, stop_words: list[str]) -> pl.LazyFrame:
    """`sums` by the folded words `x` and `y`, less non-words and stop words."""
    names = ["x", "y"][:order]
    return (
        sums.filter(col("ngram").str.contains(PATTERNS[order]))
        .with_columns(col("ngram").str.to_lowercase().str.split_exact(" ", order - 1).struct.rename_fields(names))
        .unnest("ngram")
        .filter(~col(name).is_in(stop_words) for name in names)
    )


def npmi(query: Query) -> pl.LazyFrame:
    sums = rows(query.bigrams, query.layout, 2).group_by("ngram", decade=col("year") // 10 * 10).agg(pl.sum("c"))
    pairs = (
        words(sums, 2, query.stop_words)
        .with_columns(col("x", "y").cast(pl.Categorical))
        .group_by("x", "y", "decade")
        .agg(pl.sum("c").cast(pl.Float64))
    )
    c, c1, c2, n, score, s = map(col, ("c", "c1", "c2", "n", "npmi", "s"))
    formula = pl.when(c == c1, c == c2).then(1.0).otherwise((c * n / (c1 * c2)).log() / (n / c).log())
    return (
        pairs.with_columns(c1=c.sum().over("x", "decade"), c2=c.sum().over("y", "decade"), n=c.sum().over("decade"))
        .select("decade", "x", "y", npmi=formula)
        .with_columns(s=score.sum().over("decade"))
        .filter((score >= query.min_pmi) | ((s > 0) & (score / s >= REL_MIN_PMI)))
        .select("decade", pl.concat_str("x", "y", separator=" "), score)
        .sort("decade", "npmi", descending=[False, True])
    )


def keyphrase(query: Query) -> pl.LazyFrame:
    year, c, fg, bg, p = map(col, ("year", "c", "fg", "bg", "p"))
    pair_sums = (
        rows(query.bigrams, query.layout, 2)
        .filter(year.is_between(BACKGROUND[0], FOREGROUND[1]))
        .select("ngram", fg=c * (year >= FOREGROUND[0]), bg=c * (year < FOREGROUND[0]))
        .group_by("ngram")
        .sum()
    )
    word_sums = (
        rows(query.unigrams, query.layout, 1).filter(year.is_between(*FOREGROUND)).group_by("ngram").agg(c.sum())
    )
    pairs = words(pair_sums, 2, query.stop_words).group_by("x", "y").sum().cache()
    unigrams = words(word_sums, 1, query.stop_words).group_by("x").sum().cache()
    phraseness = p * (p * col("size").pow(2) / (c.fill_null(0) + 1) / (col("c_y").fill_null(0) + 1)).log()
    informativeness = p * (p * col("bg_size") / (bg + 1)).log()
    return (
        pairs.filter(fg > 0)
        .join(unigrams, on="x", how="left")
        .join(unigrams, left_on="y", right_on="x", how="left", suffix="_y")
        .join(pairs.select(fg_size=(fg + fg.sign()).sum(), bg_size=(bg + bg.sign()).sum()), how="cross")
        .join(unigrams.select(size=(c + 1).sum().cast(pl.Float64)), how="cross")
        .with_columns(p=(fg + 1) / col("fg_size"))
        .select(col("x") + " " + col("y"), total=phraseness + informativeness, a=phraseness, b=informativeness)
        .sort("total", descending=True)
    )


def run(query: Query) -> None:
    result = {"npmi": npmi, "keyphrase": keyphrase}[query.measure](query)
    result.sink_csv(query.out, separator="\t", include_header=False, engine="streaming")


if __name__ == "__main__":
    run(Query.from_command_line())
