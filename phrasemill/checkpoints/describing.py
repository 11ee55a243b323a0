"""Checkpoints as `phrasemill status` and `phrasemill show` print them."""

import json
import time
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

from phrasemill.checkpoints.inventory import Folder, Inventory
from phrasemill.errors import InputError
from phrasemill.phrasing import size
from phrasemill.storage import Entry, store_for

if TYPE_CHECKING:
    import pyarrow as pa

HEADER = ("CHECKPOINT", "STATE", "ROWS", "SIZE", "AGE", "RUN", "MADE WITH")
_DIGESTS = ("files", "stop_list")
_RIGHT_ALIGNED = ("ROWS", "SIZE", "AGE")


def status_lines(inventory: Inventory, leased: set[str]) -> list[str]:
    """A table of all checkpoints, oldest first."""
    states = dict.fromkeys(inventory.needed(), "needed") | dict.fromkeys(inventory.latest(), "latest")
    folders = sorted((folder for folder in inventory.folders.values() if not folder.is_shared), key=_modified)
    rows = [HEADER, *(_status(folder, inventory, states, leased) for folder in folders)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    aligns = [">" if title in _RIGHT_ALIGNED else "<" for title in HEADER]
    return ["  ".join(map("{:{}{}}".format, row, aligns, widths)).rstrip() for row in rows]


def first_rows(folder: Folder, count: int) -> Iterator[str]:
    """Tab-separated under a header, or a text result's own lines."""
    address = folder.result_address
    if address:
        file = store_for(address).stat(address)
        if not (file and folder.is_current_result()):
            raise InputError(f"{address} was changed or removed since {folder.name} wrote it; run the command again")
        if address.lower().endswith(".parquet"):
            return islice(_as_lines(_result_batches(file, count)), count + 1)
        return iter([address]) if address.lower().endswith(".html") else _lines(file, count)
    return islice(_as_lines(_checkpoint_batches(folder)), count + 1)


def _status(folder: Folder, inventory: Inventory, states: dict[str, str], leased: set[str]) -> tuple[str, ...]:
    manifest, age = folder.manifest, _age(time.time() - _modified(folder))
    if manifest is None:
        held = sum(entry.size for entry in folder.entries.values())
        return folder.name, "running" if folder.name in leased else "unfinished", "", size(held), age, "", ""
    record, state = manifest.record, states.get(folder.name, "in use" if folder.name in leased else "unneeded")
    if any(inventory.sizes.get(file.path) != file.size for file in manifest.files):
        state = "damaged"
    held = record.detail("result", {"size": 0})["size"] + sum(file.size for file in manifest.files)
    made = [f"{name}={_cell(value)}" for name, value in record.parameters.items() if value and name not in _DIGESTS]
    made += [f"from {name}" for name in record.inputs.values()]
    return folder.name, state, f"{record.rows_out:,}", size(held), age, record.run, ", ".join(made)


def _modified(folder: Folder) -> float:
    return folder.manifest.record.finished if folder.manifest else max(e.modified for e in folder.entries.values())


def _age(seconds: float) -> str:
    for unit, length in (("d", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds // length:.0f} {unit}"
    return f"{max(seconds, 0):.0f} s"


def _lines(file: Entry, count: int) -> Iterator[str]:
    with store_for(file.address).open(file) as lines:
        for line in islice(lines, count):
            yield line.decode("utf-8-sig").rstrip("\r\n")


def _checkpoint_batches(folder: Folder) -> Iterator["pa.Table"]:
    from phrasemill.checkpoints.parts import BUCKETS, Dataset

    return Dataset(folder.work_dir, folder.manifest.parts if folder.manifest else []).batches(BUCKETS, 1)


def _result_batches(file: Entry, count: int) -> Iterator["pa.Table"]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with store_for(file.address).open(file) as content:
        try:
            # Arrow's read-ahead thread would abort the process if it still held the file at exit.
            table = pq.ParquetFile(content, pre_buffer=False)
            yield table.read_row_groups([], use_threads=False)
            yield from table.iter_batches(min(count, 2**16), use_threads=False)
        except (OSError, pa.ArrowInvalid) as error:
            raise InputError(f"{file.address} is damaged ({error}); a run that needs it rebuilds it") from error


def _as_lines(batches: Iterator["pa.Table"]) -> Iterator[str]:
    for position, batch in enumerate(batches):
        if not position:
            yield "\t".join(batch.schema.names)
        yield from ("\t".join(map(_cell, row.values())) for row in batch.to_pylist())


def _cell(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
