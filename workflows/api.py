"""The Python API: one call runs the graph and returns its result."""

import logging
import os
from collections.abc import Mapping
from typing import Any, Protocol, TypedDict, Unpack

import pyarrow as pa
import pyarrow.parquet as pq
from luigi.scheduler import Scheduler
from luigi.worker import Worker

from phrasemill.errors import OptionError, PhrasemillError
from phrasemill.frames import saved_frame
from phrasemill.storage import store_for
from tasks.results import ResultTask
from workflows.rank import RankPhrases
from workflows.report import BuildReport
from workflows.tables import as_table
from workflows.trends import FindTrends

Address = str | os.PathLike[str]


class Frame(Protocol):
    """A pandas or Polars data frame, an Arrow table, or anything else that Arrow can take a table from."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


Corpus = Address | Frame | Mapping[str, Any]


class TrendOptions(TypedDict, total=False):
    """As on the command line, with `_` for `-`. Years are text, such as "1990-1999"."""

    tokens: str
    period: int | str
    encoding: str
    max_bad_rows: int
    corpus_format: str
    text_column: str
    date_column: str
    metadata: Address
    years_from: str
    include_stopwords: bool
    stopwords: Address
    group_prefixes: bool
    min_count: int
    min_volumes: int
    years: str
    top: int
    work_dir: Address
    memory: str
    engine: str
    spark_master: str


class RankOptions(TrendOptions, total=False):
    measure: str
    foreground: str
    background: str
    phraseness_weight: float
    min_pmi: float
    rel_min_pmi: float
    min_words: int
    max_words: int
    flag_suspects: bool


class ReportOptions(RankOptions, total=False):
    other_measures: list[str]
    out: Address


def rank_phrases(corpus: Corpus | None = None, *, lang: str, **options: Unpack[RankOptions]) -> pa.Table:
    """The ranked list, with counts and flags. `corpus` is a name, a path, an address or a data frame."""
    return _table(RankPhrases, corpus, lang, options)


def find_trends(corpus: Corpus | None = None, *, lang: str, **options: Unpack[TrendOptions]) -> pa.Table:
    """Each period's new, rising and fading phrases."""
    return _table(FindTrends, corpus, lang, options)


def build_report(corpus: Corpus | None = None, *, lang: str, **options: Unpack[ReportOptions]) -> str:
    """Write the HTML report, and return where it is."""
    return _run(_task(BuildReport, corpus, lang, options))


def _task(kind: type[ResultTask], corpus: Corpus | None, lang: str, options: Mapping[str, Any]) -> ResultTask:
    task = kind(lang=lang, **options)
    if corpus is None:
        return task
    if isinstance(corpus, str | os.PathLike):
        return kind(lang=lang, corpus=os.fspath(corpus), **options)
    address, corpus_format = saved_frame(corpus, task.work, "texts" if task.text_column else task.corpus_format)
    return kind(lang=lang, **{**options, "corpus": address, "corpus_format": corpus_format})


def _table(kind: type[ResultTask], corpus: Corpus | None, lang: str, options: Mapping[str, Any]) -> pa.Table:
    if "out" in options:
        raise OptionError(
            "this call returns a table and takes no out; write the table with pyarrow.parquet or pyarrow.csv"
        )
    task = _task(kind, corpus, lang, options)
    address = _run(as_table(task, run_id=None))
    store = store_for(address)
    entry = store.stat(address)
    assert entry
    with store.open(entry) as file:
        return pq.ParquetFile(file, pre_buffer=False).read(use_threads=False)


def _run(task: ResultTask) -> str:
    """With a worker of its own: `luigi.build` would set up the caller's logging and signals, and swallow errors."""
    log = logging.getLogger("luigi-interface")

    def silence(record: logging.LogRecord) -> bool:
        return False

    log.addFilter(silence)
    try:
        with Worker(Scheduler(record_task_history=False), no_install_shutdown_handler=True) as worker:
            succeeded = worker.add(task) and worker.run()
    finally:
        log.removeFilter(silence)
        task.run_id.end()
    if task.run_id.failure:
        raise task.run_id.failure
    if not (succeeded and task.output().exists()):
        task.deps()  # Luigi only logs what goes wrong while it schedules.
        raise PhrasemillError(f"{task.task_family} did not make {task.result_address}; run the call again")
    return task.result_address
