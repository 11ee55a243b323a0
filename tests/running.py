"""Ways to run phrasemill in tests: as users type it, and, where many runs are needed, in this process."""

import json
import subprocess
import sys
from pathlib import Path

import luigi

from workflows import RankPhrases

BIN = Path(sys.executable).parent


def flags(**options):
    return [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]


def luigi_command(task="RankPhrases", **options):
    """With a local scheduler, so that a developer's own luigid is never contacted."""
    return [BIN / "luigi", "--module", "workflows", task, "--local-scheduler", *flags(**options)]


def run(command, folder, **settings):
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=300, **settings)


def run_with_peak(command, folder, **settings):
    """Also its highest resident size, which unlike the proportional one does not shrink by what this process shares."""
    measured = "import resource, subprocess, sys; code = subprocess.call(sys.argv[1:]); "
    measured += "open('peak', 'w').write(str(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)); sys.exit(code)"
    done = run([sys.executable, "-c", measured, *command], folder, **settings)
    return done, int((folder / "peak").read_text()) * (1 if sys.platform == "darwin" else 1024)


def run_luigi(folder, task="RankPhrases", **options):
    return run(luigi_command(task, **options), folder)


def build(folder, kind=RankPhrases, **options):
    """The finished task. Its failure, if any, is raised."""
    task = kind(**{"lang": "eng", "work_dir": folder / "work", **options})
    if not luigi.build([task], local_scheduler=True) or task.run_id.failure:
        raise task.run_id.failure
    return task


def ranked(folder, **options):
    """The rows of a TSV result, as lists of fields."""
    return rows_of(Path(build(folder, **options).output().path).read_text(encoding="utf-8"))


def rows_of(text):
    return [line.split("\t") for line in text.split("\n")[:-1]]


def write_table(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")
    return path


def manifests(work_dir):
    """The record of every checkpoint in a local work dir."""
    return [json.loads(path.read_text())["record"] for path in sorted(Path(work_dir).glob("*/*/manifest.json"))]
