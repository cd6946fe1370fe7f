"""All that a taste knows of one photo."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from venus.imaging import Picture
from venus.imaging.measurements import Measurements
from venus.jurors.builtin import diagnosis, scoring
from venus.jurors.builtin.grid import MIDDLE, tiles_in
from venus.jurors.builtin.likeness import Embedding
from venus.record import Record
from venus.verdict import Verdict

JURY_SIGNALS = ("total", "technical")
SUMMARY_SIGNALS = ("clarity", "damage")
MEASURED_SIGNALS = (
    *("bite_most", "bite_median", "bite_least", "bite_middle", "bite_subject"),
    *("blur_least", "blur_median", "blur_middle", "blur_subject", "smear", "noise", "grain"),
    *("texture", "brightness", "gloom", "black", "white", "contrast", "blown", "crushed"),
    *("colorfulness", "variety", "neutral", "warm", "green", "symmetry"),
)
PICTURE_SIGNALS = (*SUMMARY_SIGNALS, *MEASURED_SIGNALS)


class Reading(Record):
    """The part of the evidence that is small enough to keep as JSON."""

    signals: dict[str, float]
    jury: str
    """Who gave the total, and against what. Another jury's total means something else."""
    blank: bool = False

    @classmethod
    def of(cls, measurements: Measurements, verdict: Verdict) -> Self:
        """`verdict` is that of a single photo."""
        assert verdict.total is not None
        judges = {str(turn.judge) for turn in verdict.transcript if turn.slot.seat != "clerk"}
        brief = f", brief {verdict.brief.version}" if verdict.brief else ""
        signals = _measured(measurements) | {"total": verdict.total, "technical": verdict.technical}
        return cls(
            signals={name: round(float(value), 4) for name, value in signals.items()},
            jury=f"{', '.join(sorted(judges))}; rubric {verdict.rubric}{brief}",
            blank=diagnosis.is_blank(measurements),
        )

    @property
    def total(self) -> float:
        return self.signals["total"]


@dataclass(frozen=True, eq=False)
class Evidence:
    reading: Reading
    embedding: Embedding | None

    @classmethod
    def of(cls, picture: Picture, verdict: Verdict) -> Self:
        return cls(Reading.of(picture.measurements, verdict), picture.embedding)


def _measured(m: Measurements) -> dict[str, float]:
    """Each on a scale where 0.1 is about the least difference that shows."""
    detail, tones, color = m.detail, m.tones, m.color
    bite = np.log1p(detail.bite)
    spreads = np.array([diagnosis.NO_EDGE if spread is None else spread for spread in detail.blur])
    blur = np.log(spreads / diagnosis.blur_limit(m) + 0.5)
    middle, subject = list(tiles_in(MIDDLE)), np.argsort(detail.interest, kind="stable")[-12:]
    brightness = float(np.mean(tones.brightness))
    return {
        "clarity": scoring.clarity(m),
        "damage": scoring.damage(m),
        "bite_most": float(np.quantile(bite, 0.9)),
        "bite_median": float(np.median(bite)),
        "bite_least": float(np.quantile(bite, 0.1)),
        "bite_middle": bite[middle].mean(),
        "bite_subject": bite[subject].mean(),
        "blur_least": float(np.quantile(blur, 0.05)),
        "blur_median": float(np.median(blur)),
        "blur_middle": float(np.median(blur[middle])),
        "blur_subject": float(np.median(blur[subject])),
        "smear": math.log(detail.smear / diagnosis.blur_limit(m) + 0.5),
        "noise": math.log(detail.noise + 0.5),
        "grain": math.log(np.median(detail.grain) + 0.5),
        "texture": math.log(detail.texture + 0.5),
        "brightness": brightness / 255,
        "gloom": max(1 - brightness / 90, 0),
        "black": math.log(tones.black + 8),
        "white": tones.white / 255,
        "contrast": (tones.highlights - tones.shadows) / 255,
        "blown": math.sqrt(np.mean(tones.blown) / 100),
        "crushed": math.sqrt(np.mean(tones.crushed) / 100),
        "colorfulness": math.log(color.colorfulness + 10),
        "variety": math.log(color.variety + 3),
        "neutral": color.neutral,
        "warm": math.tanh(color.average.warm),
        "green": math.tanh(color.average.green),
        "symmetry": m.lines.symmetry,
    }
