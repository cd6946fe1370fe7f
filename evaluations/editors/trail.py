"""The audit trail: all that happened to a review, in order, with who, when and why."""

from typing import Any

from django.http import JsonResponse

from evaluations.display.labels import reader_language, said
from evaluations.models import Review
from venus.text import load_text

PHOTOGRAPHER = "photographer"


def trail_of(review: Review, *, name_editors: bool) -> dict[str, Any]:
    """It never names the photographer or a file."""
    language = {"language": reader_language()}

    def who(user: Any) -> str:
        if user is None:
            return "Venus"
        if user.pk == review.owner_id:
            return PHOTOGRAPHER
        return str(user) if name_editors else "editor"

    events: list[dict[str, Any]] = [
        {"at": c.at, "type": "state", "who": who(c.by), "state": c.state}
        | {"why": said(load_text(c.why))}
        for c in review.changes.select_related("by")
    ]
    events += [
        entry.record.model_dump(mode="json", context=language)
        | {"at": entry.at, "type": entry.kind, "who": said(entry.record.judge), "run": entry.run}
        for entry in review.entries.all()
    ]
    events += [
        {
            "at": version.at,
            "type": "verdict",
            "who": who(version.author),
            "number": version.number,
            "verdict": version.verdict.model_dump(
                mode="json", context=language, exclude={"transcript", "incidents"}
            ),
        }
        for version in review.versions.select_related("author")
    ]
    events += [
        {"at": s.at, "type": "blind_score", "who": who(s.editor), "scores": s.scores}
        for s in review.blind_scores.select_related("editor")
    ]
    events += [
        {"at": act.at, "type": "act", "who": who(act.by), "act": act.kind, "why": said(act.reason)}
        | act.details
        | ({"self_reviewed": act.self_reviewed} if act.version_id else {})
        for act in review.acts.select_related("by")
    ]
    return {
        "review": review.pk,
        "state": review.state,
        "rubric": review.version and review.version.verdict.rubric,
        "events": sorted(events, key=lambda event: event["at"]),
    }


def trail_response(review: Review, *, name_editors: bool) -> JsonResponse:
    return JsonResponse(
        trail_of(review, name_editors=name_editors),
        json_dumps_params={"indent": 2, "ensure_ascii": False},
        headers={"Content-Disposition": f'attachment; filename="trail-{review.pk}.json"'},
    )
