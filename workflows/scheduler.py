"""The central scheduler: starting it, and choosing between it and a local one."""

import logging
import os
import socket
import sys
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import urlsplit
from urllib.request import getproxies

from luigi.cmdline_parser import CmdlineParser
from luigi.configuration import get_config
from luigi.interface import core
from luigi.rpc import RemoteScheduler, RPCError

from phrasemill.errors import OptionError
from phrasemill.options import whole_number
from phrasemill.storage import shown
from phrasemill.storage.local import explained
from tasks.parameters import CONFIG_FOLDER

log = logging.getLogger("phrasemill")

LOOPBACK = "127.0.0.1"
PORT_VARIABLE = "PHRASEMILL_SCHEDULER_PORT"
PROBE_SECONDS = 5
_ADDRESS_OPTIONS = ("scheduler_host", "scheduler_port", "scheduler_url")


def usual_port() -> int:
    """Where `phrasemill scheduler` listens, and where a run looks for it."""
    try:
        return whole_number(1, 2**16 - 1)(os.environ.get(PORT_VARIABLE) or "8082")
    except ValueError as error:
        raise OptionError(f"{PORT_VARIABLE}: {error}") from None


def start_scheduler(address: str, port: int, folder: Path) -> NoReturn:
    """Become `luigid`, with its state and task history in a folder."""
    try:
        socket.create_server((address, port)).close()
    except OSError as error:
        raise OptionError(f"cannot listen on {address}:{port}: {error.strerror}. Is a scheduler running?") from None
    with explained("write", str(folder)):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        os.chdir(folder)
    print(f"Scheduler: http://{address}:{port}, history in {folder}. Ctrl-C stops it.", file=sys.stderr, flush=True)
    luigid = [
        sys.executable,
        "-c",
        "from luigi.cmdline import luigid; luigid()",
        "--address",
        address,
        f"--port={port}",
    ]
    os.execve(sys.executable, luigid, os.environ | {"LUIGI_CONFIG_PATH": str(CONFIG_FOLDER / "luigid.cfg")})


def use_local_scheduler() -> bool:
    """Whether no `luigid` answers at the usual address. One that the user named is never replaced."""
    settings = core()
    if settings.local_scheduler:
        return True
    named = _named()
    url = f"http://{LOOPBACK}:{usual_port()}"
    if named:
        url = settings.scheduler_url or f"http://{settings.scheduler_host}:{settings.scheduler_port}"
    _bypass_proxy(url)
    try:
        paused = _Probe(url, PROBE_SECONDS).is_paused()["paused"]
    except (RPCError, OSError, ValueError, LookupError, TypeError):
        if named:
            raise OptionError(f"no luigid answers at {shown(url)}. Start it, or use --local-scheduler") from None
        log.info("Scheduler: local, since no luigid answers at %s", url)
        return True
    get_config().set("core", "scheduler_url", url.replace("%", "%%"))
    log.info("Scheduler: luigid at %s%s", shown(url), ". It is paused, and will start no task" * paused)
    return False


class _Probe(RemoteScheduler):  # type: ignore[misc]
    """Asks once, where Luigi's client would try for a minute."""

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self._rpc_retry_attempts = 1
        self._rpc_log_retries = False


def _named() -> bool:
    command, config = CmdlineParser.get_instance(), get_config()
    return any(
        (command and getattr(command.known_args, f"core_{name}"))
        or config.has_option("core", name)
        or config.has_option("core", f"default_{name}")
        for name in _ADDRESS_OPTIONS
    )


def _bypass_proxy(url: str) -> None:
    """Luigi's client would ask a web proxy for this machine's own scheduler."""
    host, proxies = urlsplit(url).hostname, getproxies()
    if host in (LOOPBACK, "localhost") and proxies and proxies.get("no") != "*":
        os.environ["no_proxy"] = ",".join(filter(None, [proxies.get("no"), host]))
