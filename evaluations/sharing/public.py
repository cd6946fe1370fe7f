"""All that a visitor may learn of a review. Page, card and poster are made from this alone."""

from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import gettext as _

from evaluations.display.labels import said
from evaluations.display.plates import Plate, camera_settings
from evaluations.display.report import Report
from evaluations.editors.models import Act
from evaluations.editors.selectors import decision_on
from evaluations.models import Review
from evaluations.sharing.models import Share
from evaluations.sharing.screening import Screen
from evaluations.states import State
from venus.imaging import Metadata
from venus.statements import Fix
from venus.text import Phrase
from venus.usage import Usage
from venus.verdict import Verdict

_AS_THEY_ARE = (
    *("genre", "genre_unsure", "subtype", "depth", "group", "judge", "rubric"),
    *("total", "dimensions", "estimates", "technical", "confidence", "needs_editor", "degraded"),
)
"""A field that is added to `Verdict` stays private until it is named in this module."""


@dataclass(frozen=True, kw_only=True)
class Showing:
    title: str
    report: Report
    standing: str
    """Whether a person has checked the verdict."""
    by_editor: bool
    briefed: bool
    appealed: bool
    withheld: list[str]
    """The sentences that were left out, for the owner to see."""
    confided: bool
    """They were left out because their writer had read the owner's private words."""

    @property
    def result(self) -> str:
        verdict = self.report.verdict
        if verdict.total is not None:
            return f"{verdict.total:.1f} / 10"
        first = self.report.exhibits[0]
        if first.too_close_to:
            return _("Too close to call")
        return _("Photo %(number)s comes first") % {"number": first.number}

    @property
    def prose(self) -> str:
        verdict = self.report.verdict
        return said(verdict.summary or verdict.critique).strip()


def showing_of(share: Share) -> Showing:
    review = share.review
    assert review.version
    verdict = review.version.verdict
    cameras = [Metadata.model_validate(photo.metadata) for photo in review.photos]
    confided = share.words == Share.Words.SCREENED and _confided(review, verdict)
    screen = Screen(
        confided=confided,
        quotable=_quotable(review, verdict),
        cameras=() if share.camera else cameras,
    )
    plates = [
        Plate(
            display_url=reverse("shared-photo", args=[share.token, number]),
            full_url=reverse("shared-photo-large", args=[share.token, number]),
            width=photo.width,
            height=photo.height,
            camera=camera_settings(camera) if share.camera else [],
        )
        for number, (photo, camera) in enumerate(zip(review.photos, cameras, strict=True), 1)
    ]
    provisional = review.state != State.FINALIZED
    decision = None if provisional else decision_on(review)
    report = Report(_public(verdict, share, screen), plates, provisional=provisional)
    return Showing(
        title=share.title or _title(report),
        report=report,
        standing=_standing(review, decision),
        by_editor=decision is not None and not decision.self_reviewed,
        briefed=verdict.brief is not None,
        appealed=verdict.appeal is not None,
        withheld=screen.withheld,
        confided=confided,
    )


def _public(verdict: Verdict, share: Share, screen: Screen) -> Verdict:
    def shown(text: str) -> str:
        return "" if share.words == Share.Words.NONE else screen(text)

    return Verdict(
        **{name: getattr(verdict, name) for name in _AS_THEY_ARE},
        critique=shown(verdict.critique),
        summary=shown(verdict.summary or ""),
        findings=[
            finding.model_copy(update={"text": text})
            for finding in verdict.findings
            if (share.camera or finding.kind != "setting") and (text := shown(finding.text))
        ],
        fixes=[
            Fix(text=text)
            for fix in verdict.fixes
            if not _is_habit(fix.text) and (text := shown(fix.text))
        ],
        ranking=verdict.ranking
        and [place.model_copy(update={"reason": shown(place.reason)}) for place in verdict.ranking],
        photo_notes=verdict.photo_notes
        and [n.model_copy(update={"comment": shown(n.comment)}) for n in verdict.photo_notes],
        arguments=[a.model_copy(update={"challenge": "", "reason": ""}) for a in verdict.arguments],
        doubts=list(
            dict.fromkeys(
                doubt.model_copy(update={"text": Phrase("A rule of the brief was left open.")})
                if doubt.cause == "brief"
                else doubt
                for doubt in verdict.doubts
            )
        ),
        transcript=[],
        usage=Usage(),
    )


def _is_habit(text: str) -> bool:
    """A habit counts faults in the owner's other photos, which they have not shared."""
    return isinstance(text, Phrase) and text.values.keys() >= {"count", "photos"}


def _confided(review: Review, verdict: Verdict) -> bool:
    """Whether the photographer told the jury anything."""
    brief = review.brief["words"] if review.brief else review.brief_words
    return bool(review.note or brief or verdict.appeal or review.context)


def _quotable(review: Review, verdict: Verdict) -> list[str]:
    """What else the jury was told. It is about photography, so single words prove nothing."""
    remarks = Act.objects.filter(review=review, kind=Act.Kind.SENT_BACK)
    criteria = verdict.brief.marks if verdict.brief else []
    return [
        *(lesson.text for lesson in verdict.lessons),
        *(act.reason for act in remarks),
        *(mark.criterion.description for mark in criteria),
    ]


def _title(report: Report) -> str:
    count = {"count": len(report.plates)}
    if report.verdict.group == "joint":
        return _("A series of %(count)s photos") % count
    if report.verdict.group:
        return _("%(count)s photos compared") % count
    return _("The jury’s verdict")


def _standing(review: Review, decision: Act | None) -> str:
    if review.state == State.AWAITING_EDITOR:
        return _("Provisional: waiting for an editor")
    if review.state != State.FINALIZED:
        return _("Provisional: the review was reopened")
    if decision is None:
        return _("Not checked by an editor")
    if decision.self_reviewed:
        if decision.kind == Act.Kind.CONFIRMED:
            return _("Self-reviewed: the photographer accepted the verdict")
        return _("Self-reviewed: the photographer changed the verdict")
    if decision.kind == Act.Kind.CONFIRMED:
        return _("Confirmed by an editor")
    if decision.kind == Act.Kind.CHANGED:
        return _("Checked and changed by an editor")
    return _("Decided by an editor")
