"""The program that the EMR step runs on the cluster's primary node, and the bundle that carries it there."""

import json
import logging
import sys
from importlib import import_module
from pathlib import Path

import luigi

from phrasemill.engines.archives import zipped
from phrasemill.engines.spark.executor import package_files
from phrasemill.storage import store_for
from tasks.run import Run

PACKAGES = ("phrasemill", "tasks", "workflows", "config")
ROOT = Path(__file__).parents[2]
ORDER = "order.json"


def bundle(order: bytes) -> bytes:
    files = {name: content for package in PACKAGES for name, content in package_files(ROOT / package).items()}
    return zipped(files | {ORDER: order, "main.py": f"from {__name__} import main\n\nmain()\n".encode()})


def main() -> None:
    from pyspark import SparkConf, SparkContext

    order = json.loads((ROOT / ORDER).read_text())
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("phrasemill").setLevel(logging.INFO)
    SparkContext._ensure_initialized()
    run = Run(order["run"])
    shared = {"engine": "spark", "spark_master": SparkConf().get("spark.master"), "run_id": run}
    kinds = [getattr(import_module(task["module"]), task["name"]) for task in order["tasks"]]
    goals = [kind(**task["options"], **shared) for kind, task in zip(kinds, order["tasks"], strict=True)]
    run.root = goals[-1]  # The Spark application ends with the root.
    for goal in goals:
        if not run.failure:
            luigi.build([goal], local_scheduler=True)
    if run.failure or not all(goal.output().exists() for goal in goals):
        # EMR copies its logs to S3 only minutes later, and seldom finds the cause in them.
        reason = str(run.failure or "a task did not run")
        store_for(order["failure"]).write(order["failure"], reason.encode(errors="replace"))
        sys.exit(f"error: {reason}")
