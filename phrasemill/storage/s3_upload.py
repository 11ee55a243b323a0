"""Writing an S3 object a part at a time, with nothing on the local disk."""

import io
from contextlib import suppress
from typing import Any

from phrasemill.errors import StorageError
from phrasemill.storage.s3_client import explained, locate

PART = 8 << 20
PARTS_OF_ONE_SIZE = 1000
"""S3 takes 10,000 parts. Growing them by `PART` after each thousand allows 460 GB."""


class Upload(io.BufferedIOBase):
    """Nothing is visible before `commit`. Closing does not commit, because wrappers close on failure too."""

    def __init__(self, address: str) -> None:
        self._address = address
        with explained("write", address):
            self._client, bucket, key = locate(address)
        if not key:
            raise StorageError(f"Cannot write {address}: it is a bucket. Name a file in it.")
        self._target = {"Bucket": bucket, "Key": key}
        self._pending = bytearray()
        self._parts: list[dict[str, Any]] = []
        self._size = 0

    def writable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._size

    def write(self, data: Any) -> int:
        view = memoryview(data)
        rest = view.cast("B") if view.nbytes else b""
        while rest:
            room = PART * (1 + len(self._parts) // PARTS_OF_ONE_SIZE) - len(self._pending)
            self._pending += rest[:room]
            if len(rest) >= room:
                self._send_part()
            rest = rest[room:]
        self._size += view.nbytes
        return view.nbytes

    def commit(self) -> None:
        with explained("write", self._address):
            if not self._parts:
                self._client.put_object(**self._target, Body=self._pending)
                return
            if self._pending:
                self._send_part()
            self._client.complete_multipart_upload(**self._target, MultipartUpload={"Parts": self._parts})

    def abort(self) -> None:
        if "UploadId" in self._target:
            # The failure that led here is the one to report; a later sweep removes what stays.
            with suppress(StorageError), explained("write", self._address):
                self._client.abort_multipart_upload(**self._target)

    def _send_part(self) -> None:
        with explained("write", self._address):
            if "UploadId" not in self._target:
                self._target["UploadId"] = self._client.create_multipart_upload(**self._target)["UploadId"]
            number = len(self._parts) + 1
            sent = self._client.upload_part(**self._target, PartNumber=number, Body=self._pending)
        self._parts.append({"PartNumber": number, "ETag": sent["ETag"]})
        self._pending = bytearray()
