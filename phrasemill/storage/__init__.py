"""Files by address: a local path, `s3://` or `https://`."""

from phrasemill.errors import StorageError
from phrasemill.storage.addresses import absolute, is_local, name_of, resolved, scheme_of, shown
from phrasemill.storage.base import Entry, Store
from phrasemill.storage.local import LocalStore

__all__ = ["Entry", "Store", "absolute", "is_local", "name_of", "resolved", "scheme_of", "shown", "store_for"]


def store_for(address: str) -> Store:
    """The remote stores are imported on first use: their clients take longer to load than a small run takes."""
    if is_local(address):
        return LocalStore()
    if scheme_of(address) == "s3":
        from phrasemill.storage.s3 import S3Store

        return S3Store()
    if scheme_of(address) in ("http", "https"):
        from phrasemill.storage.http import HttpStore

        return HttpStore()
    raise StorageError(f"{shown(address)}: unknown kind of address. Use a local path, s3:// or https://.")
