from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext, gettext_lazy

from evaluations.sharing.models import Share

LIFETIMES = {
    "never": gettext_lazy("Never"),
    "1": gettext_lazy("In a day"),
    "7": gettext_lazy("In a week"),
    "30": gettext_lazy("In 30 days"),
}


class ShareForm(forms.ModelForm[Share]):
    expires_at = forms.ChoiceField(label=gettext_lazy("The link expires"), choices=LIFETIMES)

    class Meta:
        model = Share
        fields = ["title", "words", "camera", "indexed"]

    def __init__(self, data: Any = None, *, share: Share) -> None:
        super().__init__(data, instance=share, auto_id="share-%s", label_suffix="")
        if share.expires_at:
            when = gettext("On %(time)s UTC") % {
                "time": date_format(share.expires_at, "DATETIME_FORMAT")
            }
            self.fields["expires_at"].choices = {"keep": when} | LIFETIMES  # type: ignore[attr-defined]

    def clean_words(self) -> str:
        """`reveal` is the button under the words that were held back."""
        return Share.Words.ALL if "reveal" in self.data else str(self.cleaned_data["words"])

    def clean_expires_at(self) -> datetime | None:
        match self.cleaned_data["expires_at"]:
            case "keep":
                return self.instance.expires_at
            case "never":
                return None
            case days:
                return timezone.now() + timedelta(days=int(days))
