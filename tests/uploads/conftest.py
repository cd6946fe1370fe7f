import hashlib
from datetime import timedelta

import httpx2
import pytest
from django.db.models import F
from django.test import Client
from django.urls import reverse

from uploads.models import Leftover, Upload
from uploads.storage import Bucket, storage


def sha256(data):
    return hashlib.sha256(data).hexdigest()


@pytest.fixture
def folder(settings, tmp_path):
    settings.PHOTO_FOLDER = tmp_path / "files"


@pytest.fixture
def bucket(settings, minio):
    settings.PHOTO_BUCKET = minio.new_bucket()
    return settings.PHOTO_BUCKET


@pytest.fixture(params=["folder", "bucket"])
def each_storage(request):
    request.getfixturevalue(request.param)


def stored_keys(store=None):
    store = store or storage()
    if isinstance(store, Bucket):
        listing = store.client.list_objects_v2(Bucket=store.name)
        return sorted(found["Key"] for found in listing.get("Contents", []))
    files = [path for path in store.root.rglob("*") if path.is_file()]
    return sorted(str(path.relative_to(store.root)) for path in files)


def let_time_pass(**span):
    Upload.objects.update(expires_at=F("expires_at") - timedelta(**span))
    Leftover.objects.update(due_at=F("due_at") - timedelta(**span))


class Uploader:
    """Speaks the protocol as the page's script does."""

    def __init__(self, user):
        self.client = Client()
        self.client.force_login(user)

    def begin(self, data, **declared):
        values = {"name": "photo.jpg", "size": len(data), "sha256": sha256(data)} | declared
        return self.client.post(reverse("upload-begin"), values)

    def sign(self, upload, number=0, **values):
        return self.client.post(upload["parts"][number]["sign"], values).json()

    def put(self, target, data):
        if target["url"].startswith("/"):
            return Client().put(target["url"], data, "application/octet-stream").status_code
        return httpx2.put(target["url"], headers=target["headers"], content=data).status_code

    def send(self, data, **declared):
        """All but the last step."""
        upload = self.begin(data, **declared).json()["upload"]
        for number, part in enumerate(upload["parts"]):
            assert self.put(self.sign(upload, number), data[: part["size"]]) == 200
            data = data[part["size"] :]
        return upload

    def finish(self, upload):
        return self.client.post(upload["finish"])

    def upload(self, data, **declared):
        return self.finish(self.send(data, **declared))


@pytest.fixture
def uploader(owner):
    return Uploader(owner)


def message(response):
    return response.json()["error"]["message"]
