"""`npmi` as one Spark DataFrame job on this machine's cores, tuned as an experienced user would."""

import os
import shutil
import tempfile
from pathlib import Path

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as f

from benchmarks.peers.query import COUNT_COLUMNS, PATTERNS, REL_MIN_PMI, Query


def pairs_of(spark: SparkSession, query: Query) -> DataFrame:
    """Years are summed first, so that text is matched, folded and split once a decade and not once a row."""
    schema = ", ".join(["ngram string", "year short", *(f"{name} long" for name in COUNT_COLUMNS[query.layout])])
    rows = spark.read.csv(query.bigrams, schema, sep="\t", quote="")
    sums = rows.groupBy("ngram", (f.col("year") - f.col("year") % 10).alias("decade")).agg(f.sum("c").alias("c"))
    words = f.split(f.lower("ngram"), " ")
    wanted = f.col("ngram").rlike(PATTERNS[2]) & ~words[0].isin(query.stop_words) & ~words[1].isin(query.stop_words)
    # With `c` in the condition, Spark cannot move it back before the sum.
    kept = sums.where(f.when(f.col("c") > 0, wanted).otherwise(False))
    return kept.groupBy(words[0].alias("x"), words[1].alias("y"), "decade").agg(f.sum("c").cast("double").alias("c"))


def npmi(spark: SparkSession, query: Query) -> DataFrame:
    pairs = pairs_of(spark, query).cache()
    firsts = pairs.groupBy("x", "decade").agg(f.sum("c").alias("c1"))
    seconds = pairs.groupBy("y", "decade").agg(f.sum("c").alias("c2"))
    totals = f.broadcast(firsts.groupBy("decade").agg(f.sum("c1").alias("n")))
    score = f.expr("if(c = c1 and c = c2, 1d, ln(c * n / (c1 * c2)) / ln(n / c))").alias("npmi")
    joined = pairs.join(firsts, ["x", "decade"]).join(seconds, ["y", "decade"]).join(totals, "decade")
    scores = joined.select("decade", f.concat_ws(" ", "x", "y").alias("phrase"), score).cache()
    sums = f.broadcast(scores.groupBy("decade").agg(f.sum("npmi").alias("s")))
    listed = scores.join(sums, "decade").where(f"npmi >= {query.min_pmi} or (s > 0 and npmi / s >= {REL_MIN_PMI})")
    return listed.select("decade", "phrase", "npmi").orderBy("decade", f.desc("npmi"))


def run(query: Query) -> None:
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    settings = {
        "spark.driver.memory": "6g",
        "spark.sql.shuffle.partitions": 4 * len(os.sched_getaffinity(0)),
        "spark.sql.autoBroadcastJoinThreshold": "128m",
        "spark.ui.enabled": False,
    }
    with (
        SparkSession.builder.master("local[*]").config(map=settings).getOrCreate() as spark,
        tempfile.TemporaryDirectory(dir=Path(query.out).parent) as folder,
        Path(query.out).open("wb") as out,
    ):
        npmi(spark, query).write.csv(folder, "overwrite", sep="\t", quote="")
        for part in sorted(Path(folder).glob("part-*")):
            with part.open("rb") as rows:
                shutil.copyfileobj(rows, out)


if __name__ == "__main__":
    run(Query.from_command_line())
