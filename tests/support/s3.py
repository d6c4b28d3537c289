"""A real S3 server (SeaweedFS) of the tests' own, on loopback."""

import json
import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from tests.support.server import free_ports, wait_until

_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
_INSTALLED_BY_CI = _CACHE / "wcproject" / "seaweedfs" / "bin"
_SERVICES = ("s3", "master", "volume", "filer")


def program():
    """The path of `weed`, or None."""
    return shutil.which("weed") or shutil.which("weed", path=_INSTALLED_BY_CI)


@dataclass(frozen=True)
class Bucket:
    endpoint: str
    access_key: str
    secret_key: str
    bucket: str = "study"

    @property
    def settings(self):
        """The `-s` options that point Scrapy at this server."""
        return (
            *("-s", f"AWS_ENDPOINT_URL={self.endpoint}"),
            *("-s", f"AWS_ACCESS_KEY_ID={self.access_key}"),
            *("-s", f"AWS_SECRET_ACCESS_KEY={self.secret_key}"),
        )

    def client(self):
        import boto3
        from botocore.config import Config

        return boto3.client(
            "s3",
            endpoint_url=self.endpoint,
            aws_access_key_id=self.access_key,
            aws_secret_access_key=self.secret_key,
            region_name="us-east-1",
            config=Config(proxies={}, retries={"total_max_attempts": 1}),
        )

    def read(self, key):
        return self.client().get_object(Bucket=self.bucket, Key=key)["Body"].read()


def _command(folder, ports):
    names = [f"{service}.{kind}" for service in _SERVICES for kind in ("port", "port.grpc")]
    return [
        *(program(), "server", "-s3", "-s3.config=keys.json", "-dir=."),
        *("-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3.ip.bind=127.0.0.1"),
        *("-master.telemetry=false", "-s3.port.iceberg=0", "-master.raftHashicorp"),
        *("-master.electionTimeout=1s", "-master.volumeSizeLimitMB=16", "-volume.max=32"),
        *(f"-{each}.localSocket={folder / each}.sock" for each in ("s3", "filer")),
        *(f"-{name}={port}" for name, port in zip(names, ports, strict=True)),
    ]


@contextmanager
def running_s3():
    """Yield an empty `Bucket` that only its keys open."""
    from botocore.exceptions import BotoCoreError, ClientError

    ports = free_ports(2 * len(_SERVICES))
    made = Bucket(f"http://127.0.0.1:{ports[0]}", secrets.token_hex(8), secrets.token_hex(16))
    keys = {"accessKey": made.access_key, "secretKey": made.secret_key}
    owner = {"name": "tests", "credentials": [keys], "actions": ["Admin"]}
    client = made.client()

    def is_ready():
        assert process.poll() is None, (folder / "log").read_text()
        with suppress(BotoCoreError, ClientError):
            return client.create_bucket(Bucket=made.bucket)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "keys.json").write_text(json.dumps({"identities": [owner]}))
        with (folder / "log").open("wb") as log:
            # With no environment, it sees no proxy and none of the user's own keys.
            process = subprocess.Popen(
                _command(folder, ports), cwd=folder, env={"HOME": name}, stdout=log, stderr=log
            )
        try:
            wait_until(is_ready)
            yield made
        finally:
            process.kill()
            process.wait()
