"""Photo files made to order."""

import struct
import zlib
from functools import cache
from io import BytesIO

import imagecodecs
import numpy as np
import pillow_heif
from PIL import Image


def scene(width=192, height=128):
    """Grainy, and different under every turn and mirror."""
    y, x = np.mgrid[:height, :width]
    smooth = np.dstack([x * 200 / width, y * 200 / height, np.full(x.shape, 40)])
    grain = np.random.default_rng(1).normal(25, 4, (height, width, 1))
    return Image.fromarray((smooth + grain).astype(np.uint8))


def linear(image, white):
    """imagecodecs marks a deep JPEG XL as linear."""
    return (((np.asarray(image) / 255 + 0.055) / 1.055) ** 2.4 * white).round().astype("u2")


def saved(image, kind, **options):
    buffer = BytesIO()
    if kind == "HEIF":
        pillow_heif.from_pillow(image).save(buffer, quality=90, **options)
    else:
        image.save(buffer, kind, **options)
    return buffer.getvalue()


def exif(image=None, shot=None, gps=None, interop=None):
    block = Image.Exif()
    block.update(image or {})
    if shot or interop:
        block[0x8769] = (shot or {}) | ({0xA005: interop} if interop else {})
    if gps:
        block[0x8825] = gps
    return block.tobytes()


def png_chunk(kind, body):
    return struct.pack(">I4s", len(body), kind) + body + zlib.crc32(kind + body).to_bytes(4)


def with_chunk(png, kind, body):
    return png[:33] + png_chunk(kind, body) + png[33:]


def box(kind, body):
    return struct.pack(">I4s", len(body) + 8, kind) + body


def directory(tags, at, following=0):
    """A little-endian TIFF directory for position `at`. Tags are `{number: (type, values)}`."""
    codes = {1: "B", 2: "B", 3: "H", 4: "I", 5: "I", 10: "i"}
    entries, spill = b"", b""
    for tag, (kind, values) in sorted(tags.items()):
        packed = struct.pack(f"<{len(values)}{codes[kind]}", *values)
        if len(packed) > 4:
            packed, spill = struct.pack("<I", at + 6 + 12 * len(tags) + len(spill)), spill + packed
        count = len(values) // (2 if kind in (5, 10) else 1)
        entries += struct.pack("<HHI4s", tag, kind, count, packed)
    return struct.pack("<H", len(tags)) + entries + struct.pack("<I", following) + spill


def raw(image, *, preview=None, orientation=1, crop=None, dng=True):
    """A Bayer RAW laid out as cameras do: a preview first, the sensor data in a subdirectory."""
    light = (np.asarray(image) / 255) ** 2.2 * 0.6
    mosaic = light[..., 1].copy()
    mosaic[::2, ::2], mosaic[1::2, 1::2] = light[::2, ::2, 0], light[1::2, 1::2, 2]
    sensor = (mosaic * (65535 if dng else 4095)).astype("<u2").tobytes()
    preview = preview or image.resize((48, 32))
    jpeg = saved(preview, "JPEG")
    xyz_to_srgb = (3241, -1537, -499, -969, 1876, 42, 56, -204, 1057)

    def picture(size, start, data):
        longs = {256: size[0], 257: size[1], 273: start, 278: size[1], 279: len(data)}
        return {tag: (4, [value]) for tag, value in longs.items()}

    first = picture(preview.size, 2048, jpeg) | {
        254: (4, [1]),
        258: (3, [8, 8, 8]),
        259: (3, [7 if dng else 6]),
        262: (3, [6]),
        271: (2, b"SONY\0"),
        272: (2, b"Test\0"),
        274: (3, [orientation]),
        277: (3, [3]),
        330: (4, [1024]),
    }
    if dng:
        first[50706] = (1, [1, 4, 0, 0])
        first[50721] = (10, [part for value in xyz_to_srgb for part in (value, 1000)])
        first[50728] = (5, [1, 1] * 3)
    second = picture(image.size, 2048 + len(jpeg), sensor) | {
        254: (4, [0]),
        258: (3, [16]),
        259: (3, [1]),
        262: (3, [32803]),
        277: (3, [1]),
        33421: (3, [2, 2]),
        33422: (1, [0, 1, 1, 2]),
    }
    if crop:
        second |= {50719: (4, crop[:2]), 50720: (4, crop[2:])}
    head = (b"II*\0\x08\0\0\0" + directory(first, 8)).ljust(1024, b"\0")
    return head + directory(second, 1024).ljust(1024, b"\0") + jpeg + sensor


MAKERS = {
    "jpeg": lambda image: saved(image, "JPEG", quality=92),
    "jpeg-progressive": lambda image: saved(image, "JPEG", quality=92, progressive=True),
    "jpeg-restarts": lambda image: saved(image, "JPEG", quality=92, restart_marker_blocks=2),
    "jpeg-cmyk": lambda image: saved(image.convert("CMYK"), "JPEG", quality=92),
    "png": lambda image: saved(image, "PNG"),
    "png-16": lambda image: imagecodecs.png_encode(np.asarray(image).astype("u2") * 257),
    "webp": lambda image: saved(image, "WEBP", quality=92),
    "webp-lossless": lambda image: saved(image, "WEBP", lossless=True),
    "webp-animated": lambda i: saved(i, "WEBP", save_all=True, append_images=[i.rotate(180)]),
    "tiff": lambda image: saved(image, "TIFF"),
    "tiff-lzw": lambda image: saved(image, "TIFF", compression="tiff_lzw"),
    "tiff-jpeg": lambda image: saved(image.convert("YCbCr"), "TIFF", compression="jpeg"),
    "tiff-big": lambda image: saved(image, "TIFF", big_tiff=True),
    "tiff-lab": lambda image: saved(image.convert("LAB"), "TIFF"),
    "tiff-float": lambda i: imagecodecs.tiff_encode(np.asarray(i, "f4") / 255, photometric="rgb"),
    "tiff-16-planar": lambda image: imagecodecs.tiff_encode(
        np.moveaxis(np.asarray(image, "u2") * 257, 2, 0).copy(),
        photometric="rgb",
        planarconfig="separate",
    ),
    "heif": lambda image: saved(image, "HEIF"),
    "avif": lambda image: saved(image, "AVIF", speed=10),
    "avif-12": lambda image: imagecodecs.avif_encode(
        np.asarray(image, "u2") * 16, 90, bitspersample=12, speed=10
    ),
    "jxl": lambda image: imagecodecs.jpegxl_encode(np.asarray(image), distance=1, effort=3),
    "jxl-10-boxed": lambda image: imagecodecs.jpegxl_encode(
        linear(image, 1023), bitspersample=10, usecontainer=True, effort=1
    ),
    "jxl-16": lambda image: imagecodecs.jpegxl_encode(linear(image, 65535), effort=1),
    "bmp": lambda image: saved(image, "BMP"),
    "gif": lambda image: saved(image, "GIF"),
    "dng": raw,
    "dng-full-preview": lambda image: raw(image, preview=image),
}


@cache
def sample(name):
    return bytes(MAKERS[name](scene()))


def difference(one, other):
    assert np.shape(one) == np.shape(other)
    return np.abs(np.asarray(one, float) - np.asarray(other, float)).mean()
