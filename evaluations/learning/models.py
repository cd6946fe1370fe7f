"""All that is kept of a photo hangs from its review, and is deleted with it."""

from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from evaluations.models import Review
from uploads.models import Photo

if TYPE_CHECKING:
    # It loads NumPy, which commands that only sign someone in can do without.
    from venus.learning import Taste

QUIET = timedelta(seconds=5)
"""Ratings that come this close together share one refit."""


class HouseQuerySet(models.QuerySet["House"]):
    def refit_soon(self) -> None:
        soon = timezone.now() + QUIET
        self.filter(models.Q(due_at=None) | models.Q(due_at__gt=soon)).update(due_at=soon)


class House(models.Model):
    """Whose taste it is: the site's, or one contest's."""

    batch = models.CharField(max_length=64, blank=True, unique=True)
    """As on its reviews. Blank for the site."""
    name = models.CharField(max_length=200, blank=True)
    live = models.OneToOneField("TasteVersion", models.SET_NULL, null=True, related_name="+")
    held = models.BooleanField(default=False)
    """An editor chose what is live, and new versions do not replace it."""
    due_at = models.DateTimeField(null=True, db_index=True)
    """When to refit. None while the latest fit has seen every rating."""

    objects = HouseQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name or (gettext("A contest") if self.batch else gettext("This site"))


class TasteVersion(models.Model):
    house = models.ForeignKey(House, models.CASCADE, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    data = models.JSONField()
    won = models.BooleanField()
    rated_until = models.DateTimeField()
    """It has seen no later rating."""

    class Meta:
        verbose_name = verbose_name_plural = _("taste")
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["house", "number"], name="taste_numbers")]

    def __str__(self) -> str:
        return gettext("Version %(number)s") % {"number": self.number}

    @cached_property
    def taste(self) -> "Taste":
        from venus.learning import Taste

        return Taste.model_validate(self.data)


class Example(models.Model):
    """The review of a single photo, as learning sees it."""

    review = models.OneToOneField(Review, models.CASCADE, primary_key=True, related_name="example")
    house = models.ForeignKey(House, models.CASCADE, related_name="examples")
    photo = models.ForeignKey(Photo, models.CASCADE, related_name="+")
    reading = models.JSONField()
    """A `venus.learning.evidence.Reading` of the jury's first verdict."""
    traits = models.JSONField(default=list)
    learned_through = models.PositiveIntegerField(default=0)
    """The number of the last verdict that lessons were drawn from."""
    house_score = models.FloatField(null=True)
    """In a contest, by the taste that is live now. A verdict keeps the one that it was given."""

    def __str__(self) -> str:
        return str(self.pk)


class Rating(models.Model):
    """One editor's total for one review."""

    example = models.ForeignKey(Example, models.CASCADE, related_name="ratings", db_index=False)
    house = models.ForeignKey(House, models.CASCADE, related_name="ratings")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    score = models.FloatField()
    blind = models.BooleanField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["example", "by"], name="one_rating_each")]

    def __str__(self) -> str:
        return f"{self.score:.1f} for {self.example_id}"


class Lesson(models.Model):
    """Until it is approved, only its photographer's own reviews recall it."""

    class Source(models.TextChoices):
        CORRECTION = "correction", _("An editor's correction")
        APPEAL = "appeal", _("An upheld appeal")
        CONTRADICTION = "contradiction", _("A contradicted finding")

    review = models.ForeignKey(Review, models.CASCADE, related_name="+")
    photo = models.ForeignKey(Photo, models.CASCADE, related_name="+")
    source = models.CharField(_("learned from"), max_length=16, choices=Source)
    genre = models.CharField(max_length=32)
    topic = models.CharField(max_length=32)
    direction = models.CharField(max_length=16)
    text = models.TextField(_("lesson"))
    approved = models.BooleanField(
        _("shared"),
        default=False,
        help_text=_("Jurors read it when they judge anyone's similar photo."),
    )
    pinned = models.BooleanField(
        _("pinned"),
        default=False,
        help_text=_("It never fades, and comes ahead of the other lessons that apply."),
    )
    weight = models.FloatField(default=1)
    weighed_at = models.DateTimeField(default=timezone.now)
    """It has been fading since."""
    created_at = models.DateTimeField(_("learned"), default=timezone.now)

    class Meta:
        verbose_name = _("lesson")
        verbose_name_plural = _("lessons")

    def __str__(self) -> str:
        # Not its text: the admin's log would keep that after the photo is deleted.
        return gettext("Lesson %(number)s") % {"number": self.pk}

    @property
    def weight_now(self) -> float:
        from venus.learning.memory import faded

        return self.weight if self.pinned else faded(self.weight, timezone.now() - self.weighed_at)


class Use(models.Model):
    """A review recalled a lesson."""

    lesson = models.ForeignKey(Lesson, models.CASCADE, related_name="uses", db_index=False)
    review = models.ForeignKey(Review, models.CASCADE, related_name="+")
    borne_out = models.BooleanField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["lesson", "review"], name="used_once")]

    def __str__(self) -> str:
        return f"Lesson {self.lesson_id} in {self.review_id}"
