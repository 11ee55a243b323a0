"""Brings a saved table whose columns are quoted, out of order or among others into the form that the scan takes."""

import pyarrow as pa

from phrasemill.reading.tidying import Form


def rearranged(form: Form, text: memoryview, lines: int) -> bytearray | None:
    """The same lines with tabs, or None if some need tidying one by one."""
    from pyarrow import csv

    names = [str(column) for column in range(len(form.header))]
    wanted = [names[column] for column in form.columns]
    types = dict.fromkeys(wanted, pa.int64()) | {wanted[0]: pa.string()}
    try:
        table = csv.read_csv(
            pa.BufferReader(text),
            csv.ReadOptions(column_names=names, use_threads=False),
            csv.ParseOptions(delimiter=form.separator),
            csv.ConvertOptions(column_types=types, include_columns=wanted),
        )
    except pa.ArrowInvalid:
        return None
    if len(table) != lines:
        return None
    written = pa.BufferOutputStream()
    csv.write_csv(table, written, csv.WriteOptions(include_header=False, delimiter="\t"))
    return bytearray(written.getvalue())
