"""A data frame as a corpus. It is saved under a hash of its content, so an equal frame reuses its checkpoints."""

import hashlib
from typing import Any

import pyarrow as pa
import pyarrow.csv as csv
import pyarrow.parquet as pq

from phrasemill.checkpoints.checkpoint import WorkDir
from phrasemill.errors import InputError
from phrasemill.texts.kinds import has_counts


def saved_frame(frame: Any, work_dir: WorkDir, corpus_format: str) -> tuple[str, str]:
    """Its address, and whether it holds counts or texts."""
    table, saved = _as_table(frame), pa.BufferOutputStream()
    if corpus_format == "auto":
        corpus_format = "counts" if has_counts(table.column_names) else "texts"
    try:
        (csv.write_csv if corpus_format == "counts" else pq.write_table)(table, saved)
    except pa.ArrowException as error:
        raise InputError(f"cannot read the frame as {corpus_format}: {error}. Pass only the columns needed") from error
    content = saved.getvalue()
    suffix = ".csv" if corpus_format == "counts" else ".parquet"
    address = work_dir / f"frames/frame-{hashlib.sha256(content).hexdigest()[:24]}{suffix}"
    if not work_dir.store.stat(address):
        work_dir.store.write(address, content)
    return address, corpus_format


def _as_table(frame: Any) -> pa.Table:
    try:
        table = pa.table(frame)
    except (TypeError, ValueError, pa.ArrowException) as error:
        raise InputError(
            f"cannot read this {type(frame).__name__} as a corpus ({error}). "
            "Give one path, folder or glob, or a data frame; for a list of texts, {'text': texts}"
        ) from error
    named = table.select([name for name in table.column_names if not name.startswith("__index_level_")])
    # Polars hands over string views, and categories are dictionaries; the readers take plain strings.
    fields = [
        (field.name, getattr(field.type, "value_type", None) if pa.types.is_dictionary(field.type) else field.type)
        for field in named.schema
    ]
    return named.cast(
        pa.schema((name, pa.large_string() if pa.types.is_string_view(kind) else kind) for name, kind in fields)
    )
