"""Each case's figures as a JSON file, and those files as Markdown."""

import json
import os
import platform
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import psutil

from benchmarks.bench import Run, Settings
from benchmarks.verdicts import MB, Verdict

_OUTCOMES = {True: "met", False: "**missed**", None: ""}


def save(path: Path, settings: Settings, verdicts: Sequence[Verdict], runs: Sequence[Run]) -> None:
    figures = {
        "date": f"{datetime.now(UTC):%Y-%m-%d}",
        "machine": _machine(),
        "settings": asdict(settings),
        "verdicts": [asdict(verdict) for verdict in verdicts],
        "runs": [{"program": run.program, "work": run.work, **asdict(run.usage)} for run in dict.fromkeys(runs)],
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(figures, indent=1, ensure_ascii=False), encoding="utf-8")


def markdown(paths: Iterable[Path]) -> str:
    cases = {path.stem: json.loads(path.read_text(encoding="utf-8")) for path in paths}
    verdicts = [
        (name, verdict["work"], verdict["target"], verdict["measured"], _OUTCOMES[verdict["met"]])
        for name, figures in cases.items()
        for verdict in figures["verdicts"]
    ]
    runs = dict.fromkeys(
        (
            *(run["work"], run["program"], f"{run['seconds']:.2f}", f"{run['cpu_seconds']:.2f}"),
            *(f"{run['peak_bytes'] / MB:.0f}", f"{run['written_bytes'] / MB:.0f}"),
        )
        for figures in cases.values()
        for run in figures["runs"]
    )
    conditions = dict.fromkeys(
        "{date}, sizes × {scale:g}, seed {seed}, best of {repeats}: {machine}.".format(**figures, **figures["settings"])
        for figures in cases.values()
    )
    return "\n\n".join(
        [
            _table(("case", "work", "target", "measured", "outcome"), verdicts),
            _table(("run", "program", "wall s", "CPU s", "peak MB", "written MB"), runs),
            *conditions,
        ]
    )


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    cores, memory = len(os.sched_getaffinity(0)), psutil.virtual_memory().total / 2**30
    libraries = ", ".join(f"{name} {version(name)}" for name in ("duckdb", "polars", "pyarrow", "numba"))
    processor = model[1] if model else platform.machine()
    return f"{processor}, {cores} cores, {memory:.0f} GB; Python {platform.python_version()}, {libraries}"
