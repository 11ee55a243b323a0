"""Named columns of CSV, JSON Lines and Parquet files, as strings, a block of rows at a time."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from phrasemill import arrays
from phrasemill.reading.limits import MB
from phrasemill.reading.shards import Shard
from phrasemill.reading.streams import Unreadable
from phrasemill.reading.tidying import excerpt
from phrasemill.texts.kinds import Header
from phrasemill.texts.records import Fault, csv_records, whole_records

Choose = Callable[[Sequence[str]], list[str]]
"""Given a table's column names, picks those to read."""


@dataclass(frozen=True)
class Rows:
    columns: list[pa.StringArray]
    """A missing value is an empty string."""
    where: Callable[[int], str]
    """Names a row's place in the file."""


def csv_rows(text: Iterable[str], header: Header, choose: Choose, block_bytes: int) -> Iterator[Rows]:
    from pyarrow import csv

    wanted = [str(header.names.index(name)) for name in choose(header.names)]
    names = [str(place) for place in range(len(header.names))]
    convert = csv.ConvertOptions(column_types=dict.fromkeys(wanted, pa.string()), include_columns=wanted)
    for block, lines, quoted in csv_records(text, header, block_bytes):
        table = csv.read_csv(
            pa.py_buffer(block),
            csv.ReadOptions(use_threads=False, block_size=len(block) + 1, column_names=names),
            csv.ParseOptions(delimiter=header.separator, quote_char='"' if quoted else False, newlines_in_values=True),
            convert,
        )
        yield Rows(_strings(table), lambda row, lines=lines: f"line {lines[row]}")  # type: ignore[misc]


def json_rows(
    text: Iterable[str], head: str, choose: Choose, block_bytes: int, lines_above: Callable[[], int]
) -> Iterator[Rows]:
    """`head` holds whole lines from the file's start, which show what fields there are."""
    from pyarrow import json as arrow_json

    examples = _fields(head.split("\n")[:1000])
    if not examples:
        raise Unreadable("this is not JSON Lines. Save it with one whole object on each line.")
    wanted = choose(list(examples))
    schema = pa.schema({name: pa.float64() if type(examples[name]) in (int, float) else pa.string() for name in wanted})
    parse = arrow_json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="ignore")
    null_text = re.compile(rf'"{re.escape(wanted[0])}"\s*:\s*null'.encode())
    for block, first_line in whole_records(text, block_bytes, lambda held, last: held.rfind(b"\n") + 1):

        def where(row: int, block: bytes = block, first_line: int = first_line) -> str:
            filled = [number for number, line in enumerate(block.split(b"\n"), first_line) if line.strip()]
            return f"line {lines_above() + filled[min(row, len(filled) - 1)]}"

        if choose(list(examples | _fields([block.rstrip().rpartition(b"\n")[2]]))) != wanted:
            raise Fault(where(len(block)), "its text or date is in a field that the first lines lack. Use one name.")
        table = None
        with suppress(pa.ArrowInvalid):
            read = arrow_json.ReadOptions(use_threads=False, block_size=len(block) + 1)
            table = arrow_json.read_json(pa.py_buffer(block), read, parse).select(wanted)
        if table is None or (table[0].null_count and table[0].null_count != len(null_text.findall(block))):
            yield Rows(_json_one_by_one(block, wanted, where), where)
        else:
            yield Rows(_strings(table), where)


def _fields(lines: Iterable[str | bytes]) -> dict[str, Any]:
    """Each field of the lines that are objects, with a value of it."""
    fields: dict[str, Any] = {}
    for line in lines:
        with suppress(ValueError, RecursionError):
            if isinstance(record := json.loads(line), dict):
                fields = record | {name: value for name, value in fields.items() if value is not None}
    return fields


def _json_one_by_one(block: bytes, wanted: list[str], where: Callable[[int], str]) -> list[pa.StringArray]:
    """Arrow refuses years that are numbers in one line and strings in the next, and names no line for a real fault."""
    columns: list[list[str]] = [[] for _ in wanted]
    for row, line in enumerate(filter(bytes.strip, block.split(b"\n"))):
        try:
            record = json.loads(line)
            values = [record.get(name) for name in wanted]
        except (ValueError, AttributeError, RecursionError):
            raise Fault(where(row), f"this is no JSON object: {excerpt(line[:400].decode(errors='ignore'))}") from None
        if wanted[0] not in record:
            raise Fault(where(row), f"the object has no field '{wanted[0]}'. Add it, or remove the line.")
        for name, value, column in zip(wanted, values, columns, strict=True):
            if isinstance(value, list | dict):
                raise Fault(where(row), f"the field '{name}' holds a list or an object. Save it as a string.")
            column.append("" if value is None or value != value else str(value).encode(errors="replace").decode())
    return list(map(arrays.strings, columns))


def parquet_rows(stored: BinaryIO, shard: Shard, choose: Choose, block_bytes: int) -> Iterator[Rows]:
    """The row groups that begin in the shard's share of the file."""
    try:
        file = pq.ParquetFile(stored, buffer_size=MB, pre_buffer=False)
        wanted, above = choose(file.schema_arrow.names), 0
        for number in range(file.num_row_groups):
            group = file.metadata.row_group(number)
            first, above = above, above + group.num_rows
            if not group.num_rows or not shard.start <= first * shard.file.size // file.metadata.num_rows < shard.end:
                continue
            # An average row says little about the longest, or about rows that repeat, so blocks are kept small.
            rows = min(max(block_bytes * group.num_rows // (4 * group.total_byte_size + 1), 1), 2048)
            for batch in file.iter_batches(rows, [number], wanted, use_threads=False):
                columns = _strings(batch.select(wanted))
                yield Rows(columns, lambda row, first=first: f"row {first + row + 1}")  # type: ignore[misc]
                first += len(batch)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError) as error:
        raise Unreadable(f"cannot read its texts and dates as Parquet ({error}).") from error


def _strings(table: pa.Table | pa.RecordBatch) -> list[pa.StringArray]:
    columns = [arrays.whole(pc.cast(column, pa.string())) for column in table.columns]
    return [pc.coalesce(column, arrays.string("")) if column.null_count else column for column in columns]
