from django.utils.translation import get_language, gettext, gettext_lazy

from venus.genres import GENRES
from venus.text import LANGUAGES, say

STAGE_LABELS = {
    "genre": gettext_lazy("Genre"),
    "proposal": gettext_lazy("Proposal"),
    "challenge": gettext_lazy("Challenge"),
    "revision": gettext_lazy("Revision"),
    "ruling": gettext_lazy("Ruling"),
    "report": gettext_lazy("Report"),
}
SPEAKERS = {
    "genre": gettext_lazy("The genre is named"),
    "proposal": gettext_lazy("The Proposer scores"),
    "challenge": gettext_lazy("The Critic challenges"),
    "revision": gettext_lazy("The Proposer answers"),
    "ruling": gettext_lazy("The Arbiter rules"),
}
REPORT_PARTS = {
    "strengths": gettext_lazy("What works"),
    "weaknesses": gettext_lazy("What holds it back"),
    "group": gettext_lazy("The photos together"),
    "fixes": gettext_lazy("What to try"),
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
