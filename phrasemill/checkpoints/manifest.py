"""What is recorded about a checkpoint. The manifest is written last, and alone means that it is complete."""

import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, is_dataclass
from typing import Any, Self

FORMAT = 1
"""Of manifests, receipts and parts. It is in every fingerprint, so two formats never meet in one folder."""

CELLS = "cells"
"""The folder of the files that hold the values of lists, and the column that says how many of those are a row's."""

_SEAL = b', "crc32": '

Tally = dict[str, Counter[str]]
"""Whole numbers by topic and name, such as `tally["dropped"]["not a word"]`. Those of partitions add up."""


def new_tally(*tallies: Any) -> Tally:
    total: Tally = defaultdict(Counter)
    for tally in tallies:
        for topic, numbers in tally.items():
            total[topic].update(numbers)
    return total


@dataclass(frozen=True)
class File:
    path: str
    """Relative to the work dir, which can therefore be moved."""
    size: int
    row_groups: list[list[int]] = field(default_factory=list)
    """Of a Parquet part, for each row group: first bucket, last bucket + 1, rows, bytes in memory."""
    crc32: int | None = None
    """Checked on a disk. S3 checks its objects itself."""
    cells: "File | None" = None
    """Of a part whose rows have lists: the file with their values, in the same row groups."""

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        return cls(**{**fields, "cells": fields.get("cells") and File(**fields["cells"])})


def with_cells(files: Iterable[File]) -> list[File]:
    return [each for file in files for each in (file, file.cells) if each]


@dataclass(frozen=True)
class Outcome:
    """What a piece of work, or a whole step, left behind."""

    parts: list[File]
    attachments: list[File]
    tally: Tally
    details: list[dict[str, Any]]

    @classmethod
    def combine(cls, outcomes: Iterable[Self]) -> Self:
        outcomes = list(outcomes)
        return cls(
            [part for outcome in outcomes for part in outcome.parts],
            [file for outcome in outcomes for file in outcome.attachments],
            new_tally(*(outcome.tally for outcome in outcomes)),
            [detail for outcome in outcomes for detail in outcome.details],
        )

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        parts, attachments = (list(map(File.from_json, fields[name])) for name in ("parts", "attachments"))
        return cls(parts, attachments, new_tally(fields["tally"]), fields["details"])

    @property
    def files(self) -> list[File]:
        return with_cells(self.parts + self.attachments)

    @property
    def rows(self) -> int:
        return sum(group[2] for part in self.parts for group in part.row_groups)


@dataclass(frozen=True)
class Record:
    """How a checkpoint was made. Later manifests repeat it, so a result explains itself without its inputs."""

    step: str
    version: int
    fingerprint: str
    parameters: dict[str, Any]
    inputs: dict[str, str]
    run: str
    finished: float
    seconds: float
    rows_in: int
    rows_out: int
    tally: Tally
    details: list[dict[str, Any]]

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        return cls(**{**fields, "tally": new_tally(fields["tally"])})

    def detail(self, name: str, default: Any = None) -> Any:
        return next((detail[name] for detail in self.details if name in detail), default)


@dataclass(frozen=True)
class Manifest:
    record: Record
    upstream: list[Record]
    parts: list[File]
    attachments: list[File]

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        parts, attachments = (list(map(File.from_json, fields[name])) for name in ("parts", "attachments"))
        return cls(
            Record.from_json(fields["record"]), list(map(Record.from_json, fields["upstream"])), parts, attachments
        )

    @property
    def files(self) -> list[File]:
        return with_cells(self.parts + self.attachments)

    @property
    def history(self) -> list[Record]:
        return [*self.upstream, self.record]

    def records_of(self, step: str) -> list[Record]:
        return [record for record in self.history if record.step == step]


def encode(content: object) -> bytes:
    """A dataclass as a JSON object whose last field is the CRC-32 of the bytes before it."""

    def plain(value: Any) -> Any:
        return vars(value) if is_dataclass(value) else str(value)

    return _sealed(json.dumps({"format": FORMAT, **vars(content)}, default=plain).encode().removesuffix(b"}"))


def decode(content: bytes | None) -> dict[str, Any] | None:
    """None for a file that is missing, damaged or of another format: its work is then done again."""
    if not content or _sealed(content.rpartition(_SEAL)[0]) != content:
        return None
    fields: dict[str, Any] = json.loads(content)
    return fields if fields["format"] == FORMAT else None


def _sealed(body: bytes) -> bytes:
    return b"%s%s%d}\n" % (body, _SEAL, zlib.crc32(body))
