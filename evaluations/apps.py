from typing import Any

from django.apps import AppConfig

from uploads.signals import photo_deleting


class EvaluationsConfig(AppConfig):
    name = "evaluations"

    def ready(self) -> None:
        photo_deleting.connect(_let_go)


def _let_go(*, photo: Any, **_: object) -> None:
    # Late, since the services load the queue, which most commands can do without.
    from evaluations.services import reviews_delete_with

    reviews_delete_with(photo=photo)
