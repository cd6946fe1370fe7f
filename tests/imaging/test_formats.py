import hashlib
import weakref
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageOps

from tests.imaging.files import MAKERS, difference, exif, raw, sample, saved, scene
from venus.imaging import MODEL_EDGE, encode_jpeg, open_photo, prepare
from venus.imaging.decoders.png import Png


def turned(image, orientation):
    image = image.copy()
    image.getexif()[274] = orientation
    return ImageOps.exif_transpose(image)


@pytest.mark.parametrize("name", MAKERS)
def test_every_format_gives_the_same_picture(name):
    photo = open_photo(sample(name))

    assert (photo.width, photo.height) == (192, 128)
    assert difference(photo.image(), scene()) < 6
    assert difference(photo.image(48), scene().resize((48, 32))) < 6
    assert difference(photo.luma(), scene().convert("L")) < 6


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "LZW", "AVIF", "HEIF", "RAW"])
def test_a_turn_is_applied_once(kind, orientation):
    block = exif({274: orientation})
    match kind:
        case "RAW":
            data = raw(scene(), orientation=orientation)
        case "LZW":
            data = saved(scene(), "TIFF", exif=block, compression="tiff_lzw")
        case _:
            data = saved(scene(), kind, exif=block)
    expected = turned(scene(), orientation)

    photo = open_photo(data)

    assert (photo.width, photo.height) == expected.size
    assert difference(photo.image(), expected) < 6
    assert difference(photo.luma(), expected.convert("L")) < 6


def test_the_content_decides_the_format(tmp_path):
    path = tmp_path / "photo.jpg"
    path.write_bytes(sample("heif"))

    assert (open_photo(path).format, open_photo(str(path)).media_type) == ("HEIF", "image/heif")


def test_a_tiff_whose_pixels_look_like_a_raw_mark_is_a_tiff():
    gray = Image.new("L", (8, 8), ord("I"))
    data = saved(gray, "TIFF", compression="packbits", exif=exif({271: "Phase One"}))

    assert open_photo(data[:8] + b"IIII" + data[12:]).format == "TIFF"


def test_a_thumbnail_that_comes_first_in_a_tiff_is_passed_over():
    main = scene()
    main.encoderinfo = {"tiffinfo": {254: 0}}
    data = saved(scene(24, 16), "TIFF", tiffinfo={254: 1}, save_all=True, append_images=[main])

    assert difference(open_photo(data).image(), scene()) == 0


@pytest.mark.parametrize("dng", [True, False])
def test_a_raw_shows_its_preview_only_if_that_is_of_full_size(dng):
    def shown(preview_size):
        preview = Image.new("RGB", preview_size, "blue")
        photo = open_photo(raw(scene(384, 256), preview=preview, dng=dng, orientation=6))
        assert (photo.format, photo.width, photo.height) == ("RAW", 256, 384)
        return difference(photo.image(), Image.new("RGB", (256, 384), "blue")) < 2

    assert shown((384, 256))
    assert not shown((192, 128))


def test_a_raw_gets_its_default_crop():
    photo = open_photo(raw(scene(), crop=[24, 16, 150, 100]))

    assert difference(photo.image(), scene().crop((24, 16, 174, 116))) < 6


def test_an_underexposed_raw_stays_dark():
    assert open_photo(raw(scene().point(lambda value: value // 4))).luma().mean() < 35


def test_an_image_in_memory_is_turned_and_left_unchanged():
    image = Image.open(BytesIO(saved(scene(), "PNG", exif=exif({274: 6, 271: "Canon"}))))

    picture = prepare(image)

    assert (picture.width, picture.height, picture.metadata.make) == (128, 192, "Canon")
    assert difference(image, scene()) == 0
    assert picture.sha256 != prepare(scene()).sha256


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(1, 5000), st.integers(1, 40), st.integers(1, 3000), st.booleans(), st.booleans())
def test_any_shape_fits_its_edge_and_is_never_enlarged(long, short, edge, tall, jpeg):
    size = (short, long) if tall else (long, short)
    photo = open_photo(saved(Image.new("RGB", size, (90, 90, 90)), "JPEG" if jpeg else "PNG"))

    image = photo.image(edge)

    assert max(image.size) == min(edge, max(size))
    assert image.getextrema() == ((90, 90),) * 3
    assert photo.luma().shape == size[::-1]


def test_luma_holds_real_pixels():
    grain = np.random.default_rng(0).integers(0, 256, (300, 4500), np.uint8)

    assert np.array_equal(open_photo(saved(Image.fromarray(grain), "TIFF")).luma(), grain)


@pytest.mark.parametrize(("width", "shown"), [(4032, 2016), (4200, 2048), (3000, 2048), (900, 900)])
def test_the_copy_on_pages_is_about_as_large_as_it_may_be(width, shown):
    assert open_photo(saved(scene(width, 300), "JPEG")).display().width == shown


@pytest.mark.parametrize("width", [1024, 4032, 4200])
@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
def test_a_picture_is_the_same_whatever_was_asked_before(kind, width):
    data = saved(scene(width, 300), kind)
    used = open_photo(data)
    used.image(200)
    used.display().paste("red", (0, 0, 500, 100))
    used.image()

    picture = prepare(data)

    assert prepare(used) == picture
    assert picture.sha256 == hashlib.sha256(data).hexdigest()
    assert Image.open(BytesIO(picture.jpeg)).width == MODEL_EDGE
    assert Image.open(BytesIO(picture.thumb)).width == 480


def test_a_picture_reopens_its_photo_without_holding_it(tmp_path):
    path = tmp_path / "photo.png"
    path.write_bytes(sample("png"))
    photo = open_photo(path)
    picture, held = prepare(photo), weakref.ref(photo)
    del photo

    assert held() is None
    assert difference(picture.original().image(), scene()) == 0


def test_a_photo_is_decoded_once_for_all_threads(monkeypatch):
    decodes, decode = [], Png.decode
    monkeypatch.setattr(Png, "decode", lambda self: decodes.append(1) or decode(self))
    photo = open_photo(sample("png"))
    assert not decodes

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(photo.image, [None, 100, 50, 10]))
    photo.luma()

    assert len(decodes) == 1


def test_an_encoded_copy_has_no_metadata():
    private = {"comment": b"SECRET", "exif": exif({315: "SECRET"}), "xmp": b"SECRET"}
    image = Image.open(BytesIO(saved(scene(), "JPEG", icc_profile=b"SECRET", **private)))

    assert b"SECRET" not in encode_jpeg(image)
    assert image.info["comment"] == b"SECRET"
