"""The copies of a photo that leave the engine."""

from io import BytesIO

from PIL import Image

DISPLAY_EDGE = 2048
"""The longest edge, in pixels, of the copy on pages."""
MODEL_EDGE = 1024
"""The long edge of the copy that jurors see."""
THUMB_EDGE = 480


def encode_jpeg(image: Image.Image, quality: int = 85, *, optimize: bool = True) -> bytes:
    """The pixels alone: no EXIF, XMP, profile or comment."""
    bare = image.convert("RGB")
    bare.info = {}  # Pillow would carry a comment over.
    buffer = BytesIO()
    bare.save(buffer, "JPEG", quality=quality, optimize=optimize)
    return buffer.getvalue()
