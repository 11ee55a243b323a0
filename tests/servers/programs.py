"""Finding, starting and ending the programs that cluster tests need."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

TOOLS = Path(__file__).parents[2] / ".tools"


def program(name):
    """From the PATH, or else from where `.ci/install-cluster` puts it."""
    return Path(next(TOOLS.glob(f"*/bin/{name}"), None) or shutil.which(name) or _absent(name))


def tool(name):
    return TOOLS / name if (TOOLS / name).exists() else _absent(name)


def _absent(name):
    skip_unless_ci(f"{name} is absent; run .ci/install-cluster")


def skip_unless_ci(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


@contextmanager
def running(command, log, **settings):
    with log.open("wb") as output:
        process = psutil.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **settings)
    try:
        yield process
    finally:
        with suppress(psutil.NoSuchProcess):
            for member in [process, *process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
        process.wait()


def eventually(check, explain=str, seconds=180):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError):
            if answer := check():
                return answer
        time.sleep(0.2)
    pytest.fail(f"waited in vain for {seconds} s\n{explain()}")
