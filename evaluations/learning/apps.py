from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_delete
from django.utils.translation import gettext_lazy as _

from evaluations.editors.signals import editor_decided


class LearningConfig(AppConfig):
    name = "evaluations.learning"
    verbose_name = _("Learning")

    def ready(self) -> None:
        editor_decided.connect(_editor_decided)
        post_delete.connect(_rating_deleted, sender=self.get_model("Rating"))


# The imports are late, since the services load NumPy and the queue.


def _editor_decided(
    *, review: Any, editor: Any, before: Any, after: Any, reason: str, **_: object
) -> None:
    from evaluations.learning.services import decision_learn

    decision_learn(review=review, editor=editor, before=before, after=after, reason=reason)


def _rating_deleted(*, instance: Any, **_: object) -> None:
    from evaluations.learning.models import House

    House.objects.filter(pk=instance.house_id).refit_soon()
