"""The report's prose. It repeats only findings that came through the debate."""

from typing import TYPE_CHECKING, get_args

from venus.case import Case, photo_target
from venus.genres import GENRES
from venus.jurors.builtin import diagnosis, series
from venus.jurors.builtin.complaints import complaints
from venus.jurors.builtin.debate import total
from venus.jurors.builtin.dimensions import DIMENSIONS
from venus.jurors.builtin.praise import praise
from venus.jurors.builtin.scoring import impression
from venus.statements import Advice, Fault, Finding, Fix, PhotoNote, PhotoNotes, Prose
from venus.tasks import Outcome
from venus.text import Phrase, joined

if TYPE_CHECKING:
    from venus.imaging import Picture

MOST_SENTENCES = 5
MOST_FIXES = 4


def strengths(case: Case, outcome: Outcome) -> Prose:
    faulted = {finding.photo for finding in outcome.findings if _is_fault(finding)}
    sentences = [
        _about(case, index, remark.text)
        for index, picture in enumerate(case.pictures)
        for remark in praise(picture)[: 1 if case.group else None]
        if not case.group or index not in faulted
    ]
    if _impression(case) > 0.7:
        sentences.insert(0, Phrase("It makes a strong first impression."))
    return Prose(text=joined(_summary(case, outcome), *sentences[:MOST_SENTENCES]))


def weaknesses(case: Case, outcome: Outcome) -> Prose:
    own = [complaints(picture) for picture in case.pictures]

    def is_against(finding: Finding) -> bool:
        return _is_fault(finding) or any(finding.text == c.text for c in own[finding.photo])

    against = sorted(filter(is_against, outcome.findings), key=lambda f: f.check != "confirmed")
    sentences = [_about(case, f.photo, _sentence(f.text)) for f in against[:MOST_SENTENCES]]
    if not any(map(_is_fault, against)) and not any(c.certain for found in own for c in found):
        clean = Phrase(
            "Measurement finds no clear fault in focus, exposure, noise, color or level."
        )
        sentences.insert(0, clean)
    if _impression(case) < -0.3:
        plain = Phrase("At first sight it did not strike this judge, which holds the scores down.")
        sentences.append(plain)
    return Prose(text=joined(*sentences, _weakest(case, outcome), _limits(case, outcome)))


def group(case: Case, outcome: Outcome) -> Prose:
    if case.group == "compare":
        return Prose(text=_why_first(case, outcome))
    apart = series.mismatches(case.pictures)
    sentences = [mismatch.text for mismatch in apart]
    if not any(mismatch.aspect == "light" for mismatch in apart):
        sentences.insert(0, Phrase("The photos are close in brightness."))
    if not any(mismatch.aspect == "color" for mismatch in apart):
        sentences.insert(0, Phrase("The color balance is similar throughout."))
    unread = Phrase("The built-in judge compares tone and color; it cannot follow a story.")
    return Prose(text=joined(*sentences, unread))


def advise(case: Case, outcome: Outcome) -> Advice:
    upheld = {(f.photo, f.kind or f.text) for f in outcome.findings}
    found = [
        (complaint, index)
        for index, picture in enumerate(case.pictures)
        for complaint in complaints(picture)
        if (index, complaint.kind or complaint.text) in upheld
    ]
    found.sort(key=lambda pair: (not pair[0].certain, -pair[0].cost))
    fixes = [_about(case, index, complaint.fix) for complaint, index in found]
    if case.group == "joint":
        fixes[2:2] = [mismatch.fix for mismatch in series.mismatches(case.pictures)]
    if not (fixes and _all_blank(case)):
        labels = GENRES[outcome.genre].dimensions
        lowest = sorted(labels, key=lambda key: outcome.scores.get(key, 0))
        fixes += [
            Phrase(
                "{dimension}: {exercise}",
                dimension=labels[key],
                exercise=DIMENSIONS[key].exercise,
            )
            for key in lowest[: 1 if fixes else 2]
        ]
    habit = case.habits[:1]
    return Advice(fixes=[Fix(text=text) for text in (*fixes[: MOST_FIXES - len(habit)], *habit)])


def note_photos(case: Case, outcome: Outcome) -> PhotoNotes:
    notes = [
        PhotoNote(score=total(picture, outcome.genre), comment=_comment(picture))
        for picture in case.pictures
    ]
    return PhotoNotes(notes=notes)


def _comment(picture: "Picture") -> Phrase:
    remarks = [*praise(picture)[:1], *complaints(picture)[:2]]
    return joined(*(r.text for r in remarks)) or Phrase("Measurement finds no technical fault.")


def _impression(case: Case) -> float:
    embedding = case.pictures[0].embedding
    return 0 if case.group or embedding is None or _all_blank(case) else impression(embedding)


def _is_fault(finding: Finding) -> bool:
    return finding.kind in get_args(Fault)


def _about(case: Case, index: int, text: str) -> str:
    return Phrase("Photo {number}: {text}", number=index + 1, text=text) if case.group else text


def _sentence(text: str) -> str:
    """A model's findings are terse fragments."""
    return text if text.endswith((".", "。", "!", "?")) else Phrase("{text}.", text=text)


def _all_blank(case: Case) -> bool:
    return all(diagnosis.is_blank(picture.measurements) for picture in case.pictures)


def _summary(case: Case, outcome: Outcome) -> Phrase:
    genre, scores = GENRES[outcome.genre], outcome.scores
    if case.group == "compare":
        return Phrase(
            "Each photo was scored by itself under {genre}, from {low:.1f} to {high:.1f}.",
            genre=genre.label,
            low=min(scores.values()),
            high=max(scores.values()),
        )
    if _all_blank(case):
        return Phrase("There is too little here to praise.")
    best = max(scores, key=scores.__getitem__)
    return Phrase(
        "Judged under {genre}, the highest score is for {dimension}, at {score:.1f}.",
        genre=genre.label,
        dimension=genre.dimensions[best],
        score=scores[best],
    )


def _weakest(case: Case, outcome: Outcome) -> str:
    if case.group == "compare" or _all_blank(case):
        return ""
    worst = min(outcome.scores, key=outcome.scores.__getitem__)
    return Phrase(
        "The lowest score is for {dimension}, at {score:.1f}.",
        dimension=GENRES[outcome.genre].dimensions[worst],
        score=outcome.scores[worst],
    )


def _limits(case: Case, outcome: Outcome) -> str:
    if any(picture.embedding is None for picture in case.pictures):
        return Phrase(
            "The built-in judge ran on measurements alone, so it could "
            "not see the subject or weigh its appeal."
        )
    if not outcome.estimates:
        return ""
    labels = GENRES[outcome.genre].dimensions
    return Phrase(
        "Estimated from the overall impression, not measured: {dimensions}.",
        dimensions=joined(*(labels.get(key, key) for key in outcome.estimates), separator=", "),
    )


def _why_first(case: Case, outcome: Outcome) -> Phrase:
    scores = [outcome.scores[photo_target(index)] for index in range(len(case.pictures))]
    first, second, *_ = sorted(range(len(scores)), key=lambda index: -scores[index])
    numbers = {"first": first + 1, "second": second + 1}
    if scores[first] == scores[second]:
        return Phrase("Photos {first} and {second} share the top score.", **numbers)
    lead = Phrase(
        "Photo {first} leads photo {second} by {gap:.1f}.",
        gap=round(scores[first] - scores[second], 1),
        **numbers,
    )
    shared = {finding.kind for finding in outcome.findings if finding.photo == first}
    for finding in outcome.findings:
        if finding.photo == second and _is_fault(finding) and finding.kind not in shared:
            return joined(lead, _about(case, second, _sentence(finding.text)))
    return joined(
        lead, Phrase("No measured fault explains the gap: it is one of overall impression.")
    )
