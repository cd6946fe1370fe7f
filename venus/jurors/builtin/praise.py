"""What the measurements show to be working."""

import math
from collections.abc import Iterator
from statistics import fmean
from typing import TYPE_CHECKING

from venus.imaging.measurements import GRID, Measurements
from venus.jurors.builtin import diagnosis
from venus.jurors.builtin.complaints import TINY
from venus.jurors.builtin.grid import heaviest, patch_around_peak, place, tiles_in
from venus.jurors.builtin.remark import Remark
from venus.jurors.builtin.scene import scene_of
from venus.statements import Fault
from venus.text import Phrase

if TYPE_CHECKING:
    from venus.imaging import Picture

_HUES = [
    (10, Phrase("red")),
    (42, Phrase("orange and brown")),
    (66, Phrase("yellow and olive")),
    (85, Phrase("yellow-green")),
    (160, Phrase("green")),
    (198, Phrase("blue-green")),
    (252, Phrase("blue")),
    (300, Phrase("violet")),
    (342, Phrase("pink and purple")),
    (360, Phrase("red")),
]


def praise(picture: "Picture") -> list[Remark]:
    m = picture.measurements
    if diagnosis.is_blank(m) or max(m.width, m.height) < TINY / 4:
        return []
    severities = diagnosis.severities(m, scene_of(picture.embedding))
    return [
        *_composition(m),
        *_light(m, severities),
        *_color(m, severities),
        *_detail(m, severities),
    ]


def _composition(m: Measurements) -> Iterator[Remark]:
    interest = m.detail.interest
    region = heaviest([value**2 for value in interest])
    inside = tiles_in(region)
    rest = [value for tile, value in enumerate(interest) if tile not in inside]
    if m.lines.symmetry > 0.75:
        text = Phrase("Light and dark balance from left to right, which steadies the frame.")
        yield Remark("composition", text)
    elif fmean(interest[tile] for tile in inside) > 2.1 * fmean(rest):
        text = Phrase(
            "Contrast and detail gather {place} against quieter surroundings, so the eye knows "
            "where to go.",
            place=place(region),
        )
        yield Remark("composition", text, region)
    line = m.lines.level[0] if m.lines.level else None
    if line and line.length >= 0.6 and abs(line.angle) <= 0.5 and 0.1 < line.region.y < 0.85:
        text = Phrase(
            "A long line runs level across the picture, {height:.0%} of the way down.",
            height=round((line.region.y + line.region.height / 2) * 20) / 20,
        )
        yield Remark("composition", text, line.region)


def _light(m: Measurements, severities: dict[Fault, float]) -> Iterator[Remark]:
    tones = m.tones
    if max(severities["underexposed"], severities["overexposed"]) >= 1:
        return
    if tones.median < 55 and tones.white > 170:
        region = patch_around_peak(tones.brightness, 0.65 * max(tones.brightness))
        text = Phrase(
            "The light is low-key: most of the frame stays dark, so the brighter tones {place} "
            "stand out.",
            place=place(region),
        )
        yield Remark("light", text, region)
    elif tones.median > 190:
        yield Remark(
            "light", Phrase("Pale tones fill most of the frame and keep it light and open.")
        )
    elif tones.black < 30 and tones.white > 215:
        text = Phrase(
            "The tones use nearly the whole range, from {black:.0%} to {white:.0%} brightness, "
            "which gives the picture depth.",
            black=round(tones.black / 255, 2),
            white=round(tones.white / 255, 2),
        )
        yield Remark("light", text)
    elif diagnosis.blown(m) < 0.002 and max(tones.crushed) < 10:
        yield Remark("light", Phrase("Nothing of note is lost to pure white or solid black."))


def _color(m: Measurements, severities: dict[Fault, float]) -> Iterator[Remark]:
    palette = m.color.palette
    if m.color.colorfulness < 4:
        text = Phrase("In black and white, the picture rests on shape and tone alone.")
        yield Remark("color", text)
    elif severities["cast"] >= 1 or not palette:
        return
    elif len(palette) > 1 and min(swatch.share for swatch in palette[:2]) >= 0.05:
        first, second = (_hue(swatch.hue) for swatch in palette[:2])
        apart = abs((palette[0].hue - palette[1].hue + 180) % 360 - 180)
        if apart >= 120:
            text = Phrase(
                "Areas of {first} are set against {second}, from the far side of the color wheel.",
                first=first,
                second=second,
            )
            yield Remark("color", text)
        elif first != second:
            text = Phrase("The palette moves from {first} to {second}.", first=first, second=second)
            yield Remark("color", text)
    elif palette[0].share >= 0.35:
        text = Phrase(
            "Shades of {hue} dominate, and hold the picture together.", hue=_hue(palette[0].hue)
        )
        yield Remark("color", text)
    elif m.color.neutral > 0.4:
        text = Phrase(
            "Color is used sparingly: {hue} among neutral tones.", hue=_hue(palette[0].hue)
        )
        yield Remark("color", text)


def _detail(m: Measurements, severities: dict[Fault, float]) -> Iterator[Remark]:
    if max(m.width, m.height) < TINY or severities["noise"] >= 1:
        return
    limit = diagnosis.blur_limit(m)
    spreads = [math.inf if spread is None else spread for spread in m.detail.blur]
    crisp = [s < 0.85 * limit and bite > 5 for s, bite in zip(spreads, m.detail.bite, strict=True)]
    if severities["soft_focus"] < 0.8 and sum(crisp) >= 3:
        region = heaviest(
            [v * is_crisp for v, is_crisp in zip(m.detail.interest, crisp, strict=True)]
        )
        if sum(crisp) > 0.7 * GRID**2:
            yield Remark("focus", Phrase("Edges are crisp across most of the frame."))
        elif sum(spread > 1.6 * limit for spread in spreads) > 0.4 * GRID**2:
            text = Phrase(
                "Detail is crisp {place}, and stands clear of the soft or plain areas around it.",
                place=place(region),
            )
            yield Remark("focus", text, region)
        else:
            yield Remark("focus", Phrase("Detail is crisp {place}.", place=place(region)), region)
    if severities["soft_focus"] < 1 and sorted(m.detail.grain)[GRID**2 // 2] < 0.8:
        yield Remark("craft", Phrase("Smooth areas are clean, with no noise to speak of."))


def _hue(degrees: int) -> Phrase:
    return next(name for end, name in _HUES if degrees < end)
