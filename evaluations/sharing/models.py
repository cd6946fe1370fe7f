import secrets

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from evaluations.models import Review


def new_token() -> str:
    """128 bits, in characters that no chat program takes for markup or punctuation."""
    return secrets.token_hex(16)


class Share(models.Model):
    """A link to a review. To stop sharing is to delete it, so no link ever works again."""

    class Words(models.TextChoices):
        SCREENED = "screened", _("Only if they cannot reveal my private words")
        ALL = "all", _("Show them all")
        NONE = "none", _("Show scores only")

    review = models.OneToOneField(Review, models.CASCADE, related_name="share")
    token = models.CharField(max_length=32, unique=True, default=new_token, editable=False)
    origin = models.CharField(max_length=300)
    """Where the owner reached the site, for links made with no request at hand."""
    title = models.CharField(_("Title"), max_length=100, blank=True)
    words = models.CharField(
        _("The jury’s words"), max_length=16, choices=Words, default=Words.SCREENED
    )
    camera = models.BooleanField(_("Show camera settings"), default=True)
    indexed = models.BooleanField(_("Let search engines list the page"), default=False)
    expires_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"Share of {self.review_id}"  # Not the token: this turns up in logs.

    def get_absolute_url(self) -> str:
        return reverse("shared", args=[self.token])

    @property
    def site(self) -> str:
        return settings.VENUS.public_url or self.origin

    @property
    def expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()
