from typing import Any

from django.apps import AppConfig

from evaluations.signals import review_changed


class SharingConfig(AppConfig):
    name = "evaluations.sharing"

    def ready(self) -> None:
        review_changed.connect(_review_changed)


def _review_changed(*, review: Any, **_: object) -> None:
    """An appeal gives the jury more private words, so its next text must be read again."""
    from evaluations.sharing.models import Share

    if review.appealing:
        shown = Share.objects.filter(review=review, words=Share.Words.ALL)
        shown.update(words=Share.Words.SCREENED)
