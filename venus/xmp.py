"""Stars as Lightroom, darktable and digiKam read them. It makes new files, and changes none."""

import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO, Literal
from xml.dom.minidom import Document
from xml.parsers.expat import ExpatError

from defusedxml.minidom import parseString

from venus.errors import Refused, VenusError
from venus.sheets import fold
from venus.text import Phrase, say

Program = Literal["lightroom", "darktable"]
"""digiKam reads what darktable does."""
Label = Literal["Red", "Yellow", "Green", "Blue", "Purple"]

REJECTED = -1

_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_NAMESPACES = {
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "xmpDM": "http://ns.adobe.com/xmp/1.0/DynamicMedia/",
    "digiKam": "http://www.digikam.org/ns/1.0/",
}
_OURS = ["xmp:Rating", "xmp:Label", "xmpDM:pick", "xmpDM:good", "digiKam:PickLabel"]
_EMPTY = f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="{_RDF}"/></x:xmpmeta>'.encode()
_SIGNATURE = b"http://ns.adobe.com/xap/1.0/\0"
_JPEGS = {".jpg", ".jpeg", ".jpe", ".jfif"}
_NO_SIDECAR_IN_LIGHTROOM = {".tif", ".tiff", ".dng", ".png"}


@dataclass(frozen=True, kw_only=True)
class Stars:
    rating: int
    """1 to 5, or `REJECTED`."""
    label: Label | None = None
    picked: bool = False

    def properties(self) -> dict[str, str]:
        found = {"xmp:Rating": str(self.rating)}
        if self.label:
            found["xmp:Label"] = self.label
        if self.rating == REJECTED:
            found |= {"xmpDM:pick": "-1", "xmpDM:good": "false", "digiKam:PickLabel": "1"}
        elif self.picked:
            found |= {"xmpDM:pick": "1", "xmpDM:good": "true", "digiKam:PickLabel": "3"}
        return found


@dataclass(frozen=True)
class Rated:
    path: str
    """Relative, with `/`."""
    stars: Stars
    read: Callable[[], bytes]
    """Gives the original file."""


def packet(stars: Stars, existing: bytes = _EMPTY) -> bytes:
    """`existing` with these stars in place of its own. Its credits and edits stay."""
    try:
        document: Document = parseString(existing.rstrip(b"\0").decode())
        [root] = document.getElementsByTagNameNS(_RDF, "RDF")
    except (ExpatError, ValueError) as error:
        raise Refused(Phrase("The XMP data that it holds is damaged.")) from error
    descriptions = root.getElementsByTagNameNS(_RDF, "Description")
    for prefix, name in (ours.split(":") for ours in _OURS):
        for description in descriptions:
            if description.hasAttributeNS(_NAMESPACES[prefix], name):
                description.removeAttributeNS(_NAMESPACES[prefix], name)
            for element in description.getElementsByTagNameNS(_NAMESPACES[prefix], name):
                if element.parentNode is description:
                    description.removeChild(element)
    added = document.createElement(f"{root.prefix}:Description")
    about = descriptions[0].getAttributeNS(_RDF, "about") if descriptions else ""
    added.setAttribute(f"{root.prefix}:about", about)
    for prefix, namespace in _NAMESPACES.items():
        added.setAttribute(f"xmlns:{prefix}", namespace)
    for name, value in stars.properties().items():
        added.setAttribute(name, value)
    root.appendChild(added)
    assert document.documentElement
    return (
        '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>\n'
        f'{document.documentElement.toxml()}\n<?xpacket end="w"?>'
    ).encode()


def embedded(jpeg: bytes, stars: Stars) -> bytes:
    """The same picture, byte for byte, with the stars inside."""
    if not jpeg.startswith(b"\xff\xd8"):
        raise Refused(Phrase("It is named like a JPEG, but is not one."))
    start = end = 2
    existing = _EMPTY
    for at, marker, body in _segments(jpeg):
        after = at + 4 + len(body)
        if marker == 0xE1 and body.startswith(_SIGNATURE):
            start, end, existing = at, after, body.removeprefix(_SIGNATURE)
            break
        if marker in (0xE0, 0xE1) and at == end:
            start = end = after  # JFIF and EXIF must stay in front.
    body = _SIGNATURE + packet(stars, existing)
    if len(body) + 2 > 0xFFFF:
        raise Refused(Phrase("The XMP data that it holds leaves no room for more."))
    return jpeg[:start] + b"\xff\xe1" + (len(body) + 2).to_bytes(2) + body + jpeg[end:]


def write_zip(
    out: IO[bytes],
    photos: Iterable[Rated],
    *,
    program: Program,
    raw_suffix: str = "",
    language: str = "en",
) -> list[Phrase]:
    """Returns what could not be written and why, which the ZIP's README.txt says too.

    With `raw_suffix`, such as ".CR3", JPEGs are taken as proofs of RAW files of the same name.
    """
    problems = []
    taken: dict[str, str] = {}
    with zipfile.ZipFile(out, "w") as archive:
        for photo in photos:
            try:
                name, data = _file_for(photo, program, raw_suffix)
                if other := taken.get(fold(name)):
                    raise Refused(Phrase("{name} is taken by {other}.", name=name, other=other))
            except VenusError as error:
                problems.append(Phrase("{file}: {why}", file=photo.path, why=error.message))
                continue
            taken[fold(name)] = photo.path
            archive.writestr(name, data)
        lines = [_ADVICE[program], *([Phrase("Left out:")] if problems else []), *problems]
        archive.writestr("README.txt", "".join(f"{say(line, language)}\n" for line in lines))
    return problems


def _file_for(photo: Rated, program: Program, raw_suffix: str) -> tuple[str, bytes]:
    path = PurePosixPath(*(p for p in photo.path.replace("\\", "/").split("/") if p != ".."))
    if raw_suffix and path.suffix.lower() in _JPEGS:
        with suppress(ValueError):
            path = path.with_suffix("." + raw_suffix.lstrip("."))
    if program == "darktable":
        return f"{path}.xmp", packet(photo.stars)
    if path.suffix.lower() in _JPEGS:
        return str(path), embedded(photo.read(), photo.stars)
    if path.suffix.lower() in _NO_SIDECAR_IN_LIGHTROOM:
        raise Refused(Phrase("Lightroom reads no sidecar for this format."))
    return str(path.with_suffix(".xmp")), packet(photo.stars)


def _segments(jpeg: bytes) -> Iterator[tuple[int, int, bytes]]:
    """The offset, marker and body of each segment before the picture's data."""
    at = 2
    while jpeg[at : at + 1] == b"\xff" and jpeg[at + 1 : at + 2] not in (b"", b"\xda"):
        length = max(2, int.from_bytes(jpeg[at + 2 : at + 4]))
        yield at, jpeg[at + 1], jpeg[at + 4 : at + 2 + length]
        at += 2 + length


_ADVICE: dict[Program, Phrase] = {
    "lightroom": Phrase(
        "Unpack this into a new folder. The JPEGs are copies with the stars inside: import them. "
        "Put each .xmp file beside its RAW file, then import it or choose Read Metadata from "
        "File, which overwrites the ratings in your catalog. Do not replace a sidecar that is "
        "already there: it holds your edits."
    ),
    "darktable": Phrase(
        "Put each .xmp file beside its photo before you import it. In digiKam, turn on "
        "“Read from sidecar files”. Do not replace a sidecar that is already there: it holds "
        "your edits."
    ),
}
