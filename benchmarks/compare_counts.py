"""Checks a result from texts against a peer's. Their scores rest on other word counts, so pair counts are compared."""

from pathlib import Path

import polars as pl

_PEER = pl.Schema({"period": pl.Int64, "phrase": pl.String, "peer_count": pl.Int64, "score": pl.Float64})


def count_difference(ours: Path, theirs: Path) -> str | None:
    """How the counts differ, or None. `ours` is a Parquet result that lists every pair."""
    our_rows = pl.read_parquet(ours).select(pl.nth(0).cast(pl.Int64).alias("period"), "phrase", "count")
    their_rows = pl.read_csv(theirs, separator="\t", quote_char=None, has_header=False, schema=_PEER)
    joined = their_rows.join(our_rows, on=["period", "phrase"], how="left")
    wrong = joined.filter(pl.col("count").ne_missing(pl.col("peer_count")))
    return f"counts differ, such as {wrong.head(3).to_dicts()}" if len(wrong) else None
