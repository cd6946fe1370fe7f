import secrets
import uuid
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from evaluations.models import Review
from uploads.models import Photo
from venus.brief import Brief
from venus.text import dump_text, load_text

MAX_ENTRIES = 20_000


class PhraseField(models.JSONField):
    """Text that stays translatable: a `Phrase` comes back as one."""

    def get_prep_value(self, value: Any) -> Any:
        return super().get_prep_value(dump_text(value))

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> str:
        if value == '""':  # As most are, in lists of thousands.
            return ""
        return load_text(super().from_db_value(value, expression, connection) or "")


class Phase(models.TextChoices):
    DRAFT = "draft", _("Being set up")
    JUDGING = "judging", _("Being judged")
    PAUSED = "paused", _("Paused")
    CANCELED = "canceled", _("Canceled")
    SCREENED = "screened", _("Screened")
    FINAL = "final", _("Final, not yet released")
    RELEASED = "released", _("Released")


class Status(models.TextChoices):
    JUDGED = "judged", _("Judged")
    PENDING = "pending", _("To be judged")
    DUPLICATE = "duplicate", _("Duplicate")
    INELIGIBLE = "ineligible", _("Ineligible")
    UNREADABLE = "unreadable", _("Unreadable")
    MISSING = "missing", _("Missing")


IN = (Status.PENDING, Status.JUDGED)
"""In the running."""


def disputed(*, status: str, twin: object, ruling: str) -> bool:
    """An entry is in the running beside its twin, and the organizer has not ruled on it."""
    return status in IN and twin is not None and not ruling


class Contest(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    organizer = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="contests")
    name = models.CharField(_("Name"), max_length=200)
    source = models.CharField(max_length=64, blank=True, db_index=True)
    """Stands for the folder that `venus contest` made it from."""
    language = models.CharField(max_length=16, default="en")
    """The one that models write its feedback in."""
    created_at = models.DateTimeField(default=timezone.now)

    brief_data = models.JSONField()
    brief_source = models.CharField(max_length=64, blank=True)
    """Stands for what `venus contest` last made the brief from."""
    frozen = models.BooleanField(default=False)
    shortlist = models.PositiveIntegerField(null=True, blank=True)
    """Places in each category. None is a tenth of its entries."""
    editors_per_entry = models.PositiveSmallIntegerField(default=1)
    cap = models.FloatField(null=True, blank=True)
    spent = models.FloatField(default=0)

    phase = models.CharField(max_length=16, choices=Phase, default=Phase.DRAFT, db_index=True)
    notice = PhraseField(default=str, blank=True)
    """Why judging has paused, if no person paused it."""
    registered = models.BooleanField(default=True)
    """Whether the entries reflect the files, the sheet and the rules as they are now."""
    jury = models.CharField(max_length=64, blank=True)
    """The fingerprint of the engine that gave its verdicts."""

    by_command = models.BooleanField(default=False)
    """Started by `venus contest`, so that no server goes on with it after Ctrl+C."""
    holder = models.CharField(max_length=32, blank=True)
    held_until = models.DateTimeField(default=timezone.now)
    """The lease that lets one process at a time judge it."""

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("contest", args=[self.pk])

    @property
    def batch(self) -> str:
        return str(self.pk)

    @property
    def brief(self) -> Brief:
        return Brief.model_validate(self.brief_data)

    @property
    def is_held(self) -> bool:
        return bool(self.holder) and self.held_until > timezone.now()

    @property
    def is_closed(self) -> bool:
        return self.phase in (Phase.FINAL, Phase.RELEASED)


class File(models.Model):
    """A file that was handed in, readable or not."""

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="files", db_index=False)
    path = models.TextField()
    photo = models.ForeignKey(Photo, models.CASCADE, null=True, related_name="contest_files")
    problem = PhraseField(default=str)
    """Why there is no photo."""
    sketch = models.BinaryField(default=bytes)
    group = models.IntegerField(null=True)
    """Shared by the files that are copies of one picture. None until it has been compared."""
    broken = PhraseField(default=str)
    """The hard rules that it fails."""
    checked_under = models.CharField(max_length=8, blank=True)
    """The version of the brief that `broken` is about."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["contest", "path"], name="one_file_a_path")]

    def __str__(self) -> str:
        return f"File {self.pk}"


class SheetRow(models.Model):
    """A row of the organizer's sheet, as it was typed."""

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="rows")
    line = models.PositiveIntegerField()
    file = models.TextField(blank=True)
    title = models.TextField(blank=True)
    entrant = models.TextField(blank=True)
    category = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Line {self.line}"


def new_token() -> str:
    return secrets.token_urlsafe(18)


class Entry(models.Model):
    """A row of the sheet with its file, or either without the other."""

    class Ruling(models.TextChoices):
        ADMITTED = "admitted"
        EXCLUDED = "excluded"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    contest = models.ForeignKey(Contest, models.CASCADE, related_name="entries", db_index=False)
    position = models.PositiveIntegerField()
    line = models.PositiveIntegerField(null=True)
    file = models.TextField(blank=True)
    title = models.TextField(blank=True)
    entrant = models.TextField(blank=True)
    category = models.TextField(blank=True)
    photo = models.ForeignKey(Photo, models.SET_NULL, null=True, related_name="contest_entries")
    token = models.CharField(max_length=32, unique=True, default=new_token)
    """The secret in the address of its feedback page."""

    status = models.CharField(max_length=16, choices=Status)
    reason = PhraseField(default=str)
    twin = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    """What it duplicates or, if it is not excluded, another entrant's entry that it matches."""
    ruling = models.CharField(max_length=16, choices=Ruling, blank=True)
    """The organizer's word, which outweighs the rules."""

    review = models.ForeignKey(Review, models.SET_NULL, null=True, related_name="contest_entries")
    attempts = models.PositiveSmallIntegerField(default=0)
    failure = PhraseField(default=str)
    degraded = models.BooleanField(default=False)
    # Copied from the verdict, so that ranking need not read it.
    total = models.FloatField(null=True)
    technical = models.FloatField(default=0)
    decision = models.CharField(max_length=16, blank=True)
    confidence = models.FloatField(null=True)
    doubt = PhraseField(default=str)
    house_score = models.FloatField(null=True)
    """Kept at finalizing, so that later learning moves no rank."""

    class Meta:
        indexes = [
            models.Index(fields=["contest", "status", "attempts", "position"], name="entry_queue")
        ]

    def __str__(self) -> str:
        return f"Entry {self.pk}"

    @property
    def is_in(self) -> bool:
        return self.status in IN

    @property
    def is_disputed(self) -> bool:
        return disputed(status=self.status, twin=self.twin_id, ruling=self.ruling)


UNJUDGED: dict[str, Any] = {
    "review": None,
    "attempts": 0,
    "failure": "",
    "degraded": False,
    "total": None,
    "decision": "",
    "confidence": None,
    "doubt": "",
}
"""The fields of an entry that has no verdict."""


class Duel(models.Model):
    """Two entries on either side of the cut, compared head to head in both orders."""

    class Outcome(models.TextChoices):
        UPPER = "upper"
        LOWER = "lower"
        CLOSE = "close"

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="duels")
    upper = models.ForeignKey(Entry, models.CASCADE, related_name="+")
    lower = models.ForeignKey(Entry, models.CASCADE, related_name="+")
    review = models.ForeignKey(Review, models.SET_NULL, null=True, related_name="+")
    outcome = models.CharField(max_length=8, choices=Outcome, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["upper", "lower"], name="one_duel_a_pair")]

    def __str__(self) -> str:
        return f"{self.upper_id} against {self.lower_id}"


class Editor(models.Model):
    """Someone who may score this contest's entries."""

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="editors", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    entered_as = models.CharField(max_length=200, blank=True)
    """Their name in the sheet, if they entered."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["contest", "user"], name="one_seat_a_user")]

    def __str__(self) -> str:
        return str(self.user)


class Score(models.Model):
    """An editor's latest word on an entry. With no value, they skipped it or stood aside."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="scores", db_index=False)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.RESTRICT, related_name="+")
    value = models.PositiveSmallIntegerField(null=True)
    recused = models.BooleanField(default=False)
    at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["entry", "by"], name="one_score_an_editor")]

    def __str__(self) -> str:
        return f"{self.entry_id}: {self.value}"


class Act(models.Model):
    """A line of the contest's record."""

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="acts")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    what = PhraseField()

    def __str__(self) -> str:
        return str(self.what)
