from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import IO, TYPE_CHECKING

from django.utils.translation import gettext as _

from uploads.storage.base import (
    CHUNK,
    CONTENT_TYPE,
    URL_LIFE,
    Missing,
    Storage,
    StorageFault,
    Target,
    logger,
)

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

CHECKSUM_HEADER = "x-amz-checksum-sha256"


@dataclass(frozen=True, kw_only=True)
class Bucket(Storage):
    name: str
    endpoint: str
    public_endpoint: str
    """The same service as browsers reach it. A signature covers the host name."""
    region: str
    key_id: str
    secret: str = field(repr=False)

    @property
    def url(self) -> str:
        return f"{self.public_endpoint}/{self.name}/"

    @cached_property
    def client(self) -> "S3Client":
        return self._connect(self.endpoint)

    @cached_property
    def _signer(self) -> "S3Client":
        same = self.public_endpoint == self.endpoint
        return self.client if same else self._connect(self.public_endpoint)

    def _connect(self, endpoint: str) -> "S3Client":
        import boto3  # Slow to import, and most sites have no bucket.
        from botocore.config import Config

        return boto3.Session().client(
            "s3",
            endpoint_url=endpoint,
            region_name=self.region,
            aws_access_key_id=self.key_id,
            aws_secret_access_key=self.secret,
            config=Config(
                signature_version="s3v4",
                s3={"addressing_style": "path"},
                request_checksum_calculation="when_required",
                response_checksum_validation="when_required",
                connect_timeout=3,
                read_timeout=20,
                retries={"mode": "standard", "total_max_attempts": 2},
                max_pool_connections=50,
            ),
        )

    def target(self, key: str, *, size: int, sha256: str) -> Target:
        headers = {"Content-Type": CONTENT_TYPE}
        signed = {
            "Bucket": self.name,
            "Key": key,
            "ContentLength": size,
            "ContentType": CONTENT_TYPE,
        }
        if sha256:
            checksum = b64encode(bytes.fromhex(sha256)).decode()
            signed["ChecksumSHA256"] = headers[CHECKSUM_HEADER] = checksum
        with _faults():
            url = self._signer.generate_presigned_url(
                "put_object", Params=signed, ExpiresIn=int(URL_LIFE.total_seconds())
            )
        return Target(url, headers)

    def save(self, key: str, file: IO[bytes]) -> None:
        with _faults():
            self.client.put_object(Bucket=self.name, Key=key, Body=file)

    def chunks(self, key: str) -> Iterator[bytes]:
        with _faults():
            try:
                body = self.client.get_object(Bucket=self.name, Key=key)["Body"]
            except self.client.exceptions.NoSuchKey:
                raise Missing from None
            with closing(body):
                yield from body.iter_chunks(CHUNK)

    def remove(self, prefix: str) -> None:
        with _faults():
            # One page holds 1,000 keys, and a prefix has a few dozen at most.
            listing = self.client.list_objects_v2(Bucket=self.name, Prefix=prefix)
            for found in listing.get("Contents", []):
                self.client.delete_object(Bucket=self.name, Key=found["Key"])


@contextmanager
def _faults() -> Iterator[None]:
    from botocore.exceptions import BotoCoreError, ClientError

    try:
        yield
    except (BotoCoreError, ClientError) as error:
        logger.error("The bucket failed: %s", error)
        raise StorageFault(_("Photo storage is not available. Try again later.")) from error
