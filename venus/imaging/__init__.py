"""From a file to an upright sRGB picture, its metadata and its measurements."""

from venus.imaging.formats import PHOTO_SUFFIXES
from venus.imaging.jpeg import DISPLAY_EDGE, MODEL_EDGE, THUMB_EDGE, encode_jpeg
from venus.imaging.limits import MAX_BYTES, MAX_PIXELS
from venus.imaging.metadata import Metadata
from venus.imaging.photo import PhotoFile, Source, open_photo
from venus.imaging.picture import Picture, prepare

__all__ = [
    "DISPLAY_EDGE",
    "MAX_BYTES",
    "MAX_PIXELS",
    "MODEL_EDGE",
    "PHOTO_SUFFIXES",
    "THUMB_EDGE",
    "Metadata",
    "PhotoFile",
    "Picture",
    "Source",
    "encode_jpeg",
    "open_photo",
    "prepare",
]
