"""Choosing between the central scheduler and a local one."""

import json
import logging
from http.client import HTTPConnection, HTTPException

from luigi.cmdline_parser import CmdlineParser
from luigi.configuration import get_config
from luigi.interface import core

log = logging.getLogger("phrasemill")

_ADDRESS_OPTIONS = ("scheduler_host", "scheduler_port", "scheduler_url")
PROBE_SECONDS = 2


def use_local_scheduler() -> bool:
    """Whether no `luigid` answers at the default address. One that the user named is never replaced."""
    settings = core()
    if settings.local_scheduler:
        return True
    address = settings.scheduler_url or f"http://{settings.scheduler_host}:{settings.scheduler_port}"
    if _named() or _answers(settings.scheduler_host, settings.scheduler_port):
        log.info("Scheduler: luigid at %s", address)
        return False
    log.info("Scheduler: local, since no luigid answers at %s", address)
    return True


def _named() -> bool:
    command, config = CmdlineParser.get_instance(), get_config()
    return any(
        (command and getattr(command.known_args, f"core_{name}"))
        or config.has_option("core", name)
        or config.has_option("core", f"default_{name}")
        for name in _ADDRESS_OPTIONS
    )


def _answers(host: str, port: int) -> bool:
    connection = HTTPConnection(host, port, timeout=PROBE_SECONDS)
    try:
        connection.request("GET", "/api/is_pause_enabled")
        return "response" in json.load(connection.getresponse())
    except (OSError, HTTPException, ValueError, TypeError):
        return False
    finally:
        connection.close()
