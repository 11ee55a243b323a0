"""Result files. Each partition is rendered on its own, and the pieces are then put end to end."""

import json
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from phrasemill import arrays
from phrasemill.arrays import string
from phrasemill.bytewise import WINDOW, Bytes, copy_window, put, wide
from phrasemill.compiled import kernel
from phrasemill.taking import take


def print_numbers(column: pa.Array) -> pa.StringArray:
    """The shortest text that reads back as the same number. A whole double keeps its `.0`."""
    text = pc.cast(column, pa.string())
    if pa.types.is_floating(column.type):
        values = arrays.to_numpy(column)
        if np.any(whole := values == np.rint(values)):
            mask = arrays.to_arrow(whole)
            text = pc.replace_with_mask(text, mask, pc.replace_substring_regex(text.filter(mask), r"^-?\d+$", r"\0.0"))
    return text


def _tsv(rows: pa.Table) -> pa.Buffer:
    return _separated(_fields(rows, lambda text: text, ""), "\t", "\n")


def _csv(rows: pa.Table) -> pa.Buffer:
    def quoted(text: pa.Array) -> pa.Array:
        # A spreadsheet takes a cell that starts with one of these as a formula, quoted or not.
        text = pc.replace_substring_regex(pc.replace_substring(text, '"', '""'), r"^[=+\-@\t\r]", r"'\0")
        return _joined(['"', text, '"'])

    return _separated(_fields(rows, quoted, ""), ",", "\r\n")


def _jsonl(rows: pa.Table) -> pa.Buffer:
    def quoted(text: pa.Array) -> pa.Array:
        special = pc.match_substring_regex(text, r'["\\\x00-\x1f]')
        escaped = (json.dumps(value, ensure_ascii=False)[1:-1] for value in text.filter(special).to_pylist())
        return _joined(['"', pc.replace_with_mask(text, special, arrays.strings(escaped)), '"'])

    labels = [f'{"," if position else "{"}"{name}":' for position, name in enumerate(rows.column_names)]
    pairs = zip(labels, _fields(rows, quoted, "null"), strict=True)
    return _lines([*(piece for pair in pairs for piece in pair), "}\n"])


def _arrow(rows: pa.Table) -> pa.Buffer:
    return rows.combine_chunks().to_batches()[0].serialize()


def _fields(rows: pa.Table, quoted: Callable[[pa.Array], pa.Array], null: str) -> list[pa.Array]:
    def printed(column: pa.Array) -> pa.Array:
        if not (pa.types.is_string(column.type) or column.null_count):
            return _printed_by_runs(column)
        text = quoted(column) if pa.types.is_string(column.type) else print_numbers(column)
        return pc.coalesce(text, string(null)) if text.null_count else text

    return [printed(arrays.whole(column)) for column in rows.columns]


def _printed_by_runs(column: pa.Array) -> pa.DictionaryArray:
    """In a sorted list most scores equal the one above, and each of those is printed once."""
    runs, firsts = np.empty(len(column), np.int32), np.empty(len(column) + 1, np.int32)
    count = _find_runs(arrays.to_numpy(column).view(f"u{column.type.byte_width}"), runs, firsts)
    printed = print_numbers(take(column, firsts[:count]))
    return pa.DictionaryArray.from_arrays(arrays.to_arrow(runs), printed, safe=False)


@kernel
def _find_runs(values: arrays.Array, runs: arrays.Array, firsts: arrays.Array) -> int:
    """Each value's run of equal ones, where each run starts, and how many there are."""
    count = wide(0)
    for row in range(len(values)):
        put(firsts, count, row)
        count += (row == 0) | (values[row] != values[np.uint64(max(row - 1, 0))])
        put(runs, row, count - 1)
    return count


def _joined(pieces: list[Any]) -> pa.Array:
    return pc.binary_join_element_wise(*(string(p) if isinstance(p, str) else p for p in pieces), string(""))


def _separated(fields: list[pa.Array], separator: str, ending: str) -> pa.Buffer:
    return _lines([fields[0], *(piece for field in fields[1:] for piece in (separator, field)), ending])


def _lines(pieces: list[Any]) -> pa.Buffer:
    """Each row's pieces in turn. Arrow's own join takes several times as long."""
    count = max(len(piece) for piece in pieces if not isinstance(piece, str))
    pool: list[pa.Array] = []
    positions = np.empty((len(pieces), count), np.int32)
    for chosen, piece in zip(positions, pieces, strict=True):
        start = sum(map(len, pool))
        if isinstance(piece, str):
            pool.append(arrays.strings([piece]))
            chosen[:] = start
        elif isinstance(piece, pa.DictionaryArray):
            pool.append(piece.dictionary)
            np.add(arrays.to_numpy(piece.indices), start, out=chosen)
        else:
            pool.append(piece)
            chosen[:] = np.arange(start, start + count, dtype=np.int32)
    texts = pa.concat_arrays([*pool, arrays.strings([" " * WINDOW])])
    offsets = arrays.offsets_of(texts)
    lines = np.empty(_size_of_lines(offsets, positions) + WINDOW, np.uint8)
    _copy_lines(offsets, arrays.bytes_of(texts), positions, lines)
    return pa.py_buffer(lines[:-WINDOW])


@kernel
def _size_of_lines(offsets: arrays.Array, positions: arrays.Array) -> int:
    size = 0
    for text in positions.flat:
        size += offsets[np.uint64(text + 1)] - offsets[np.uint64(text)]
    return size


@kernel
def _copy_lines(offsets: arrays.Array, pool: Bytes, positions: arrays.Array, lines: Bytes) -> None:
    """The pool and the lines each end in a spare window."""
    filled = wide(0)
    for row in range(positions.shape[1]):
        for piece in range(positions.shape[0]):
            text = np.uint64(positions[piece, row])
            start, size, done = offsets[text], offsets[text + np.uint64(1)] - offsets[text], WINDOW
            copy_window(pool, start, lines, filled)
            while done < size:
                copy_window(pool, start + done, lines, filled + done)
                done += WINDOW
            filled += size


def _join_text(file: BinaryIO, schema: pa.Schema, pieces: Iterable[BinaryIO]) -> None:
    for piece in pieces:
        shutil.copyfileobj(piece, file, 2**20)


def _join_csv(file: BinaryIO, schema: pa.Schema, pieces: Iterable[BinaryIO]) -> None:
    # Without the byte-order mark, Excel reads Hebrew in the system's code page.
    file.write(f"{','.join(schema.names)}\r\n".encode("utf-8-sig"))
    _join_text(file, schema, pieces)


def _join_parquet(file: BinaryIO, schema: pa.Schema, pieces: Iterable[BinaryIO]) -> None:
    with pq.ParquetWriter(file, schema, use_dictionary=False) as writer:
        for piece in pieces:
            for message in pa.ipc.MessageReader.open_stream(piece):
                writer.write_batch(pa.ipc.read_record_batch(message, schema))


@dataclass(frozen=True)
class Format:
    render: Callable[[pa.Table], pa.Buffer]
    join: Callable[[BinaryIO, pa.Schema, Iterable[BinaryIO]], None]
    with_counts: bool = True


TSV = Format(_tsv, _join_text, with_counts=False)
FORMATS = {
    ".tsv": TSV,
    ".csv": Format(_csv, _join_csv),
    ".jsonl": Format(_jsonl, _join_text),
    ".parquet": Format(_arrow, _join_parquet),
}
