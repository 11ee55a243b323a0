"""Corpora, background runs and probes for the tests of unattended operation."""

import gzip
import os
import random
import signal
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from itertools import product
from pathlib import Path

import psutil

from tests.running import BIN, build, luigi_command, manifests, run, write_table
from tests.servers.web import WebServer

STEPS = {
    "AggregateDecades",
    "FilterStopwords",
    "CountWords",
    "GenerateRequests",
    "SortDeliveries",
    "MergeCounts",
    "ScorePhrases",
    "RankPhrases",
}
WORDS = ["q" + "".join(letters) for letters in product("abcdefgh", repeat=3)]


def random_rows(seed, count=60):
    draw = random.Random(seed)
    return [
        (" ".join(draw.choices(WORDS, k=2)), draw.randrange(1960, 2000), draw.randint(1, 50), 1) for _ in range(count)
    ]


def write_corpus(folder, shards=3, rows=60):
    for shard in range(shards):
        write_table(folder / "corpus" / f"{shard}.tsv", random_rows(shard, rows))
    return folder / "corpus"


def usual(folder, **options):
    """The options that these tests share, as absolute paths."""
    paths = {"corpus": folder / "corpus", "work_dir": folder / "work", "out": folder / "out.tsv"}
    return {name: value for name, value in {"lang": "eng", **paths, **options}.items() if value is not None}


def succeed(folder, task="RankPhrases", **options):
    done = run(luigi_command(task, **usual(folder, **options)), folder)
    assert done.returncode == 0, done.stderr
    return done


def assert_refused(done, *causes):
    assert done.returncode > 0, done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    assert not done.stdout
    for cause in causes:
        assert cause in done.stderr, done.stderr


def phrasemill(folder, *arguments):
    return run([BIN / "phrasemill", *arguments], folder)


def from_scratch(folder, **options):
    """The bytes that these options give in an empty work dir."""
    fresh = folder / f"fresh-{time.monotonic_ns()}"
    build(folder, **usual(folder, **options | {"work_dir": fresh, "out": fresh / "out.tsv"}))
    return (fresh / "out.tsv").read_bytes()


def steps_run(log):
    return [line.split(":")[0] for line in log.splitlines() if " in, " in line and " out, " in line]


def files_in(folder):
    """Each file's modification time, by its path below a folder. It can be taken while a run writes there."""
    times = {}
    for path in (Path(parent, name) for parent, _, names in os.walk(folder) for name in names):
        with suppress(FileNotFoundError):
            times[str(path.relative_to(folder))] = path.stat().st_mtime_ns
    return times


def leftovers(folder):
    """Partial files anywhere, and rows or leases in the work dir that nothing accounts for."""
    listed = "".join(path.read_text() for path in folder.glob("work/*/*/manifest.json"))
    rows = [path for path in files_in(folder / "work") if path.endswith((".parquet", ".piece", ".preview", ".lease"))]
    return [path for path in rows if path not in listed] + [p for p in files_in(folder) if p.endswith(".partial")]


def checkpoint_of(folder, step):
    [record] = [record for record in manifests(folder / "work") if record["step"] == step]
    return folder / "work" / step / record["fingerprint"]


def wait_until(condition, pause=0.02):
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(pause)
    return value


class Background(subprocess.Popen):
    """A command in a session of its own, as cron starts one."""

    def __init__(self, command, folder, **settings):
        self._log = folder / f"log-{time.monotonic_ns()}"
        with self._log.open("w") as log:
            streams = {"stdout": subprocess.DEVNULL, "stderr": log}
            super().__init__(command, cwd=folder, start_new_session=True, preexec_fn=_heed_ctrl_c, **streams | settings)

    @property
    def log(self):
        return self._log.read_text()

    def wait_for(self, text):
        wait_until(lambda: text in self.log or self.poll() is not None)
        assert text in self.log, self.log

    def finish(self):
        assert self.wait(120) == 0, self.log
        return self.log

    def session(self):
        """The processes that it started and that still live, orphans included."""
        living = []
        for process in psutil.process_iter():
            with suppress(ProcessLookupError, psutil.NoSuchProcess):
                if os.getsid(process.pid) == self.pid and process.status() != psutil.STATUS_ZOMBIE:
                    living.append(process)
        return living

    def __exit__(self, *error):
        for process in self.session():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        super().__exit__(*error)


def started(folder, *flags, **options):
    return Background([*luigi_command(**usual(folder, **options)), *flags], folder)


def _heed_ctrl_c():
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # The tests may themselves run as a background job.


class SlowRelease(WebServer):
    """Four shards of `google-2020`. The last is held back until `gate` is set, which keeps a run in its first step."""

    def __init__(self):
        super().__init__()
        self.gate, self.reached = threading.Event(), threading.Event()
        for shard in range(4):
            text = "".join(f"{ngram}\t{year},{count},1\n" for ngram, year, count, _ in random_rows(shard))
            self.files[f"/books/ngrams/books/20200217/eng-us/2-{shard:05}-of-00004.gz"] = gzip.compress(text.encode())

    def answer(self, request):
        if "2-00003-of" in request.path:
            self.reached.set()
            self.gate.wait()
        return super().answer(request)


@contextmanager
def held_run(folder, release, *flags, **options):
    """A run that has read three shards of the release and waits for the fourth."""
    with started(folder, *flags, corpus="google-2020", **options) as process:
        wait_until(lambda: process.poll() is not None or release.reached.is_set())
        assert process.poll() is None, process.log
        wait_until(lambda: len(list(folder.glob("work/AggregateDecades/shards/*.json"))) >= 3)
        yield process
