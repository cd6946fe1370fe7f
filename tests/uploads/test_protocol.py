"""Each of these runs on a folder and on a real S3 server."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.urls import reverse

from tests.site_fixtures import jpeg_bytes
from tests.uploads.conftest import Uploader, let_time_pass, message, sha256, stored_keys
from uploads.models import Leftover, Photo, Upload
from uploads.services import photo_delete, uploads_sweep
from uploads.storage import storage

pytestmark = pytest.mark.usefixtures("each_storage")

PHOTO = jpeg_bytes(1)
OTHER = PHOTO[:-3] + b"x" + PHOTO[-2:]


def original(photo):
    return storage().read(f"{photo.prefix}original")


def files_of(photo):
    return [photo.prefix + name for name in ("display.jpg", "model.jpg", "original", "thumb.jpg")]


@pytest.mark.parametrize("declared", [{}, {"sha256": ""}], ids=["hashed", "no hash"])
def test_an_upload_becomes_a_photo_kept_byte_for_byte(uploader, owner, declared):
    answer = uploader.upload(PHOTO, name="Dunes.jpg", **declared).json()

    photo = Photo.objects.get(pk=answer["photo"]["id"])
    assert (photo.owner, photo.name, photo.sha256) == (owner, "Dunes.jpg", sha256(PHOTO))
    assert (photo.width, photo.height, photo.size) == (640, 480, len(PHOTO))
    assert original(photo) == PHOTO
    assert stored_keys() == files_of(photo)
    assert not Upload.objects.exists()


def test_a_stored_file_is_not_sent_again(uploader):
    first = uploader.upload(PHOTO).json()

    assert uploader.begin(PHOTO).json() == first
    assert uploader.upload(PHOTO, sha256="").json() == first
    assert stored_keys() == files_of(Photo.objects.get())


def test_a_hash_neither_reveals_nor_claims_anothers_photo(uploader, stranger):
    uploader.upload(PHOTO)
    guesser = Uploader(stranger)

    begun = guesser.begin(PHOTO)
    claimed = guesser.finish(begun.json()["upload"])

    assert (begun.status_code, claimed.status_code) == (201, 400)
    assert not stranger.photos.exists()


def test_two_owners_of_one_file_keep_separate_copies(uploader, owner, stranger):
    uploader.upload(PHOTO)
    Uploader(stranger).upload(PHOTO)

    photo_delete(photo=owner.photos.get())

    assert original(stranger.photos.get()) == PHOTO


def test_a_deleted_photo_can_be_uploaded_again(uploader):
    uploader.upload(PHOTO)
    photo_delete(photo=Photo.objects.get())
    assert stored_keys() == []

    uploader.upload(PHOTO)
    let_time_pass(days=1)
    uploads_sweep()

    assert original(Photo.objects.get()) == PHOTO


@pytest.mark.parametrize("data", [OTHER, PHOTO + b"x", PHOTO[:-1]], ids=["bytes", "more", "less"])
def test_a_signed_url_takes_only_what_was_announced(uploader, data):
    upload = uploader.begin(PHOTO).json()["upload"]

    assert uploader.put(uploader.sign(upload), data) in (400, 403)
    assert stored_keys() == []


def test_a_signed_url_expires(uploader, monkeypatch):
    monkeypatch.setattr("uploads.storage.folder.URL_LIFE", timedelta(seconds=1))
    monkeypatch.setattr("uploads.storage.bucket.URL_LIFE", timedelta(seconds=1))
    target = uploader.sign(uploader.begin(PHOTO).json()["upload"])

    time.sleep(1.1)

    assert uploader.put(target, PHOTO) == 403


def test_a_url_that_is_still_valid_cannot_touch_the_verified_original(uploader):
    upload = uploader.begin(PHOTO, sha256="").json()["upload"]
    target = uploader.sign(upload)
    uploader.put(target, PHOTO)
    uploader.finish(upload)

    uploader.put(target, OTHER)

    assert original(Photo.objects.get()) == PHOTO
    let_time_pass(hours=2)
    uploads_sweep()
    assert stored_keys() == files_of(Photo.objects.get())


def test_a_large_file_goes_in_parts(uploader):
    data = PHOTO + bytes(32_000_000)

    upload = uploader.send(data)
    uploader.finish(upload)

    assert len(upload["parts"]) == 5
    assert original(Photo.objects.get()) == data


def test_parts_that_do_not_add_up_to_the_hash_leave_nothing(uploader, monkeypatch):
    monkeypatch.setattr("uploads.parts.LARGEST_PART", 10_000)
    monkeypatch.setattr("uploads.parts.PART", 10_000)

    response = uploader.upload(PHOTO, sha256=sha256(OTHER))

    assert "did not arrive as it was sent" in message(response)
    assert not Photo.objects.exists()
    assert stored_keys() == []


@pytest.mark.parametrize("data", [b"%PDF-1.7 " * 99, PHOTO[:20_000]], ids=["a PDF", "cut off"])
def test_what_is_no_photo_is_refused_and_leaves_nothing(uploader, data):
    response = uploader.upload(data)

    assert response.status_code == 415
    assert message(response)
    assert (Photo.objects.count(), Upload.objects.count(), stored_keys()) == (0, 0, [])


@pytest.mark.django_db(transaction=True)
def test_simultaneous_uploads_of_one_file_give_one_photo(owner):
    uploaders = [Uploader(owner) for _ in range(4)]
    uploads = [uploader.send(PHOTO) for uploader in uploaders]

    def finish(uploader, upload):
        try:
            return uploader.finish(upload).json()["photo"]["id"]
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        ids = set(threads.map(finish, uploaders, uploads))

    photo = Photo.objects.get()
    assert ids == {str(photo.pk)}
    assert stored_keys() == files_of(photo)


def test_the_sweep_takes_abandoned_uploads_and_nothing_else(uploader):
    uploader.upload(PHOTO)
    abandoned = uploader.send(jpeg_bytes(2))
    let_time_pass(hours=2)
    active = uploader.send(jpeg_bytes(3))

    uploads_sweep()

    assert uploader.finish(abandoned).status_code == 404
    assert uploader.finish(active).status_code == 200
    let_time_pass(hours=2)
    uploads_sweep()
    assert stored_keys() == sorted(key for photo in Photo.objects.all() for key in files_of(photo))
    assert not Leftover.objects.exists()


def test_a_crash_while_storing_is_swept_up(uploader, monkeypatch):
    def die(*args, **kwargs):
        raise KeyboardInterrupt

    upload = uploader.send(PHOTO)
    monkeypatch.setattr(Photo, "save", die)
    with pytest.raises(KeyboardInterrupt):
        uploader.finish(upload)
    assert len(stored_keys()) == 5

    let_time_pass(hours=2)
    uploads_sweep()

    assert stored_keys() == []


def test_an_upload_is_its_owners_alone(uploader, stranger, client):
    upload = uploader.send(PHOTO)
    urls = [upload["parts"][0]["sign"], upload["finish"], upload["cancel"]]

    assert [Uploader(stranger).client.post(url).status_code for url in urls] == [404] * 3
    assert [client.post(url).status_code for url in [*urls, reverse("upload-begin")]] == [403] * 4
    assert uploader.finish(upload).status_code == 200
