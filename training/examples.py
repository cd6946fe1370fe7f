"""Sound photos, spoiled at random in the ways that cameras and editors spoil them."""

import math
from io import BytesIO

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from tests.judge.spoiling import tilted
from training.corpus import Entry
from venus.imaging.editing import GAMMA
from venus.imaging.measuring import lean, light

Example = tuple[np.ndarray, list[float]]

RAMP = np.linspace(0, 1, 256)
BALANCE = np.array([[1 / 2, 0, -1 / 2], [-1 / 3, 2 / 3, -1 / 3]])
"""From warm and green to the logarithms of the three gains."""


def of_light(entry: Entry, rng: Generator) -> list[Example]:
    if entry.labels & {"cast", "overexposed", "underexposed"}:
        return []
    photo = Image.open(entry.file)
    photo.thumbnail((500, 500))
    # A sunset is the commonest thing to mistake for a cast.
    dusk = "dusk" in entry.labels
    made = (_lit(photo, rng, dusk=dusk) for _ in range(300 if dusk else 100))
    return [example for example in made if example]


def of_lean(entry: Entry, rng: Generator) -> list[Example]:
    """Each truth is the angle, and how plainly the photo shows which way is up."""
    if "tilt" in entry.labels:
        return []
    photo = Image.open(entry.file)
    for side in (1024, 640):
        photo.thumbnail((side, side))
    shown = 1 if "horizon" in entry.labels else 0.5 if "upright" in entry.labels else 0
    turned = (_leaning(photo, rng) for _ in range(50 if shown == 1 else 14))
    made = [(profiles, [degrees, shown]) for profiles, [degrees] in turned]
    # Few of the photos have a horizon, and most of those are crisp.
    drawn = (_leaning(_as_open_land(photo, rng), rng) for _ in range(3))
    return made + [(profiles, [degrees, 1]) for profiles, [degrees] in drawn]


def _lit(photo: Image.Image, rng: Generator, *, dusk: bool) -> Example | None:
    """Its statistics, and: overexposed, underexposed, cast, stops, warm, green."""
    image = _framed(photo, rng, rng.integers(260, 380), least=0.5)
    image, gray = _restyled(image, rng)
    fault = rng.choice(["none", "over", "under", "cast"], p=[0.35, 0.2, 0.12, 0.33])
    stops, tint = rng.normal(-0.05, 0.1), rng.normal(0, [0.025, 0.01])
    if fault == "none" and not (dusk or gray) and rng.random() < 0.12:
        image = _at_dusk(image, rng)
    if fault == "over":
        stops = rng.uniform(1, 2) if rng.random() < 0.7 else rng.uniform(2, 3.5)
    if fault == "under" or (fault == "cast" and rng.random() < 0.1):
        stops = -rng.uniform(1.2, 4 if fault == "under" else 2.5)
    if fault == "cast" or (fault != "none" and rng.random() < 0.08):
        turn = rng.uniform(0, math.tau) if rng.random() < 0.6 else rng.normal(0, 0.25)
        size = rng.choice([-1, 1]) * rng.uniform(0.25, 0.65 if rng.random() < 0.85 else 0.9)
        tint = size * np.array([math.cos(turn), 0.6 * math.sin(turn)])
    cast = math.hypot(tint[0], tint[1] / 0.6) > 0.2
    shifts = tint @ BALANCE
    shifts -= rng.choice([0, 0, shifts[1], shifts.max(), shifts.min() / 2])
    if fault == "cast" and rng.random() < 0.1:
        # A filter or a faded print tints the shadows too.
        image, shifts = _mapped(image, RAMP + shifts[:, None] / 2), np.zeros(3)
    image = _finished(_gained(image, 2 ** (stops / GAMMA) * np.exp(shifts), rng), rng)
    # Warmed black and white may be sepia, and a warmer or cooler sunset may be the real one.
    if cast and gray * tint[0] + dusk * abs(tint[0]) > 2 * abs(tint[1]):
        return None
    return light.statistics(image), [fault == "over", stops < -1, cast, stops, *tint]


def _leaning(photo: Image.Image, rng: Generator) -> Example:
    """Its profiles, and the angle by which it was turned."""
    image, degrees = _framed(photo, rng, 520, least=0.7), rng.uniform(-12, 12)
    if rng.random() < 0.3:
        image = _behind_a_subject(image, rng)
    if rng.random() < 0.2:
        image = image.convert("L").convert("RGB")
    if rng.random() < 0.08:
        fill = str(rng.choice(["black", "white", "gray"]))
        image = image.rotate(degrees, Image.Resampling.BICUBIC, rng.random() < 0.5, fillcolor=fill)
    else:
        image = tilted(image, degrees)
    return lean.profiles(_finished(image, rng)), [degrees]


def _as_open_land(photo: Image.Image, rng: Generator) -> Image.Image:
    """Bands of the photo's own colors and textures for sky, far trees and ground."""
    width, height = size = (560, 400) if rng.random() < 0.75 else (400, 520)
    rows = np.arange(height)[:, None] - rng.uniform(0.25, 0.75) * height

    def band(evenness: float) -> Image.Image:
        part = _framed(photo.rotate(rng.uniform(20, 70), fillcolor="gray"), rng, 200, least=0.3)
        part = ImageOps.crop(part, min(part.size) // 4).resize(size, Image.Resampling.BILINEAR)
        color = photo.getpixel(tuple(rng.integers(photo.size).tolist()))
        return Image.blend(part, Image.new("RGB", size, color), evenness)

    def below(rise: np.ndarray) -> Image.Image:
        return Image.fromarray(rows > -rise).convert("L")

    def uneven(most: float) -> np.ndarray:
        waves = [rng.normal(0, count**-0.6, count) for count in (7, 15, 40, 120)]
        at = np.linspace(0, 1, width)
        rise = sum(np.interp(at, np.linspace(0, 1, len(wave)), wave) for wave in waves)
        return rng.uniform(0, most) * (rise - np.polyval(np.polyfit(at, rise, 1), at))

    image = band(rng.uniform(0.5, 1))
    if rng.random() < 0.6:
        image.paste(band(rng.uniform(0.3, 0.9)), mask=below(rng.uniform(0, 25) + uneven(50)))
    image.paste(band(rng.uniform(0.2, 0.9)), mask=below(uneven(14)))
    image = image.filter(ImageFilter.GaussianBlur(rng.exponential(2)))
    subjects = Image.new("L", size)
    for _ in range(rng.integers(4)):
        corners = (rng.uniform(0.1, 0.9, 2) + rng.normal(0, [0.06, 0.2], (9, 2))) * size
        ImageDraw.Draw(subjects).polygon(corners.ravel().tolist(), fill=255)
    return Image.composite(photo.resize(size).rotate(rng.uniform(110, 160)), image, subjects)


def _behind_a_subject(image: Image.Image, rng: Generator) -> Image.Image:
    """Out of focus, and partly hidden by crisp shapes that say nothing of which way is up."""
    shapes = Image.new("L", image.size)
    for _ in range(rng.integers(1, 4)):
        middle = rng.uniform(0.2, 0.8, 2)
        corners = (middle + rng.normal(0, [0.08, 0.2], (7, 2))) * image.size
        ImageDraw.Draw(shapes).polygon(corners.ravel().tolist(), fill=255)
    behind = image.filter(ImageFilter.BoxBlur(rng.uniform(0, 7)))
    return Image.composite(image.rotate(rng.uniform(110, 160)), behind, shapes)


def _framed(photo: Image.Image, rng: Generator, long_edge: int, *, least: float) -> Image.Image:
    kept = np.minimum(rng.uniform(least, 1.3, 2), 1) * photo.size
    corner = rng.random(2) * (photo.size - kept)
    size = np.rint(kept * long_edge / kept.max()).astype(int).tolist()
    image = photo.resize(size, Image.Resampling.BILINEAR, (*corner, *(corner + kept)))
    return ImageOps.mirror(image) if rng.random() < 0.5 else image


def _restyled(image: Image.Image, rng: Generator) -> tuple[Image.Image, bool]:
    """Choices that are no fault, and whether the result is plain black and white."""
    style = rng.choice(
        ["plain", "hue", "gray", "toned", "backdrop"], p=[0.46, 0.28, 0.15, 0.05, 0.06]
    )
    saturation = 0 if style in ("gray", "toned") else rng.uniform(0.55, 1.3)
    turn = rng.normal(0, 0.7) if style == "hue" else 0
    luma = np.tile([0.299, 0.587, 0.114], (3, 1))
    around_gray = np.cross(np.eye(3), np.ones(3) / 3**0.5)
    matrix = luma + saturation * (math.cos(turn) * np.eye(3) + math.sin(turn) * around_gray) @ (
        np.eye(3) - luma
    )
    image = image.convert("RGB", tuple(np.c_[matrix, np.zeros(3)].ravel()))
    if rng.random() < 0.25:
        image = ImageOps.autocontrast(image, rng.uniform(0, 0.4), preserve_tone=True)
    curves = np.tile(RAMP ** rng.lognormal(0, 0.25), (3, 1))
    if style == "toned":
        toning = np.array([rng.choice([-1, 1]) * rng.uniform(0.2, 0.9), rng.normal(0, 0.06)])
        curves **= np.exp(-toning @ BALANCE)[:, None]
    if rng.random() < 0.2:
        black, white = rng.uniform(0, 0.12), rng.uniform(0.9, 1)
        curves = black + (white - black) * curves
    image = _mapped(image, curves)
    if style == "backdrop":
        outside = Image.new("L", image.size, 255)
        margin = rng.uniform(0.02, 0.25, 2) * image.size
        box = (*margin, *(image.size - margin))
        ImageDraw.Draw(outside).rounded_rectangle(box, int(rng.integers(150)), fill=0)
        image.paste(str(rng.choice(["white", "#f0f0f0", "black"])), mask=outside)
    return image, style == "gray"


def _at_dusk(image: Image.Image, rng: Generator) -> Image.Image:
    """A glow along a line, a sky of another color above it, and dim ground below."""
    line = rng.uniform(0.3, 0.7)
    heights, at = np.linspace(0, 1, image.height), [0, line, line + 0.05, 1]
    warm = np.interp(heights, at, rng.uniform([-0.5, 0.5, 0, -0.3], [0.6, 1.2, 0.6, 0.4]))
    level = np.interp(heights, at, rng.uniform([0.4, 0.9, 0.3, 0.15], [0.9, 1.1, 0.7, 0.6]))
    shifts = np.c_[warm, np.full_like(warm, rng.normal(-0.06, 0.06))] @ BALANCE
    gains = level[:, None] * np.exp(shifts - shifts.max(axis=1, keepdims=True))
    return Image.fromarray((np.asarray(image) * gains[:, None]).clip(0, 255).astype(np.uint8))


def _gained(image: Image.Image, gains: np.ndarray, rng: Generator) -> Image.Image:
    """On encoded levels, in linear light, or under a camera's curve, which keeps white white."""
    way, gains = rng.choice(["encoded", "linear", "camera"], p=[0.42, 0.38, 0.2]), gains[:, None]
    if way == "encoded":
        return _mapped(image, RAMP * gains)
    linear = np.where(RAMP < 0.04045, RAMP / 12.92, ((RAMP + 0.055) / 1.055) ** 2.4)
    exposed = linear * gains**GAMMA
    if way == "camera":
        shoulder = rng.uniform(0.5, 0.95)
        exposed /= 1 + shoulder * (exposed - linear)
    curves = np.where(exposed < 0.0031308, exposed * 12.92, 1.055 * exposed ** (1 / 2.4) - 0.055)
    return _mapped(image, curves)


def _mapped(image: Image.Image, curves: np.ndarray) -> Image.Image:
    return image.point(np.rint(curves.clip(0, 1) * 255).astype(int).ravel().tolist())


def _finished(image: Image.Image, rng: Generator) -> Image.Image:
    """Blur and noise are other faults, and must not pass for these."""
    if rng.random() < 0.1:
        image = image.filter(ImageFilter.GaussianBlur(rng.uniform(0.5, 3)))
    if rng.random() < 0.1:
        noise = rng.standard_normal((*image.size[::-1], 3), np.float32) * rng.uniform(2, 25)
        image = Image.fromarray((np.asarray(image) + noise).clip(0, 255).astype(np.uint8))
    file = BytesIO()
    image.save(file, "JPEG", quality=int(rng.integers(80, 99)), subsampling=int(rng.choice([0, 2])))
    return Image.open(file)
