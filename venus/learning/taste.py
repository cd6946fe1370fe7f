"""A fitted taste: plain numbers, and the file that holds them."""

import hashlib
import json
import math
import os
from operator import mul
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, ValidationError, field_validator

from venus.errors import Refused
from venus.imaging import Picture
from venus.jurors.builtin.weights import WIDTH
from venus.learning.evidence import JURY_SIGNALS, PICTURE_SIGNALS, Evidence
from venus.record import Record
from venus.text import Phrase
from venus.verdict import Verdict

FORMAT = "venus-taste"
VERSION = 1
"""Goes up when a signal or the image model changes its meaning."""
MAX_BYTES = 2**20

Number = Annotated[float, Field(allow_inf_nan=False, ge=-1e9, le=1e9)]


class Weights(Record):
    """A score is the intercept plus each signal and each part of the embedding times its weight."""

    intercept: Number
    signals: dict[str, Number]
    embedding: list[Number]
    """Empty if it was fitted without the image model."""

    @field_validator("signals")
    @classmethod
    def _known(cls, signals: dict[str, float]) -> dict[str, float]:
        if unknown := signals.keys() - {*PICTURE_SIGNALS, *JURY_SIGNALS}:
            raise ValueError(f"Unknown signals: {sorted(unknown)}")
        return signals

    @field_validator("embedding")
    @classmethod
    def _whole(cls, embedding: list[float]) -> list[float]:
        if len(embedding) not in (0, WIDTH):
            raise ValueError(f"An embedding has {WIDTH} parts.")
        return embedding

    def score(self, evidence: Evidence) -> float | None:
        signals = evidence.reading.signals
        terms = [weight * signals[name] for name, weight in self.signals.items()]
        if self.embedding:
            if evidence.embedding is None or len(evidence.embedding) != WIDTH:
                return None
            terms += map(mul, self.embedding, evidence.embedding.tolist())
        # An exact sum, where a matrix product's would depend on the processor.
        return math.fsum([self.intercept, *terms])


class Trial(Record):
    """Spearman correlations with people, each photo scored by a fit that had not seen it."""

    photos: int
    taste: Number
    jury: Number
    """That of the jury's own total."""
    rival: Number | None = None
    """That of a taste fitted on the earlier of these ratings alone."""

    @property
    def beats_chance(self) -> bool:
        return self.taste > 2 / math.sqrt(max(self.photos - 1, 1))

    @property
    def beats_jury(self) -> bool:
        return self.taste > self.jury

    @property
    def wins(self) -> bool:
        beats_rival = self.rival is None or self.taste >= self.rival
        return self.beats_chance and self.beats_jury and beats_rival


class FittedOn(Record):
    source: str
    photos: int
    blind: int
    """Photos scored by people who had not seen the jury's verdict."""
    jury: str
    image_model: str | None


class Taste(Record):
    """What was learned from one set of people's scores."""

    fitted_on: FittedOn
    trial: Trial
    picture: Weights
    """Needs no jury, so it serves for any."""
    with_jury: Weights | None
    """Only for verdicts of `fitted_on.jury`. None where that jury's scores added nothing."""

    def house_score(self, picture: Picture, verdict: Verdict) -> float | None:
        if verdict.group or verdict.total is None:
            return None
        return self.score(Evidence.of(picture, verdict))

    def score(self, evidence: Evidence) -> float | None:
        """From 0 to 10, or None if it rests on an embedding and the photo has none."""
        reading = evidence.reading
        same_jury = reading.jury == self.fitted_on.jury
        score = (self.with_jury if same_jury and self.with_jury else self.picture).score(evidence)
        if score is None or not math.isfinite(score):
            return None
        # Nobody rates empty frames, so a taste would take one for an average photo.
        return round(min(max(score, 0.0), reading.total if reading.blank else 10.0), 1)

    def dumps(self) -> str:
        head = {"format": FORMAT, "version": VERSION, "sha256": self._digest()}
        return json.dumps(head | self.stored(), indent=1) + "\n"

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Raises `Refused` for anything but an intact taste file of this version."""
        name = os.fspath(path)
        data = _read(name)
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            message = Phrase(
                "{path} is not a taste file, or is cut short. `venus calibrate` makes one.",
                path=name,
            )
            raise Refused(message)
        if data.get("version") != VERSION:
            message = Phrase(
                "{path} was made by another version of Venus. Run `venus calibrate` again.",
                path=name,
            )
            raise Refused(message)
        try:
            taste = cls.model_validate(data)
        except ValidationError:
            taste = None
        if taste is None or taste._digest() != data.get("sha256"):
            message = Phrase(
                "{path} is damaged or was edited. Run `venus calibrate` again.", path=name
            )
            raise Refused(message)
        return taste

    def _digest(self) -> str:
        """Of the values, so that it outlasts a change of line endings or layout."""
        return hashlib.sha256(json.dumps(self.model_dump(), sort_keys=True).encode()).hexdigest()


def _read(name: str) -> Any:
    try:
        with Path(name).open("rb") as file:
            return json.loads(file.read(MAX_BYTES))
    except OSError as error:
        message = Phrase("{path} cannot be read: {cause}.", path=name, cause=str(error.strerror))
        raise Refused(message) from error
    except (ValueError, RecursionError):
        return None
