"""Objects on S3, or on any server that speaks its protocol."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import accumulate
from typing import BinaryIO, cast

from botocore.exceptions import ClientError, IncompleteReadError, ReadTimeoutError, ResponseStreamingError
from urllib3.exceptions import HTTPError

from phrasemill.errors import StorageError
from phrasemill.storage.base import Entry, Skip, changed, skip_nothing
from phrasemill.storage.remote import Interrupted, RemoteStore, Stream, retried
from phrasemill.storage.s3_client import code_of, explained, locate
from phrasemill.storage.s3_upload import Upload

DELETES_PER_REQUEST = 1000


class S3Store(RemoteStore):
    def stat(self, address: str) -> Entry | None:
        with explained("read", address):
            client, bucket, key = locate(address)
            if not key:
                return None
            try:
                head = client.head_object(Bucket=bucket, Key=key)
            except ClientError as error:
                if code_of(error) in ("400", "403"):  # An answer to HEAD has no body; one to GET names the cause.
                    client.get_object(Bucket=bucket, Key=key, Range="bytes=0-0")["Body"].close()
                if code_of(error) == "404":
                    return None
                raise
        return Entry(address, head["ContentLength"], head["ETag"], head["LastModified"].timestamp())

    def walk(self, folder: str, skip: Skip = skip_nothing, starting: str = "") -> list[Entry]:
        folder = folder.rstrip("/")
        skipped = cache(skip)
        entries = []
        with explained("list", folder):
            client, bucket, key = locate(folder)
            prefix = f"{key}/" if key else ""
            for page in client.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=prefix + starting):
                for found in page.get("Contents", ()):
                    names = found["Key"].removeprefix(prefix).split("/")
                    _, *path = accumulate(names, "{}/{}".format, initial=folder)
                    # A key that ends in a slash is a console's stand-in for a folder.
                    if names[-1] and not any(map(skipped, path)):
                        entries.append(Entry(path[-1], found["Size"], found["ETag"], found["LastModified"].timestamp()))
        return sorted(entries, key=lambda entry: entry.address)

    def fetch(self, entry: Entry, start: int, stop: int) -> Stream:
        client, bucket, key = locate(entry.address)
        pin = {"IfMatch": entry.version} if entry.version else {}
        try:
            response = client.get_object(Bucket=bucket, Key=key, Range=f"bytes={start}-{stop - 1}", **pin)
        except ClientError as error:
            if code_of(error) in ("PreconditionFailed", "NoSuchKey", "InvalidRange"):
                raise changed(entry) from error
            raise
        whole = "ContentRange" not in response
        size = response["ContentLength"] if whole else int(response["ContentRange"].rpartition("/")[2])
        if size != entry.size:
            response["Body"].close()
            raise changed(entry)
        return Stream(response["Body"], 0, size) if whole else Stream(response["Body"], start, stop)

    def read(self, address: str) -> bytes | None:
        def download() -> bytes | None:
            with self.explained("read", address):
                client, bucket, key = locate(address)
                try:
                    return bytes(client.get_object(Bucket=bucket, Key=key)["Body"].read()) if key else None
                except client.exceptions.NoSuchKey:
                    return None

        return retried(address, download)

    @contextmanager
    def create(self, address: str) -> Iterator[BinaryIO]:
        with Upload(address) as upload:
            try:
                yield cast(BinaryIO, upload)
                upload.commit()
            except BaseException:
                upload.abort()
                raise

    def delete(self, addresses: Iterable[str]) -> None:
        by_bucket = defaultdict(list)
        for address in addresses:
            by_bucket["/".join(address.split("/")[:3])].append(address)
        for root, files in by_bucket.items():
            with explained("delete from", root):
                client, bucket, _ = locate(root)
                for first in range(0, len(files), DELETES_PER_REQUEST):
                    keys = [{"Key": file[len(root) + 1 :]} for file in files[first : first + DELETES_PER_REQUEST]]
                    answer = client.delete_objects(Bucket=bucket, Delete={"Objects": keys, "Quiet": True})
                    for refusal in answer.get("Errors", ()):
                        raise StorageError(f"Cannot delete {root}/{refusal['Key']}: {refusal['Message']}")

    def delete_folder(self, folder: str) -> None:
        super().delete_folder(folder)
        self._abort_uploads(folder, lambda key, uploading: uploading.startswith(f"{key}/"))

    def sweep(self, address: str) -> None:
        self._abort_uploads(address, lambda key, uploading: uploading == key)

    def _abort_uploads(self, address: str, belongs: Callable[[str, str], bool]) -> None:
        with explained("clean up", address):
            client, bucket, key = locate(address)
            try:
                for page in client.get_paginator("list_multipart_uploads").paginate(Bucket=bucket, Prefix=key):
                    for upload in page.get("Uploads", ()):
                        if belongs(key, upload["Key"]):
                            client.abort_multipart_upload(Bucket=bucket, Key=upload["Key"], UploadId=upload["UploadId"])
            except ClientError as error:
                # Unfinished uploads are invisible, so a run must not fail for want of the right to list them.
                if code_of(error) not in ("AccessDenied", "NotImplemented", "NoSuchUpload"):
                    raise

    @contextmanager
    def explained(self, action: str, address: str) -> Iterator[None]:
        with explained(action, address):
            try:
                yield
            except (IncompleteReadError, ReadTimeoutError, ResponseStreamingError, HTTPError) as error:
                # botocore retries a request, but not the reading of its body.
                raise Interrupted(str(error)) from error
