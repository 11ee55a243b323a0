import fcntl
import os
import pty
import re
import struct
import subprocess
import termios
import time
from contextlib import suppress
from pathlib import Path

from tasks import progress
from tests.operating import Background, assert_refused, usual
from tests.running import BIN, build, luigi_command, run, write_table

MANUAL = Path(__file__).parents[3] / "docs/operations.md"


def test_the_documented_crontab_line_works_with_no_environment(tmp_path, no_luigid):
    [line] = re.findall(r"```crontab\n(?:\S+ ){5}(.*)\n", MANUAL.read_text())
    line = line.replace("/srv/phrases", str(tmp_path)).replace("/opt/phrasemill/.venv/bin", str(BIN))
    write_table(tmp_path / "counts/ספרים.tsv", [("בית ספר", 1990, 3), ("חבר כנסת", 1990, 2)])
    for _ in range(2):
        done = run(["env", "-i", f"PHRASEMILL_SCHEDULER_PORT={no_luigid}", "/bin/sh", "-c", line], tmp_path)
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert (tmp_path / "phrases.tsv").read_text(encoding="utf-8") == "1990\tבית ספר\t1.0\n1990\tחבר כנסת\t1.0\n"
    log = (tmp_path / "phrases.log").read_bytes()
    assert (log.count(b", started 2"), log.count(b"nothing had to run")) == (2, 1)
    assert not re.search(rb"[\r\x1b]", log)


def test_a_terminal_shows_a_bar_with_rate_and_time_left(tmp_path, release):
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 100, 0, 0))
    with Background(luigi_command(**usual(tmp_path, corpus="google-2020")), tmp_path, stderr=terminal) as process:
        os.close(terminal)
        assert release.reached.wait(120)
        time.sleep(0.5)  # A step that is over sooner shows no bar.
        release.gate.set()
        shown = b""
        with os.fdopen(screen, "rb", buffering=0) as output, suppress(OSError):
            while chunk := output.read(4096):
                shown += chunk
        process.finish()
    assert re.search(r"AggregateDecades: +\d+%\|.*<\d\d:\d\d, .*B/s\]", shown.decode())


def test_a_long_step_logs_its_progress_in_plain_lines(finished, monkeypatch, caplog):
    monkeypatch.setattr(progress, "LOG_SECONDS", 0)
    monkeypatch.setattr(progress.log, "handlers", [caplog.handler])
    with caplog.at_level("INFO", "phrasemill"):
        build(finished, **usual(finished, period=5))
    assert re.search(r"AggregateDecades: .* of .*B/s, about 0:\d\d:\d\d left", caplog.text)


def test_a_reader_that_leaves_early_is_no_failure_but_a_full_disk_is(finished):
    command = luigi_command(**usual(finished, top=1000))
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        done = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 0
    assert "Broken" not in done.stderr
    if Path("/dev/full").exists():
        with Path("/dev/full").open("wb") as full:
            assert_refused(subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True), "No space left")
