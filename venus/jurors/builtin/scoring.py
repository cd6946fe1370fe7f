"""From a photo's embedding and measurements to numbers on the scale of 0 to 10."""

import math
from statistics import fmean, median
from typing import TYPE_CHECKING

from venus.genres import GENRES
from venus.imaging.measurements import Measurements
from venus.jurors.builtin import diagnosis, likeness
from venus.jurors.builtin.complaints import TINY
from venus.jurors.builtin.dimensions import DIMENSIONS
from venus.jurors.builtin.grid import MIDDLE, tiles_in
from venus.jurors.builtin.remark import Aspect
from venus.jurors.builtin.scene import Scene, scene_of
from venus.statements import Fault

if TYPE_CHECKING:
    from venus.imaging import Picture

_GRAVITY: dict[Fault, float] = {
    "soft_focus": 1.0,
    "underexposed": 1.0,
    "overexposed": 0.45,
    "noise": 0.8,
    "cast": 0.35,
    "tilt": 0.25,
}
_HANDICAPS = {"landscape": -0.8, "nature": -0.2, "portrait": 0.5, "sports": 0.6, "documentary": 0.6}
"""The image model finds scenery more beautiful than people, whoever took the picture."""
_ORDINARY = -0.4
"""The soundness of an ordinary photo, since the examples are better than most."""
_GENTLY = 60
"""The sharpness of the odds for a handicap, which must not jump between two similar photos."""


def first_impression(picture: "Picture", genre: str) -> dict[str, float]:
    """The Proposer's scores. Damage dulls every dimension; the Critic then says where it lies."""
    m = picture.measurements
    merits, harm = _merits(m), damage(m, scene_of(picture.embedding))
    return {
        key: _on_scale(seen + 0.4 * merits.get(DIMENSIONS[key].aspect, 0) - harm, _usable(m))
        for key, seen in _seen(picture, genre).items()
    }


def by_embedding(picture: "Picture", genre: str) -> dict[str, float]:
    """The scores of a Reviewer who has no measurements."""
    return {key: _on_scale(1.1 * seen) for key, seen in _seen(picture, genre).items()}


def technical(picture: "Picture") -> float:
    m = picture.measurements
    gloom = max(1 - fmean(m.tones.brightness) / 90, 0)
    if picture.embedding is None:
        standing = 0.8 * clarity(m) - 0.6 * damage(m) - gloom
    else:
        # Skin is smooth and a portrait's background soft, which `clarity` holds against it.
        portrait = likeness.genre_odds(picture.embedding, _GENTLY)["portrait"]
        harm = damage(m, scene_of(picture.embedding))
        measured = 0.7 * clarity(m) + 0.5 * portrait - 0.4 * harm - 0.5 * gloom
        standing = measured + finish(picture.embedding)
    return _on_scale(standing + 0.7, _usable(m))


def finish(embedding: likeness.Embedding) -> float:
    """How well made the photo looks to the image model: about -2 to 1.5."""
    sound = likeness.soundness(embedding, "technique") - _ORDINARY
    return 0.6 * likeness.standing(embedding, "quality") + 1.2 * sound


def impression(embedding: likeness.Embedding) -> float:
    """How the photo strikes the image model, among photos of its kind: about -2 to 2."""
    odds = likeness.genre_odds(embedding, _GENTLY)
    handicap = sum(odds[genre] * amount for genre, amount in _HANDICAPS.items())
    return 0.9 * likeness.standing(embedding, "appeal") + 0.25 * finish(embedding) + handicap


def _seen(picture: "Picture", genre: str) -> dict[str, float]:
    """The impression sets the level, and the evidence for each dimension shares it out."""
    embedding, keys = picture.embedding, GENRES[genre].dimensions
    if embedding is None:
        return dict.fromkeys(keys, 0.0)
    own = {key: likeness.leaning(embedding, genre, key) for key in keys}
    for key in keys:
        if (aspect := DIMENSIONS[key].aspect) in likeness.TAUGHT:
            own[key] += 0.8 * math.tanh(likeness.soundness(embedding, aspect, genre))
    level = 1.2 * impression(embedding) - fmean(own.values())
    return {key: level + own[key] for key in keys}


def clarity(m: Measurements) -> float:
    """How clear the parts are that a viewer looks at: about -3 to 1.5."""
    detail = m.detail
    # Noise has bite too. This is about as much as it keeps at screen size.
    from_noise = 4.5 * detail.noise * min(512 / max(m.width, m.height), 1)
    power = [max(bite**2 - from_noise**2, 0) for bite in detail.bite]
    strongest = sorted(power)[-7]
    central = fmean(power[tile] for tile in tiles_in(MIDDLE))
    bite = min(math.log((strongest + 1) * (central + 1)) / 4 - math.log(22), 0.7)

    subject = sorted(range(len(power)), key=detail.interest.__getitem__)[-12:]
    spreads = (detail.blur[tile] for tile in subject)
    spread = median(diagnosis.NO_EDGE if spread is None else spread for spread in spreads)
    return bite - math.log(spread / diagnosis.blur_limit(m) + 0.3)


def damage(m: Measurements, scene: Scene | None = None) -> float:
    """Grows smoothly as a fault comes into sight, and takes a step where it is named."""
    return sum(
        _GRAVITY[kind] * (0.6 * severity**3 if severity < 1 else 1.0 + math.log(severity))
        for kind, severity in diagnosis.severities(m, scene).items()
    )


def _merits(m: Measurements) -> dict[Aspect, float]:
    """From -1 to 1."""
    focus = math.tanh(2 * (0.7 - diagnosis.blur(m) / diagnosis.blur_limit(m)))
    light = math.tanh((m.tones.white - m.tones.black - 190) / 60)
    return {"focus": focus, "light": light, "craft": (focus + light) / 2}


def _usable(m: Measurements) -> float:
    """The share of the scale that is open to a blank or tiny picture."""
    size = min(max(m.width, m.height) / TINY, 1)
    return 0.2 if diagnosis.is_blank(m) else math.pow(size, 0.4)


def _on_scale(standing: float, share: float = 1) -> float:
    """An S-curve, so that worse always scores lower and nothing piles up at either end."""
    return round(share * (0.5 + 9.2 / (1 + math.exp(-0.55 * standing - 0.5))), 1)
