from typing import Any

from django.apps import AppConfig

from evaluations.signals import review_changed


class LibraryConfig(AppConfig):
    name = "evaluations.library"

    def ready(self) -> None:
        review_changed.connect(_review_changed)


def _review_changed(*, review: Any, **_: object) -> None:
    # Late, since it loads NumPy, which most commands can do without.
    from evaluations.library.cards import card_update

    card_update(review=review)
