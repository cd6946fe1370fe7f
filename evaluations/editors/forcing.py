"""A verdict that is an editor's alone, for a review whose jury has reached none."""

from collections.abc import Mapping
from statistics import fmean

from asgiref.sync import async_to_sync
from django.conf import settings

from evaluations.editors.changes import ranked
from evaluations.editors.selectors import turns_of
from evaluations.models import Review
from uploads.services import photo_picture
from venus.case import photo_target
from venus.genres import GENRES
from venus.jurors.prompts import RUBRIC_VERSION
from venus.statements import Proposal
from venus.text import Phrase
from venus.transcript import Incident
from venus.usage import total_usage
from venus.verdict import Place, Verdict

AN_EDITOR = Phrase("An editor")
"""Verdicts and turns are shown to others, so only the audit trail says which one."""


def targets_of(review: Review, genre: str) -> list[str]:
    if review.group == "compare":
        return [photo_target(index) for index in range(len(review.photos))]
    return list(GENRES[genre].dimensions)


def technical_of(review: Review) -> float:
    technical = async_to_sync(settings.VENUS_ENGINE.builtin.technical)
    return round(fmean(technical(photo_picture(photo)) for photo in review.photos), 1)


def forced_verdict(
    review: Review, genre: str, scores: Mapping[str, float], technical: float
) -> Verdict:
    """It keeps the debate so far, but no findings: the jury had not settled them."""
    turns, entries = turns_of(review), [entry.record for entry in review.entries.all()]
    subtypes = GENRES[genre].subtypes
    proposed = (t.statement.subtype for t in turns if isinstance(t.statement, Proposal))
    subtype = next((key for key in proposed if key in subtypes), next(iter(subtypes)))
    scored: dict[str, object]
    if review.group == "compare":
        places = [Place(index=index, rank=0, score=0, reason="") for index in range(len(scores))]
        scored = {"total": None, "dimensions": {}, "ranking": ranked(places, scores)}
    else:
        scored = {"total": GENRES[genre].total(subtype, scores), "dimensions": scores}
    return Verdict.model_validate(
        {
            "genre": genre,
            "subtype": subtype,
            "depth": review.depth,
            "group": review.group or None,
            "judge": AN_EDITOR,
            "rubric": RUBRIC_VERSION,
            "technical": technical,
            "confidence": 1,
            "doubts": [],
            "needs_editor": False,
            "degraded": False,
            "critique": "",
            "findings": [],
            "fixes": [],
            "arguments": [],
            "transcript": turns,
            "incidents": [entry for entry in entries if isinstance(entry, Incident)],
            "usage": total_usage(entry.usage for entry in entries),
            **scored,
        }
    )
