"""Ctrl-C and SIGTERM: unwind without a traceback, so that partial files and clusters go, and then die of the signal."""

import atexit
import logging
import os
import signal
import sys
import threading
from contextlib import suppress
from types import FrameType

GRACE_SECONDS = 2
"""How long a local run may take to unwind. A thread that waits for a server or a compiler cannot be stopped, and
dying at any moment is safe."""

_received: list[int] = []


@atexit.register  # Before an engine registers its own, which therefore run first.
def _die_if_interrupted() -> None:
    if _received:
        os.kill(os.getpid(), _received[0])


def _ignore(*error: object) -> None:
    pass


def stop_on_signals(must_unwind: bool) -> None:
    """`must_unwind` lifts the time limit, for a run that has a cluster to end. A second signal always ends a run."""
    command = os.getpid()
    # A signal that the caller ignores, as a shell does for its background jobs, stays ignored.
    signals = [number for number in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(number) != signal.SIG_IGN]

    def stop(number: int, frame: FrameType | None) -> None:
        for handled in signals:
            signal.signal(handled, signal.SIG_DFL)
        die = (os.getpid(), number)
        if os.getpid() != command:
            os.kill(*die)
        # Libraries turn the interrupt into errors of their own, or swallow it.
        logging.getLogger("luigi-interface").disabled = True
        sys.excepthook = sys.unraisablehook = threading.excepthook = _ignore
        _received.append(number)
        if not must_unwind:
            timer = threading.Timer(GRACE_SECONDS, os.kill, die)
            timer.daemon = True
            timer.start()
        with suppress(OSError):
            os.write(2, b"\nInterrupted. The same command resumes from the last finished shard or partition.\n")
        raise KeyboardInterrupt

    if threading.current_thread() is threading.main_thread():
        for number in signals:
            signal.signal(number, stop)
