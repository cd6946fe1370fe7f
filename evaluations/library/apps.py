from typing import Any

from django.apps import AppConfig

from evaluations.signals import review_changed, verdict_appended


class LibraryConfig(AppConfig):
    name = "evaluations.library"

    def ready(self) -> None:
        review_changed.connect(_review_changed)
        verdict_appended.connect(_verdict_appended)


# The imports are late, since the cards load NumPy, which most commands can do without.


def _review_changed(*, review: Any, created: bool, **_: object) -> None:
    from evaluations.library.cards import card_move

    card_move(review=review, created=created)


def _verdict_appended(*, review: Any, **_: object) -> None:
    from evaluations.library.cards import card_score

    card_score(review=review)
