from typing import Any

from django.apps import AppConfig

from evaluations.signals import verdict_appended


class SharingConfig(AppConfig):
    name = "evaluations.sharing"

    def ready(self) -> None:
        verdict_appended.connect(_verdict_appended)


def _verdict_appended(*, review: Any, **_: object) -> None:
    """An appeal gives the jury more private words, so its next text must be read again."""
    from evaluations.sharing.models import Share

    if review.appealing:
        shown = Share.objects.filter(review=review, words=Share.Words.ALL)
        shown.update(words=Share.Words.SCREENED)
