"""Where Google's releases of the Books n-grams lie."""

import json
import os
import re
from dataclasses import replace
from functools import cache
from urllib.parse import quote, urlencode

from phrasemill.errors import InputError
from phrasemill.languages import Language
from phrasemill.storage import Entry, absolute, shown, store_for
from phrasemill.storage.addresses import GOOGLE_BUCKET

RELEASES = ("google-2009", "google-2012", "google-2020")
MAX_WORDS = 5


def release_files(release: str, language: Language, words: int) -> tuple[Entry, ...]:
    """A release's files of one n-gram order. They carry no version, because a release never changes."""
    if not 1 <= words <= MAX_WORDS:
        return ()
    if release == "google-2009":
        base = absolute(os.environ.get("PHRASEMILL_GOOGLE_2009_URL") or f"s3://{GOOGLE_BUCKET}")
        return _sequence_file(f"{base}/ngrams/books/20090715/{language.google_2009}/{words}gram/data")
    base = absolute(os.environ.get("PHRASEMILL_GOOGLE_URL") or "https://storage.googleapis.com")
    if release == "google-2012":
        return _shards(base, f"ngrams/books/googlebooks-{language.google_2009}-{words}gram-20120701-")
    return _shards(base, f"ngrams/books/20200217/{language.google_2020}/{words}-")


@cache
def _sequence_file(address: str) -> tuple[Entry, ...]:
    entry = store_for(address).stat(address)
    if entry is None:
        raise InputError(
            f"{shown(address)} does not exist. If AWS_ENDPOINT_URL names a server of your own, "
            f"set PHRASEMILL_GOOGLE_2009_URL to https://s3.amazonaws.com/{GOOGLE_BUCKET}."
        )
    return (replace(entry, version=""),)


@cache
def _shards(base: str, prefix: str) -> tuple[Entry, ...]:
    sizes = {name: size for name, size in _list_bucket(base, prefix).items() if name.endswith(".gz")}
    where = shown(f"{base}/books/{prefix}")
    if not sizes:
        raise InputError(f"No file is listed as {where}*.gz. Check PHRASEMILL_GOOGLE_URL.")
    stated = re.search(r"-of-(\d+)\.gz$", min(sizes))
    if stated and int(stated[1]) != len(sizes):
        raise InputError(f"{where}*.gz has {len(sizes)} of its {int(stated[1])} files. Complete the mirror.")
    return tuple(Entry(f"{base}/books/{quote(name)}", sizes[name]) for name in sorted(sizes))


def _list_bucket(base: str, prefix: str) -> dict[str, int]:
    """Names and sizes from Google Storage's JSON API, which needs no credentials for a public bucket."""
    sizes: dict[str, int] = {}
    query = {"prefix": prefix, "fields": "items(name,size),nextPageToken"}
    while True:
        address = f"{base}/storage/v1/b/books/o?{urlencode(query)}"
        try:
            page = json.loads(store_for(address).read(address) or b"")
            sizes |= {item["name"]: int(item["size"]) for item in page.get("items", ())}
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(
                f"{shown(address)} gave no Google Storage listing. Check PHRASEMILL_GOOGLE_URL and any proxy."
            ) from error
        if not page.get("nextPageToken"):
            return sizes
        query["pageToken"] = page["nextPageToken"]
