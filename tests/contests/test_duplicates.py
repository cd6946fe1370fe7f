from io import BytesIO

import pytest
from PIL import Image

from tests.needs import shared
from tests.site_fixtures import jpeg_bytes
from venus.imaging import encode_jpeg
from venus.imaging.duplicates import copy_groups, sketch


def groups(images):
    return copy_groups([sketch(image) for image in images], images.__getitem__)


def part(image, left, top, right, bottom):
    width, height = image.size
    return image.crop(
        [round(n) for n in (left * width, top * height, right * width, bottom * height)]
    )


@pytest.fixture(scope="module")
def photos():
    images = [Image.open(path) for path in sorted(shared("quality").glob("sample/images/*"))]
    for image in images:
        image.thumbnail((480, 480))
    return [image.convert("RGB") for image in images]


@pytest.mark.parametrize(
    "change",
    [
        lambda image: image.reduce(3),
        lambda image: part(image, 0.05, 0.05, 0.95, 0.95),
        lambda image: part(image, 0, 0.15, 0.9, 1).reduce(2),
    ],
)
def test_each_copy_joins_its_original_and_no_other(photos, change):
    copies = [Image.open(BytesIO(encode_jpeg(change(photo), 60))) for photo in photos]

    assert groups(photos + copies) == [*range(len(photos))] * 2


def test_a_frame_in_which_the_subject_moved_is_another_photo():
    scene = Image.open(BytesIO(jpeg_bytes(1)))
    frames = [scene.copy(), scene.copy()]
    for frame, left in zip(frames, (300, 320), strict=True):
        frame.paste("white", (left, 200, left + 40, 280))

    assert groups(frames) == [0, 1]


def test_a_frame_for_which_the_camera_moved_is_another_photo(photos):
    first = [part(photo, 0, 0, 0.9, 0.9) for photo in photos]
    second = [part(photo, 0.05, 0.03, 0.95, 0.93) for photo in photos]

    assert groups(first + second) == [*range(2 * len(photos))]


def test_plain_frames_match_nothing():
    plain = [Image.new("RGB", size, "gray") for size in [(300, 200), (200, 300), (1, 1), (480, 2)]]

    assert groups(plain) == [0, 1, 2, 3]
