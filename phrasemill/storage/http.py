"""Files on a web server, read only."""

import hashlib
import os
import re
import urllib.request
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from email.utils import parsedate_to_datetime
from functools import cache
from http import HTTPStatus
from typing import BinaryIO
from urllib.parse import unquote

import urllib3
from urllib3 import BaseHTTPResponse, exceptions

from phrasemill.errors import StorageError
from phrasemill.storage.addresses import shown
from phrasemill.storage.base import Entry, Skip, changed, skip_nothing
from phrasemill.storage.remote import CONNECTIONS, PIECE, Interrupted, RemoteStore, Stream, retried, timeout

_MISSING = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
_WORTH_RETRYING = (408, 429, 500, 502, 503, 504)
_REDIRECTS_ONLY = urllib3.Retry(None, connect=0, read=0, other=0, redirect=10, respect_retry_after_header=False)


class HttpStore(RemoteStore):
    def stat(self, address: str) -> Entry | None:
        return retried(address, lambda: self._stat(address))

    def _stat(self, address: str) -> Entry | None:
        # Not HEAD: a signed address is good for GET alone, and only an answer shows whether ranges work.
        with self.explained("read", address), closing(_get(address, "bytes=0-0")) as response:
            if response.status in _MISSING:
                return None
            if response.status == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                return Entry(address, 0, "empty")
            if response.read(1) == b"<" and response.headers.get("Content-Type", "").startswith("text/html"):
                raise StorageError(f"{shown(address)} is a web page. Give the address of the data file itself.")
            size, version = _extent(response)[2], _version(response)
            if size is None or not version:
                size, digest = _measure(address)
                version = version or digest
            return Entry(address, size, version, _modified(response), response.status == HTTPStatus.PARTIAL_CONTENT)

    def walk(self, folder: str, skip: Skip = skip_nothing, starting: str = "") -> list[Entry]:
        return []  # HTTP has no listings.

    def fetch(self, entry: Entry, start: int, stop: int) -> Stream:
        response = _get(entry.address, f"bytes={start}-{stop - 1}")
        first, last, size = _extent(response)
        version = _version(response)
        another_version = entry.version and version and version != entry.version
        if response.status >= HTTPStatus.BAD_REQUEST or size not in (None, entry.size) or another_version:
            response.close()
            raise changed(entry)
        stream = Stream(response, first, entry.size if last is None else last + 1)
        if not stream.position <= start < stream.stop:
            response.close()
            raise Interrupted("the server sent other bytes than those asked for")
        return stream

    def read(self, address: str) -> bytes | None:
        def download() -> bytes | None:
            with self.explained("read", address), closing(_get(address)) as response:
                return None if response.status in _MISSING else response.read()

        return retried(address, download)

    def create(self, address: str) -> AbstractContextManager[BinaryIO]:
        raise _read_only(address)

    def delete(self, addresses: Iterable[str]) -> None:
        for address in addresses:
            raise _read_only(address)

    @contextmanager
    def explained(self, action: str, address: str) -> Iterator[None]:
        # `from None`, and the reason alone: urllib3's own messages quote the address with its signed query.
        try:
            yield
        except exceptions.LocationValueError:
            raise StorageError(f"{shown(address)} is not a valid address.") from None
        except exceptions.HTTPError as error:
            reason = error.reason if isinstance(error, exceptions.MaxRetryError) else error
            cause = re.sub(r"^.*?(>|port=\d+\)): ", "", str(reason))
            if "CERTIFICATE_VERIFY_FAILED" in cause or isinstance(reason, exceptions.ResponseError):
                raise StorageError(f"Cannot {action} {shown(address)}: {cause}.") from None
            raise Interrupted(cause) from None


def _read_only(address: str) -> StorageError:
    return StorageError(f"Cannot write {shown(address)}: web addresses are read only. Use a local path or s3://.")


@cache
def _pool(process: int, proxy: str | None) -> urllib3.PoolManager:
    """One for each process, because a forked child must not share its parent's connections."""
    if not proxy:
        return urllib3.PoolManager(maxsize=CONNECTIONS)
    url = urllib3.util.parse_url(proxy if "://" in proxy else f"http://{proxy}")
    headers = urllib3.make_headers(proxy_basic_auth=url.auth and unquote(url.auth))
    return urllib3.ProxyManager(url._replace(auth=None).url, proxy_headers=headers, maxsize=CONNECTIONS)


def _get(address: str, byte_range: str = "") -> BaseHTTPResponse:
    """A response with content, or one that says that the file or the range is missing."""
    url = urllib3.util.parse_url(address)
    proxy = None if urllib.request.proxy_bypass(url.netloc or "") else urllib.request.getproxies().get(url.scheme or "")
    headers = urllib3.make_headers(accept_encoding="identity", basic_auth=url.auth and unquote(url.auth))
    response = _pool(os.getpid(), proxy).request(
        "GET",
        url._replace(auth=None).url,
        headers=headers | ({"Range": byte_range} if byte_range else {}),
        timeout=timeout(),
        retries=_REDIRECTS_ONLY,
        preload_content=False,
        decode_content=False,
    )
    if response.status in (HTTPStatus.OK, HTTPStatus.PARTIAL_CONTENT, *_MISSING) or (
        byte_range and response.status == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE
    ):
        return response
    response.close()
    answer = f"the server answered {response.status} {response.reason}"
    if response.status in _WORTH_RETRYING:
        raise Interrupted(answer)
    raise StorageError(f"Cannot read {shown(address)}: {answer}. Check the address and that you may read it.")


def _extent(response: BaseHTTPResponse) -> tuple[int, int | None, int | None]:
    """The first and last byte of a response and the size of the whole file, as far as the server says."""
    if response.status != HTTPStatus.PARTIAL_CONTENT:
        length = response.headers.get("Content-Length", "")
        return 0, None, int(length) if length.isdecimal() else None
    if stated := re.fullmatch(r"bytes (\d+)-(\d+)/(?:(\d+)|\*)", response.headers.get("Content-Range", "")):
        return int(stated[1]), int(stated[2]), int(stated[3]) if stated[3] else None
    response.close()
    raise Interrupted("the server sent part of the file without saying which")


def _version(response: BaseHTTPResponse) -> str:
    return response.headers.get("ETag") or response.headers.get("Last-Modified", "")


def _modified(response: BaseHTTPResponse) -> float:
    with suppress(ValueError):
        return parsedate_to_datetime(response.headers.get("Last-Modified", "")).timestamp()
    return 0.0


def _measure(address: str) -> tuple[int, str]:
    """Size and version from the content itself. Without a version, a changed file would pass for the old one."""
    size, digest = 0, hashlib.sha256()
    with closing(_get(address)) as response:
        while piece := response.read(PIECE):
            size += len(piece)
            digest.update(piece)
    return size, digest.hexdigest()
