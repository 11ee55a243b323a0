"""The footers of remote parts. Each partition opens each part, and would spend half of its requests on these.

No two attempts write a file of the same name, so a footer cannot go stale.
"""

import threading

import pyarrow as pa
import pyarrow.parquet as pq

from phrasemill.budget import MB
from phrasemill.storage import Entry, store_for

MOST_BYTES = 4 * MB


class Footers:
    """The newest stay, in their stored form, which is smaller than the parsed one."""

    def __init__(self) -> None:
        self._stored: dict[str, bytes] = {}
        self._bytes = 0
        self._lock = threading.Lock()

    def of(self, file: Entry) -> pq.FileMetaData:
        if stored := self._stored.get(file.address):
            return pq.read_metadata(pa.BufferReader(stored))
        with store_for(file.address).open(file) as content:
            footer = pq.read_metadata(content)
        self.remember(file.address, footer)
        return footer

    def remember(self, address: str, footer: pq.FileMetaData) -> None:
        sink = pa.BufferOutputStream()
        footer.write_metadata_file(sink)
        stored = sink.getvalue().to_pybytes()
        with self._lock:
            self._bytes += len(stored) - len(self._stored.get(address, b""))
            self._stored[address] = stored
            while self._bytes > MOST_BYTES:
                self._bytes -= len(self._stored.pop(next(iter(self._stored))))

    def forget(self) -> None:
        with self._lock:
            self._stored, self._bytes = {}, 0


FOOTERS = Footers()
