"""How addresses are spelled."""

import os
import re
from pathlib import Path

GOOGLE_BUCKET = "datasets.elasticmapreduce"
"""Amazon's public copy of the 2009 release."""

_S3_SCHEME = re.compile(r"^s3[an]?://", re.IGNORECASE)


def is_local(address: str) -> bool:
    return "://" not in address


def scheme_of(address: str) -> str:
    """`s3` for Hadoop's spellings of it too, and empty for a local path."""
    return "" if is_local(address) else absolute(address).partition("://")[0].lower()


def absolute(address: str) -> str:
    """The one spelling of an address, valid from any folder."""
    if is_local(address):
        return os.path.abspath(os.path.expanduser(address))  # noqa: PTH100, PTH111 - resolve() would follow links
    scheme, _, rest = _S3_SCHEME.sub("s3://", address).partition("://")
    return f"{scheme}://{rest if '?' in rest else rest.rstrip('/')}"


def resolved(address: str) -> str:
    """A spelling that two addresses of the same place share, whatever links lead to it."""
    return os.path.realpath(absolute(address)) if is_local(address) else absolute(address)


def shown(address: str) -> str:
    """The address without a password or a signed query, for messages, logs and manifests."""
    if is_local(address):
        return address
    scheme, _, rest = address.partition("://")
    if scheme_of(address) == "s3":  # A secret key may hold slashes, and `?` is a wildcard here.
        return f"{scheme}://{re.sub(r'^[^/]*:[^@]*@', '', rest)}"
    rest = re.sub(r"^[^/?]*@|^[^/?:\[]*:(?!\d+(?:[/?]|$))[^@]*@", "", rest)
    return f"{scheme}://{re.split('[?#]', rest)[0]}"


def name_of(address: str) -> str:
    """The last part of an address, without a query."""
    return Path(shown(address)).name
