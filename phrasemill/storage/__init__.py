"""Files by address: a local path, `s3://` or `https://`."""

from phrasemill.storage.base import Entry, Store
from phrasemill.storage.local import LocalStore

__all__ = ["Entry", "Store", "absolute", "is_local", "store_for"]


def is_local(address: str) -> bool:
    return "://" not in address


def absolute(address: str) -> str:
    """The one spelling of an address, valid from any folder."""
    return LocalStore.absolute(address) if is_local(address) else address.rstrip("/")


def store_for(address: str) -> Store:
    return LocalStore()
