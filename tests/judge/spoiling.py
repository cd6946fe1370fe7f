"""Known faults in known amounts, for the tests and for `benchmarks.spoiled`."""

import math
from io import BytesIO

import numpy as np
from PIL import Image, ImageFilter

from venus.imaging import prepare


def blurred(image, radius):
    """`radius` is in pixels of a 1,024 px frame, and grows as the root of the size beyond it."""
    scale = math.sqrt(max(max(image.size) / 1024, 1))
    return image.filter(ImageFilter.GaussianBlur(radius * scale))


def exposed(image, gain):
    return tinted(image, (gain, gain, gain))


def tinted(image, gains):
    return image.point([min(255, round(level * gain)) for gain in gains for level in range(256)])


def in_linear_light(image, gains):
    """As a camera's exposure or white balance would multiply it."""
    levels = np.linspace(0, 1, 256)
    linear = np.where(levels < 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    light = np.outer(gains, linear).clip(0, 1).ravel()
    encoded = np.where(light < 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)
    return image.point(np.rint(encoded * 255).astype(int).tolist())


def noisy(image, deviation):
    noise = np.random.default_rng(0).standard_normal((*image.size[::-1], 3), dtype=np.float32)
    return Image.fromarray((np.asarray(image) + noise * deviation).clip(0, 255).astype(np.uint8))


def tilted(image, degrees):
    """Turned counterclockwise, and cropped so that no empty corner gives it away."""
    width, height = image.size
    angle = math.radians(abs(degrees))
    kept = 1 / (math.cos(angle) + math.sin(angle) * max(width / height, height / width))
    left, top = round(width * (1 - kept) / 2) + 2, round(height * (1 - kept) / 2) + 2
    turned = image.rotate(degrees, Image.Resampling.BICUBIC)
    return turned.crop((left, top, width - left, height - top))


def saved(image):
    file = BytesIO()
    image.save(file, "JPEG", quality=90)
    return file.getvalue()


def picture_of(image):
    return prepare(saved(image))
