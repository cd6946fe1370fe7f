import json
from datetime import datetime

import imagecodecs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.imaging.files import box, directory, exif, png_chunk, sample, saved, scene
from venus.imaging import Metadata, open_photo
from venus.imaging.decoders.raw import raw_exif
from venus.imaging.metadata import read_metadata

SHOT = {34855: 400, 33437: 2.8, 33434: 0.004, 37386: 35.0, 36867: "2024:05:06 07:08:09"}
BLOCK = exif(
    {271: "Canon ", 272: "EOS R5", 315: "An Owner"},
    SHOT | {42036: "RF35mm", 42033: "SERIAL", 36881: "+09:00"},
    {2: (48.0, 51.0, 30.0), 4: (2.0, 17.0, 40.0)},
)
EXPECTED = Metadata(
    make="Canon",
    model="EOS R5",
    lens="RF35mm",
    iso=400,
    f_number=2.8,
    exposure_time_s=0.004,
    focal_length_mm=35,
    capture_time=datetime(2024, 5, 6, 7, 8, 9),
    has_gps=True,
)


def read(**options):
    return open_photo(saved(scene(16, 16), "JPEG", **options)).metadata


def block_of(tags):
    return b"Exif\0\0II*\0\x08\0\0\0" + directory(tags, 8)


def xmp(attributes="", elements=""):
    return f"""<?xpacket begin="\ufeff"?><x:xmpmeta xmlns:x="adobe:ns:meta/">
    <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
    <rdf:Description xmlns:e="http://ns.adobe.com/exif/1.0/" xmlns:o="urn:other"
      xmlns:t="http://ns.adobe.com/tiff/1.0/" xmlns:a="http://ns.adobe.com/exif/1.0/aux/"
      {attributes}>{elements}</rdf:Description></rdf:RDF></x:xmpmeta>\0\0""".encode()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF"])
def test_exif_is_read_from_every_format(kind):
    assert open_photo(saved(scene(), kind, exif=BLOCK)).metadata == EXPECTED


def test_a_png_may_keep_exif_after_its_pixels_or_as_text():
    png = sample("png")
    text = f"Raw profile type exif\0\nexif\n  {len(BLOCK)}\n{BLOCK.hex()}\n".encode()

    for chunk in (png_chunk(b"eXIf", BLOCK[6:]), png_chunk(b"tEXt", text)):
        assert open_photo(png[:-12] + chunk + png[-12:]).metadata == EXPECTED


def test_jpeg_xl_may_compress_its_exif():
    body = bytes(4) + BLOCK[6:]

    for added in (box(b"Exif", body), box(b"brob", b"Exif" + imagecodecs.brotli_encode(body))):
        assert open_photo(sample("jxl-10-boxed") + added).metadata == EXPECTED


def test_the_raw_formats_that_are_not_tiff_keep_exif_their_own_way():
    make, iso = block_of({271: (2, b"Canon\0")})[6:], block_of({34855: (3, [800])})[6:]
    canon = bytes.fromhex("85c0b687820f11e08111f4ce462b6a48")
    movie = box(b"moov", box(b"uuid", canon + box(b"CMT1", make) + box(b"CMT2", iso)))

    assert read_metadata(raw_exif(box(b"ftyp", b"crx ") + movie), None) == Metadata(
        make="Canon", iso=800
    )
    for magic in (b"IIRO", b"IIU\0"):
        assert read_metadata(raw_exif(magic + make[4:]), None).make == "Canon"


def test_fujifilm_and_panasonic_keep_exif_in_a_jpeg():
    jpeg = saved(scene(16, 16), "JPEG", exif=BLOCK)
    fujifilm = b"FUJIFILMCCD-RAW".ljust(84) + (100).to_bytes(4).ljust(16) + jpeg
    panasonic = b"IIU\0\x08\0\0\0" + directory({0x2E: (1, jpeg)}, 8)

    for data in (fujifilm, panasonic):
        assert read_metadata(raw_exif(data), None) == EXPECTED


def test_xmp_fills_in_for_exif():
    packet = xmp(
        't:Make="Other" t:Model="EOS R5" e:FNumber="28/10" e:ExposureTime="1/250" o:Lens="No" '
        'e:GPSLatitude="48,51.5N" e:GPSLongitude="2,17.6E"',
        "<a:Lens>RF35mm</a:Lens><e:FocalLength>35/1</e:FocalLength>"
        "<e:DateTimeOriginal>2024-05-06T07:08:09.5+09:00</e:DateTimeOriginal>"
        "<e:ISOSpeedRatings><rdf:Seq><rdf:li>400</rdf:li></rdf:Seq></e:ISOSpeedRatings>",
    )

    assert read(exif=exif({271: "Canon"}, {33437: 0.0}), xmp=packet) == EXPECTED


@pytest.mark.parametrize(
    "broken",
    [
        {42036: (2, b"\xff\xfe\x80 lens\0")},
        {42036: (2, b"x" * 500)},
        {42036: (2, b"a\x1b[31mb\0")},
        {42036: (2, b"----\0")},
        {33437: (5, [28, 0])},
        {33434: (10, [-1, 60])},
        {37386: (5, [2**32 - 1, 1])},
        {34855: (2, b"Auto\0")},
        {36867: (2, b"2023:02:30 10:00:00\0")},
        {34665: (4, [2**31]), 34853: (2, b"junk\0")},
        {274: (3, [9])},
    ],
)
def test_a_broken_value_is_absent_and_the_others_stay(broken):
    assert read(exif=block_of({271: (2, b"Nik\xc3\xb3n\0junk")} | broken)) == Metadata(make="Nikón")


def test_a_tag_that_points_outside_its_block_spoils_no_later_one():
    block = bytearray(block_of({270: (2, b"a long description\0"), 272: (2, b"D70\0")}))
    block[24:28] = b"\0\0\0\x7f"

    assert read(exif=bytes(block)).model == "D70"


def test_an_iso_too_high_for_its_tag():
    assert read(exif=exif(shot={34855: 65535, 34866: 102400})).iso == 102400


def test_zero_zero_is_no_position_but_the_equator_is():
    zero = (0.0, 0.0, 0.0)

    assert not read(exif=exif(gps={2: zero, 4: zero})).has_gps
    assert not read(xmp=xmp('e:GPSLatitude="0,0.0N" e:GPSLongitude="0,0.0E"')).has_gps
    assert read(exif=exif(gps={2: zero, 4: (32.0, 0.0, 0.0)})).has_gps


def test_xmp_entities_are_not_expanded():
    packet = b'<!DOCTYPE x [<!ENTITY a "Canon">]>' + xmp('t:Make="&a;"')

    assert read(xmp=packet) == Metadata()


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.dictionaries(st.integers(6, len(BLOCK) - 1), st.integers(0, 255), max_size=12))
def test_no_damage_to_exif_stops_a_photo(changes):
    block = bytes(changes.get(at, byte) for at, byte in enumerate(BLOCK))

    stored = json.dumps(read(exif=block).stored(), allow_nan=False)

    assert "\\u0000" not in stored
