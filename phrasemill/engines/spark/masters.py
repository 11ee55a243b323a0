"""The addresses of Spark masters."""

import re
import socket
from contextlib import suppress

from phrasemill.engines.errors import ClusterError
from phrasemill.errors import OptionError
from phrasemill.storage import shown

PROBE_SECONDS = 10
_LOCAL = r"local(\[(\*|[1-9]\d*)(, ?\d+)?\])?"
_HOST = r"[^/@,]+:\d{1,5}"


def is_local(master: str) -> bool:
    return bool(re.fullmatch(_LOCAL, master))


def is_on_this_machine(master: str) -> bool:
    return is_local(master) or bool(re.fullmatch(r"spark://(localhost|127\.0\.0\.1):\d+", master))


def check_master(master: str) -> None:
    """Spark would answer with a Java stack trace, and for a master that is down only after a minute."""
    if not re.fullmatch(rf"{_LOCAL}|spark://{_HOST}(,{_HOST})*|yarn|(k8s|mesos)://.+", master):
        raise OptionError(f"--spark-master {shown(master)}: expected local[N], spark://HOST:PORT, yarn or k8s://URL")
    if master.startswith("spark://") and not any(map(_listens, master.removeprefix("spark://").split(","))):
        raise ClusterError(f"no Spark master answers at {master}. Start it, or check --spark-master")


def _listens(address: str) -> bool:
    host, _, port = address.rpartition(":")
    with suppress(OSError, OverflowError), socket.create_connection((host.strip("[]"), int(port)), PROBE_SECONDS):
        return True
    return False
