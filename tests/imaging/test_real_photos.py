"""Files from real cameras, phones and editors, against values that ExifTool read."""

import json
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageCms

from tests.imaging.files import difference
from tests.needs import shared
from venus.errors import UnreadablePhoto
from venus.imaging import encode_jpeg, open_photo


@pytest.fixture(scope="module")
def photos():
    folder = shared("photos")
    listed = json.loads((folder / "manifest.json").read_text())["files"]
    assert len(listed) >= 45
    return {folder / entry["file"]: entry["expected"] for entry in listed}


def test_each_gives_its_size_and_metadata(photos):
    for path, expected in photos.items():
        photo = open_photo(path)
        read = {"width": photo.width, "height": photo.height}
        read |= photo.metadata.model_dump(mode="json")

        assert read == expected, path.name


def test_each_gives_a_preview_of_its_shape_with_nothing_but_pixels(photos):
    for path, expected in photos.items():
        photo = open_photo(path)
        preview = Image.open(BytesIO(encode_jpeg(photo.image(256))))

        scale = min(1, 256 / max(expected["width"], expected["height"]))
        assert preview.size == pytest.approx(
            (expected["width"] * scale, expected["height"] * scale), abs=0.5
        ), path.name
        assert [marker for marker, _ in preview.applist] == ["APP0"], path.name


def test_each_is_refused_when_its_picture_is_cut(photos):
    for path in photos:
        # Two small scans are padded far past their end marker.
        data = path.read_bytes()
        if path.suffix == ".jpg" and b"\xff\xd9" in data and len(data) < 70_000:
            data = data[: data.rindex(b"\xff\xd9")]
        with pytest.raises(UnreadablePhoto, match="cut off"):
            open_photo(data[: len(data) // 3]).image(64)


def test_the_crop_of_an_avif_is_a_part_of_the_upright_picture():
    whole = open_photo(shared("photos/avif-rotated.avif")).luma()
    part = open_photo(shared("photos/avif-crop-rotate-mirror.avif")).luma()

    windows = np.lib.stride_tricks.sliding_window_view(whole, part.shape)[:, :, ::48, ::48]
    assert np.abs(windows.astype(np.int16) - part[::48, ::48]).mean(axis=(2, 3)).min() < 3


@pytest.mark.parametrize(
    "name",
    [
        "canon-t6-adobe-rgb.jpg",
        "iphone-display-p3-gain-map.jpg",
        "prophoto-one-pixel.png",
        "cmyk-fogra39.tif",
        "rgb-16-bit-linear-rec2020.png",
    ],
)
def test_colors_follow_the_profile(name):
    with Image.open(shared(f"photos/{name}")) as stored:
        profile, srgb = BytesIO(stored.info["icc_profile"]), ImageCms.createProfile("sRGB")
        expected = ImageCms.profileToProfile(stored, profile, srgb, outputMode="RGB")

    assert difference(open_photo(shared(f"photos/{name}")).image(), expected) < 0.7
