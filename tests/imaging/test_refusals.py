import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tests.imaging.files import MAKERS, difference, png_chunk, raw, sample, saved, scene
from venus.errors import UnreadablePhoto
from venus.imaging import MAX_BYTES, open_photo
from venus.imaging.color import adobe_rgb
from venus.text import Phrase

JPEGS = [name for name in MAKERS if name.startswith("jpeg")]


def refusal(source):
    with pytest.raises(UnreadablePhoto) as caught:
        open_photo(source).image(32)
    assert isinstance(caught.value.message, Phrase)
    return caught.value.message


@pytest.mark.parametrize(
    "data",
    [
        b"BMW and other notes, which are not a bitmap",
        b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n",
        b'<svg xmlns="http://www.w3.org/2000/svg"/>',
        b"\0\0\0\x18ftypmp42\0\0\0\0mp42isom",
        saved(scene(), "PPM"),
    ],
    ids=["text", "eps", "svg", "video", "ppm"],
)
def test_other_files_are_not_photos(data):
    assert "not a photo" in refusal(data)


def test_a_path_that_gives_no_photo_names_the_cause(tmp_path):
    (tmp_path / "empty.jpg").touch()
    with (tmp_path / "huge.jpg").open("wb") as huge:
        huge.truncate(MAX_BYTES + 1)

    assert "no such file" in refusal(tmp_path / "missing.jpg")
    assert "folder" in refusal(tmp_path)
    assert "empty" in refusal(tmp_path / "empty.jpg")
    assert "200 MB" in refusal(tmp_path / "huge.jpg")
    assert "cannot be read" in refusal(tmp_path / "empty.jpg" / "below.jpg")


def claiming(name, side):
    """A small file whose header claims `side` pixels each way."""
    data = sample(name)

    def put(marker, skip, layout, *values):
        at, field = data.index(marker) + skip, struct.pack(layout, *values)
        return data[:at] + field + data[at + len(field) :]

    match name:
        case "jpeg":
            return put(b"\xff\xc0", 5, ">HH", side, side)
        case "png":
            header = png_chunk(b"IHDR", struct.pack(">II", side, side) + data[24:29])
            return data[:8] + header + data[33:]
        case "webp":
            return put(b"\x9d\x01\x2a", 3, "<HH", side, side)
        case "heif" | "avif":
            return put(b"ispe", 8, ">II", side, side)
        case "tiff" | "dng":
            for tag, old in ((256, 192), (257, 128)):
                data = put(struct.pack("<HHII", tag, 4, 1, old), 8, "<I", side)
            return data
        case "jxl":
            # A 30-bit height, a ratio of 1:1, and defaults for all else.
            return b"\xff\x0a" + (0b110 | side - 1 << 3 | 1 << 33 | 0b11 << 36).to_bytes(
                16, "little"
            )
        case "gif":
            return put(b"GIF", 6, "<HH", side, side)
    return put(b"BM", 18, "<II", side, side)


@pytest.mark.parametrize(
    "name", ["jpeg", "png", "webp", "heif", "avif", "tiff", "dng", "jxl", "gif", "bmp"]
)
def test_too_many_pixels_are_refused_from_the_header(name):
    with pytest.raises(UnreadablePhoto, match=r"16000 × 16000 .* 250 megapixels"):
        open_photo(claiming(name, 16000))


def test_pillows_own_lower_limit_does_not_apply(monkeypatch):
    large = [saved(Image.new("L", (1500, 1500)), kind) for kind in ("JPEG", "PNG", "TIFF", "WEBP")]
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 500_000)

    assert [open_photo(data).image(10).width for data in large] == [10] * 4


@pytest.mark.parametrize("name", MAKERS)
def test_a_cut_anywhere_is_refused_unless_the_picture_is_whole(name):
    data = sample(name)
    whole = open_photo(data).image()
    ends = {*range(32, 400, 23), *range(400, len(data), len(data) // 40), len(data) - 1}

    messages = []
    for end in ends:
        try:
            image = open_photo(data[:end]).image()
        except UnreadablePhoto as error:
            messages.append(error.message)
        else:
            assert difference(image, whole) < 0.2, end

    assert len(messages) > len(ends) * 0.9
    assert all("cut off" in message for message in messages)


def test_a_tiff_that_lost_only_its_profile_would_show_wrong_colors():
    data = saved(scene(), "TIFF", compression="tiff_lzw", icc_profile=adobe_rgb().icc)

    assert "is cut off" in refusal(data[:-100])


def test_a_raw_that_tells_no_length_is_checked_by_unpacking():
    # Olympus's header, for which the lengths in the tags are not trusted.
    data = b"IIRO" + raw(scene(384, 256), dng=False)[4:]

    assert open_photo(data).image().size == (384, 256)
    assert "is cut off" in refusal(data[:-5000])


def test_a_cut_raw_is_refused_although_its_preview_is_whole():
    data = raw(scene(384, 256), preview=scene(384, 256), dng=False)

    assert "cut off" in refusal(data[:-5000])


@pytest.mark.parametrize("name", JPEGS)
@pytest.mark.parametrize("tail", [b"", b"\0" * 999], ids=["bare", "zeros"])
def test_a_whole_jpeg_needs_no_end_marker(name, tail):
    whole, unmarked = open_photo(sample(name)), open_photo(sample(name)[:-2] + tail)

    assert difference(unmarked.image(), whole.image()) == 0
    assert difference(unmarked.luma(), whole.luma()) == 0


@pytest.mark.parametrize("name", ["jpeg", "jpeg-restarts", "jpeg-cmyk"])
@pytest.mark.parametrize("tail", [b"\xff\xd9", b"\0" * 9999], ids=["marker", "zeros"])
def test_a_patched_up_half_of_a_jpeg_is_still_cut_off(name, tail):
    data = sample(name)[: len(sample(name)) // 2] + tail

    assert "is cut off" in refusal(data)
    with pytest.raises(UnreadablePhoto):
        open_photo(data).luma()


def test_a_jpeg_cut_just_before_a_restart_marker():
    data = sample("jpeg-restarts")

    assert "is cut off" in refusal(data[: data.index(b"\xff\xd3", len(data) // 2)])


def test_a_jpeg_that_really_ends_in_gray_is_whole():
    data = saved(Image.new("RGB", (64, 64), (128, 128, 128)), "JPEG")

    for source in (data, data[:-2], data + b"a video"):
        assert open_photo(source).image().getextrema() == ((128, 128),) * 3


@pytest.mark.filterwarnings("ignore::UserWarning")
@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    st.sampled_from(list(MAKERS)),
    st.dictionaries(st.integers(12, 1200), st.integers(0, 255), min_size=1, max_size=4),
)
def test_damage_gives_a_picture_or_a_refusal(name, changes):
    data = bytearray(sample(name))
    for at, byte in changes.items():
        data[at % len(data)] = byte

    try:
        photo = open_photo(bytes(data))
        if photo.width * photo.height < 10**6:
            assert photo.luma().shape == photo.image().size[::-1] == (photo.height, photo.width)
    except UnreadablePhoto:
        pass
