from django.utils.translation import get_language, gettext, gettext_lazy

from venus.genres import GENRES
from venus.text import LANGUAGES, say

STEP_LABELS = {
    "register": gettext_lazy("Rules"),
    "genre": gettext_lazy("Genre"),
    "proposal": gettext_lazy("Proposal"),
    "challenge": gettext_lazy("Challenge"),
    "revision": gettext_lazy("Revision"),
    "ruling": gettext_lazy("Ruling"),
    "match": gettext_lazy("Match"),
    "reviews": gettext_lazy("Reviews"),
    "aggregate": gettext_lazy("Tally"),
    "debate": gettext_lazy("Debate"),
    "decision": gettext_lazy("Decision"),
    "appeal": gettext_lazy("Appeal"),
    "report": gettext_lazy("Report"),
}
"""In the order of the rail."""
JURORS = {
    "proposer": gettext_lazy("The Proposer"),
    "revision": gettext_lazy("The Proposer"),
    "critic": gettext_lazy("The Critic"),
    "arbiter": gettext_lazy("The Arbiter"),
    "reviewer": gettext_lazy("Reviewer %(letter)s"),
    "defender": gettext_lazy("The Defender"),
    "evaluator": gettext_lazy("The Evaluator"),
}
ACTS = {
    "register": gettext_lazy("The rules are checked"),
    "genre": gettext_lazy("The genre is named"),
    "match": gettext_lazy("Reviewers are matched"),
    "proposal": gettext_lazy("%(juror)s scores"),
    "brief": gettext_lazy("%(juror)s weighs the brief"),
    "challenge": gettext_lazy("%(juror)s challenges"),
    "revision": gettext_lazy("%(juror)s answers"),
    "ruling": gettext_lazy("%(juror)s rules"),
    "aggregate": gettext_lazy("The reviews are tallied"),
    "debate": gettext_lazy("%(juror)s answers the panel"),
    "verification": gettext_lazy("%(juror)s checks the panel's claims"),
    "decision": gettext_lazy("The panel decides"),
    "appeal": gettext_lazy("%(juror)s argues the appeal"),
    "evaluation": gettext_lazy("%(juror)s scores again"),
    "look": gettext_lazy("%(juror)s looks closer"),
    "correction": gettext_lazy("%(juror)s corrects a claim"),
}
TOOLS = {
    "crop": gettext_lazy("100% crop"),
    "histogram": gettext_lazy("Histogram"),
    "sharpness": gettext_lazy("Sharpness map"),
    "noise": gettext_lazy("Noise"),
    "lines": gettext_lazy("Horizon and verticals"),
    "color": gettext_lazy("Color"),
    "exif": gettext_lazy("Camera settings"),
}
ENDINGS = {
    "accepted": gettext_lazy("The Defender accepted the scores."),
    "settled": gettext_lazy("The scores settled."),
    "no_consensus": gettext_lazy("The Defender and the Evaluator did not agree."),
    "no_model": gettext_lazy("No language model was there to hear it, so it is for an editor."),
}
REPORT_PARTS = {
    "strengths": gettext_lazy("What works"),
    "weaknesses": gettext_lazy("What holds it back"),
    "group": gettext_lazy("The photos together"),
    "fixes": gettext_lazy("For next time"),
    "photos": gettext_lazy("Each photo"),
}
DECISIONS = {
    "upheld": gettext_lazy("Upheld"),
    "partly_upheld": gettext_lazy("Partly upheld"),
    "rejected": gettext_lazy("Rejected"),
}
DEPTHS = {
    "standard": gettext_lazy("Standard"),
    "quick": gettext_lazy("Quick"),
    "panel": gettext_lazy("Panel"),
    "auto": gettext_lazy("As deep as needed"),
}
_DIMENSIONS = {key: label for genre in GENRES.values() for key, label in genre.dimensions.items()}


def reader_language() -> str:
    language = get_language()
    return language if language in LANGUAGES else "en"


def said(text: str) -> str:
    return say(text, reader_language())


def genre_label(key: str) -> str:
    return said(GENRES[key].label)


def photo_label(number: int | str) -> str:
    return gettext("Photo %(number)s") % {"number": number}


def target_label(target: str) -> str:
    """Of a dimension or, in a comparison, a photo."""
    if target.startswith("photo_"):
        return photo_label(target.removeprefix("photo_"))
    return said(_DIMENSIONS.get(target, target))
