"""The connection to S3, and what its failures mean."""

import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import boto3
from botocore import UNSIGNED, exceptions
from botocore.config import Config
from urllib3.exceptions import HTTPError

from phrasemill.errors import StorageError
from phrasemill.storage.addresses import GOOGLE_BUCKET, absolute, shown
from phrasemill.storage.remote import CONNECTIONS, attempts, timeout

_CREDENTIALS = "Set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
_ADVICE = {
    "NoSuchBucket": "Check the bucket's name and AWS_ENDPOINT_URL, or create the bucket.",
    "AccessDenied": "Check that your credentials allow it.",
    "InvalidAccessKeyId": _CREDENTIALS,
    "SignatureDoesNotMatch": _CREDENTIALS,
    "ExpiredToken": "Sign in to AWS again, then run the same command.",
}

_clients: dict[object, Any] = {}
_locks: dict[int, threading.Lock] = {}


def locate(address: str) -> tuple[Any, str, str]:
    """The client, bucket and key of an address."""
    bucket, _, key = absolute(address).removeprefix("s3://").partition("/")
    if shown(address) != address:
        raise StorageError(f"{shown(address)}: credentials do not belong in an address. {_CREDENTIALS}")
    if not re.fullmatch(r"[\w.-]+", bucket):
        raise StorageError(f"{address} names no bucket. Write s3://bucket/folder.")
    return _client(public=bucket == GOOGLE_BUCKET), bucket, key


def _client(public: bool) -> Any:
    """Threads share a client. A forked child makes its own, as does a process that changes its settings."""
    process = os.getpid()
    settings = tuple((name, os.environ[name]) for name in os.environ if name.startswith(("AWS_", "PHRASEMILL_")))
    key = (process, public, settings)
    with _locks.setdefault(process, threading.Lock()):
        if key not in _clients:
            config = Config(
                retries={"mode": "standard", "total_max_attempts": attempts()},
                connect_timeout=timeout(),
                read_timeout=timeout(),
                max_pool_connections=CONNECTIONS,
                # Many S3 servers refuse the optional checksums, and the signature already covers an upload's content.
                request_checksum_calculation="when_required",
                response_checksum_validation="when_required",
            )
            if public:
                config = config.merge(Config(signature_version=UNSIGNED, region_name="us-east-1"))
            try:
                _clients[key] = boto3.Session().client("s3", config=config)
            except ValueError as error:
                raise StorageError("Cannot use S3: AWS_ENDPOINT_URL or the region is not valid.") from error
        return _clients[key]


def code_of(error: exceptions.ClientError) -> str:
    return str(error.response.get("Error", {}).get("Code"))


@contextmanager
def explained(action: str, address: str) -> Iterator[None]:
    """botocore has already retried whatever gets here."""
    failure = f"Cannot {action} {shown(address)}"
    try:
        yield
    except exceptions.ClientError as error:
        message = str(error.response.get("Error", {}).get("Message")).rstrip(".")
        advice = _ADVICE.get(code_of(error), "")
        raise StorageError(f"{failure}: {message} ({code_of(error)}). {advice}".strip()) from error
    except exceptions.NoCredentialsError as error:
        raise StorageError(f"{failure}: no AWS credentials were found. {_CREDENTIALS}") from error
    except (exceptions.BotoCoreError, HTTPError) as error:
        raise StorageError(f"{failure}: {error}") from error
