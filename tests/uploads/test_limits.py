"""Bad input, the quota, and storage that fails."""

import errno
from dataclasses import replace

import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from tests.site_fixtures import free_port, jpeg_bytes
from tests.uploads.conftest import Uploader, let_time_pass, message, stored_keys
from uploads.models import NAME_LENGTH, Photo
from uploads.parts import LARGEST_PART, part_sizes
from uploads.services import photo_delete, photo_from_bytes, uploads_sweep
from uploads.services.photos import clean_name
from venus.errors import Refused
from venus.imaging import MAX_BYTES

pytestmark = pytest.mark.usefixtures("folder")

PHOTO = jpeg_bytes(1)


@pytest.mark.parametrize(
    ("declared", "said"),
    [
        ({"size": 0}, "empty"),
        ({"size": MAX_BYTES + 1}, "limit of 200 MB"),
        ({"size": 10**30}, "limit of 200 MB"),
        ({"size": -1}, "size"),
        ({"size": "big"}, "size"),
        ({"sha256": "abc"}, "sha256"),
    ],
)
def test_a_bad_announcement_is_refused_before_any_byte_is_sent(uploader, declared, said):
    assert said in message(uploader.begin(PHOTO, **declared))


def test_there_is_no_part_past_the_end(uploader):
    sign = uploader.begin(PHOTO).json()["upload"]["parts"][0]["sign"]

    assert "no such part" in message(uploader.client.post(sign.replace("/0/", "/1/")))


def test_the_quota_is_for_each_user_and_deleting_makes_room(uploader, owner, stranger, settings):
    settings.PHOTO_QUOTA = len(PHOTO) * 3 // 2
    uploader.upload(PHOTO)

    assert "no room" in message(uploader.begin(jpeg_bytes(2)))
    with pytest.raises(Refused, match="no room"):
        photo_from_bytes(owner=owner, data=jpeg_bytes(2))
    assert "photo" in uploader.begin(PHOTO).json()
    assert Uploader(stranger).upload(jpeg_bytes(2)).status_code == 200
    photo_delete(photo=owner.photos.get())
    assert uploader.upload(jpeg_bytes(2)).status_code == 200


def test_an_unfinished_upload_holds_room_until_it_is_canceled(uploader, settings):
    settings.PHOTO_QUOTA = len(PHOTO) * 3 // 2
    upload = uploader.send(PHOTO)

    assert "no room" in message(uploader.begin(jpeg_bytes(2)))
    uploader.client.post(upload["cancel"])
    assert stored_keys() == []
    assert uploader.begin(jpeg_bytes(2)).status_code == 201


@pytest.mark.parametrize("writes_that_fit", range(4))
def test_a_full_disk_leaves_no_half_made_photo(uploader, monkeypatch, writes_that_fit):
    upload = uploader.send(PHOTO)
    before, room = stored_keys(), iter(range(writes_that_fit))

    def fsync(descriptor):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", fsync)
        response = uploader.finish(upload)

    assert (response.status_code, Photo.objects.count(), stored_keys()) == (503, 0, before)
    assert "disk is full" in message(response)
    assert uploader.finish(upload).status_code == 200


def unreachable(bucket):
    return replace(bucket, endpoint=f"http://127.0.0.1:{free_port()}")


def test_a_bucket_that_is_down_loses_nothing(uploader, bucket, settings):
    upload = uploader.send(PHOTO)

    settings.PHOTO_BUCKET = unreachable(bucket)
    response = uploader.finish(upload)

    assert (response.status_code, Photo.objects.count()) == (503, 0)
    assert message(response) == "Photo storage is not available. Try again later."
    settings.PHOTO_BUCKET = bucket
    assert uploader.finish(upload).status_code == 200


def test_a_photo_deleted_while_the_bucket_is_down_is_removed_later(uploader, bucket, settings):
    thumb = uploader.upload(PHOTO).json()["photo"]["thumb"]

    settings.PHOTO_BUCKET = unreachable(bucket)
    assert uploader.client.get(thumb).status_code == 503
    uploader.client.post(reverse("photo-delete", args=[Photo.objects.get().pk]))
    let_time_pass(hours=2)
    uploads_sweep()

    assert uploader.client.get(thumb).status_code == 404
    assert stored_keys(bucket)
    settings.PHOTO_BUCKET = bucket
    uploads_sweep()
    assert stored_keys() == []


@hypothesis_settings(derandomize=True)
@given(st.integers(1, MAX_BYTES))
def test_parts_cover_the_file_and_each_fits_in_a_request(size):
    sizes = part_sizes(size)

    assert sum(sizes) == size
    assert all(0 < part <= LARGEST_PART for part in sizes)
    assert set(sizes[:-1]) <= {sizes[0]}


@hypothesis_settings(derandomize=True)
@given(st.text(st.characters(), max_size=400))
def test_any_name_can_be_stored(name):
    cleaned = clean_name(name)

    assert 0 < len(cleaned) <= NAME_LENGTH
    assert not set(cleaned.encode()) & set(b"\0\r\n/\\")


def test_the_quota_spares_whoever_runs_the_site(settings, owner, make_photo):
    settings.PHOTO_QUOTA = 1
    owner.is_superuser = True

    assert make_photo(owner).size > 1
