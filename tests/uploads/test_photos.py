import threading
from io import BytesIO

import numpy as np
import pytest
from django.db import connection
from django.urls import reverse
from PIL import ExifTags, Image

from tests.site_fixtures import jpeg_bytes
from tests.uploads.conftest import stored_keys
from uploads import preparing
from uploads.models import Photo
from uploads.services import photo_delete, photo_from_bytes, photo_picture
from uploads.services.renditions import rendition_bytes
from uploads.signals import photo_deleting
from venus.imaging import DISPLAY_EDGE, prepare

pytestmark = pytest.mark.usefixtures("folder")


@pytest.fixture(scope="module")
def sideways():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.Base.Make] = "Fujifilm"
    exif[ExifTags.Base.Artist] = "A Private Name"
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitude: (48.0, 51.0, 30.0)}
    return jpeg_bytes(size=(3000, 600), exif=exif)


@pytest.mark.parametrize(
    ("rendition", "height"), [("thumb", 480), ("display", DISPLAY_EDGE), ("full", 3000)]
)
def test_renditions_are_upright_and_bare(client, owner, sideways, rendition, height):
    photo = photo_from_bytes(owner=owner, data=sideways, name="secret-place.jpg")
    client.force_login(owner)

    response = client.get(reverse("photo-image", args=[photo.pk, rendition]))

    image = Image.open(BytesIO(response.content))
    assert image.height == height
    assert image.width == pytest.approx(height / 5, abs=1)
    assert not image.getexif()
    assert b"Private" not in response.content
    assert "secret" not in str(response.headers)
    assert response["Cache-Control"].startswith("private")
    assert "Cookie" in response["Vary"]


def test_the_stored_picture_is_the_one_that_the_engine_would_make(owner, sideways):
    photo_from_bytes(owner=owner, data=sideways)

    picture = photo_picture(Photo.objects.get())

    assert picture == prepare(sideways)
    assert picture.metadata.make == "Fujifilm"
    assert picture.original().image().size == (600, 3000)


def test_the_stored_picture_brings_its_thumbnail(owner, sideways):
    photo = photo_from_bytes(owner=owner, data=sideways)

    assert photo_picture(photo).thumb == rendition_bytes(photo, "thumb")


def test_a_loaded_judge_embeds_the_photo_at_upload(owner, make_photo, settings, monkeypatch):
    class Judge:
        loaded = True

        async def embed(self, picture):
            picture.embedding = np.array([0.25, -1], dtype=np.float32)

    monkeypatch.setattr(settings.VENUS_ENGINE, "builtin", Judge())
    make_photo(owner)

    assert photo_picture(Photo.objects.get()).embedding.tolist() == [0.25, -1]


@pytest.mark.django_db(transaction=True)
def test_decoding_is_on_the_pool_and_outside_any_transaction(uploader, monkeypatch):
    seen, database = [], connection.cursor().db

    def watched(file):
        seen.append((threading.current_thread().name.split("_")[0], database.in_atomic_block))
        return prepare(file)

    monkeypatch.setattr(preparing, "prepare", watched)
    uploader.upload(jpeg_bytes())

    assert seen == [("pixels-decode", False)]


@pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")
def test_the_owner_gets_the_original_back(client, owner, sideways):
    photo = photo_from_bytes(owner=owner, data=sideways, name='C:\\Bilder\\Düne "1".jpg')
    client.force_login(owner)

    response = client.get(reverse("photo-original", args=[photo.pk]))

    assert b"".join(response) == sideways
    assert response["Content-Disposition"] == "attachment; filename*=utf-8''D%C3%BCne%20%221%22.jpg"


@pytest.mark.parametrize("who", ["stranger", "editor", None])
def test_to_others_a_photo_does_not_exist(client, request, owner, make_photo, who):
    photo = make_photo(owner)
    if who:
        client.force_login(request.getfixturevalue(who))

    responses = [
        client.get(reverse("photo-image", args=[photo.pk, "thumb"])),
        client.get(reverse("photo-original", args=[photo.pk])),
        client.get(reverse("photo-delete", args=[photo.pk])),
        client.post(reverse("photo-delete", args=[photo.pk])),
    ]

    assert [response.status_code for response in responses] == [404] * 4
    assert photo.name not in client.get(reverse("photos")).text
    assert Photo.objects.exists()


def test_only_renditions_are_served_as_images(client, owner, make_photo):
    client.force_login(owner)

    response = client.get(reverse("photo-image", args=[make_photo(owner).pk, "original"]))

    assert response.status_code == 404


def test_deleting_asks_first_then_removes_every_file(client, owner, make_photo):
    photo = make_photo(owner)
    client.force_login(owner)
    client.get(reverse("photo-image", args=[photo.pk, "full"]))

    assert "Delete this photo?" in client.get(reverse("photo-delete", args=[photo.pk])).text
    assert len(stored_keys()) == 5
    client.post(reverse("photo-delete", args=[photo.pk]))

    assert (Photo.objects.count(), stored_keys()) == (0, [])


def test_other_apps_hear_of_a_deletion_while_the_photo_still_exists(owner, make_photo):
    heard = []

    def listen(photo, **others):
        heard.append(Photo.objects.filter(pk=photo.pk).exists())

    photo_deleting.connect(listen)
    photo_delete(photo=make_photo(owner))
    photo_deleting.disconnect(listen)

    assert heard == [True]


def test_markup_in_a_name_stays_text(client, owner):
    photo_from_bytes(owner=owner, data=jpeg_bytes(), name='"><img src=x>.jpg')
    client.force_login(owner)

    page = client.get(reverse("photos")).text

    assert "&quot;&gt;&lt;img src=x&gt;.jpg" in page
    assert "<img src=x>" not in page
