"""Checks a TSV result against a peer's, quickly also for tens of millions of rows."""

from pathlib import Path

import polars as pl
from polars import col

from benchmarks.jobs import Job

TOLERANCE = 1e-9
_KEYPHRASE_FLOOR = 1e-15
"""Key-phrase scores are about 1e-7, so they are compared by ratio, down to where a logarithm near 0 is noise."""
_SCHEMAS = {
    "npmi": pl.Schema({"decade": pl.Int16, "phrase": pl.String, "score": pl.Float64}),
    "keyphrase": pl.Schema(
        {"phrase": pl.String} | dict.fromkeys(["score", "phraseness", "informativeness"], pl.Float64)
    ),
}


def difference(ours: Path, theirs: Path, job: Job) -> str | None:
    """How the results differ, or None. With `job.top`, `theirs` is still the whole list."""
    schema = _SCHEMAS[job.measure]
    keys = [name for name in schema if schema[name] != pl.Float64]
    lists = col("decade") if job.measure == "npmi" else pl.lit(0)
    our_rows, their_rows = (
        pl.scan_csv(path, separator="\t", quote_char=None, has_header=False, schema=schema, raise_if_empty=False)
        for path in (ours, theirs)
    )
    our_rows = our_rows.with_columns(list=lists)
    order_breaks = (col("list").diff() < 0) | ((col("list").diff() == 0) & (col("score").diff() > 0))
    if our_rows.select(order_breaks.any()).collect().item():
        return "our rows are out of order"
    if job.top:
        # Ties may be cut anywhere, so the peer's list is cut to its best scores, and those are compared by place.
        best = their_rows.with_columns(list=lists).filter(pl.int_range(pl.len()).over("list") < job.top)
        by_place = (
            rows.select("list", "score", place=pl.int_range(pl.len()).over("list")) for rows in (our_rows, best)
        )
        ours_by_place, theirs_by_place = by_place
        if cut := _mismatch(ours_by_place, theirs_by_place, ["list", "place"], job):
            return cut
        their_rows = their_rows.join(our_rows, on=keys, how="semi")
    return _mismatch(our_rows.drop("list"), their_rows, keys, job)


def _mismatch(ours: pl.LazyFrame, theirs: pl.LazyFrame, keys: list[str], job: Job) -> str | None:
    scores = [name for name in ours.collect_schema() if name not in keys]
    floor = TOLERANCE if job.measure == "npmi" else _KEYPHRASE_FLOOR
    agree = pl.all_horizontal(col(s).is_close(col(f"{s}_peer"), abs_tol=floor, rel_tol=TOLERANCE) for s in scores)
    at_threshold = (pl.coalesce("score", "score_peer") - job.min_pmi).abs() <= TOLERANCE
    # `agree` is null where only one side has the row.
    fine = agree.fill_null(at_threshold & (job.measure == "npmi"))
    joined = ours.join(theirs, on=keys, how="full", coalesce=True, suffix="_peer")
    wrong, rows, their_rows = pl.collect_all(
        [joined.filter(~fine).head(3), joined.select(col("score_peer").count()), theirs.select(pl.len())],
        engine="streaming",
    )
    if len(wrong):
        return f"rows differ, such as {wrong.to_dicts()}"
    if not their_rows.item():
        return "the peer's result is empty, so nothing was compared"
    return "a row of ours is listed twice" if rows.item() != their_rows.item() else None
