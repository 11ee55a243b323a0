"""An S3 server: MinIO where `.ci/install-services` has put it, and moto's otherwise."""

import json
import os
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tests.servers import free_port

MINIO = Path(__file__).parents[2] / ".tools/s3/bin/minio"
ACCESS_KEY = "testing"
SECRET_KEY = "testing-secret"


@dataclass
class S3Server:
    endpoint: str
    checks_credentials: bool

    @cached_property
    def client(self):
        import boto3

        return boto3.Session(ACCESS_KEY, SECRET_KEY, region_name="us-east-1").client("s3", endpoint_url=self.endpoint)

    def create_public_bucket(self, name):
        self.client.create_bucket(Bucket=name)
        resources = [f"arn:aws:s3:::{name}", f"arn:aws:s3:::{name}/*"]
        # Not s3:GetObject alone: unlike S3, moto treats HEAD as an action of its own.
        allow = {"Effect": "Allow", "Principal": "*", "Action": "s3:*", "Resource": resources}
        policy = {"Version": "2012-10-17", "Statement": [allow]}
        self.client.put_bucket_policy(Bucket=name, Policy=json.dumps(policy))


@contextmanager
def running_s3(folder):
    real = MINIO.exists()
    if not real and os.environ.get("CI") == "true":
        raise RuntimeError("CI tests against a real S3 server. Run .ci/install-services first.")
    port = free_port()
    if real:
        command = [MINIO, "server", "--quiet", "--address", f"127.0.0.1:{port}", "--certs-dir", folder / "certs"]
        command.append(folder / "data")
    else:
        command = [sys.executable, "-m", "moto.server", "--host", "127.0.0.1", "--port", str(port)]
    settings = {
        "MINIO_ROOT_USER": ACCESS_KEY,
        "MINIO_ROOT_PASSWORD": SECRET_KEY,
        "MINIO_BROWSER": "off",
        "MINIO_UPDATE": "off",  # It would ask its maker's site for a newer release.
    }
    log = folder / "server.log"
    with log.open("wb") as output:
        process = subprocess.Popen(command, env=os.environ | settings, stdout=output, stderr=output)
    try:
        endpoint = f"http://127.0.0.1:{port}"
        _wait_until_ready(f"{endpoint}/minio/health/cluster" if real else endpoint, process, log)
        yield S3Server(endpoint, checks_credentials=real)
    finally:
        process.kill()
        process.wait()


def _wait_until_ready(address, process, log):
    deadline = time.monotonic() + 90
    while process.poll() is None and time.monotonic() < deadline:
        try:
            urllib.request.urlopen(address, timeout=5).close()
            return
        except OSError:
            time.sleep(0.05)
    raise RuntimeError(f"The S3 server did not start:\n{log.read_text()}")
