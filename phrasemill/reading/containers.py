"""The bytes inside a stored file, whatever it is packed in. Content decides, never the name."""

import errno
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum
from functools import partial
from typing import Any, BinaryIO, cast

from phrasemill.errors import InputError, StorageError
from phrasemill.reading.limits import MB
from phrasemill.reading.streams import Unreadable, corrupt_on, joined, lines_between
from phrasemill.storage import Entry, shown, store_for

HEAD_BYTES = MB
_READ_BYTES = MB // 4
_NO_DATA = re.compile(r"(^|/)(\.[^./]|__MACOSX/|_SUCCESS$|readme[^/]*$)|totalcounts[^/]*$|/$", re.IGNORECASE)


class Container(Enum):
    """Each kind, by the pattern of its first bytes."""

    GZIP = rb"\x1f\x8b"
    ZIP = rb"PK(\x03\x04|\x05\x06)"
    BZIP2 = rb"BZh[1-9](1AY&SY|\x17rE8P\x90|.{0,5}\Z)"
    ZSTD = rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"
    SEQUENCEFILE = rb"SEQ[\x00-\x08]"
    FOREIGN = rb"\xfd7zXZ\x00|7z\xbc\xaf|Rar!\x1a|\x89LZO|\x04\x22\x4d\x18|PAR1\x15|\xd0\xcf\x11\xe0|%PDF-"
    PLAIN = rb""


@dataclass(frozen=True)
class Member:
    """One unpacked text: a file has one, and a zip may have several."""

    name: str
    """Its name inside a zip; otherwise empty."""
    head: bytes
    """Its first bytes: all of them, or about HEAD_BYTES."""
    read: Callable[[], BinaryIO]
    """Gives all of it, head included. Call this or `read_range` once, before taking the next member."""
    read_range: Callable[[int, int], BinaryIO] | None = None
    """Gives the lines that belong to a byte range of the stored file, where the container can be split."""


@contextmanager
def opened(file: Entry) -> Iterator[BinaryIO]:
    """The stored bytes. Whatever goes wrong in unpacking them leaves the block as an error that names the file."""
    try:
        with store_for(file.address).open(file) as stored:
            yield stored
    except Unreadable as error:
        raise InputError(f"{shown(file.address)}: {error}") from error
    except (EOFError, OSError) as error:
        # The unpackers' own errors have no number, but a damaged zip can ask for a negative position.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise StorageError(f"Cannot read {shown(file.address)}: {error.strerror}.") from error
        detail = str(error) or "it ends too early"
        raise InputError(
            f"{shown(file.address)} is truncated or corrupt ({detail}). Copy or download it again."
        ) from error


def container_of(start: bytes) -> Container:
    return next(container for container in Container if re.match(container.value, start, re.DOTALL))


def members(stored: BinaryIO, size: int) -> Iterator[Member]:
    """The texts in a file of `size` bytes from `opened`. Only a SequenceFile loads NumPy and Numba."""
    head = stored.read(HEAD_BYTES)
    container = container_of(head)
    if container is Container.PLAIN:
        yield Member("", head, partial(joined, [head], stored), partial(lines_between, stored))
    elif container is Container.SEQUENCEFILE:
        from phrasemill.reading.sequencefile import SequenceFile

        rows = SequenceFile(stored, head)
        yield Member("", rows.first_lines(), partial(rows.lines_between, 0, size), rows.lines_between)
    elif container is Container.ZIP:
        yield from _zip_members(stored)
    elif container is Container.FOREIGN:
        raise Unreadable("this kind of file cannot be read. Save it as text, plain or in gzip, zip, bzip2 or zstd.")
    else:
        yield _member("", _unpacked(container, joined([head], stored)))


def _member(name: str, stream: BinaryIO) -> Member:
    head = stream.read(HEAD_BYTES)
    if container_of(head) is not Container.PLAIN or head[257:263] in (b"ustar\0", b"ustar "):
        raise Unreadable(f"{name or 'what it holds'} is itself packed, or is no text. Unpack it first.")
    return Member(name, head, partial(joined, [head], stream))


def _unpacked(container: Container, packed: BinaryIO) -> BinaryIO:
    if container is Container.GZIP:
        from isal.isal_zlib import _GzipReader

        # `igzip.open` wraps this reader in a file whose `readinto` copies every byte once more.
        return joined([], cast(BinaryIO, _GzipReader(packed, _READ_BYTES)), _isal_error())
    if container is Container.BZIP2:
        import bz2

        return joined(_frames(packed, bz2.BZ2Decompressor))
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    return joined(_frames(packed, zstd.ZstdDecompressor), None, zstd.ZstdError)


def _isal_error() -> type[Exception]:
    from isal import isal_zlib

    return cast(type[Exception], isal_zlib.error)  # its stubs declare an instance


def _frames(packed: BinaryIO, new_decompressor: Callable[[], Any]) -> Iterator[bytes]:
    """Unpack frame after frame. `bz2.open` would take a damaged later frame for padding, and stop without a word."""
    pending = b""
    while pending := pending or packed.read(_READ_BYTES):
        decompressor = new_decompressor()
        yield decompressor.decompress(pending, _READ_BYTES)
        while not decompressor.eof:
            pending = b""
            if decompressor.needs_input and not (pending := packed.read(_READ_BYTES)):
                raise EOFError
            yield decompressor.decompress(pending, _READ_BYTES)
        pending = decompressor.unused_data


def _zip_members(stored: BinaryIO) -> Iterator[Member]:
    import zipfile

    from isal import isal_zlib

    with corrupt_on(zipfile.BadZipFile, NotImplementedError, ValueError), zipfile.ZipFile(stored) as archive:
        if {"[Content_Types].xml", "META-INF/manifest.xml"} & set(archive.namelist()):
            raise Unreadable("this is a spreadsheet or word processor's own format. Save it as CSV or as text.")
        for entry in archive.infolist():
            if entry.flag_bits & 1:
                raise Unreadable(f"{entry.filename} needs a password. Unpack it first.")
            # zipfile puts no bound on what one read of a bzip2 or LZMA member unpacks.
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise Unreadable(f"{entry.filename} is packed by another method than deflate. Unpack it first.")
            if not _NO_DATA.search(entry.filename):
                with archive.open(entry) as stream:
                    # zipfile has no option for it, and ISA-L inflates twice as fast as zlib.
                    vars(stream)["_decompressor"] = isal_zlib.decompressobj(-zlib.MAX_WBITS)
                    yield _member(entry.filename, joined([], cast(BinaryIO, stream), zipfile.BadZipFile, _isal_error()))
