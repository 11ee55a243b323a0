"""Files by address: a local path, `s3://` or `https://`."""

from phrasemill.errors import StorageError
from phrasemill.storage.addresses import absolute, is_local, name_of, resolved, scheme_of, shown
from phrasemill.storage.base import Entry, Store
from phrasemill.storage.local import LocalStore

__all__ = ["Entry", "Store", "absolute", "is_local", "name_of", "resolved", "scheme_of", "shown", "store_for"]


def store_for(address: str) -> Store:
    if is_local(address):
        return LocalStore()
    raise StorageError(f"{shown(address)}: unknown kind of address. Use a local path, s3:// or https://.")
