from io import BytesIO

import imagecodecs
import numpy as np
import pillow_heif
import pytest
from PIL import Image

from tests.imaging.files import difference, exif, saved, scene, with_chunk
from venus.imaging import open_photo
from venus.imaging.color import adobe_rgb

P3, REC_2020 = 12, 9
LINEAR, SRGB, PQ, HLG = 8, 13, 16, 18


def color_of(data):
    return open_photo(bytes(data)).image().getpixel((8, 8))


def coded(kind, rgb, primaries, transfer):
    """A flat picture with values from 0 to 1, described by code points."""
    flat = np.full((64, 64, 3), rgb, float)
    deep = (flat * 65535).round().astype("u2")
    match kind:
        case "png":
            return with_chunk(
                imagecodecs.png_encode(deep), b"cICP", bytes((primaries, transfer, 0, 1))
            )
        case "avif":
            return imagecodecs.avif_encode(
                deep >> 6, bitspersample=10, primaries=primaries, transfer=transfer, speed=10
            )
    buffer = BytesIO()
    pillow_heif.from_bytes("RGB;16", (64, 64), deep.tobytes()).save(
        buffer, quality=95, color_primaries=primaries, transfer_characteristics=transfer
    )
    return buffer.getvalue()


KINDS = ["png", "avif", "heif"]


@pytest.mark.parametrize("kind", KINDS)
def test_display_p3_by_code_points(kind):
    data = coded(kind, np.array([200, 60, 40]) / 255, P3, SRGB)

    assert color_of(data) == pytest.approx((217, 42, 23), abs=3)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("transfer", "gray_card", "paper", "peak"), [(PQ, 0.38, 0.58, 0.752), (HLG, 0.38, 0.75, 1)]
)
def test_hdr_keeps_midtones_and_highlights_apart(kind, transfer, gray_card, paper, peak):
    """The signal levels are those of ITU-R BT.2408: 26, 203 and 1000 nits."""
    shown = [color_of(coded(kind, level, REC_2020, transfer)) for level in (gray_card, paper, peak)]

    assert pytest.approx(np.array([[100, 225, 255]] * 3), abs=3) == np.array(shown).T


def test_hdr_is_converted_from_its_primaries():
    # Rec. 709 red at 58 nits, in Rec. 2020 and PQ.
    red = color_of(coded("png", (0.4113, 0.2378, 0.1502), REC_2020, PQ))

    assert red == pytest.approx((146, 0, 0), abs=8)


def test_hdr_is_known_by_a_profile_too():
    icc = bytearray(adobe_rgb().icc)
    entry = icc.index(b"cprt", 132)
    start = int.from_bytes(icc[entry + 4 : entry + 8])
    icc[entry : entry + 4] = b"cicp"
    icc[start : start + 12] = b"cicp\0\0\0\0" + bytes((REC_2020, PQ, 0, 1))
    paper = Image.new("RGB", (16, 16), (148, 148, 148))

    for kind in ("PNG", "JPEG", "TIFF", "WEBP"):
        shown = color_of(saved(paper, kind, icc_profile=bytes(icc)))
        assert shown == pytest.approx((225,) * 3, abs=3), kind


@pytest.mark.parametrize("kind", KINDS)
def test_linear_shadows_keep_their_depth(kind):
    assert color_of(coded(kind, 2 / 1023, 1, LINEAR)) == pytest.approx((6, 6, 6), abs=1)


def test_a_png_gamma_is_followed():
    gray = saved(Image.new("L", (16, 16), 128), "PNG")

    assert color_of(with_chunk(gray, b"gAMA", (100_000).to_bytes(4))) == (188,) * 3
    assert color_of(with_chunk(gray, b"gAMA", (45_455).to_bytes(4))) == (128,) * 3


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF"])
def test_a_profile_is_followed_in_every_format(kind):
    data = saved(Image.new("RGB", (64, 64), (100, 160, 80)), kind, icc_profile=adobe_rgb().icc)

    assert color_of(data) == pytest.approx((54, 161, 73), abs=7)


def test_a_camera_set_to_adobe_rgb_embeds_no_profile():
    block = exif(shot={0xA001: 0xFFFF}, interop={1: "R03"})
    data = saved(Image.new("RGB", (16, 16), (100, 160, 80)), "JPEG", exif=block)

    assert color_of(data) == pytest.approx((54, 161, 73), abs=7)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF"])
def test_a_broken_profile_counts_as_none(kind):
    icc = adobe_rgb().icc
    for broken in (b"junk", icc[:200], icc[:16] + b"CMYK" + icc[20:], icc[:128] + b"\xff" * 400):
        assert difference(open_photo(saved(scene(), kind, icc_profile=broken)).image(), scene()) < 5


def half_clear(mode):
    image = Image.new("RGBA", (64, 64), (255, 255, 255, 255))
    image.paste((0, 0, 0, 0), (0, 0, 32, 64))
    return image.convert(mode)


@pytest.mark.parametrize(
    "make",
    [
        *(
            lambda k=k: saved(half_clear("RGBA"), k)
            for k in ("PNG", "WEBP", "TIFF", "AVIF", "HEIF")
        ),
        *(lambda k=k: saved(half_clear("LA"), k) for k in ("PNG", "TIFF")),
        lambda: saved(half_clear("P"), "PNG"),
        lambda: saved(half_clear("RGBA"), "GIF"),
        lambda: saved(half_clear("RGB"), "PNG", transparency=(0, 0, 0)),
        lambda: saved(half_clear("L"), "PNG", transparency=0),
        lambda: imagecodecs.png_encode(np.asarray(half_clear("LA"), "u2") * 257),
        lambda: imagecodecs.jpegxl_encode(np.asarray(half_clear("LA"))),
        lambda: imagecodecs.avif_encode(np.asarray(half_clear("LA")), speed=10),
        lambda: imagecodecs.tiff_encode(
            np.asarray(half_clear("RGBA"), "u2") * 257, photometric="rgb", extrasample=1
        ),
    ],
)
def test_transparency_shows_a_gray_ground(make):
    image = open_photo(bytes(make())).image()

    assert image.getpixel((4, 4)) == pytest.approx((128,) * 3, abs=2)
    assert image.getpixel((60, 4)) == pytest.approx((255,) * 3, abs=2)


@pytest.mark.parametrize(
    ("dtype", "white"),
    [("u2", 65535), ("f2", 1), ("f4", 1), ("f8", 1), ("f4", 255), ("i4", 65535), ("u4", 2**32 - 1)],
)
def test_deep_gray_is_scaled(dtype, white):
    gray = np.asarray(scene().convert("L"))
    data = imagecodecs.tiff_encode((gray / 255 * white).astype(dtype))

    assert difference(open_photo(bytes(data)).luma(), gray) < 1


def test_floats_that_are_no_numbers_spoil_only_their_pixel():
    values = np.full((16, 16), 0.5, "f4")
    values[0, :3] = np.nan, np.inf, -np.inf

    assert color_of(imagecodecs.tiff_encode(values)) == (128,) * 3


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "AVIF", "HEIF"])
def test_gray_stays_gray(kind):
    assert color_of(saved(Image.new("L", (64, 64), 70), kind)) == pytest.approx((70,) * 3, abs=1)
