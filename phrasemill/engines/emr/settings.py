"""The `[emr]` section of the Luigi config."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from phrasemill.errors import OptionError
from phrasemill.options import nearest, one_of, truth, whole_number
from phrasemill.storage import shown

PLATFORMS = ("x86_64", "aarch64")


@dataclass(frozen=True)
class Settings:
    cluster_id: str = ""
    """A running cluster to use. Nothing below `architecture` then applies."""
    region: str = ""
    python: str = "/usr/bin/python3.11"
    architecture: str = "x86_64"
    release: str = "emr-7.13.0"
    primary_type: str = "m6i.xlarge"
    worker_type: str = "m6i.2xlarge"
    workers: int = 2
    spot: bool = False
    service_role: str = "EMR_DefaultRole_V2"
    instance_profile: str = "EMR_EC2_DefaultRole"
    subnet: str = ""
    log_uri: str = ""
    idle_seconds: int = 900

    @classmethod
    def from_config(cls, section: Mapping[str, str]) -> Self:
        values: dict[str, Any] = {}
        for key, text in section.items():
            if (name := key.replace("-", "_")) not in _PARSERS:
                raise OptionError(f"the Luigi config has no option {key} in [emr]{nearest(key, _PARSERS)}")
            try:
                values |= {name: _PARSERS[name](text)} if text else {}
            except ValueError as error:
                raise OptionError(f"{key} = {shown(text)} in [emr] of the Luigi config: {error}") from None
        return cls(**values)

    @property
    def python_version(self) -> str:
        return self.python.rpartition("python")[2]


def _like(pattern: str, example: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"expected something like {example}")
        return text

    return parse


_PARSERS: dict[str, Callable[[str], Any]] = {
    "cluster_id": _like(r"j-\w+", "j-2AXXXXXXGAPLF"),
    "region": _like(r"[a-z]+(-[a-z]+)+-\d+", "us-east-1"),
    "python": _like(r".*python3\.1[1-9]", f"{Settings.python}, with its version, 3.11 or later"),
    "architecture": one_of(PLATFORMS),
    "release": _like(r"emr-([7-9]|[a-z]+-\d+)\.\S+", f"{Settings.release}, of release 7 or later"),
    "primary_type": _like(r"[\w-]+\.[\w-]+", Settings.primary_type),
    "worker_type": _like(r"[\w-]+\.[\w-]+", Settings.worker_type),
    "workers": whole_number(1, 1000),
    "spot": truth,
    "service_role": str,
    "instance_profile": str,
    "subnet": _like(r"subnet-\w+", "subnet-0123abcd"),
    "log_uri": _like(r"s3://[\w.-]+(/.*)?", "s3://bucket/logs"),
    "idle_seconds": whole_number(60, 7 * 24 * 3600),
}
