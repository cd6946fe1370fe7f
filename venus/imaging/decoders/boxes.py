"""The boxes of ISO media files: HEIF, AVIF, JPEG XL and Canon's CR3."""

from collections.abc import Iterator

from venus.imaging.color import Color, color_of_code_points, color_of_profile
from venus.imaging.limits import check_pixels, cut_off

_NEEDED = (b"ftyp", b"meta", b"moov", b"mdat", b"jxlc", b"jxlp")


def boxes(data: bytes | memoryview) -> Iterator[tuple[bytes, memoryview]]:
    """Each box's type and content. Phones append trailers that are not boxes."""
    rest = memoryview(data)
    while len(rest) >= 8:
        size, kind, header = int.from_bytes(rest[:4]) or len(rest), bytes(rest[4:8]), 8
        if size == 1:
            size, header = int.from_bytes(rest[8:16]), 16
        if size > len(rest) and kind in _NEEDED:
            raise cut_off()
        if not header <= size <= len(rest) or not kind.strip(b"\0"):
            return
        yield kind, rest[header:size]
        rest = rest[size:]


def picture_properties(data: bytes) -> list[tuple[bytes, bytes]]:
    """The properties of the main picture of a HEIF or AVIF file, if it is whole and in limits."""
    meta = dict(boxes(dict(boxes(data)).get(b"meta", b"")[4:]))
    if b"iprp" not in meta:
        return []
    primary, groups = int.from_bytes(meta[b"pitm"][4:]), dict(boxes(meta[b"iprp"]))
    listed, links = list(boxes(groups[b"ipco"])), groups[b"ipma"]
    id_size, link_size = 4 if links[0] else 2, 2 if links[3] & 1 else 1
    found, rest = [], links[8:]
    while len(rest) > id_size:
        end = id_size + 1 + rest[id_size] * link_size
        if int.from_bytes(rest[:id_size]) == primary:
            for at in range(id_size + 1, end, link_size):
                # The top bit marks a property as essential, and 0 stands for none.
                number = int.from_bytes(rest[at : at + link_size]) % 2 ** (8 * link_size - 1)
                found += [(kind, bytes(body)) for kind, body in listed[number - 1 : number]]
        rest = rest[end:]
    if extent := dict(found).get(b"ispe"):
        check_pixels(int.from_bytes(extent[4:8]), int.from_bytes(extent[8:12]))
    return found


def picture_color(properties: list[tuple[bytes, bytes]], icc: bytes | None) -> Color:
    """A profile comes before code points, unless those say HDR."""
    by_profile = color_of_profile(icc)
    for kind, body in properties:
        if kind == b"colr" and body.startswith(b"nclx"):
            by_code = color_of_code_points(int.from_bytes(body[4:6]), int.from_bytes(body[6:8]))
            if not by_profile.icc or by_code.light in ("pq", "hlg"):
                return by_code
    return by_profile
