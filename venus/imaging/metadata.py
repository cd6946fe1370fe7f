"""What the camera recorded: from EXIF, then XMP, each value cleaned alone."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import TypeVar

from defusedxml import ElementTree
from PIL.ExifTags import GPS, Base

from venus.imaging.exif import Exif
from venus.record import Record

T = TypeVar("T")

LONGEST_TEXT = 128
_TOO_HIGH_TO_STORE = 65535
_TIME = re.compile(r"(\d{4})[-:/.](\d\d)[-:/.](\d\d)[T ](\d\d):(\d\d)(?::(\d\d))?")
_XMP_BODY = re.compile(rb"<(x:xmpmeta|x:xapmeta|rdf:RDF)\b")
_XMP_NAMESPACES = ("{http://ns.adobe.com/exif/", "{http://ns.adobe.com/tiff/", "{http://cipa.jp/")
_LONGEST_XMP = 4 * 2**20


class Metadata(Record):
    """Safe to show and to send: it has no place for a position, a serial number or an owner."""

    make: str | None = None
    model: str | None = None
    lens: str | None = None
    iso: int | None = None
    f_number: float | None = None
    exposure_time_s: float | None = None
    focal_length_mm: float | None = None
    """The lens's own, not the 35 mm equivalent."""
    capture_time: datetime | None = None
    """As the camera's clock showed it, with no zone."""
    has_gps: bool = False


def read_metadata(exif: Exif, xmp_packet: bytes | None) -> Metadata:
    xmp = dict(_xmp_properties(xmp_packet or b""))

    def words(clean: Callable[[str], T | None], tag: int, *names: str) -> T | None:
        stored = exif.holding(tag).raw(tag).partition(b"\0")[0].decode(errors="replace")
        candidates = (stored, *(xmp.get(name, "") for name in names))
        return next(filter(None, map(clean, candidates)), None)

    def number(low: float, high: float, tag: int, *names: str) -> float | None:
        stored = exif.holding(tag).numbers(tag)[:1]
        candidates = (*stored, *(_fraction(xmp.get(name, "")) for name in names))
        return next((float(f"{n:.6g}") for n in candidates if low <= n <= high), None)

    iso = number(1, 1e7, Base.ISOSpeedRatings, "ISOSpeedRatings", "PhotographicSensitivity")
    if iso == _TOO_HIGH_TO_STORE:
        iso = number(1, 1e7, Base.RecommendedExposureIndex) or iso
    return Metadata(
        make=words(_text, Base.Make, "Make"),
        model=words(_text, Base.Model, "Model"),
        lens=words(_text, Base.LensModel, "LensModel", "Lens"),
        iso=round(iso) if iso else None,
        f_number=number(0.3, 1000, Base.FNumber, "FNumber"),
        exposure_time_s=number(1e-7, 1e6, Base.ExposureTime, "ExposureTime"),
        focal_length_mm=number(0.1, 50_000, Base.FocalLength, "FocalLength"),
        capture_time=words(_time, Base.DateTimeOriginal, "DateTimeOriginal"),
        has_gps=_is_position(exif.gps.numbers(GPS.GPSLatitude), exif.gps.numbers(GPS.GPSLongitude))
        or _is_position(_angle(xmp.get("GPSLatitude", "")), _angle(xmp.get("GPSLongitude", ""))),
    )


def _text(value: str) -> str | None:
    value = " ".join(value.split())
    whole = value.isprintable() and "\N{REPLACEMENT CHARACTER}" not in value
    # Cameras write "----" for a lens that they don't know.
    return value if whole and len(value) <= LONGEST_TEXT and value.strip("- ") else None


def _time(value: str) -> datetime | None:
    if not (match := _TIME.match(value.strip())):
        return None
    try:
        time = datetime.fromisoformat("{}-{}-{}T{}:{}:{}".format(*match.groups("00")))
    except ValueError:
        return None
    return time if time.year >= 1800 else None


def _fraction(value: str) -> float:
    above, _, below = value.partition("/")
    try:
        return float(above) / float(below or 1)
    except (ValueError, ZeroDivisionError):
        return math.nan


def _angle(value: str) -> list[float]:
    return [_fraction(part) for part in re.findall(r"[\d./]+", value[:LONGEST_TEXT])]


def _is_position(latitude: Sequence[float], longitude: Sequence[float]) -> bool:
    """Each is degrees, minutes and seconds. A receiver with no fix writes zeros, or 0/0."""
    known = all(angle and math.isfinite(angle[0]) for angle in (latitude, longitude))
    return known and any(abs(part) > 0 for part in (*latitude, *longitude))


def _xmp_properties(packet: bytes) -> Iterator[tuple[str, str]]:
    """The camera's properties by bare name, written as attributes or as elements."""
    if not (start := _XMP_BODY.search(packet)) or len(packet) > _LONGEST_XMP:
        return
    closing = b"</%s>" % start[1]
    body = packet[start.start() :].partition(closing)[0] + closing
    try:
        root = ElementTree.fromstring(body.decode(errors="replace"))
    except ElementTree.ParseError:
        return
    # Deeper descriptions are of other things, such as the place shown or a placed image.
    for description in root.findall("{*}RDF/{*}Description") or root.findall("{*}Description"):
        elements = ((e.tag, e.findtext("*/{*}li") or e.text or "") for e in description)
        for name, value in (*description.items(), *elements):
            if name.startswith(_XMP_NAMESPACES):
                yield name.partition("}")[2], value
